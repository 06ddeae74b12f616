// The pairs of the Ascend950's Cast: those of the call on tensors, of Reg::Cast and of Reg::Truncate.
#include "chips/a950/a950.h"
#include "chips/type_sets.h"
#include "isa/vector/flagged_cast.h"

namespace ascsim::chips::a950 {
namespace {

constexpr Behaviour kPlainCast{
    "950 Cast", Evidence::kDocumented,
    "The vendor defines each rounding mode, and tabulates the special values with and without saturation. Overflow of "
    "a float result under a directed mode is not stated, and follows IEEE 754."};
constexpr Behaviour kSoftwareCast{
    "950 Cast in software", Evidence::kDocumented,
    "The vendor's headers spell out the casts of double, of e8m0, and from int32 to half with a scale."};
constexpr Behaviour kHybridCast{
    "950 Cast with CAST_HYBRID", Evidence::kAssumed,
    "As in the vendor's pseudocode, which also rounds up a value that needs no rounding if its low bits are zero. A "
    "subnormal half is taken by its value, where the pseudocode reads its exponent field."};
constexpr Behaviour kWholeNumberCast{"950 Cast to a whole number of the same type",
                                     Evidence::kAssumed,
                                     "Values are documented. A negative value that rounds to zero is taken to give +0.",
                                     {Bound::Kind::kSignOfZero}};
constexpr Behaviour kHalfToShortCast{
    "950 Cast from half to int16 without saturation",
    Evidence::kAssumed,
    "It still clamps, as in the vendor's table of boundary values. The page of Reg::Cast says that it keeps the low "
    "bits.",
    {Bound::Kind::kOutOfRange}};

}  // namespace

void AddCasts(isa::InstructionSet& a950) {
  constexpr uint8_t kHybridMode = ModeBit(Rounding::kHybrid);
  constexpr uint8_t kAnyMode = kFiveModes | kNoMode | kOddMode | kHybridMode;
  const std::vector<isa::Signature> pairs = {
      {kS4, kS16 | kHalf | kBfloat, &kPlainCast, kNoMode},
      {kS8, kS16 | kS32 | kHalf, &kPlainCast, kNoMode},
      {kU8, kU16 | kU32 | kHalf, &kPlainCast, kNoMode},
      {kS16, kS4 | kU8 | kIntegers32 | kFloat, &kPlainCast, kNoMode},
      {kS16, kHalf, &kPlainCast, kFiveModes | kNoMode},
      {kU16, kU8 | kU32, &kPlainCast, kNoMode},
      {kS32, kU8 | kIntegers16 | kS64, &kPlainCast, kNoMode},
      {kS32, kHalf, &kSoftwareCast, kAnyMode},
      {kS32, kFloat, &kPlainCast, kFiveModes | kNoMode},
      {kU32, kU8 | kIntegers16, &kPlainCast, kNoMode},
      {kS64, kS32, &kPlainCast, kNoMode},
      {kS64, kFloat, &kPlainCast, kFiveModes},
      {kS64, kDouble, &kSoftwareCast, kFiveModes},

      {kFloats4, kBfloat, &kPlainCast, kNoMode},
      {kE8m0, kBfloat, &kSoftwareCast, kNoMode},
      {kE4m3 | kE5m2, kFloat, &kPlainCast, kNoMode},
      {kHif8, kFloats, &kPlainCast, kNoMode},
      {kHalf, kS4 | kBytes, &kPlainCast, kFiveModes | kNoMode},
      {kHalf, kS16 | kS32 | kHalf | kBfloat, &kPlainCast, kFiveModes},
      {kHalf | kBfloat, kFloat, &kPlainCast, kNoMode},
      {kBfloat, kS32 | kHalf | kBfloat | kFloats4, &kPlainCast, kFiveModes},
      {kBfloat, kE8m0, &kSoftwareCast, kNoMode},
      {kFloat, kS16 | kS32 | kS64 | kBfloat | kFloat, &kPlainCast, kFiveModes},
      {kFloat, kHalf, &kPlainCast, kFiveModes | kNoMode | kOddMode},
      {kFloat, kE4m3 | kE5m2, &kPlainCast, ModeBit(Rounding::kNearestEven)},
      {kFloats, kHif8, &kPlainCast, ModeBit(Rounding::kNearestAway)},
      {kFloats, kHif8, &kHybridCast, kHybridMode},
      {kDouble, kS32 | kS64, &kSoftwareCast, kTruncMode},
      {kDouble, kBfloat | kFloat, &kSoftwareCast, kFiveModes},

      {kC32, kC64, &kPlainCast, kNoMode},
      {kC64, kC32, &kPlainCast, kFiveModes | kNoMode | kOddMode},
      {kC64, kC64, &kPlainCast, kFiveModes},
  };
  a950.Add<isa::FlaggedCast>(
      pairs, {{isa::Variant::kToIntegral, &kWholeNumberCast}, {isa::Variant::kUnclamped, &kHalfToShortCast}});
}

}  // namespace ascsim::chips::a950
