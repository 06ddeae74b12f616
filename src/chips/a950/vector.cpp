// The vector unit's rows. Each takes what the tensor call or the register call of its name does.
#include "chips/a950/a950.h"
#include "chips/a950/behaviours.h"
#include "chips/type_sets.h"
#include "isa/copy/register_move.h"
#include "isa/vector/compound.h"
#include "isa/vector/flushing.h"
#include "isa/vector/library_steps.h"
#include "isa/vector/masked_compare.h"
#include "isa/vector/reduce.h"
#include "isa/vector/shuffle.h"
#include "isa/vector/sort.h"
#include "isa/vector/transpose.h"

namespace ascsim::chips::a950 {
namespace {

using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.

constexpr TypeSet kLongs = kS64 | kU64;
constexpr TypeSet kWideIntegers = kIntegers16 | kIntegers32 | kLongs;
constexpr TypeSet kEveryInteger = kBytes | kWideIntegers;
constexpr TypeSet kEveryReal = kFloats | kBfloat;
constexpr TypeSet kEveryComplex = kC32 | kC64;
constexpr TypeSet kEveryElement = kEveryInteger | kEveryReal | kEveryComplex | kBool | kFloats8;

void AddLanewise(InstructionSet& a950) {
  a950.Add<Abs, Neg>({{kS8 | kS16 | kS32 | kS64, &kIntegerArithmetic}, {kFloats, &kFloatOrder}});
  a950.Add<Relu>({{kS32 | kS64, &kIntegerArithmetic}, {kFloats, &kFloatOrder}});
  a950.Add<Add, Sub, Adds>({{kEveryInteger, &kIntegerArithmetic}, {kEveryReal | kEveryComplex, &kFloatArithmetic}});
  a950.Add<Mul, Muls>({{kWideIntegers, &kIntegerArithmetic}, {kEveryReal | kEveryComplex, &kFloatArithmetic}});
  a950.Add<MulHigh>({{kIntegers32, &kIntegerArithmetic}});
  a950.Add<Max, Min, Maxs, Mins>({{kEveryInteger, &kIntegerArithmetic}, {kEveryReal, &kFloatOrder}});
  a950.Add<LeakyRelu, Prelu>({{kFloats, &kFloatArithmetic}});
  a950.Add<AbsSub>({{kS64, &kIntegerArithmetic}, {kFloats, &kFloatArithmetic}});
  a950.Add<Not>({{kEveryInteger | kFloats, &kBitwise}});
  a950.Add<And, Or, Xor>({{kEveryInteger | kBool, &kBitwise}});
  a950.Add<FreeShiftLeft, FreeShiftRight, ShiftLeftBy, ShiftRightBy>({{kEveryInteger, &kShifts}});
  a950.Add<Duplicate>({{kEveryElement, kComputesNothing}});
}

void AddFlushing(InstructionSet& a950) {
  constexpr VariantEvidence kScaled = {Variant::kWithSubnormals, &kScaledOperands};
  constexpr VariantEvidence kExact = {Variant::kCorrectlyRounded, &kCorrectlyRounded};
  a950.Add<FlushingExp>({{kFloats, &kExp}}, {{Variant::kWithSubnormals, &kSubnormalExp}});
  a950.Add<FlushingLn>({{kFloats, &kLn}}, {kScaled});
  a950.Add<Log2, Log10>({{kFloats, &kScaledLn}}, {{Variant::kWithSubnormals, &kScaledLn}});
  a950.Add<FlushingSqrt>({{kFloats, &kSqrt}}, {kScaled, kExact});
  a950.Add<FlushingRsqrt>({{kFloats, &kRsqrt}}, {{Variant::kWithSubnormals, &kRsqrt}, kExact});
  a950.Add<FlushingReciprocal>({{kLongs, &kIntegerDiv}, {kFloats, &kDiv}}, {kScaled});
  a950.Add<FlushingDiv>({{kWideIntegers, &kIntegerDiv}, {kFloats, &kDiv}, {kEveryComplex, &kComplexDivAndAbs}},
                        {kScaled, kExact});
}

void AddCompound(InstructionSet& a950) {
  constexpr Signature kRoundedOnce = {kFloats, &kMultiplyAdd};
  constexpr Signature kWidening = {kHalf, kFloat, &kMultiplyAdd};
  constexpr Signature kThroughFloat = {kBfloat, &kBfloat16MultiplyAdd};
  constexpr Signature kOfLongs = {kLongs, &kIntegerArithmetic};
  a950.Add<Axpy>({kOfLongs, kRoundedOnce, kWidening, kThroughFloat});
  a950.Add<MulAddDst>({{kWideIntegers, &kIntegerArithmetic}, kRoundedOnce, kWidening, kThroughFloat});
  a950.Add<FusedMulAdd>({kOfLongs, kRoundedOnce, kThroughFloat});
  a950.Add<MulAddRelu>({kOfLongs, kRoundedOnce});
  a950.Add<AddRelu, SubRelu>({{kS16 | kLongs, &kIntegerArithmetic}, {kFloats, &kFloatArithmetic}});
  a950.Add<ExpSub>({{kFloats, kFloat, &kExp}});
  a950.Add<CastDequant>({{kS16, kBytes, &kDequantisingCast}});
  a950.Add<MulsCast>({{kFloat, kHalf, &kMulsCast}});
  a950.Add<ComplexAbs>({{kC32, kHalf, &kComplexDivAndAbs}, {kC64, kFloat, &kComplexDivAndAbs}});
}

void AddReductions(InstructionSet& a950) {
  constexpr Signature kSigned16 = {kS16, kS32, &kIntegerArithmetic};
  constexpr Signature kUnsigned16 = {kU16, kU32, &kIntegerArithmetic};
  a950.Add<PairReduceSum>({{kFloats, &kSumTree}});
  a950.Add<BlockReduceSum>({kSigned16, kUnsigned16, {kIntegers32, &kIntegerArithmetic}, {kFloats, &kSumTree}});
  a950.Add<WholeReduceSum>({kSigned16, kUnsigned16, {kIntegers32 | kLongs, &kIntegerArithmetic}, {kFloats, &kSumTree}});
  a950.Add<BlockReduceMax, BlockReduceMin>({{kIntegers16 | kIntegers32 | kFloats, &kExtreme}});
  a950.Add<WholeReduceMax, WholeReduceMin, ReduceMax, ReduceMin>({{kWideIntegers | kFloats, &kExtreme}});
  a950.reductions_write_every_slot = true;
}

void AddChoices(InstructionSet& a950) {
  a950.Add<MaskedCompare, MaskedCompareScalar>({{kEveryInteger | kEveryReal | kDouble, &kComparison}});
  a950.Add<CompareToRegister>({{kFloats, &kComparison}}, {{Variant::kUnderMask, &kComparison}});
  a950.Add<Select, SelectScalar>({{kEveryInteger | kEveryReal | kEveryComplex, &kSelection}});
  a950.Add<Sort32, MergeSort>({{kFloats, &kSortOrder}});
}

void AddMoves(InstructionSet& a950) {
  constexpr TypeSet kUpTo32Bits = kBytes | kIntegers16 | kIntegers32 | kEveryReal;
  a950.Add<Copy, Brcb, ShortIndexGather, GatherBlocks, Scatter>({{kEveryElement, kComputesNothing}});
  a950.Add<Interleave, DeInterleave>({{kEveryInteger | kEveryReal, kComputesNothing}});
  a950.Add<GatherMask>({{kUpTo32Bits, kComputesNothing}});
  a950.Add<Transpose>({{kIntegers16 | kHalf | kBfloat, kComputesNothing}});
  a950.Add<TransDataTo5HD, Permute>({{kUpTo32Bits | kFloats8, kComputesNothing}});
  a950.Add<CreateVecIndex>({{kS8 | kS16 | kS32 | kS64 | kFloats, &kIndices}});
  a950.Add<MoveRegister, ScalarMove, ClobberScratch, Rearrange>({});
}

}  // namespace

void AddVectorUnit(InstructionSet& a950) {
  for (const auto add : {AddLanewise, AddFlushing, AddCompound, AddReductions, AddChoices, AddMoves}) add(a950);
  a950.vector_pipe_keeps_order = true;
  a950.registers_at_launch.calls_keep_mask = true;
}

}  // namespace ascsim::chips::a950
