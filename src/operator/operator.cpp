#include "ascsim/operator.h"

#include <algorithm>
#include <set>

#include "ascsim/generate.h"
#include "base/demangle.h"
#include "base/fail.h"
#include "compile/refusals.h"
#include "host/op/guard.h"
#include "host/op/types.h"
#include "numerics/elements.h"
#include "operator/binding.h"

namespace ascsim {
namespace {

// The definition's InitValue for an output, if it has one.
std::optional<Tensor> InitialContents(const operators::Parameter& parameter, DType dtype, const Shape& shape) {
  if (parameter.initial_values.empty()) return std::nullopt;
  const size_t column = std::ranges::find(parameter.types, op::ToGeType(dtype)) - parameter.types.begin();
  const long double value = parameter.initial_values[column < parameter.initial_values.size() ? column : 0].value;
  const uint64_t bits = IsFloat(PartOf(dtype)) ? num::FromDouble(dtype, static_cast<double>(value))
                                               : num::IntegerBits(dtype, static_cast<num::Int128>(value), false);
  Tensor tensor(dtype, shape);
  for (uint64_t i = 0, count = bits != 0 ? tensor.size() : 0; i < count; ++i)
    num::StoreElement(dtype, tensor.data(), i, bits);
  return tensor;
}

void AddOutput(Case& setup, const operators::Parameter& parameter, const operators::BoundTensor& bound) {
  const TensorSpec& spec = bound.spec;
  CaseOutput output{spec.name, spec.dtype.value(), spec.shape.value(), bound.in_place};
  std::optional<Tensor> contents = spec.tensor;
  if (!spec.generator.empty()) contents = Generate(spec.generator, output.dtype, output.shape, setup.seed, spec.name);
  if (!contents && output.in_place.empty()) contents = InitialContents(parameter, output.dtype, output.shape);
  if (contents) {
    setup.inputs.push_back({spec.name, *contents, spec.generator});
    output.in_place = spec.name;
  }
  setup.outputs.push_back(std::move(output));
}

// The entry takes the inputs, the outputs, the computed shapes if there are any, the workspace and the tiling.
void AddTensors(Case& setup, const operators::Signature& signature, const operators::Binding& binding) {
  int64_t computed_shapes = 0;
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const operators::Parameter& parameter = signature.parameters[i];
    std::vector<std::string> names;
    for (const operators::BoundTensor& bound : binding.tensors()[i]) {
      names.push_back(bound.spec.name);
      if (parameter.is_output) {
        AddOutput(setup, parameter, bound);
        if (parameter.shape_from_kernel && parameter.option != ops::DYNAMIC)
          setup.outputs.back().shape_row = computed_shapes;
      } else {
        setup.inputs.push_back({bound.spec.name, bound.spec.tensor.value(), bound.spec.generator});
      }
    }
    setup.arguments.push_back(parameter.option == ops::DYNAMIC ? Argument::OfList(names)
                              : names.empty()                  ? Argument()
                                                               : Argument::OfTensor(names[0]));
    computed_shapes += parameter.shape_from_kernel ? 1 : 0;
  }
  if (computed_shapes == 0) return;
  const Tensor zeros(DType::kUint64, {computed_shapes, kWordsPerReportedShape});
  setup.inputs.push_back({kReportedShapes, zeros});
  setup.outputs.push_back({kReportedShapes, zeros.dtype(), zeros.shape(), kReportedShapes});
  setup.arguments.push_back(Argument::OfTensor(kReportedShapes));
}

RecordedCall RecordOf(const operators::OperatorFolder& folder, const OperatorCall& call) {
  const OperatorSource& source = folder.given();
  RecordedCall record{.folder = folder.builtin() ? "" : folder.path(),
                      .type = source.type,
                      .assume_soc = source.assume_soc,
                      .kernel_file = source.kernel_file.empty() ? "" : absolute(source.kernel_file),
                      .auto_sync = source.auto_sync,
                      .kernel_type = source.kernel_type,
                      .attributes = call.attributes,
                      .formats = call.formats,
                      .in_place = call.in_place,
                      .infer_shapes = call.infer_shapes,
                      .own_reference = call.own_reference};
  for (const std::filesystem::path& path : source.include_dirs) record.include_dirs.push_back(absolute(path));
  for (const std::filesystem::path& path : source.host_sources) record.host_sources.push_back(absolute(path));
  for (const std::filesystem::path& path : source.libraries) record.libraries.push_back(absolute(path));
  for (const TensorSpec& spec : call.outputs) {
    record.outputs.push_back(
        {spec.name, spec.dtype, spec.shape, spec.tensor || !spec.generator.empty() || !spec.file.empty()});
  }
  return record;
}

std::string ParameterLine(const char* kind, const OperatorParameter& parameter) {
  using Presence = OperatorParameter::Presence;
  std::vector<std::string_view> types;
  types.reserve(parameter.dtypes.size());
  for (const DType dtype : parameter.dtypes) types.push_back(Name(dtype));
  return fmt::format("  {:<9} {:<18} {}{}{}\n", kind, parameter.name, fmt::join(types, ", "),
                     parameter.presence == Presence::kOptional ? "; optional"
                     : parameter.presence == Presence::kList   ? "; a list"
                                                               : "",
                     parameter.read_by_host ? "; the host reads its values" : "");
}

Case CaseOf(const operators::LoadedOperator& loaded, const OperatorCall& call, const CaseOptions& options) {
  const operators::LoadedOperator fresh = loaded.Afresh();
  const operators::Binding binding(fresh, call, options);
  operators::Tiling tiling = binding.RunTiling();
  // The entry's parameter points past the system's part, whatever the tiling asks for.
  const uint64_t workspace = std::clamp<uint64_t>(tiling.workspace_bytes, kSystemWorkspaceBytes, INT64_MAX);
  CheckSizeLimit("the tensors and the workspace that the tiling asks for",
                 binding.TensorBytes() + workspace - kSystemWorkspaceBytes, options);
  operators::KernelVariant variant = DeriveKernel(loaded, binding.combination(), tiling.key);

  Case setup{std::move(variant.spec),
             loaded.info.soc,
             variant.kernel_type,
             tiling.blocks,
             loaded.info.auto_sync,
             tiling.key,
             call.seed};
  AddTensors(setup, loaded.signature, binding);
  setup.arguments.push_back(Argument::OfWorkspace(workspace, kSystemWorkspaceBytes));
  setup.arguments.push_back(Argument::OfBytes(std::move(tiling.bytes)));
  setup.rule = call.rule;
  setup.accuracy = call.accuracy;
  setup.evidence = loaded.evidence;
  if (tiling.asked_closed_library) setup.evidence["a tiling without the vendor's closed library"] = Evidence::kAssumed;
  setup.op = {loaded.info.name, binding.attributes().texts(), RecordOf(loaded.folder, call)};
  for (const auto& [name, padding] : call.padding) {
    const auto output = std::ranges::find(setup.outputs, name, &CaseOutput::name);
    if (output == setup.outputs.end()) Fail("padding is given for '{}', which is no output of this call", name);
    output->padding = padding;
  }

  if (call.own_reference && loaded.info.has_reference) setup.references = binding.RunReference();
  for (const auto& [name, reference] : call.references) {
    const CaseOutput* output = setup.FindOutput(name);
    if (output == nullptr) Fail("a reference is given for '{}', which is no output of this call", name);
    if (reference.shape() != output->shape) {
      Fail("the reference for {} has the shape {}, but the output has {}", name, FormatShape(reference.shape()),
           FormatShape(output->shape));
    }
    setup.GiveReference(name, reference);
  }
  return setup;
}

}  // namespace

