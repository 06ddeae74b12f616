// The one table of element types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/kernel/float_format.h"

// A row is an enumerator of DType, and then the fields of its TypeInfo. A new row goes last: kernels hold the numbers.
// kOpaque is any other C++ type. It can be moved, but nothing computes on it.
// clang-format off
#define ASCSIM_ELEMENT_TYPES(X) \
  /*             NumPy       kernel            npy      safetensors ge       others */ \
  X(kOpaque,   {"opaque",   "an opaque type", "",      "",     "",        ""},      8,  kOpaque) \
  X(kBool,     {"bool",     "bool",           "b1",    "BOOL", "BOOL",    "bool_"}, 8,  kBool) \
  X(kInt4,     {"int4",     "int4b_t",        "",      "",     "INT4",    "i4 s4"}, 4,  kSigned) \
  X(kInt8,     {"int8",     "int8_t",         "i1",    "I8",   "INT8",    "s8"},    8,  kSigned) \
  X(kUint8,    {"uint8",    "uint8_t",        "u1",    "U8",   "UINT8",   ""},      8,  kUnsigned) \
  X(kInt16,    {"int16",    "int16_t",        "i2",    "I16",  "INT16",   "s16"},   16, kSigned) \
  X(kUint16,   {"uint16",   "uint16_t",       "u2",    "U16",  "UINT16",  ""},      16, kUnsigned) \
  X(kInt32,    {"int32",    "int32_t",        "i4",    "I32",  "INT32",   "s32"},   32, kSigned) \
  X(kUint32,   {"uint32",   "uint32_t",       "u4",    "U32",  "UINT32",  ""},      32, kUnsigned) \
  X(kInt64,    {"int64",    "int64_t",        "i8",    "I64",  "INT64",   "s64"},   64, kSigned) \
  X(kUint64,   {"uint64",   "uint64_t",       "u8",    "U64",  "UINT64",  ""},      64, kUnsigned) \
  X(kFloat16,  {"float16",  "half",           "f2",    "F16",  "FLOAT16", "fp16"},  16, kFloat, num::kHalfFormat) \
  X(kBfloat16, {"bfloat16", "bfloat16_t",     "V2 g2", "BF16", "BF16",    ""},      16, kFloat, num::kBfloat16Format) \
  X(kFloat32,  {"float32",  "float",          "f4",    "F32",  "FLOAT",   "fp32"},  32, kFloat, num::kFloatFormat) \
  X(kFloat64,  {"float64",  "double",         "f8",    "F64",  "DOUBLE",  "fp64"},  64, kFloat, num::kDoubleFormat)
// clang-format on

namespace ascsim {

#define ASCSIM_ENUMERATOR(enumerator, ...) enumerator,
enum class DType : uint8_t { ASCSIM_ELEMENT_TYPES(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR

// A name is empty where the type has none. Spaces part the names of a list.
struct TypeNames {
  const char* numpy;        // Or that of ml_dtypes. Messages, case files and Python use it.
  const char* kernel;       // In Ascend C.
  const char* npy;          // A list of codes without a byte order. ascsim writes the first.
  const char* safetensors;  // As in a file's header.
  const char* ge;           // Of ge::DataType and of aclDataType, without DT_ or ACL_.
  const char* others;       // A list of what else users write.
};

struct TypeInfo {
  enum Kind : uint8_t { kOpaque, kBool, kSigned, kUnsigned, kFloat };

  TypeNames names;
  uint8_t bits;  // Elements of less than a byte are packed, from the low bits on.
  Kind kind;
  num::FloatFormat format = num::FloatLayout{};  // Of a kFloat.

  static const TypeInfo kTable[];  // Indexed by DType.
};

#define ASCSIM_ROW(enumerator, ...) {__VA_ARGS__},
inline constexpr TypeInfo TypeInfo::kTable[] = {ASCSIM_ELEMENT_TYPES(ASCSIM_ROW)};
#undef ASCSIM_ROW
#undef ASCSIM_ELEMENT_TYPES

inline constexpr size_t kDTypeCount = sizeof(TypeInfo::kTable) / sizeof(TypeInfo);

constexpr const TypeInfo& InfoOf(DType type) { return TypeInfo::kTable[static_cast<size_t>(type)]; }

constexpr uint32_t BitWidth(DType type) { return InfoOf(type).bits; }

// Bytes that hold `count` packed elements.
constexpr uint64_t ByteSize(DType type, uint64_t count) { return (count * BitWidth(type) + 7) / 8; }

constexpr bool IsFloat(DType type) { return InfoOf(type).kind == TypeInfo::kFloat; }

constexpr bool IsSignedInteger(DType type) { return InfoOf(type).kind == TypeInfo::kSigned; }

// Throws Error: "<type> has no <what>".
[[noreturn]] void FailWithout(DType type, const char* what);

constexpr const num::FloatFormat& FloatFormatOf(DType type) {
  if (!IsFloat(type)) FailWithout(type, "floating-point format");
  return InfoOf(type).format;
}

constexpr bool IsNan(DType type, uint64_t bits) { return IsFloat(type) && InfoOf(type).format.IsNan(bits); }

}  // namespace ascsim
