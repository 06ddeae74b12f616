#include "case/binding.h"

#include <algorithm>
#include <cstring>

#include "base/fail.h"
#include "tensor/number_text.h"

namespace ascsim::golden {
namespace {

using ArgumentKind = Argument::Kind;

std::string_view DescribeKind(ArgumentKind kind) {
  constexpr std::string_view kNames[] = {"null", "a tensor", "a tensor list", "a scalar", "a struct", "a workspace"};
  return kNames[static_cast<size_t>(kind)];
}

std::string DescribeType(const ParameterInfo& parameter) {
  if (parameter.kind == ParameterInfo::kPointer) return "an address in GM";
  if (parameter.kind == ParameterInfo::kStruct) return fmt::format("a struct of {} bytes", parameter.size);
  return fmt::format("a scalar of type {}", KernelName(parameter.dtype));
}

// Bytes stand for anything, as do unsigned integers for the other types of their width, and floats for complex numbers.
bool MayPointTo(DType pointee, DType tensor) {
  if (pointee == tensor || pointee == DType::kOpaque || pointee == DType::kUint8 || pointee == DType::kInt8)
    return true;
  if (IsComplex(tensor) && pointee == PartOf(tensor)) return true;
  return !IsFloat(PartOf(pointee)) && !IsSignedInteger(pointee) && BitWidth(pointee) == BitWidth(tensor);
}

void CheckArgument(const Case& setup, const Argument& argument, const ParameterInfo& parameter) {
  const bool fits = parameter.kind == ParameterInfo::kPointer  ? argument.kind != ArgumentKind::kScalar
                    : parameter.kind == ParameterInfo::kScalar ? argument.kind == ArgumentKind::kScalar
                                                               : argument.kind == ArgumentKind::kStruct;
  if (!fits) Fail("the kernel takes {}, and the case gives {}", DescribeType(parameter), DescribeKind(argument.kind));
  if (argument.kind != ArgumentKind::kTensor) return;
  const std::string& name = argument.tensors[0];
  const CaseOutput* output = setup.FindOutput(name);
  const DType dtype = output != nullptr ? output->dtype : setup.FindInput(name)->tensor.dtype();
  if (!MayPointTo(parameter.dtype, dtype)) {
    Fail("the kernel takes a pointer to {}, and '{}' is {}", KernelName(parameter.dtype), name, Name(dtype));
  }
}

// Also respells the number.
void EncodeNumber(std::string& text, DType dtype, uint8_t* destination) {
  const uint64_t bits = ParseElement(text, dtype);
  std::memcpy(destination, &bits, ByteSize(dtype, 1));
  text = FormatElement(bits, dtype);
}

void EncodeFields(std::vector<StructField>& fields, const StructInfo& info, std::vector<uint8_t>& bytes) {
  bytes.assign(info.size, 0);
  info.construct(bytes.data());
  for (size_t i = 0; i < fields.size(); ++i) {
    auto& [path, values] = fields[i];
    const auto [offset, dtype, count] = std::data(info.fields)[i];
    if (dtype == DType::kOpaque) Fail("the field {} is not a number or an array of numbers; set its members", path);
    if (values.size() > count) Fail("the field {} holds {}, and the case gives {} values", path, count, values.size());
    const size_t width = ByteSize(dtype, 1);
    if (offset > info.size || count * width > info.size - offset) Fail("the field {} is beyond its struct", path);
    try {
      for (size_t k = 0; k < values.size(); ++k) EncodeNumber(values[k], dtype, &bytes[offset + k * width]);
    } catch (const Error& error) {
      Fail("the field {}: {}", path, error.what());
    }
  }
}

template <class Step>
void ForEachArgument(const EntryInfo& entry, Step step) {
  for (size_t i = 0; i < entry.signature.count; ++i) {
    try {
      step(i, entry.signature.parameters[i]);
    } catch (const Error& error) {
      Fail("{} of {}: {}", DescribeParameter(entry, i), entry.declaration.name, error.what());
    }
  }
}

}  // namespace

std::string DescribeParameter(const EntryInfo& entry, size_t index) {
  const auto& names = entry.declaration.parameter_names;
  const std::string_view name = names.size() == entry.signature.count ? std::data(names)[index] : "";
  return name.empty() ? fmt::format("argument {}", index + 1) : fmt::format("argument {} ({})", index + 1, name);
}

std::vector<StructQuery> StructQueries(const Case& setup) {
  std::vector<StructQuery> queries;
  for (size_t i = 0; i < setup.arguments.size(); ++i) {
    const Argument& argument = setup.arguments[i];
    if (argument.kind != ArgumentKind::kStruct || !argument.fields) continue;
    queries.push_back({i, argument.struct_type});
    for (const StructField& field : *argument.fields) queries.back().fields.push_back(field.path);
  }
  return queries;
}

void CheckSignature(const Case& setup, const EntryInfo& entry) {
  if (setup.arguments.size() != entry.signature.count) {
    Fail("{}({}) takes {} arguments, and the case gives {}", entry.declaration.name,
         fmt::join(entry.declaration.parameter_names, ", "), entry.signature.count, setup.arguments.size());
  }
  ForEachArgument(entry, [&](size_t i, const ParameterInfo& type) { CheckArgument(setup, setup.arguments[i], type); });
}

void EncodeArguments(Case& setup, const EntryInfo& entry) {
  const StructInfo* next_struct = entry.structs.begin();
  ForEachArgument(entry, [&](size_t i, const ParameterInfo& parameter) {
    Argument& argument = setup.arguments[i];
    if (argument.kind == ArgumentKind::kScalar) {
      argument.bytes.resize(parameter.size);
      EncodeNumber(argument.value, parameter.dtype, argument.bytes.data());
    } else if (argument.kind == ArgumentKind::kStruct && argument.fields) {
      EncodeFields(*argument.fields, *next_struct++, argument.bytes);
    }
    if (parameter.kind == ParameterInfo::kStruct && argument.bytes.size() != parameter.size) {
      Fail("the kernel takes {}, and the case gives {} bytes", DescribeType(parameter), argument.bytes.size());
    }
  });
}

}  // namespace ascsim::golden
