// The Ascend950's calls on a tensor and a scalar. The scalar may come first, and may be the first element of a tensor.
#pragma once

#include "a950/operands.h"
#include "basic/compare.h"

namespace AscendC {

struct BinaryDefaultType {};

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // Which of two tensors holds the scalar.
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};

}  // namespace AscendC

namespace ascsim::facade {

inline constexpr AscendC::BinaryConfig kNoBinaryConfig = {-1};

template <typename T>
constexpr bool kIsLocalTensor = false;
template <typename T>
constexpr bool kIsLocalTensor<AscendC::LocalTensor<T>> = true;

// These calls ignore a type that is given as a template argument, so it may be that of no operand.
template <typename Given, typename Tensor>
constexpr bool kMisnames =
    !std::is_same_v<Given, AscendC::BinaryDefaultType> && !std::is_same_v<AscendC::LocalTensor<Given>, Tensor>;

// The forms that every chip has take a tensor and then a number, its true type, and no config.
template <const AscendC::BinaryConfig& config, typename Given, typename First, typename Second>
using IfBeyondCommonForm =
    std::enable_if_t<kIsLocalTensor<Second> ||
                         (kIsLocalTensor<First> && (config.scalarTensorIndex >= 0 || kMisnames<Given, First>)),
                     int>;

template <const AscendC::BinaryConfig& config, typename Given, typename First, typename Second>
using IfEitherIsTensor = std::enable_if_t<kIsLocalTensor<First> || kIsLocalTensor<Second>, int>;

// Without a config, Select takes two tensors as they are.
template <const AscendC::BinaryConfig& config, typename Given, typename First, typename Second>
using IfBeyondCommonSelect =
    std::enable_if_t<kIsLocalTensor<First> ? config.scalarTensorIndex >= 0 : kIsLocalTensor<Second>, int>;

template <typename T, typename Scalar>
TensorAndScalar WithScalar(const AscendC::LocalTensor<T>& tensor, const Scalar& scalar, bool scalar_is_first) {
  if constexpr (kIsLocalTensor<Scalar>) {
    static_assert(std::is_same_v<Scalar, AscendC::LocalTensor<T>>, "the two tensors must have one type");
    return {tensor.operand(), scalar.operand(), 0, scalar_is_first};
  } else {
    return {tensor.operand(), {}, BitsOf(static_cast<AscendC::PrimT<T>>(scalar)), scalar_is_first};
  }
}

template <const AscendC::BinaryConfig& config, typename First, typename Second>
TensorAndScalar SortSources(const First& first, const Second& second) {
  if constexpr (!kIsLocalTensor<First> || (kIsLocalTensor<Second> && config.scalarTensorIndex == 0)) {
    return WithScalar(second, first, true);
  } else {
    return WithScalar(first, second, false);
  }
}

}  // namespace ascsim::facade

namespace AscendC {

#define ASCSIM_SOURCES(Condition)                                                                            \
  const BinaryConfig &config = ascsim::facade::kNoBinaryConfig, typename T, typename First, typename Second, \
                     ascsim::facade::Condition<config, Given, First, Second> = 0

#define ASCSIM_WITH_SCALAR(Name, opcode, Condition)                                                              \
  template <typename Given = BinaryDefaultType, bool isSetMask = true, ASCSIM_SOURCES(Condition), typename Mask> \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const Mask& mask, uint8_t repeats, \
            const UnaryRepeatParams& strides, ASCSIM_SITE) {                                                     \
    ascsim::facade::IssueWithScalar(ascsim::Opcode::opcode, site,                                                \
                                    ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(),        \
                                    ascsim::facade::SortSources<config>(src0, src1), strides);                   \
  }                                                                                                              \
  template <typename Given = BinaryDefaultType, bool isSetMask = true, ASCSIM_SOURCES(Condition)>                \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, int32_t count, ASCSIM_SITE) {      \
    ascsim::facade::IssueWithScalar(ascsim::Opcode::opcode, site, ascsim::Lanes::Count(count), dst.operand(),    \
                                    ascsim::facade::SortSources<config>(src0, src1));                            \
  }