std::string Format(const OperatorInfo& info, bool all_combinations) {
  std::string text =
      fmt::format("{} ({}, on {}{})\n", info.name, info.type, info.soc, info.auto_sync ? "" : ", without auto-sync");
  for (const OperatorParameter& input : info.inputs) text += ParameterLine("input", input);
  for (const OperatorParameter& output : info.outputs) text += ParameterLine("output", output);
  for (const OperatorAttribute& attribute : info.attributes) {
    const std::string value = attribute.default_value.value_or("");
    text += fmt::format("  attribute {:<18} {}; {}\n", attribute.name, attribute.type,
                        !attribute.default_value ? "required"
                        : value.empty()          ? "empty by default"
                                                 : "default " + value);
  }
  if (!all_combinations) return text;
  text += fmt::format("  combinations\n    {}\n", fmt::join(info.combinations, "\n    "));
  if (!info.choices.empty()) text += "  built from\n";
  for (const auto& [what, value, reason] : info.choices)
    text += fmt::format("    {:<10} {}: {}\n", what, value, reason);
  return text;
}

Operator Operator::Load(const OperatorSource& source, const CompileOptions& options) {
  Operator result;
  result.loaded_ = std::make_shared<operators::LoadedOperator>(source, options);
  return result;
}

const OperatorInfo& Operator::info() const { return loaded_->info; }

bool Operator::AcceptsTypes(const OperatorCall& call) const {
  return !loaded_->signature.Matching(ConstraintsOf(loaded_->signature, call)).empty();
}

Case Operator::MakeCase(const OperatorCall& call, const CaseOptions& options) const {
  // The build leaves out other chips' sources, until a call shows that one is needed.
  std::shared_ptr<const operators::LoadedOperator> loaded = loaded_;
  std::vector<std::string> called;
  for (op::TakeTrappedSymbol();;) {
    try {
      return CaseOf(*loaded, call, options);
    } catch (const Error& error) {
      const std::string symbol = op::TakeTrappedSymbol();
      if (const auto refusal = compile::RefusalIn("undefined symbol: " + Demangled(symbol)))
        throw NotModelled(*refusal);
      if (symbol.empty() || loaded->folder.builtin() || std::ranges::count(called, symbol) > 0) throw;
      called.push_back(symbol);
      try {
        loaded = std::make_shared<operators::LoadedOperator>(loaded->folder.given(), loaded->compile_options, called);
      } catch (const CompileError& failure) {
        // Its further lines name the sources that were left out.
        const std::string_view report = failure.what();
        Fail("{}{}", error.what(), report.substr(std::min(report.find('\n'), report.size())));
      }
    }
  }
}

size_t Operator::Precompile(const std::vector<DType>& dtypes, size_t limit, const CompileOptions& options) const {
  const bool builtin = loaded_->folder.builtin();
  if (builtin) Image::Precompile(loaded_->host_request, options);
  const auto is_wanted = [&](ge::DataType type) {
    const std::optional<DType> dtype = op::ToDType(type);
    return dtype && (dtypes.empty() || std::ranges::find(dtypes, *dtype) != dtypes.end());
  };
  std::set<std::string> built;
  for (const operators::Combination& combination : loaded_->signature.combinations) {
    if (!std::ranges::all_of(combination.types, is_wanted)) continue;
    for (const uint64_t key : DeclaredKeys(*loaded_, combination)) {
      const auto [spec, type] = DeriveKernel(*loaded_, combination, key);
      if (built.size() == limit) return limit;
      if (!built.insert(spec.entry + spec.sources.prelude).second) continue;
      if (builtin) {
        Image::Precompile(Kernel::Request(spec, loaded_->folder.soc(), {}, type), options);
      } else {
        Kernel::Build(spec, loaded_->folder.soc(), {}, options, type);
      }
    }
  }
  return built.size();
}

}  // namespace ascsim
