#include "operator/binding.h"

#include <algorithm>
#include <utility>

#include "ascsim/generate.h"
#include "base/fail.h"
#include "host/op/types.h"
#include "tensor/input.h"

namespace ascsim::operators {
namespace {

// By the vendor's convention, this attribute repeats the type of the first output. A call may give either.
constexpr char kOutputTypeAttribute[] = "dst_type";
constexpr size_t kMaxListedCombinations = 16;

template <typename... Args>
[[noreturn]] void RefuseCall(fmt::format_string<Args...> text, Args&&... args) {
  throw CallRefused(fmt::format(text, std::forward<Args>(args)...));
}

const op::AttributeDef* OutputTypeAttribute(const Signature& signature) {
  const auto found = std::ranges::find(signature.attributes, kOutputTypeAttribute, &op::AttributeDef::name);
  const bool applies = found != signature.attributes.end() && found->kind == op::AttributeDef::Kind::kInt;
  return applies && signature.parameters.size() > signature.input_count ? &*found : nullptr;
}

std::map<std::string, std::string> AttributesOf(const Signature& signature, const OperatorCall& call) {
  std::map<std::string, std::string> attributes = call.attributes;
  if (OutputTypeAttribute(signature) != nullptr) {
    if (const auto type = ConstraintsOf(signature, call)[signature.input_count].type) {
      attributes.try_emplace(kOutputTypeAttribute, std::to_string(*type));
    }
  }
  return attributes;
}

// Files are mapped, and not read, so this is cheap for any size.
TensorSpec WithFileOpened(TensorSpec spec) {
  if (!spec.file.empty()) spec.tensor = LoadTensor(spec.file, {spec.dtype, spec.shape});
  if (!spec.tensor) return spec;
  const DType dtype = spec.tensor->dtype();
  const Shape shape = spec.tensor->shape();
  if (spec.dtype.value_or(dtype) != dtype || spec.shape.value_or(shape) != shape) {
    RefuseCall("the tensor given for {} is {}:{}, which differs from its description", spec.name, Name(dtype),
               FormatShape(shape));
  }
  spec.dtype = dtype;
  spec.shape = shape;
  return spec;
}

std::string ListOf(std::vector<std::string> texts) {
  if (texts.size() > kMaxListedCombinations) {
    const size_t rest = texts.size() - kMaxListedCombinations;
    texts.resize(kMaxListedCombinations);
    texts.push_back(fmt::format("and {} more, which `ascsim ops` lists", rest));
  }
  return fmt::format("\n  {}", fmt::join(texts, "\n  "));
}

// Says which parameter is the first that fits no combination, and what it may be.
[[noreturn]] void RefuseTypes(const Signature& signature, const std::vector<Constraint>& constraints) {
  std::vector<Constraint> earlier(constraints.size());
  std::vector<bool> shown(constraints.size());
  for (size_t i = 0;; ++i) {
    const std::vector<Combination> possible = signature.Matching(earlier);
    const std::string& name = signature.parameters[i].name;
    const std::string context = signature.Describe({possible[0]}, shown)[0];
    const auto refuse_unless_matching = [&](const std::string& given, const auto& spell) {
      if (!signature.Matching(earlier).empty()) return;
      std::vector<std::string> accepted;
      for (const Combination& combination : possible) {
        if (std::ranges::find(accepted, spell(combination)) == accepted.end()) accepted.push_back(spell(combination));
      }
      RefuseCall("{} does not take {} as {}{}; it accepts {}", signature.type, name, given,
                 context.empty() ? "" : " with " + context, fmt::join(accepted, ", "));
    };
    earlier[i].type = constraints[i].type;
    refuse_unless_matching(op::TypeName(earlier[i].type.value_or(ge::DT_UNDEFINED)),
                           [&](const Combination& combination) { return op::TypeName(combination.types[i]); });
    earlier[i].format = constraints[i].format;
    refuse_unless_matching(
        ge::TypeUtils::FormatToSerialString(earlier[i].format.value_or(ge::FORMAT_ND)),
        [&](const Combination& combination) { return ge::TypeUtils::FormatToSerialString(combination.formats[i]); });
    shown[i] = constraints[i].type.has_value();
  }
}

std::vector<std::vector<BoundTensor>> GroupByParameter(const Signature& signature, const OperatorCall& call) {
  std::vector<std::vector<BoundTensor>> tensors(signature.parameters.size());
  for (const TensorSpec& spec : call.inputs) tensors[signature.Require(spec.name, false)].push_back({spec});
  for (const TensorSpec& spec : call.outputs) tensors[signature.Require(spec.name, true)].push_back({spec});
  for (const auto& [output, input] : call.in_place) signature.Require(output, true);

  for (size_t i = 0; i < tensors.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    std::vector<BoundTensor>& members = tensors[i];
    const bool is_list = parameter.option == ops::DYNAMIC;
    if (members.size() > 1 && !is_list)
      RefuseCall("{} is given {} times, but it is not a tensor list", parameter.name, members.size());

    const std::vector<BoundTensor>* shared = nullptr;
    if (parameter.is_output) {
      const auto asked = call.in_place.find(parameter.name);
      const auto input = asked != call.in_place.end() ? signature.Require(asked->second, false)
                                                      : signature.Find(parameter.name, false);
      if (input) shared = &tensors[*input];
      if (members.empty())
        members.resize(shared != nullptr ? shared->size() : parameter.option == ops::REQUIRED ? 1 : 0);
      if (shared != nullptr && shared->size() != members.size())
        RefuseCall("{} is in place, so it needs as many tensors as its input", parameter.name);
    }
    if (members.empty() && ((is_list && parameter.is_output) || parameter.option == ops::REQUIRED)) {
      RefuseCall("{0} needs the {1} {2}, as in --{1} {2}={3}:8x64{4}", signature.type,
                 parameter.is_output ? "output" : "input", parameter.name,
                 op::TypeName(signature.combinations[0].types[i]), is_list ? ", once for each tensor of the list" : "");
    }
    for (size_t member = 0; member < members.size(); ++member) {
      TensorSpec& spec = members[member].spec;
      spec.name = is_list ? fmt::format("{}_{}", parameter.name, member) : parameter.name;
      spec = WithFileOpened(spec);
      if (!parameter.is_output && (!spec.dtype || !spec.shape)) {
        RefuseCall("the input {0} needs a type and a shape, as in --input {0}=float16:8x64", parameter.name);
      }
      if (spec.shape && spec.shape->size() > gert::Shape::kMaxDimNum) {
        RefuseCall("{} has {} axes; operators take at most {}", spec.name, spec.shape->size(), gert::Shape::kMaxDimNum);
      }
      if (shared == nullptr) continue;
      members[member].in_place = (*shared)[member].spec.name;
      if (spec.tensor || !spec.generator.empty())
        RefuseCall("{} is in place, so it starts with the contents of its input", spec.name);
    }
  }
  return tensors;
}

// The call with each tensor's type known, from its file if need be.
OperatorCall WithTypesOfFiles(const Signature& signature, const std::vector<std::vector<BoundTensor>>& tensors,
                              const OperatorCall& call) {
  OperatorCall typed{{}, {}, call.attributes, call.formats};
  for (size_t i = 0; i < tensors.size(); ++i) {
    for (const BoundTensor& tensor : tensors[i]) {
      (i < signature.input_count ? typed.inputs : typed.outputs)
          .push_back({signature.parameters[i].name, tensor.spec.dtype});
    }
  }
  return typed;
}

Shape FromGertShape(const gert::Shape& shape) {
  return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum)};
}

}  // namespace