ASCSIM_WITH_SCALAR(Adds, kAdd, IfBeyondCommonForm)
ASCSIM_WITH_SCALAR(Muls, kMul, IfBeyondCommonForm)
ASCSIM_WITH_SCALAR(Maxs, kMax, IfBeyondCommonForm)
ASCSIM_WITH_SCALAR(Mins, kMin, IfBeyondCommonForm)
ASCSIM_WITH_SCALAR(Subs, kSub, IfEitherIsTensor)
ASCSIM_WITH_SCALAR(Divs, kDiv, IfEitherIsTensor)
ASCSIM_WITH_SCALAR(Ands, kAnd, IfEitherIsTensor)
ASCSIM_WITH_SCALAR(Ors, kOr, IfEitherIsTensor)
#undef ASCSIM_WITH_SCALAR

#define ASCSIM_COMPARES(Name)                                                                                         \
  template <typename Given = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                  \
            ASCSIM_SOURCES(IfBeyondCommonForm), typename Mask>                                                        \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, CMPMODE mode, const Mask& mask,         \
            uint8_t repeats, const UnaryRepeatParams& strides, ASCSIM_SITE) {                                         \
    ascsim::facade::IssueWithScalar(                                                                                  \
        ascsim::Opcode::kCompare, site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats),                        \
        dst.operand().As(ascsim::DType::kUint8), ascsim::facade::SortSources<config>(src0, src1), strides,            \
        static_cast<uint8_t>(mode));                                                                                  \
  }                                                                                                                   \
  template <typename Given = BinaryDefaultType, typename = BinaryDefaultType, bool isSetMask = true,                  \
            ASCSIM_SOURCES(IfBeyondCommonForm)>                                                                       \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, CMPMODE mode, uint32_t count,           \
            ASCSIM_SITE) {                                                                                            \
    ascsim::facade::IssueWithScalar(ascsim::Opcode::kCompare, site, ascsim::Lanes::Count(count),                      \
                                    dst.operand().As(ascsim::DType::kUint8),                                          \
                                    ascsim::facade::SortSources<config>(src0, src1), {}, static_cast<uint8_t>(mode)); \
  }
ASCSIM_COMPARES(Compares)
ASCSIM_COMPARES(CompareScalar)
#undef ASCSIM_COMPARES

template <typename Given = BinaryDefaultType, typename Bits, bool isSetMask = true,
          ASCSIM_SOURCES(IfBeyondCommonSelect), typename Mask>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits, const First& src0, const Second& src1,
            SELMODE mode, const Mask& mask, uint8_t repeats, const BinaryRepeatParams& strides, ASCSIM_SITE) {
  ascsim::facade::SelectWithScalar(site, ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(),
                                   bits.operand(), ascsim::facade::SortSources<config>(src0, src1),
                                   static_cast<ascsim::SelectBits>(mode), strides);
}

template <typename Given = BinaryDefaultType, typename Bits, ASCSIM_SOURCES(IfBeyondCommonSelect)>
void Select(const LocalTensor<T>& dst, const LocalTensor<Bits>& bits, const First& src0, const Second& src1,
            SELMODE mode, uint32_t count, ASCSIM_SITE) {
  ascsim::facade::SelectWithScalar(site, ascsim::Lanes::Count(count), dst.operand(), bits.operand(),
                                   ascsim::facade::SortSources<config>(src0, src1),
                                   static_cast<ascsim::SelectBits>(mode));
}

#define ASCSIM_MULS_CAST(Name)                                                                                  \
  template <typename Given = BinaryDefaultType, typename = BinaryDefaultType, ASCSIM_SOURCES(IfEitherIsTensor)> \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, uint32_t count, ASCSIM_SITE) {    \
    ascsim::facade::MultiplyAndCast(site, ascsim::Lanes::Count(count), dst.operand(),                           \
                                    ascsim::facade::SortSources<config>(src0, src1));                           \
  }
ASCSIM_MULS_CAST(MulsCast)
ASCSIM_MULS_CAST(FusedMulsCast)
#undef ASCSIM_MULS_CAST
#undef ASCSIM_SOURCES

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& element, int32_t count, ASCSIM_SITE) {
  ascsim::facade::DuplicateElement(site, count, dst.operand(), element.operand());
}

}  // namespace AscendC
