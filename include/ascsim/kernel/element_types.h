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
  X(kFloat64,  {"float64",  "double",         "f8",    "F64",  "DOUBLE",  "fp64"},  64, kFloat, num::kDoubleFormat) \
  X(kFloat8E4m3, {"float8_e4m3fn",  "fp8_e4m3fn_t", "",   "F8_E4M3", "FLOAT8_E4M3FN", "e4m3"},  8, kFloat, num::kE4m3Format) \
  X(kFloat8E5m2, {"float8_e5m2",    "fp8_e5m2_t",   "f1", "F8_E5M2", "FLOAT8_E5M2",   "e5m2"},  8, kFloat, num::kE5m2Format) \
  X(kHifloat8,   {"hifloat8",       "hifloat8_t",   "",   "",        "HIFLOAT8",      "hif8"},  8, kFloat, num::kHifloat8Format) \
  X(kFloat8E8m0, {"float8_e8m0fnu", "fp8_e8m0_t",   "",   "F8_E8M0", "FLOAT8_E8M0",   "e8m0"},  8, kFloat, num::kE8m0Format) \
  X(kFloat4E2m1, {"float4_e2m1fn",  "fp4x2_e2m1_t", "",   "F4",      "FLOAT4_E2M1",   "e2m1"},  4, kFloat, num::kE2m1Format) \
  X(kFloat4E1m2, {"float4_e1m2",    "fp4x2_e1m2_t", "",   "",        "FLOAT4_E1M2",   "e1m2"},  4, kFloat, num::kE1m2Format) \
  X(kComplex32,  {"complex32",      "complex32",    "V4 c4", "",     "COMPLEX32",     "chalf"},  32, kComplex) \
  X(kComplex64,  {"complex64",      "complex64",    "c8", "C64",     "COMPLEX64",     "cfloat"}, 64, kComplex)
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
  enum Kind : uint8_t { kOpaque, kBool, kSigned, kUnsigned, kFloat, kComplex };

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

// A complex number is two floats, the real part first. It is itself neither a float nor an integer.
constexpr bool IsComplex(DType type) { return InfoOf(type).kind == TypeInfo::kComplex; }

// The type of a complex number's parts. Any other type is its own one part.
constexpr DType PartOf(DType type) {
  return !IsComplex(type) ? type : BitWidth(type) == 32 ? DType::kFloat16 : DType::kFloat32;
}

// Throws Error: "<type> has no <what>".
[[noreturn]] void FailWithout(DType type, const char* what);

constexpr const num::FloatFormat& FloatFormatOf(DType type) {
  if (!IsFloat(type)) FailWithout(type, "floating-point format");
  return InfoOf(type).format;
}

constexpr bool IsNan(DType type, uint64_t bits) { return IsFloat(type) && InfoOf(type).format.IsNan(bits); }

}  // namespace ascsim