std::vector<Constraint> ConstraintsOf(const Signature& signature, const OperatorCall& call) {
  std::vector<Constraint> constraints(signature.parameters.size());
  for (const bool output : {false, true}) {
    for (const TensorSpec& spec : output ? call.outputs : call.inputs) {
      std::optional<ge::DataType>& type = constraints[signature.Require(spec.name, output)].type;
      if (!spec.dtype) continue;
      if (type && *type != op::ToGeType(*spec.dtype)) RefuseCall("the tensors of {} must all have one type", spec.name);
      type = op::ToGeType(*spec.dtype);
    }
  }
  for (const auto& [name, format] : call.formats) {
    const std::optional<size_t> output = signature.Find(name, true);
    if (output) constraints[*output].format = op::ParseFormat(format);
    if (!output || signature.Find(name, false))
      constraints[signature.Require(name, false)].format = op::ParseFormat(format);
  }
  const op::AttributeDef* attribute = OutputTypeAttribute(signature);
  if (const auto given = call.attributes.find(kOutputTypeAttribute);
      attribute != nullptr && given != call.attributes.end()) {
    const auto number = static_cast<int64_t>(ParseAttribute(*attribute, given->second).rows[0][0]);
    const auto named =
        static_cast<ge::DataType>(number >= 0 && number < ge::DT_MAX ? number : int64_t{ge::DT_UNDEFINED});
    std::optional<ge::DataType>& type = constraints[signature.input_count].type;
    if (type && *type != named) {
      RefuseCall("{} says {}, but {} is {}", kOutputTypeAttribute, op::TypeName(named),
                 signature.parameters[signature.input_count].name, op::TypeName(*type));
    }
    type = named;
  }
  return constraints;
}

Binding::Binding(const LoadedOperator& loaded, const OperatorCall& call, const CaseOptions& options)
    : loaded_(loaded),
      signature_(loaded.signature),
      tensors_(GroupByParameter(signature_, call)),
      attributes_(signature_, AttributesOf(signature_, WithTypesOfFiles(signature_, tensors_, call))) {
  const std::vector<Constraint> constraints = ConstraintsOf(signature_, WithTypesOfFiles(signature_, tensors_, call));
  std::vector<Combination> candidates = signature_.Matching(constraints);
  if (candidates.empty()) RefuseTypes(signature_, constraints);
  CheckSizeLimit("the tensors", TensorBytes(), options);
  MakeInputs(call.seed);
  ChooseCombination(std::move(candidates));
  InferShapes(call.infer_shapes);
  CheckSizeLimit("the tensors", TensorBytes(), options);
}

