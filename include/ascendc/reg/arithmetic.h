// The register calls that compute.
#pragma once

#include "a950/precision.h"
#include "basic/cast.h"
#include "basic/compare.h"
#include "basic/reduce.h"
#include "reg/masks.h"

namespace AscendC::Reg {

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class PairReduce { SUM };
enum class RoundControl { NO_ROUND, ROUND };
using ReduceType = AscendC::ReduceType;

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};

inline constexpr CastTrait castTrait = {};

template <typename Algo>
struct SpecificMode {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  Algo algo = Algo::INTRINSIC;
};

// The flag stands for kPrecise.
template <typename Algo, Algo kPrecise>
struct SpecificModeWithFlag {
  MaskMergeMode mrgMode = MaskMergeMode::ZEROING;
  bool precisionMode = false;
  Algo algo = Algo::INTRINSIC;
};

using ExpSpecificMode = SpecificMode<ExpAlgo>;
using LnSpecificMode = SpecificMode<LnAlgo>;
using LogSpecificMode = SpecificMode<LogAlgo>;
using Log2SpecificMode = SpecificMode<Log2Algo>;
using Log10SpecificMode = SpecificMode<Log10Algo>;
using DivSpecificMode = SpecificModeWithFlag<DivAlgo, DivAlgo::DIFF_COMPENSATION>;
using SqrtSpecificMode = SpecificModeWithFlag<SqrtAlgo, SqrtAlgo::FAST_INVERSE>;

}  // namespace AscendC::Reg

namespace ascsim::facade {

constexpr reg::Call CallOf(Opcode opcode, AscendC::Reg::MaskMergeMode merge, uint8_t mode = 0,
                           AscendC::Reg::RegLayout layout = AscendC::Reg::RegLayout::ZERO) {
  return {opcode, reg::kNoSlot, mode, static_cast<uint8_t>(layout), merge == AscendC::Reg::MaskMergeMode::MERGING};
}

template <typename Algo>
constexpr reg::Call CallOf(Opcode opcode, const AscendC::Reg::SpecificMode<Algo>* mode) {
  return CallOf(opcode, mode->mrgMode, static_cast<uint8_t>(PrecisionOf(mode->algo)));
}

template <typename Algo, Algo kPrecise>
constexpr reg::Call CallOf(Opcode opcode, const AscendC::Reg::SpecificModeWithFlag<Algo, kPrecise>* mode) {
  // Only the flag selects that algorithm, and it yields to the one that is as exact and keeps subnormals.
  const Algo without_flag = mode->algo == kPrecise ? Algo::INTRINSIC : mode->algo;
  const bool is_flagged = mode->precisionMode && mode->algo != Algo::PRECISION_0ULP_FTZ_FALSE;
  return CallOf(opcode, mode->mrgMode, static_cast<uint8_t>(PrecisionOf(is_flagged ? kPrecise : without_flag)));
}

__attribute__((always_inline)) inline reg::Call Under(reg::Call call, const AscendC::Reg::MaskReg& mask) {
  call.mask = mask.slot();
  return call;
}

// Logic takes any type as its bits.
template <typename Tensor>
__attribute__((always_inline)) inline reg::Value BitsIn(const Tensor& tensor) {
  using T = ActualOf<Tensor>;
  return ValueOf(tensor, std::is_integral_v<T> && sizeof(T) > 1 ? kDTypeOf<T> : kUnsignedOf<sizeof(T)>);
}

template <typename Tensor, typename Scalar>
uint64_t ScalarFor(const Scalar& scalar) {
  return BitsOf(static_cast<ActualOf<Tensor>>(scalar));
}

constexpr uint8_t RegisterCastMode(AscendC::RoundMode mode, bool saturates) {
  const auto rounding = mode > AscendC::RoundMode::CAST_HYBRID ? uint8_t{0} : static_cast<uint8_t>(mode);
  return rounding | kCastOfRegister | (saturates ? kCastSaturates : 0);
}

}  // namespace ascsim::facade

