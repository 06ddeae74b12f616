// The range of each new instruction holds what it gives for any operands within theirs.
// clang-format off
#include "isa/a950/on_950.h"
// clang-format on

#include "observers/ranges/held.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the tests are kernels.

constexpr int32_t kRangedLanes = 512;

// The operands lie near 0, and the last bit of an Exp decides them.
template <typename T>
void ExpectHeld(const char* name, float scale,
                const std::function<void(LocalTensor<T>, LocalTensor<T>, LocalTensor<T>)>& call) {
  const auto operand = [&](uint32_t seed) {
    const auto x = Holding(Noise<float>(kRangedLanes, seed));
    const auto y = Ub<float>(kRangedLanes);
    Muls(x, x, 0x1p-22F, kRangedLanes);
    Exp(y, x, kRangedLanes);
    Adds(y, y, -1, kRangedLanes);
    Muls(y, y, scale, kRangedLanes);
    const auto converted = Ub<T>(kRangedLanes);
    if constexpr (std::is_integral_v<T>) {
      Cast(converted, y, RoundMode::CAST_RINT, kRangedLanes);
    } else {
      Copy(converted, y, kRangedLanes);
    }
    return converted;
  };
  const Held held = RunWithRanges<T>(On950(), std::vector<T>(kRangedLanes), [&](const Gm<T>& results) {
    const auto dst = Load(results);
    call(dst, operand(1), operand(2));
    Store(results, dst);
  });
  EXPECT_EQ(held.first_outside, "") << name << " at " << held.its_position;
  EXPECT_GT(held.different, 0U) << name;
}

void IssueOnAll(Opcode opcode, const Operand& dst, const Operand& x, const Operand& y) {
  facade::IssueBinary(opcode, Site::Here(), Lanes::Count(kRangedLanes), dst, x, y);
}

TEST(Ranges950, HoldForFloats) {
  for (const Opcode opcode :
       {Opcode::kPrelu, Opcode::kAbsSub, Opcode::kExpSub, Opcode::kNeg, Opcode::kDiv, Opcode::kLog2, Opcode::kRsqrt}) {
    SCOPED_TRACE(static_cast<int>(opcode));
    ExpectHeld<float>("lanes", 0x1p23F,
                      [&](auto dst, auto x, auto y) { IssueOnAll(opcode, dst.operand(), x.operand(), y.operand()); });
  }
  const auto pairs = [](const LocalTensor<float>& x) { return x.ReinterpretCast<complex64>(); };
  ExpectHeld<float>("complex Mul", 0x1p23F,
                    [&](auto dst, auto x, auto y) { Mul(pairs(dst), pairs(x), pairs(y), kRangedLanes / 2); });
  ExpectHeld<float>("complex Div", 0x1p23F,
                    [&](auto dst, auto x, auto y) { Div(pairs(dst), pairs(x), pairs(y), kRangedLanes / 2); });
  ExpectHeld<float>("complex Abs", 0x1p23F, [&](auto dst, auto x, auto) { Abs(dst, pairs(x), kRangedLanes / 2); });
  ExpectHeld<float>("Interleave", 0x1p23F, [](auto dst, auto x, auto y) { Interleave(dst, dst[256], x, y, 256); });
  ExpectHeld<float>("Scatter", 0x1p23F, [](auto dst, auto x, auto) {
    const auto offsets = Ub<int32_t>(kRangedLanes);
    CreateVecIndex(offsets, 1 - kRangedLanes, kRangedLanes);
    Muls(offsets, offsets, -4, kRangedLanes);
    Scatter(dst, x, offsets.ReinterpretCast<uint32_t>(), 0, kRangedLanes);
  });
  ExpectHeld<float>("ReduceSum", 0x1p23F, [](auto dst, auto x, auto y) { ReduceSum(dst, x, y, 200); });
  ExpectHeld<float>("Select", 0x1p23F, [](auto dst, auto x, auto y) {
    const auto bits = Ub<uint8_t>(kRangedLanes);
    Compare(bits, x, y, CMPMODE::NE, kRangedLanes - 3);
    Select(dst, bits, 5.0F, y, SELMODE::VSEL_TENSOR_SCALAR_MODE, kRangedLanes);
  });
}

TEST(Ranges950, HoldForIntegers) {
  for (const Opcode opcode :
       {Opcode::kXor, Opcode::kDiv, Opcode::kShiftLeftBy, Opcode::kShiftRightBy, Opcode::kMul, Opcode::kNeg}) {
    SCOPED_TRACE(static_cast<int>(opcode));
    ExpectHeld<int32_t>("int32", 0x1p23F,
                        [&](auto dst, auto x, auto y) { IssueOnAll(opcode, dst.operand(), x.operand(), y.operand()); });
    ExpectHeld<int64_t>("int64", 0x1.8p53F, [&](auto dst, auto x, auto y) {
      Adds(x, x, 12345, kRangedLanes);
      IssueOnAll(opcode, dst.operand(), x.operand(), y.operand());
    });
  }
  ExpectHeld<int32_t>("sums", 0x1p50F, [](auto dst, auto x, auto) { BlockReduceSum(dst, x, 8, 64, 1, 1, 8); });
  ExpectHeld<int32_t>("indices", 0x1p23F, [](auto dst, auto x, auto) { WholeReduceMax(dst, x, 64, 8, 1, 1, 8); });
  ExpectHeld<int32_t>("ReduceMin", 0x1p23F, [](auto dst, auto x, auto y) { ReduceMin(dst, x, y, kRangedLanes, true); });
}

TEST(Ranges950, HoldForAnyOrderOfScalarAtomics) {
  const std::vector<float> terms = Noise<float>(40);
  const Held held = RunWithRanges<float>(On950(40), {0.25F}, [&](const Gm<float>& sum) {
    AtomicAdd(reinterpret_cast<float*>(sum.address()), terms.at(GetBlockIdx()));
  });
  EXPECT_EQ(held.first_outside, "");
  EXPECT_GT(held.narrow, 0U);
}

}  // namespace
}  // namespace ascsim::test