uint64_t Binding::TensorBytes() const {
  long double total = 0;
  for (const std::vector<BoundTensor>& members : tensors_) {
    for (const auto& [spec, in_place] : members) {
      if (!spec.dtype || !spec.shape || !in_place.empty()) continue;
      total += static_cast<long double>(ElementCount(*spec.shape)) * BitWidth(*spec.dtype) / 8;
    }
  }
  return static_cast<uint64_t>(std::min<long double>(total, INT64_MAX));
}

void Binding::MakeInputs(uint64_t seed) {
  for (size_t i = 0; i < tensors_.size(); ++i) {
    for (auto& [spec, in_place] : tensors_[i]) {
      if (!std::exchange(spec.file, {}).empty()) DetachFromFile(spec.tensor.value());
      if (spec.tensor || i >= signature_.input_count) continue;
      if (spec.generator.empty()) spec.generator = DefaultGenerator(spec.dtype.value());
      spec.tensor = Generate(spec.generator, spec.dtype.value(), spec.shape.value(), seed, spec.name);
    }
  }
}

void Binding::ChooseCombination(std::vector<Combination> candidates) {
  std::vector<bool> outputs(tensors_.size());
  for (size_t i = signature_.input_count; i < tensors_.size(); ++i) outputs[i] = !tensors_[i].empty();
  const auto choices = [&] { return signature_.Describe(candidates, outputs); };
  const auto prefer = [&](size_t parameter, ge::DataType type) {
    const auto differs = [&](const Combination& combination) { return combination.types[parameter] != type; };
    if (!std::ranges::all_of(candidates, differs)) std::erase_if(candidates, differs);
  };

  combination_ = candidates[0];
  if (choices().size() > 1 && loaded_.functions.infer_type != nullptr) {
    gert::ComputeNodeInfo node = MakeNode(true);
    for (gert::Tensor& output : node.outputs.tensors) output.SetDataType(ge::DT_UNDEFINED);
    gert::InferDataTypeContext context(node);
    loaded_.Call("the type inference", [&] { return loaded_.functions.infer_type(&context); });
    for (size_t i = signature_.input_count; i < tensors_.size(); ++i) {
      if (outputs[i]) prefer(i, node.outputs.At(i - signature_.input_count, 0)->GetDataType());
    }
  }
  if (const op::AttributeDef* attribute = OutputTypeAttribute(signature_);
      attribute != nullptr && !attribute->required) {
    prefer(signature_.input_count, static_cast<ge::DataType>(attribute->rows[0][0]));
  }
  if (choices().size() > 1)
    RefuseCall("{} can give these types; choose with --output:{}", signature_.type, ListOf(choices()));

  combination_ = candidates[0];
  for (size_t i = signature_.input_count; i < tensors_.size(); ++i) {
    for (BoundTensor& tensor : tensors_[i]) tensor.spec.dtype = op::ModelledType(combination_.types[i]);
  }
}

void Binding::InferShapes(bool use_function) {
  use_function = use_function && loaded_.functions.infer_shape != nullptr;
  gert::ComputeNodeInfo node = MakeNode(true);
  gert::InferShapeContext context(node);
  if (use_function) {
    for (gert::Tensor& output : node.outputs.tensors) output.GetShape() = {};
    loaded_.Call("the shape inference", [&] { return loaded_.functions.infer_shape(&context); });
  }
  for (size_t i = signature_.input_count; i < tensors_.size(); ++i) {
    const Parameter& parameter = signature_.parameters[i];
    for (size_t member = 0; member < tensors_[i].size(); ++member) {
      auto& [spec, in_place] = tensors_[i][member];
      std::optional<Shape> inferred;
      const gert::Shape& written = node.outputs.At(i - signature_.input_count, member)->GetOriginShape();
      if (std::ranges::count(context.shapes_handed_out, &written) > 0) {
        inferred = FromGertShape(written);
        if (std::ranges::any_of(*inferred, [](int64_t size) { return size < 0; })) inferred.reset();
      } else if (!spec.shape) {
        const bool follows =
            parameter.follow_type == ops::FollowType::ALL || parameter.follow_type == ops::FollowType::SHAPE;
        for (size_t input = 0; input < signature_.input_count; ++input) {
          if (member >= tensors_[input].size()) continue;
          const TensorSpec& other = tensors_[input][member].spec;
          if (other.name == in_place || (follows && signature_.parameters[input].name == parameter.follows))
            inferred = other.shape;
        }
      }
      if (!spec.shape && !inferred) {
        RefuseCall("{0} does not infer the shape of {1}; give it{3} as in --output {1}={2}:8x64", signature_.type,
                   parameter.name, Name(spec.dtype.value()),
                   parameter.shape_from_kernel ? " the largest that it can have," : "");
      }
      if (spec.shape && inferred && *spec.shape != *inferred && !parameter.shape_from_kernel) {
        RefuseCall("{} gives {} the shape {} for these inputs, and not {}; --no-inference takes yours on trust",
                   signature_.type, spec.name, FormatShape(*inferred), FormatShape(*spec.shape));
      }
      if (!spec.shape) spec.shape = inferred;
    }
  }
}

}  // namespace ascsim::operators
