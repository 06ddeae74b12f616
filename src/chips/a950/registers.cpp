// The instructions that only the registers have. Their arithmetic is that of the tensor calls.
#include "chips/a950/a950.h"
#include "chips/type_sets.h"
#include "isa/registers/lanes.h"
#include "isa/registers/move.h"

namespace ascsim::chips::a950 {
namespace {

constexpr Behaviour kMaskComparison{"950 Reg::Compare", Evidence::kDocumented,
                                    "NaN is unequal to everything, and +0 equals -0, as in the vendor's boundary "
                                    "tables. The bits of a lane's mask after "
                                    "its first are taken to be 0."};
constexpr Behaviour kCounting{"950 counts of lanes", Evidence::kDocumented, "Exact. Integers wrap."};

}  // namespace

void AddRegisters(isa::InstructionSet& a950) {
  using namespace isa;  // NOLINT(google-build-using-namespace): the rows name every instruction.
  constexpr TypeSet kUpTo32 = kBytes | kIntegers16 | kIntegers32;
  a950.Add<LoadAlign, StoreAlign, LoadUnAlign, StoreUnAlign, GatherLanes, ScatterLanes, MoveLanes>({});
  a950.Add<NewRegister, SelectLanes, LocalMemBar>({});
  a950.Add<CompareLanes, CompareLanesScalar>({{kUpTo32 | kS64 | kU64 | kFloats | kBfloat, &kMaskComparison}});
  a950.Add<CountLanes>({{kUpTo32 | kS64 | kFloats, &kCounting}});
  a950.Add<Histogram>({{kU8, kU16, &kCounting}});
}

}  // namespace ascsim::chips::a950