namespace AscendC::Reg {

// `Mode` declares the second template parameter, and `View` says how the registers are read.
#define ASCSIM_REG_UNARY(Name, opcode, Mode, View)                                                  \
  template <typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING, typename U>               \
  void Name(U& dst, const U& x, const MaskReg& mask, ASCSIM_SITE) {                                 \
    namespace facade = ascsim::facade;                                                              \
    constexpr ascsim::reg::Call kCall = facade::CallOf(ascsim::Opcode::opcode, mode);               \
    ascsim::reg::Compute(facade::Under(kCall, mask), facade::View(dst), facade::View(x), {}, site); \
  }
#define ASCSIM_REG_BINARY(Name, opcode, Mode, View)                                                              \
  template <typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING, typename U>                            \
  void Name(U& dst, const U& x, const U& y, const MaskReg& mask, ASCSIM_SITE) {                                  \
    namespace facade = ascsim::facade;                                                                           \
    constexpr ascsim::reg::Call kCall = facade::CallOf(ascsim::Opcode::opcode, mode);                            \
    ascsim::reg::Compute(facade::Under(kCall, mask), facade::View(dst), facade::View(x), facade::View(y), site); \
  }
// The scalar is converted to `Scalar`.
#define ASCSIM_REG_SCALAR(Name, opcode, Scalar)                                                            \
  template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S> \
  void Name(S& dst, const S& x, U scalar, const MaskReg& mask, ASCSIM_SITE) {                              \
    namespace facade = ascsim::facade;                                                                     \
    ascsim::reg::ComputeWithScalar(facade::Under(facade::CallOf(ascsim::Opcode::opcode, mode), mask),      \
                                   facade::ValueOf(dst), facade::ValueOf(x),                               \
                                   ascsim::BitsOf(static_cast<Scalar>(scalar)), site);                     \
  }
#define ASCSIM_REG_SHIFT(Name, opcode)                                                                                 \
  template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,           \
            typename S, typename V>                                                                                    \
  void Name(S& dst, const S& x, const V& distances, const MaskReg& mask, ASCSIM_SITE) {                                \
    namespace facade = ascsim::facade;                                                                                 \
    static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "the distances have the values' width"); \
    ascsim::reg::Compute(facade::Under(facade::CallOf(ascsim::Opcode::opcode, mode), mask), facade::ValueOf(dst),      \
                         facade::ValueOf(x), facade::ValueOf(distances, ascsim::kDTypeOf<typename S::ActualT>), site); \
  }

