#include "host/op/types.h"

#include <strings.h>

#include <algorithm>
#include <charconv>

#include "base/fail.h"
#include "graph/tensor.h"

namespace ascsim::op {
namespace {

struct GeTypeRow {
  std::string_view name;
  int number;
  int bits;
};

#define ASCSIM_ROW(name, number, bits) {#name, number, bits},
constexpr GeTypeRow kGeTypes[] = {ASCSIM_GE_DATA_TYPES(ASCSIM_ROW)};
#undef ASCSIM_ROW

#define ASCSIM_ROW(name, number) {#name, number},
constexpr std::pair<std::string_view, int> kGeFormats[] = {ASCSIM_GE_FORMATS(ASCSIM_ROW)};
#undef ASCSIM_ROW

static_assert(std::ranges::all_of(TypeInfo::kTable,
                                  [](const TypeInfo& type) {
                                    const std::string_view name = type.names.ge;
                                    return name.empty() || std::ranges::any_of(kGeTypes, [&](const GeTypeRow& row) {
                                             return row.name == name && row.bits == type.bits;
                                           });
                                  }),
              "a type's name for ge must be one of graph/c_types.h, with the same width");

const GeTypeRow& RowOf(ge::DataType type) {
  for (const GeTypeRow& row : kGeTypes) {
    if (row.number == type) return row;
  }
  return RowOf(ge::DT_UNDEFINED);
}

}  // namespace

std::optional<DType> ToDType(ge::DataType type) { return FindDType(&TypeNames::ge, RowOf(type).name); }

DType ModelledType(ge::DataType type) {
  const std::optional<DType> modelled = ToDType(type);
  if (!modelled) Fail("tensors of the type {} are not modelled", TypeName(type));
  return *modelled;
}

ge::DataType ToGeType(DType type) {
  const auto* row = std::ranges::find(kGeTypes, std::string_view(InfoOf(type).names.ge), &GeTypeRow::name);
  if (row == std::end(kGeTypes)) FailWithout(type, "ge::DataType");
  return static_cast<ge::DataType>(row->number);
}

std::string TypeName(ge::DataType type) {
  const std::optional<DType> modelled = ToDType(type);
  return modelled ? std::string(Name(*modelled)) : ge::TypeUtils::DataTypeToSerialString(type);
}

ge::Format ParseFormat(const std::string& name) {
  for (const auto& [known, number] : kGeFormats) {
    if (strcasecmp(known.data(), name.c_str()) == 0) return static_cast<ge::Format>(number);
  }
  Fail("unknown format '{}'; formats are named like ND, NCHW and FRACTAL_NZ", name);
}

std::map<std::string, int> NamedConstants() {
  std::map<std::string, int> constants;
  for (const GeTypeRow& row : kGeTypes) constants[fmt::format("DT_{}", row.name)] = row.number;
  for (const auto& [name, number] : kGeFormats) constants[fmt::format("FORMAT_{}", name)] = number;
  return constants;
}

}  // namespace ascsim::op

namespace ge {

const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
const std::vector<int64_t> DUMMY_SHAPE = {-3};

int GetSizeByDataType(DataType type) {
  const int bits = ascsim::op::RowOf(type).bits;
  if (bits == 0) return -1;
  return bits % 8 == 0 ? bits / 8 : kDataTypeSizeBitOffset + bits;
}

int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int bits = ascsim::op::RowOf(type).bits;
  int64_t total = 0;
  if (bits == 0 || count < 0 || __builtin_mul_overflow(count, bits, &total)) return -1;
  return total / 8 + (total % 8 != 0 ? 1 : 0);
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& bytes) {
  const int size = GetSizeByDataType(type);
  if (size > 0) bytes = size;
  return size > 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  return fmt::format("DT_{}", ascsim::op::RowOf(type).name);
}

const char* GetFormatName(Format format) {
  for (const auto& [name, number] : ascsim::op::kGeFormats) {
    if (number == GetPrimaryFormat(format)) return name.data();
  }
  return "RESERVED";
}

std::string TypeUtils::FormatToSerialString(Format format) {
  return HasSubFormat(format) ? fmt::format("{}:{}", GetFormatName(format), GetSubFormat(format))
                              : GetFormatName(format);
}

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  for (const auto& row : ascsim::op::kGeTypes) {
    if (name == fmt::format("DT_{}", row.name)) return static_cast<DataType>(row.number);
  }
  return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  const size_t colon = name.find(':');
  uint16_t sub = 0;
  if (colon != std::string::npos &&
      std::from_chars(name.data() + colon + 1, name.data() + name.size(), sub).ec != std::errc()) {
    return FORMAT_RESERVED;
  }
  for (const auto& [known, number] : ascsim::op::kGeFormats) {
    if (known == std::string_view(name).substr(0, colon)) return static_cast<Format>(GetFormatFromSub(number, sub));
  }
  return FORMAT_RESERVED;
}

Format TypeUtils::DataFormatToFormat(const std::string& name) {
  constexpr int32_t kPlain[] = {FORMAT_NCHW, FORMAT_NHWC, FORMAT_NCDHW, FORMAT_NDHWC, FORMAT_ND};
  const Format format = SerialStringToFormat(name);
  return std::ranges::count(kPlain, GetPrimaryFormat(format)) != 0 ? format : FORMAT_RESERVED;
}

graphStatus Shape::SetDim(size_t axis, int64_t size) {
  if (axis >= dims_.size()) return GRAPH_FAILED;
  dims_[axis] = size;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t count = dims_.empty() ? 0 : 1;
  for (int64_t size : dims_) {
    if (size < 0) return UNKNOWN_DIM;
    if (__builtin_mul_overflow(count, size, &count)) return 0;
  }
  return count;
}

}  // namespace ge
