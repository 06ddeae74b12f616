#include <algorithm>

#include "ascsim/version.h"
#include "base/fail.h"
#include "case/acceptance.h"
#include "case/binding.h"
#include "case/case_rules.h"
#include "case/corrections.h"
#include "case/placed_case.h"
#include "case/range_replays.h"
#include "case/tensor_review.h"
#include "observers/trace/writers.h"

namespace ascsim {
namespace golden {
namespace {

uint64_t BytesInGm(const Case& setup) {
  uint64_t bytes = 0;
  for (const CaseInput& input : setup.inputs) bytes = AddSizes(bytes, input.tensor.byte_size());
  for (const CaseOutput& output : setup.outputs) {
    if (output.in_place.empty()) bytes = AddSizes(bytes, BytesOfShape(output.dtype, output.shape));
  }
  for (const Argument& argument : setup.arguments) bytes = AddSizes(bytes, argument.workspace_size);
  return bytes;
}

Kernel BuildKernelOf(const Case& setup, const Soc& soc, const CompileOptions& options) {
  try {
    return Kernel::Build(setup.kernel, soc, StructQueries(setup), options, setup.kernel_type);
  } catch (const CompileError& error) {
    // Fields that are on the wrong parameter also fail to compile. The signature explains that better.
    if (std::string_view(error.what()).find("\n<argument ") != std::string_view::npos) {
      CheckSignature(setup, Kernel::Build(setup.kernel, soc, {}, options, setup.kernel_type).entry());
    }
    throw;
  }
}

void LaunchCase(GoldenCase& golden, const Kernel& kernel, LaunchConfig config) {
  // A race decides the schedule even if the user does not want to hear of it.
  const bool hides_races = std::erase_if(config.run.severities, [](const auto& choice) {
                             return choice.first == Code::kCoreRace && !choice.second;
                           }) > 0;
  PlacedCase placed(golden.setup, kernel);
  std::vector<const GmAllocation*> outputs;
  outputs.reserve(golden.setup.outputs.size());
  for (const CaseOutput& output : golden.setup.outputs) outputs.push_back(&placed.Buffer(output.name).allocation());
  const auto writers = std::make_shared<trace::LastWriters>(outputs);
  if (config.run.check) config.run.observers.push_back(writers);
  LaunchResult result = placed.Launch(config);
  golden.serial_schedule = std::ranges::count(result.diagnostics, Code::kCoreRace, &Diagnostic::code) > 0;
  if (hides_races) std::erase_if(result.diagnostics, [](const Diagnostic& x) { return x.code == Code::kCoreRace; });
  if (result.cancelled) Fail("the run was cancelled");
  if (!result.completed()) throw KernelFault(std::move(result.diagnostics));

  golden.findings = std::move(result.diagnostics);
  golden.checked = config.run.check;
  for (size_t i = 0; i < outputs.size(); ++i)
    golden.writers[golden.setup.outputs[i].name] = writers->Ranges(*outputs[i]);
  ReviewTensors(golden, placed, config.run);
  golden.outputs = placed.TakeOutputs();
  ReviewTilingKey(golden, writers->saw_a_write(), config.run);
  golden.evidence = std::move(result.evidence);
  golden.evidence.insert(golden.setup.evidence.begin(), golden.setup.evidence.end());
  golden.instructions = result.instructions;
}

}  // namespace

BuiltCase BuildCase(const Case& setup, const CaseOptions& options) {
  CheckConsistent(setup);
  CheckSizeLimit("the case", BytesInGm(setup), options);
  GoldenCase result{setup};
  for (Argument& argument : result.setup.arguments) {
    // One order gives one hash and one compilation, however the fields were listed.
    if (argument.fields) std::ranges::stable_sort(*argument.fields, {}, &StructField::path);
  }
  if (options.profile) result.setup.profile = options.profile;
  const DeviceProfile* profile = result.setup.profile.get();
  const Soc soc = profile != nullptr ? WithProfile(FindSoc(setup.soc), *profile) : FindSoc(setup.soc);
  const Kernel kernel = BuildKernelOf(result.setup, soc, options.compile);
  CheckSignature(result.setup, kernel.entry());
  EncodeArguments(result.setup, kernel.entry());
  result.setup.soc = soc.name;
  result.setup.kernel.sources = kernel.image().snapshot().sources;
  result.source_root = kernel.image().snapshot().root;
  result.source_dir = kernel.image().source_dir();
  result.kernel_type = setup.kernel_type.value_or(kernel.Type(setup.tiling_key));
  result.origin.details["ascsim"] = Version();
  RecordModelRevision(result.origin);

  LaunchConfig config{.soc = soc,
                      .kernel_type = result.kernel_type,
                      .blocks = setup.blocks,
                      .tiling_key = setup.tiling_key,
                      .auto_sync = setup.auto_sync,
                      .image = &kernel.entry(),
                      .run = options.run};
  if (!setup.kernel_type) config.sync_unit = kernel.entry().declaration.TypeFor(setup.tiling_key).sync_unit;
  return {std::move(result), kernel, std::move(config)};
}

}  // namespace golden

std::vector<Diagnostic> TryBlocks(const Case& setup, const CaseOptions& options) {
  const golden::BuiltCase built = golden::BuildCase(setup, options);
  return golden::PlacedCase(built.golden.setup, built.kernel).Launch(built.config).diagnostics;
}

GoldenCase RunCase(const Case& setup, const CaseOptions& options) {
  if (!options.run.only_blocks.empty()) Fail("a golden case needs every block, but ASCSIM_BLOCKS chooses some");
  golden::BuiltCase built = golden::BuildCase(setup, options);
  golden::LaunchCase(built.golden, built.kernel, built.config);
  if (built.golden.serial_schedule && built.config.run.threads != 1) {
    built.config.run.threads = 1;
    golden::LaunchCase(built.golden, built.kernel, built.config);
  }
  if (options.ranges) golden::AddRanges(built);
  if (built.golden.checked) golden::RecordAcceptances(built.golden, options.accept);
  return std::move(built.golden);
}

}  // namespace ascsim