ASCSIM_REG_UNARY(Abs, kAbs, MaskMergeMode, ValueOf)
ASCSIM_REG_UNARY(Neg, kNeg, MaskMergeMode, ValueOf)
ASCSIM_REG_UNARY(Relu, kRelu, MaskMergeMode, ValueOf)
ASCSIM_REG_UNARY(Not, kNot, MaskMergeMode, BitsIn)
ASCSIM_REG_UNARY(Exp, kExp, auto, ValueOf)
ASCSIM_REG_UNARY(Sqrt, kSqrt, auto, ValueOf)
ASCSIM_REG_UNARY(Ln, kLn, auto, ValueOf)
ASCSIM_REG_UNARY(Log, kLn, auto, ValueOf)
ASCSIM_REG_UNARY(Log2, kLog2, auto, ValueOf)
ASCSIM_REG_UNARY(Log10, kLog10, auto, ValueOf)
ASCSIM_REG_BINARY(Add, kAdd, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Sub, kSub, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Mul, kMul, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Div, kDiv, auto, ValueOf)
ASCSIM_REG_BINARY(Max, kMax, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Min, kMin, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Prelu, kPrelu, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(And, kAnd, MaskMergeMode, BitsIn)
ASCSIM_REG_BINARY(Or, kOr, MaskMergeMode, BitsIn)
ASCSIM_REG_BINARY(Xor, kXor, MaskMergeMode, BitsIn)
ASCSIM_REG_BINARY(AbsSub, kAbsSub, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(FusedAbsSub, kAbsSub, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(MulAddDst, kMulAddDst, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(Mula, kMulAddDst, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(MulDstAdd, kFusedMulAdd, MaskMergeMode, ValueOf)
ASCSIM_REG_BINARY(FusedMulDstAdd, kFusedMulAdd, MaskMergeMode, ValueOf)
ASCSIM_REG_SCALAR(Adds, kAdds, typename S::ActualT)
ASCSIM_REG_SCALAR(Muls, kMuls, typename S::ActualT)
ASCSIM_REG_SCALAR(Maxs, kMaxs, typename S::ActualT)
ASCSIM_REG_SCALAR(Mins, kMins, typename S::ActualT)
ASCSIM_REG_SCALAR(LeakyRelu, kLeakyRelu, typename S::ActualT)
ASCSIM_REG_SCALAR(Axpy, kAxpy, typename S::ActualT)
ASCSIM_REG_SCALAR(ShiftLefts, kShiftLeft, int64_t)
ASCSIM_REG_SCALAR(ShiftRights, kShiftRight, int64_t)
ASCSIM_REG_SHIFT(ShiftLeft, kShiftLeftBy)
ASCSIM_REG_SHIFT(ShiftRight, kShiftRightBy)
#undef ASCSIM_REG_SHIFT
#undef ASCSIM_REG_SCALAR
#undef ASCSIM_REG_BINARY
#undef ASCSIM_REG_UNARY

// Of complex numbers.
template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S,
          typename V, typename = std::enable_if_t<!std::is_same_v<S, V>>>
void Abs(S& dst, const V& x, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  ascsim::reg::Compute(facade::Under(facade::CallOf(ascsim::Opcode::kComplexAbs, mode), mask), facade::ValueOf(dst),
                       facade::ValueOf(x), {}, site);
}

template <typename T = DefaultType, typename U = DefaultType, const CastTrait& trait = castTrait, typename S,
          typename V>
void Cast(S& dst, const V& x, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  constexpr ascsim::reg::Call kCall =
      facade::CallOf(ascsim::Opcode::kCast, trait.mrgMode,
                     facade::RegisterCastMode(trait.roundMode, trait.satMode == SatMode::SAT), trait.layoutMode);
  ascsim::reg::Compute(facade::Under(kCall, mask), facade::ValueOf(dst), facade::ValueOf(x), {}, site);
}

template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
void Truncate(S& dst, const S& x, const MaskReg& mask, ASCSIM_SITE) {
  namespace facade = ascsim::facade;
  constexpr ascsim::reg::Call kCall =
      facade::CallOf(ascsim::Opcode::kCast, mode, facade::RegisterCastMode(roundMode, false));
  ascsim::reg::Compute(facade::Under(kCall, mask), facade::ValueOf(dst), facade::ValueOf(x), {}, site);
}

#define ASCSIM_REG_FUSED(ExpSubName, MulsCastName)                                                                    \
  template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,                   \
            MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>                                      \
  void ExpSubName(S& dst, const V& x, const V& y, const MaskReg& mask, ASCSIM_SITE) {                                 \
    namespace facade = ascsim::facade;                                                                                \
    ascsim::reg::Compute(facade::Under(facade::CallOf(ascsim::Opcode::kExpSub, mode, 0, layout), mask),               \
                         facade::ValueOf(dst), facade::ValueOf(x), facade::ValueOf(y), site);                         \
  }                                                                                                                   \
  template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, RegLayout layout = RegLayout::ZERO,    \
            typename T3, typename T4>                                                                                 \
  void MulsCastName(T3& dst, const T4& x, T2 scalar, const MaskReg& mask, ASCSIM_SITE) {                              \
    namespace facade = ascsim::facade;                                                                                \
    constexpr ascsim::reg::Call kCall = facade::CallOf(ascsim::Opcode::kMulsCast, MaskMergeMode::ZEROING, 0, layout); \
    ascsim::reg::ComputeWithScalar(facade::Under(kCall, mask), facade::ValueOf(dst), facade::ValueOf(x),              \
                                   facade::ScalarFor<T4>(scalar), site);                                              \
  }
ASCSIM_REG_FUSED(ExpSub, MulsCast)
ASCSIM_REG_FUSED(FusedExpSub, FusedMulsCast)
#undef ASCSIM_REG_FUSED

template <typename T = DefaultType, typename U>
void Mull(U& low, U& high, const U& x, const U& y, const MaskReg& mask, ASCSIM_SITE) {
  using ascsim::facade::ValueOf;
  ascsim::reg::MultiplyWide(mask.slot(), ValueOf(low), ValueOf(high), ValueOf(x), ValueOf(y), site);
}

#define ASCSIM_REG_CARRY(Name, NameWithInput, opcode)                                                              \
  template <typename T = DefaultType, typename U>                                                                  \
  void Name(MaskReg& carry, U& dst, const U& x, const U& y, const MaskReg& mask, ASCSIM_SITE) {                    \
    using ascsim::facade::ValueOf;                                                                                 \
    static_assert(std::is_integral_v<typename U::ActualT> && sizeof(typename U::ActualT) == 4,                     \
                  "a carry needs 32-bit integers");                                                                \
    ascsim::reg::AddWithCarry({ascsim::Opcode::opcode, mask.slot()}, carry.slot(), ValueOf(dst), ValueOf(x),       \
                              ValueOf(y), ascsim::reg::kNoSlot, site);                                             \
  }                                                                                                                \
  template <typename T = DefaultType, typename U>                                                                  \
  void NameWithInput(MaskReg& carry, U& dst, const U& x, const U& y, const MaskReg& carry_in, const MaskReg& mask, \
                     ASCSIM_SITE) {                                                                                \
    using ascsim::facade::ValueOf;                                                                                 \
    static_assert(std::is_integral_v<typename U::ActualT> && sizeof(typename U::ActualT) == 4,                     \
                  "a carry needs 32-bit integers");                                                                \
    ascsim::reg::AddWithCarry({ascsim::Opcode::opcode, mask.slot()}, carry.slot(), ValueOf(dst), ValueOf(x),       \
                              ValueOf(y), carry_in.slot(), site);                                                  \
  }
ASCSIM_REG_CARRY(Add, AddC, kAdd)
ASCSIM_REG_CARRY(Sub, SubC, kSub)
ASCSIM_REG_CARRY(AddCarryOut, AddCarryOuts, kAdd)
ASCSIM_REG_CARRY(SubCarryOut, SubCarryOuts, kSub)
#undef ASCSIM_REG_CARRY

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
void Compare(MaskReg& dst, const U& x, const U& y, const MaskReg& mask, ASCSIM_SITE) {
  using ascsim::facade::ValueOf;
  ascsim::reg::Compare({{}, mask.slot(), static_cast<uint8_t>(mode)}, dst.slot(), ValueOf(x), ValueOf(y), 0, site);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>
void Compares(MaskReg& dst, const U& x, S scalar, const MaskReg& mask, ASCSIM_SITE) {
  ascsim::reg::Compare({{}, mask.slot(), static_cast<uint8_t>(mode)}, dst.slot(), ascsim::facade::ValueOf(x), {},
                       ascsim::facade::ScalarFor<U>(scalar), site);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>
void CompareScalar(MaskReg& dst, const U& x, S scalar, const MaskReg& mask, ASCSIM_SITE) {
  Compares<T, mode>(dst, x, scalar, mask, site);
}

#define ASCSIM_REG_REDUCE(Name, opcode, ...)                                                                    \
  template <__VA_ARGS__, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>                   \
  void Name(S& dst, const V& x, const MaskReg& mask, ASCSIM_SITE) {                                             \
    using ascsim::Opcode;                                                                                       \
    static_assert(mode == MaskMergeMode::ZEROING, "a reduction does not merge");                                \
    ascsim::reg::Reduce({opcode, mask.slot()}, ascsim::facade::ValueOf(dst), ascsim::facade::ValueOf(x), site); \
  }
ASCSIM_REG_REDUCE(Reduce, ascsim::facade::ReduceOpcode(Opcode::kWholeReduceSum, type),
                  ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType)
ASCSIM_REG_REDUCE(ReduceDataBlock, ascsim::facade::ReduceOpcode(Opcode::kBlockReduceSum, type),
                  ReduceType type = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType)
ASCSIM_REG_REDUCE(PairReduceElem, Opcode::kPairReduceSum, PairReduce = PairReduce::SUM, typename T = DefaultType)
ASCSIM_REG_REDUCE(ReduceSum, Opcode::kWholeReduceSum, typename T = DefaultType, typename U = DefaultType)
ASCSIM_REG_REDUCE(ReduceMax, Opcode::kWholeReduceMax, typename T = DefaultType)
ASCSIM_REG_REDUCE(ReduceMin, Opcode::kWholeReduceMin, typename T = DefaultType)
ASCSIM_REG_REDUCE(ReduceSumWithDataBlock, Opcode::kBlockReduceSum, typename T = DefaultType)
ASCSIM_REG_REDUCE(ReduceMaxWithDataBlock, Opcode::kBlockReduceMax, typename T = DefaultType)
ASCSIM_REG_REDUCE(ReduceMinWithDataBlock, Opcode::kBlockReduceMin, typename T = DefaultType)
ASCSIM_REG_REDUCE(PairReduceSum, Opcode::kPairReduceSum, typename T = DefaultType)
#undef ASCSIM_REG_REDUCE

template <ReduceType type, typename T, MaskMergeMode mode, typename U>
void ReduceDataBlock(U& dst, const U& x, const MaskReg& mask, ASCSIM_SITE) {
  ReduceDataBlock<type, T, T, mode>(dst, x, mask, site);
}

// In the decreasing order, the scalar is the last lane's value.
template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename S>
void Arange(S& dst, U scalar, ASCSIM_SITE) {
  ascsim::reg::Arange(ascsim::facade::ValueOf(dst), ascsim::facade::ScalarFor<S>(scalar),
                      order == IndexOrder::DECREASE_ORDER, site);
}

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode, HistogramsType type, typename S,
          typename V>
void Histograms(V& dst, const S& x, const MaskReg& mask, ASCSIM_SITE) {
  static_assert(mode <= HistogramsBinType::BIN1,
                "a register has the bins of half the bytes, so there are BIN0 and BIN1");
  ascsim::reg::Histogram(ascsim::facade::ValueOf(dst), ascsim::facade::ValueOf(x), mask.slot(),
                         mode == HistogramsBinType::BIN1, type == HistogramsType::ACCUMULATE, site);
}

}  // namespace AscendC::Reg
