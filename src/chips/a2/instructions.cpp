#include "chips/a2/a2.h"
#include "chips/a2/behaviours.h"
#include "chips/type_sets.h"
#include "isa/control.h"
#include "isa/copy/data_copy.h"
#include "isa/copy/register_move.h"
#include "isa/cube/fixpipe.h"
#include "isa/cube/image.h"
#include "isa/cube/load.h"
#include "isa/cube/product.h"
#include "isa/scalar.h"
#include "isa/vector/cast.h"
#include "isa/vector/compare.h"
#include "isa/vector/compound.h"
#include "isa/vector/elementwise.h"
#include "isa/vector/gather.h"
#include "isa/vector/library_steps.h"
#include "isa/vector/reduce.h"
#include "isa/vector/sort.h"
#include "isa/vector/transpose.h"

namespace ascsim::chips::a2 {
namespace {

using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.

constexpr TypeSet kSigned = kS16 | kS32;
constexpr TypeSet kMovable = kIntegers16 | kIntegers32 | kFloats | kBfloat;

void AddElementwise(InstructionSet& a2) {
  a2.Add<Abs>({{kFloats, &kFloatOrder}});
  a2.Add<Relu>({{kS32, &kIntegerArithmetic}, {kFloats, &kFloatOrder}});
  a2.Add<Exp>({{kHalf, &kHalfExp}, {kFloat, &kFloatExp}});
  a2.Add<Ln>({{kHalf, &kHalfLn}, {kFloat, &kFloatLn}});
  a2.Add<Sqrt>({{kHalf, &kHalfSqrt}, {kFloat, &kFloatSqrt}});
  a2.Add<RsqrtEstimate>({{kHalf, &kHalfRsqrt}, {kFloat, &kFloatRsqrt}});
  a2.Add<ReciprocalEstimate>({{kHalf, &kHalfReciprocal}, {kFloat, &kFloatReciprocal}});
  a2.Add<Not, And, Or>({{kIntegers16, &kBitwise}});
  a2.Add<Add, Sub, Mul, Adds, Muls>({{kSigned, &kIntegerArithmetic}, {kFloats, &kFloatArithmetic}});
  a2.Add<Div>({{kHalf, &kHalfDiv}, {kFloat, &kFloatDiv}});
  a2.Add<Max, Min, Maxs, Mins>({{kSigned, &kIntegerArithmetic}, {kFloats, &kFloatOrder}});
  a2.Add<LeakyRelu>({{kFloats, &kFloatArithmetic}});
  a2.Add<ShiftLeft>({{kSigned, &kSignedLeftShift}, {kU16 | kU32, &kShifts}});
  a2.Add<ShiftRight>({{kIntegers16 | kIntegers32, &kShifts}});
  a2.Add<ShiftRightRounded>({{kSigned, &kShifts}});
  a2.Add<Duplicate>({{kMovable, kComputesNothing}});
}

void AddCast(InstructionSet& a2) {
  const std::vector<Signature> pairs = {
      {kS4, kHalf, &kCast, kNoMode},
      {kS8, kHalf, &kCast, kNoMode},
      {kU8, kHalf, &kCast, kNoMode},
      {kS16, kHalf, &kCast, kFiveModes | kNoMode},
      {kS16, kFloat, &kCast, kNoMode},
      {kHalf, kFloat, &kCast, kNoMode},
      {kHalf, kS4, &kCast, kFiveModes | kNoMode},
      {kHalf, kS8, &kCast, kFiveModes | kNoMode},
      {kHalf, kU8, &kCast, kFiveModes | kNoMode},
      {kHalf, kS16, &kCast, kFiveModes},
      {kHalf, kS32, &kCast, kFiveModes},
      {kBfloat, kFloat, &kCast, kNoMode},
      {kBfloat, kS32, &kCast, kFiveModes},
      {kS32, kS16, &kCast, kNoMode},
      {kS32, kS64, &kCast, kNoMode},
      {kS32, kHalf, &kCast, kFiveModes | kNoMode | kOddMode},
      {kS32, kFloat, &kCast, kFiveModes | kNoMode},
      {kFloat, kHalf, &kCast, kFiveModes | kNoMode | kOddMode},
      {kFloat, kBfloat, &kCast, kFiveModes},
      {kFloat, kS16, &kCast, kFiveModes},
      {kFloat, kS32, &kCast, kFiveModes},
      {kFloat, kS64, &kCast, kFiveModes},
      {kFloat, kFloat, &kCast, kFiveModes},
      {kS64, kS32, &kCast, kNoMode},
      {kS64, kFloat, &kCast, kFiveModes},
  };
  a2.Add<Cast>(pairs, {{Variant::kScaled, &kScaledCast},
                       {Variant::kToIntegral, &kIntegralCast},
                       {Variant::kUnclamped, &kUnclampedCast}});
}

void AddCompound(InstructionSet& a2) {
  a2.Add<AddRelu, SubRelu>({{kS16, &kIntegerArithmetic}, {kFloats, &kFloatArithmetic}});
  a2.Add<Axpy, MulAddDst>(
      {{kHalf, &kHalfMultiplyAdd}, {kHalf, kFloat, &kWideMultiplyAdd}, {kFloat, &kFloatMultiplyAdd}});
  a2.Add<FusedMulAdd, MulAddRelu>({{kHalf, &kHalfMultiplyAdd}, {kFloat, &kFloatMultiplyAdd}});
  a2.Add<MulCast>({{kHalf, kBytes, &kArithmeticThenCast}});
  a2.Add<AddReluCast, SubReluCast>({{kS16 | kHalf, kS8, &kArithmeticThenCast}, {kFloat, kHalf, &kArithmeticThenCast}});
  a2.Add<AddDeqRelu>({{kS32, kHalf, &kCast}}, {{Variant::kScaled, &kScaledCast}});
  a2.Add<CastDequant>({{kS16, kBytes, &kDequantisingCast}});
}

void AddAcrossLanes(InstructionSet& a2) {
  a2.Add<Compare, CompareScalar>({{kS32 | kFloats, &kComparison}});
  a2.Add<CompareToRegister>({{kFloats, &kComparison}}, {{Variant::kUnderMask, &kMaskedComparison}});
  a2.Add<Select, SelectScalar>({{kFloats, &kSelection}});
  a2.Add<PairReduceSum, BlockReduceSum, WholeReduceSum>({{kFloats, &kSumTree}});
  a2.Add<BlockReduceMax, BlockReduceMin, WholeReduceMax, WholeReduceMin>({{kFloats, &kExtreme}});
  a2.Add<ReduceSum>({{kHalf, &kHalfRunningSum}, {kFloat, &kFloatRunningSum}});
  a2.Add<Copy, Brcb, Gather, GatherBlocks, GatherMask>({{kMovable, kComputesNothing}});
  a2.Add<Transpose>({{kIntegers16 | kHalf, kComputesNothing}});
  a2.Add<TransDataTo5HD, Permute>({{kBytes | kIntegers16 | kIntegers32 | kFloats, kComputesNothing}});
  a2.Add<Sort32, MergeSort>({{kFloats, &kSortOrder}});
  a2.Add<MoveRegister, ScalarMove, ClobberScratch, Rearrange>({});
}

void AddCopies(InstructionSet& a2) {
  using enum Space;
  const std::vector<Route> routes = {{kGm, kUb, Pipe::kMte2}, {kUb, kGm, Pipe::kMte3}, {kUb, kUb, Pipe::kVector},
                                     {kGm, kL1, Pipe::kMte2}, {kL1, kGm, Pipe::kMte3}, {kUb, kL1, Pipe::kMte3}};
  a2.Add<DataCopy, DataCopyPad>(
      {}, {{Variant::kExactAtomic, &kAtomicExact}, {Variant::kAtomicFloatSum, &kAtomicFloatSum}}, routes);
  a2.Add<NdToNz>({}, {}, routes);
}

void AddCube(InstructionSet& a2) {
  using enum Space;
  constexpr TypeSet kLoadable = kS4 | kBytes | kMovable;
  constexpr Route kToA = {kL1, kL0A, Pipe::kMte1};
  constexpr Route kToB = {kL1, kL0B, Pipe::kMte1};
  a2.Add<LoadData2d>({{kLoadable, kComputesNothing}}, {},
                     {kToA, kToB, {kGm, kL1, Pipe::kMte2}, {kGm, kL0A, Pipe::kMte2}, {kGm, kL0B, Pipe::kMte2}});
  a2.Add<LoadDataTransposed>({{kLoadable, kComputesNothing}}, {}, {kToA, kToB});
  a2.Add<LoadData3d>({{kS4 | kBytes | kIntegers32 | kFloats | kBfloat, kComputesNothing}});
  a2.Add<LoadImage>({{kS8 | kHalf, &kImageLoad}});
  a2.Add<LoadBias>({}, {}, {{kL1, kBiasTable, Pipe::kMte1}, {kL1, kFixBuffer, Pipe::kFixpipe}});
  a2.Add<LoadSparse, MatmulFetch>({});
  a2.Add<InitConstValue>({{kMovable, kComputesNothing}});
  a2.Add<Mmad, MatmulTile>(
      {{kS4 | kS8, &kIntegerMmad}, {kHalf, &kHalfMmad}, {kBfloat, &kBfloat16Mmad}, {kFloat, &kFloatMmad}},
      {{Variant::kHf32, &kHf32Mmad}});
  a2.Add<Fixpipe>({{kS32 | kFloat, kComputesNothing},
                   {kS32, kBytes | kHalf, &kFixpipeQuantisation},
                   {kFloat, kBytes, &kFixpipeQuantisation},
                   {kFloat, kHalf | kBfloat, &kFixpipeCast}},
                  {{Variant::kOnlyRelu, &kFixpipeCast},
                   {Variant::kExactAtomic, &kAtomicExact},
                   {Variant::kAtomicFloatSum, &kAtomicFloatSum}});
}

void AddScalarUnit(InstructionSet& a2) {
  a2.Add<GetValue, SetValue, ElementReference, LoadUncached, StoreUncached, GetTilingData, FlushCache>({});
  a2.Add<PointerLoad, PointerStore>({});
  a2.Add<SetFlag, WaitFlag, PipeBarrier, DataBarrier>({});
  a2.Add<CrossCoreSet, CrossCoreWait, SyncAll, SoftwareSet, SoftwareWait>({});
  a2.Add<SetMask, SetMaskMode, SetAtomicOp, SetControl, SetDeqScale, SetPadValue>({});
  a2.Add<SetAtomicType>({{kS8 | kSigned | kFloats | kBfloat, kComputesNothing}});
}

}  // namespace

isa::InstructionSet Instructions() {
  InstructionSet a2(InstructionSet::Coverage::kComplete);
  for (const auto add : {AddElementwise, AddCast, AddCompound, AddAcrossLanes, AddCopies, AddCube, AddScalarUnit})
    add(a2);
  a2.masks_are_always_bits = true;
  return a2;
}

}  // namespace ascsim::chips::a2
