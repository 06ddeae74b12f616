// The Ascend950's Cube. Golden cases store the names of its behaviours, so they never change.
#include "chips/a950/a950.h"
#include "chips/a950/behaviours.h"
#include "chips/type_sets.h"
#include "isa/cube/fixpipe.h"
#include "isa/cube/load.h"
#include "isa/cube/product.h"

namespace ascsim::chips::a950 {
namespace {

constexpr Bound kOpenSums = {Bound::Kind::kBlockSums};

constexpr Behaviour kExactProducts{"950 integer Mmad", Evidence::kDocumented,
                                   "Exact. A sum that leaves int32 is taken to clamp after each fractal."};
constexpr Behaviour kWideProducts{
    "950 half, bfloat16 and float Mmad", Evidence::kAssumed,
    "The vendor does not state the order or the width of the sums. The blocks are those of the model of A2.",
    kOpenSums};
constexpr Behaviour kHf32Products{
    "950 HF32 Mmad", Evidence::kAssumed,
    "Factors keep the documented 10 bits of fraction. One rounding for each 8 products is taken from the model of A2.",
    kOpenSums};
constexpr Behaviour kNarrowProducts{
    "950 8-bit float Mmad", Evidence::kAssumed,
    "Exact products, with one rounding for each 32, which is the depth of a fractal. The vendor does not state the "
    "order or the width of the sums.",
    kOpenSums};
constexpr Behaviour kScaledProducts{
    "950 MX Mmad", Evidence::kAssumed,
    "Exact scaled products, with one rounding for each 32, which share their scales. The vendor does not state the "
    "order or the width of the sums.",
    kOpenSums};
constexpr Behaviour kReorderedProducts{"950 Matmul with enableKdimReorderLoad", Evidence::kAssumed,
                                       "The device starts each core's sums at another k. Here they start at 0.",
                                       kOpenSums};
constexpr Behaviour kPlainFixpipe{"950 Fixpipe cast and ReLU", Evidence::kDocumented,
                                  "ReLU is exact, and the cast rounds to nearest even."};
constexpr Behaviour kScaledFixpipe{"950 Fixpipe quantisation",
                                   Evidence::kAssumed,
                                   "The word's fields and the roundings are documented. The product is taken in float, "
                                   "as in the vendor's scripts; a wider one would differ by at most 1 ULP.",
                                   {Bound::Kind::kIntermediate}};

}  // namespace

void AddCube(isa::InstructionSet& a950) {
  using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.
  using enum Space;
  constexpr TypeSet kNarrow = kE4m3 | kE5m2 | kHif8;
  constexpr TypeSet kWide = kIntegers16 | kIntegers32 | kFloats | kBfloat;
  constexpr TypeSet kLoadable = kS4 | kFloats4 | kBytes | kNarrow | kWide;
  constexpr Route kToA = {kL1, kL0A, Pipe::kMte1};
  constexpr Route kToB = {kL1, kL0B, Pipe::kMte1};
  a950.cores_write_each_other = a950.cube_works_in_strips = true;
  a950.Add<LoadData2d>({{kLoadable, kComputesNothing}}, {}, {kToA, kToB, {kGm, kL1, Pipe::kMte2}});
  a950.Add<LoadDataTransposed>({{kLoadable, kComputesNothing}}, {}, {kToA, kToB});
  a950.Add<LoadData3d>({{kBytes | kNarrow | kWide, kComputesNothing}});
  a950.Add<LoadScales>({}, {}, {{kL1, kScalesA, Pipe::kMte1}, {kL1, kScalesB, Pipe::kMte1}});
  a950.Add<LoadBias>({}, {}, {{kL1, kBiasTable, Pipe::kMte1}, {kL1, kFixBuffer, Pipe::kFixpipe}});
  a950.Add<MatmulFetch>({});
  a950.Add<InitConstValue>({{kWide, kComputesNothing}});
  a950.Add<Mmad, MatmulTile>({{kS8, &kExactProducts},
                              {kFloats | kBfloat, &kWideProducts},
                              {kNarrow, &kNarrowProducts},
                              {kFloats4, &kScaledProducts}},
                             {{Variant::kHf32, &kHf32Products}, {Variant::kScaled, &kScaledProducts}});
  a950.Add<Fixpipe>({{kS32 | kFloat, kComputesNothing},
                     {kS32, kBytes | kHalf | kBfloat, &kScaledFixpipe},
                     {kFloat, kBytes | kE4m3 | kHif8, &kScaledFixpipe},
                     {kFloat, kHalf | kBfloat, &kPlainFixpipe}},
                    {{Variant::kOnlyRelu, &kPlainFixpipe},
                     {Variant::kScaled, &kScaledFixpipe},
                     {Variant::kExactAtomic, &kAtomicExact},
                     {Variant::kAtomicFloatSum, &kAtomicFloatSum}});
}

void AddMatmul(Library& a950) { a950.reordered_matmul = &kReorderedProducts; }

}  // namespace ascsim::chips::a950
