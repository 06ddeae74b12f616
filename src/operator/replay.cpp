// Running a golden case again on today's sources. For an operator, that starts with its host code.
#include <algorithm>

#include "ascsim/operator.h"
#include "ascsim/suite.h"
#include "base/fail.h"
#include "case/case_rules.h"
#include "compile/snapshot.h"

namespace ascsim {
namespace golden {
namespace {

[[noreturn]] void FailToFind(std::string_view what) {
  Fail(
      "cannot find the case's sources: {}; give their place with --source-root, or run the case's own copy with "
      "--stored-sources",
      what);
}

void RequireSource(const std::filesystem::path& path) {
  if (!exists(path)) FailToFind(fmt::format("there is no {}", path.lexically_normal().string()));
}

bool IsBuiltin(const Case& setup) { return !setup.kernel.sources.builtin.empty(); }

// Where the files of the case's kernel/ are today.
std::filesystem::path RootOf(const GoldenCase& golden, const ReplayOptions& options) {
  const std::filesystem::path root = options.source_root.empty() ? golden.source_root : absolute(options.source_root);
  if (root.empty()) FailToFind("the case does not say where they are");
  return root;
}

// `given` stands for the case's kernel/, or is the operator's folder itself.
void Relocate(const GoldenCase& golden, const std::filesystem::path& given, RecordedCall& call) {
  const bool is_root = !golden.source_root.empty() && exists(given / golden.setup.kernel.sources.files.at(0));
  const std::filesystem::path from = is_root ? golden.source_root : call.folder;
  const auto move = [&](std::filesystem::path& path) {
    const std::filesystem::path moved = weakly_canonical(absolute(given) / path.lexically_relative(from));
    if (!path.empty() && (exists(moved) || &path == &call.folder)) path = moved;
  };
  std::ranges::for_each(call.include_dirs, move);
  std::ranges::for_each(call.host_sources, move);
  std::ranges::for_each(call.libraries, move);
  move(call.kernel_file);
  if (call.folder.empty()) {
    call.folder = given;
  } else {
    move(call.folder);
  }
}

// For a case with no recorded call: how the operator was built, as far as the kernel's sources show it.
RecordedCall SourceFromKernel(const GoldenCase& golden, const ReplayOptions& options) {
  const Case& setup = golden.setup;
  RecordedCall call{.assume_soc = !setup.evidence.empty(), .auto_sync = setup.auto_sync};
  // The key of a template entry gives the type, too.
  if (!setup.kernel.entry.ends_with('>')) call.kernel_type = setup.kernel_type;
  if (IsBuiltin(setup)) return call;
  const Sources sources = Rooted(setup.kernel.sources, RootOf(golden, options));
  call.kernel_file = sources.files.at(0);
  RequireSource(call.kernel_file);
  std::ranges::copy_if(sources.include_dirs, std::back_inserter(call.include_dirs),
                       [](const std::filesystem::path& folder) { return is_directory(folder); });
  call.folder = call.kernel_file.parent_path();
  while (call.folder.filename() != setup.op.value().name && !is_directory(call.folder / "op_host")) {
    if (!call.folder.has_relative_path())
      FailToFind(fmt::format("no folder above {} is an operator's", call.kernel_file.string()));
    call.folder = call.folder.parent_path();
  }
  return call;
}

// The same for the call, from the case's arguments, which are in the order of the operator's parameters.
void CallFromArguments(const Case& setup, const OperatorInfo& info, RecordedCall& call) {
  const size_t inputs = info.inputs.size();
  if (setup.arguments.size() < inputs + info.outputs.size()) Fail("{} has more parameters than the case", info.type);
  call.attributes = setup.op.value().attributes;
  call.own_reference = false;
  for (const auto& reference : setup.references) call.given_references.insert(reference.first);
  for (size_t i = 0; i < info.outputs.size(); ++i) {
    const std::string& parameter = info.outputs[i].name;
    for (const std::string& name : setup.arguments[inputs + i].tensors) {
      const CaseOutput* output = setup.FindOutput(name);
      if (output == nullptr) Fail("{} has other parameters than the case", info.type);
      bool prefilled = !output->in_place.empty();
      for (size_t k = 0; k < inputs; ++k) {
        if (std::ranges::count(setup.arguments[k].tensors, output->in_place) == 0) continue;
        call.in_place[parameter] = info.inputs[k].name;
        prefilled = false;
      }
      call.outputs.push_back({parameter, output->dtype, output->shape, prefilled});
    }
  }
}

// The tensors of a list are named x_0, x_1 and so on.
std::string MemberName(const OperatorParameter& parameter, size_t member) {
  return parameter.presence == OperatorParameter::Presence::kList ? fmt::format("{}_{}", parameter.name, member)
         : member == 0                                            ? parameter.name
                                                                  : "";
}

OperatorCall CallWithStoredTensors(const Case& stored, const RecordedCall& recorded, const OperatorInfo& info) {
  OperatorCall call{.attributes = recorded.attributes,
                    .formats = recorded.formats,
                    .in_place = recorded.in_place,
                    .infer_shapes = recorded.infer_shapes,
                    .own_reference = recorded.own_reference,
                    .rule = stored.rule,
                    .seed = stored.seed,
                    .accuracy = stored.accuracy};
  for (const OperatorParameter& parameter : info.inputs) {
    for (size_t member = 0; const CaseInput* input = stored.FindInput(MemberName(parameter, member)); ++member) {
      call.inputs.push_back({parameter.name, input->tensor.dtype(), input->tensor.shape(), "", {}, input->tensor});
    }
  }
  std::map<std::string, size_t> members;
  for (const auto& [name, dtype, shape, prefilled] : recorded.outputs) {
    TensorSpec& spec = call.outputs.emplace_back(TensorSpec{name, dtype, shape});
    const auto parameter = std::ranges::find(info.outputs, name, &OperatorParameter::name);
    if (!prefilled || parameter == info.outputs.end()) continue;
    const CaseInput* contents = stored.FindInput(MemberName(*parameter, members[name]++));
    if (contents == nullptr) Fail("the case lacks what its output '{}' starts with", name);
    spec = {name, contents->tensor.dtype(), contents->tensor.shape(), "", {}, contents->tensor};
  }
  for (const auto& [name, reference] : stored.references) {
    if (recorded.given_references.contains(name)) call.references[name] = reference;
  }
  for (const CaseOutput& output : stored.outputs) {
    if (!output.padding.empty()) call.padding[output.name] = output.padding;
  }
  return call;
}

// What belongs to the case, and not to the operator.
void CarryOver(const Case& stored, const RecordedCall& recorded, Case& setup) {
  for (const CaseInput& input : stored.inputs) {
    const auto same = std::ranges::find(setup.inputs, input.name, &CaseInput::name);
    if (same != setup.inputs.end()) {
      same->generator = input.generator;
    } else if (stored.FindOutput(input.name) == nullptr) {
      Fail("the case has the input '{}', which the operator does not take", input.name);
    }
  }
  setup.accepted = stored.accepted;
  setup.profile = stored.profile;
  if (!recorded.keeps_tiling) return;
  setup.op.value().call.value().keeps_tiling = true;
  setup.arguments.back() = stored.arguments.back();
  setup.blocks = stored.blocks;
}

Case MakeCaseAgain(const Case& stored, RecordedCall recorded, const CaseOptions& options) {
  const Sources& sources = stored.kernel.sources;
  const std::string name = IsBuiltin(stored) ? sources.builtin : absolute(recorded.folder).string();
  if (IsBuiltin(stored) && std::ranges::count(BuiltinOperators(), name) == 0)
    Fail("there is no built-in operator '{}'", name);
  const Operator op = Operator::Load(
      {name, recorded.type, stored.soc, recorded.assume_soc, recorded.include_dirs, sources.defines,
       recorded.host_sources, recorded.kernel_file, recorded.auto_sync, recorded.kernel_type, recorded.libraries},
      options.compile);
  if (!stored.op.value().call) CallFromArguments(stored, op.info(), recorded);
  Case setup = op.MakeCase(CallWithStoredTensors(stored, recorded, op.info()), options);
  CarryOver(stored, recorded, setup);
  return setup;
}

Case TodaysOperatorCase(const GoldenCase& golden, const ReplayOptions& options) {
  const std::optional<RecordedCall>& recorded = golden.setup.op.value().call;
  RecordedCall call = recorded ? *recorded : SourceFromKernel(golden, options);
  if (!IsBuiltin(golden.setup)) {
    if (recorded && !options.source_root.empty()) Relocate(golden, options.source_root, call);
    if (call.folder.empty()) FailToFind("the case does not say where they are");
    RequireSource(call.folder);
  }
  if (recorded) return MakeCaseAgain(golden.setup, call, options.run);
  try {
    return MakeCaseAgain(golden.setup, call, options.run);
  } catch (const CompileError&) {
    throw;
  } catch (const Error& error) {
    Fail(
        "{}\nThis case does not record the flags that it was made with. If it needed any, write it again with "
        "`ascsim golden`.",
        error.what());
  }
}

GoldenCase RunStoredSources(const GoldenCase& golden, const CaseOptions& options) {
  if (golden.setup.kernel.sources.tree.empty()) return RunCase(golden.setup, options);
  // The stored copy is compiled from the cache, but the user knows it as part of the case.
  const std::filesystem::path compiled = compile::TreeFolder(golden.setup.kernel.sources, options.compile);
  const std::filesystem::path known = golden.source_dir.empty() ? compiled : golden.source_dir;
  try {
    GoldenCase replayed = RunCase(golden.setup, options);
    RebaseFindings(replayed.findings, compiled, known);
    replayed.source_dir = known;
    replayed.source_root = golden.source_root;
    replayed.detached = golden.detached;
    return replayed;
  } catch (const KernelFault& fault) {
    std::vector<Diagnostic> findings = fault.diagnostics();
    RebaseFindings(findings, compiled, known);
    throw KernelFault(std::move(findings));
  }
}

}  // namespace
}  // namespace golden

bool RunsStoredSources(const GoldenCase& golden, const ReplayOptions& options) {
  if (options.stored_sources) return true;
  if (golden.setup.op) return false;
  // Text that was never in a file has no other copy.
  return golden::IsBuiltin(golden.setup) ||
         (golden.source_root.empty() && !golden.detached && options.source_root.empty());
}

Case TodaysCase(const GoldenCase& golden, const ReplayOptions& options) {
  if (RunsStoredSources(golden, options)) return golden.setup;
  if (golden.setup.op) return golden::TodaysOperatorCase(golden, options);
  Case setup = golden.setup;
  setup.kernel.sources = Rooted(setup.kernel.sources, golden::RootOf(golden, options));
  std::ranges::for_each(setup.kernel.sources.files, golden::RequireSource);
  return setup;
}

GoldenCase Replay(const GoldenCase& golden, const ReplayOptions& options) {
  CaseOptions run = options.run;
  if (golden.serial_schedule) run.run.threads = 1;
  return RunsStoredSources(golden, options) ? golden::RunStoredSources(golden, run)
                                            : RunCase(TodaysCase(golden, options), run);
}

}  // namespace ascsim
