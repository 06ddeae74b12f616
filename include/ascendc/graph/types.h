// Element types, formats and status codes of an operator's host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "graph/ascend_text.h"
#include "graph/c_types.h"
#include "graph/error_codes.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using vector_bit_t = std::vector<bool>;

inline constexpr int64_t SHAPE_RANGE_LOWER_LIMIT = 0;
inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;
inline constexpr uint32_t kBitNumOfOneByte = 8;
inline constexpr uint32_t kBitThreeBytes = 24;
extern const std::vector<int64_t> UNKNOWN_SHAPE;
extern const std::vector<int64_t> UNKNOWN_RANK;
extern const std::vector<int64_t> DUMMY_SHAPE;

#define ASCSIM_ENUMERATOR(name, number, bits) DT_##name = number,
enum DataType : int32_t { ASCSIM_GE_DATA_TYPES(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

#define ASCSIM_ENUMERATOR(name, number) FORMAT_##name = number,
enum Format : int32_t { ASCSIM_GE_FORMATS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

// Bytes of one element; for a type that fills no whole byte, kDataTypeSizeBitOffset plus its bits; otherwise -1.
int GetSizeByDataType(DataType type);
int64_t GetSizeInBytes(int64_t count, DataType type);

// A format packs its layout in bits 0 to 7, a group count in bits 8 to 23, and 1 + log2(C0) in bits 24 to 27.
constexpr int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
constexpr int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xFFFF; }
constexpr int32_t GetC0Format(int32_t format) { return format >> 24 & 0xF; }
constexpr bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
constexpr bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
constexpr int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? (1 << GetC0Format(format)) / 2 : -1; }
constexpr int32_t GetFormatFromSub(int32_t layout, int32_t sub) { return (layout & 0xFF) | (sub & 0xFFFF) << 8; }
constexpr int32_t GetFormatFromC0(int32_t format, int32_t c0) { return (format & 0xFFFFFF) | (c0 & 0xF) << 24; }
constexpr int32_t GetFormatFromSubAndC0(int32_t layout, int32_t sub, int32_t c0) {
  return GetFormatFromC0(GetFormatFromSub(layout, sub), c0);
}
const char* GetFormatName(Format format);

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& bytes);
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format);
  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }

  // An unknown name gives DT_UNDEFINED or FORMAT_RESERVED.
  static DataType SerialStringToDataType(const std::string& name);
  static Format SerialStringToFormat(const std::string& name);
  static DataType AscendStringToDataType(const AscendString& name) { return SerialStringToDataType(name.GetString()); }
  static Format AscendStringToFormat(const AscendString& name) { return SerialStringToFormat(name.GetString()); }
  // Knows only the formats that a framework's data_format attribute can name.
  static Format DataFormatToFormat(const std::string& name);
  static Format DataFormatToFormat(const AscendString& name) {
    return DataFormatToFormat(std::string(name.GetString()));
  }
};

enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };
enum DeviceType { NPU, CPU };
enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

struct StringHead {
  int64_t addr;
  int64_t len;
};

struct TensorDescInfo {
  Format format_ = FORMAT_RESERVED;
  DataType dataType_ = DT_UNDEFINED;
};

// The type sets of a graph's prototypes. Nothing reads them here, so they are empty.
struct TensorType {
  explicit TensorType(DataType) {}
  TensorType(const std::initializer_list<DataType>&) {}

  static TensorType ALL(), BasicType(), ComplexDataType(), FLOAT(), FloatingDataType(), IndexNumberType(),
      IntegerDataType(), NumberType(), OrdinaryType(), QuantifiedType(), RealNumberType(), SignedDataType(),
      UnaryDataType(), UnsignedDataType();
};

struct ListTensorType {
  explicit ListTensorType(const TensorType& type) : tensor_type(type) {}
  TensorType tensor_type;
};

struct Promote {
  Promote(const std::initializer_list<const char*>&) {}
};

}  // namespace ge
