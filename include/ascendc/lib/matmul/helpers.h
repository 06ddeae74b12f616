// Helpers from inside the vendor's Matmul, which its header makes visible.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul/config.h"

namespace AscendC {

// The first two do narrow their arguments.
constexpr uint16_t CeilDiv(uint16_t a, uint16_t b) { return static_cast<uint16_t>(DivCeil(a, b)); }
constexpr uint16_t CeilAlign(uint16_t a, uint16_t b) { return static_cast<uint16_t>(AlignUp(a, b)); }
template <typename T>
constexpr T CeilAlign(T a, T b) {
  return (a + b - 1) / b * b;
}
template <typename T>
constexpr T CeilT(T a, T b) {
  return (a + b - 1) / b;
}
template <typename T>
constexpr T CeilAlignT(T a, T b) {
  return CeilT(a, b) * b;
}
template <typename T>
constexpr T Align(T a, T b) {
  return b == 0 ? 0 : CeilAlignT(a, b);
}
template <typename T>
constexpr T AlignDown(T a, T b) {
  return b == 0 ? 0 : a / b * b;
}

template <typename T, typename... Others>
constexpr T MaxValue(T first, Others... others) {
  ((first = first > static_cast<T>(others) ? first : static_cast<T>(others)), ...);
  return first;
}
template <typename T, typename... Others>
constexpr T MinValue(T first, Others... others) {
  ((first = first < static_cast<T>(others) ? first : static_cast<T>(others)), ...);
  return first;
}

constexpr int32_t NUM_EIGHT = 8, NUM_SIXTEEN = 16, NUM_THIRTYTWO = 32, NUM_FORTYEIGHT = 48;

namespace Impl {
constexpr int32_t B4_C0SIZE = 64, B8_C0SIZE = 32, B16_C0SIZE = 16, B32_C0SIZE = 8;
}  // namespace Impl

// Types

using std::enable_if_t;

template <typename T, typename U>
constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <typename T, typename... Types>
using IsTypeOneOf = Std::is_one_of<T, Types...>;
template <typename T, typename... Types>
constexpr bool IsTypeOneOfV = Std::is_one_of_v<T, Types...>;

// Any class but int4b_t counts as 16 bits.
template <typename T>
constexpr int32_t GetBitSize() {
  return std::is_arithmetic_v<T> || ascsim::kIsPacked<T> ? SizeOfBits<T>::value : 16;
}

// The elements in a row of a fractal. Of the bytes, only int8_t counts as one.
template <typename T>
constexpr int32_t AuxGetC0Size() {
  return sizeof(T) == 4              ? Impl::B32_C0SIZE
         : std::is_same_v<T, int8_t> ? Impl::B8_C0SIZE
         : ascsim::kIsPacked<T>      ? Impl::B4_C0SIZE
                                     : Impl::B16_C0SIZE;
}

enum class InputTypeTag : uint8_t { A, B, C, scaleA, scaleB };

#define ASCSIM_TAGGED(Name, tag)                                    \
  template <typename Input, typename Converted = typename Input::T> \
  struct Name : Input {                                             \
    using TRANS_T = Converted;                                      \
    static constexpr InputTypeTag TAG = InputTypeTag::tag;          \
  };
ASCSIM_TAGGED(MatmulInputAType, A)
ASCSIM_TAGGED(MatmulInputBType, B)
ASCSIM_TAGGED(MatmulInputCType, C)
ASCSIM_TAGGED(MatmulInputScaleAType, scaleA)
ASCSIM_TAGGED(MatmulInputScaleBType, scaleB)
#undef ASCSIM_TAGGED

// Positions

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

// Configurations

#define ASCSIM_CONFIG_TEST(Name, field)       \
  template <typename Config>                  \
  constexpr bool Name(const Config& config) { \
    return ToMatmulConfig(config).field;      \
  }
ASCSIM_CONFIG_TEST(DoMatmulNorm, doNorm)
ASCSIM_CONFIG_TEST(DoMatmulMDL, doMultiDataLoad)
ASCSIM_CONFIG_TEST(DoMatmulBasicBlock, doBasicBlock)
ASCSIM_CONFIG_TEST(DoMatmulSpecialBasicBlock, doSpecialBasicBlock)
ASCSIM_CONFIG_TEST(DoMatmulSpecialMDL, doSpecialMDL)
ASCSIM_CONFIG_TEST(DoMatmulIBShareNorm, doIBShareNorm)
ASCSIM_CONFIG_TEST(EnUnitFlag, enUnitFlag)
ASCSIM_CONFIG_TEST(IsA2B2Shared, isA2B2Shared)
#undef ASCSIM_CONFIG_TEST

}  // namespace AscendC
