// Element types, formats and status codes of an operator's host code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "graph/c_types.h"

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;

inline constexpr graphStatus GRAPH_SUCCESS = 0;
inline constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
inline constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
inline constexpr Status SUCCESS = 0;
inline constexpr Status FAILED = 0xFFFFFFFF;
inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;

#define ASCSIM_ENUMERATOR(name, number, bits) DT_##name = number,
enum DataType : int32_t { ASCSIM_GE_DATA_TYPES(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

#define ASCSIM_ENUMERATOR(name, number) FORMAT_##name = number,
enum Format : int32_t { ASCSIM_GE_FORMATS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

// Bytes of one element; for a type that fills no whole byte, kDataTypeSizeBitOffset plus its bits; otherwise -1.
int GetSizeByDataType(DataType type);
int64_t GetSizeInBytes(int64_t count, DataType type);

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }
const char* GetFormatName(Format format);

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& bytes);
  static std::string DataTypeToSerialString(DataType type);
  static std::string FormatToSerialString(Format format);
};

}  // namespace ge
