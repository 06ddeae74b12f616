// `explain`, `trace` and the ranges see inside a vector function.
#include <fmt/format.h>

#include "ascsim/trace.h"
#include "isa/registers/testing.h"
#include "observers/ranges/held.h"
#include "observers/trace/chains.h"
#include "utils/debug/asc_dump.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

constexpr Reg::CastTrait kWidening = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING};
constexpr uint32_t kAddsLine = __LINE__ + 12;

// y = x > 2 ? x + 0.5 : x.
void AddToLargeOnes(const Gm<half>& x, const Gm<float>& y) {
  auto* input = reinterpret_cast<half*>(Load(x).GetPhyAddr());
  const AscendC::LocalTensor<float> output = Ub<float>(64);
  __VEC_SCOPE__ {
    Reg::RegTensor<half> narrow;
    Reg::RegTensor<float> wide, sums;
    Reg::MaskReg all = Reg::CreateMask<float>(), is_large;
    Reg::LoadAlign<half, Reg::LoadDist::DIST_UNPACK_B16>(narrow, input);
    Reg::Cast<float, half, kWidening>(wide, narrow, all);
    Reg::Adds(sums, wide, 0.5F, all);
    Reg::Compares<float, AscendC::CMPMODE::GT>(is_large, wide, 2, all);
    Reg::Select(sums, sums, wide, is_large);
    Reg::StoreAlign(reinterpret_cast<float*>(output.GetPhyAddr()), sums, all);
  }
  Store(y, output);
}

TEST(RegisterObservers, ExplainFollowsAnElementThroughTheRegisters) {
  const Gm<half> x(Iota<half>(64));
  const Gm<float> y(64);
  const Explanation chain = ExplainLaunch(
      On950(), [&] { AddToLargeOnes(x, y); }, {{"x", DType::kFloat16, {64}}, {"y", DType::kFloat32, {64}}}, "y[7]");
  SCOPED_TRACE(Format(chain));
  EXPECT_THAT(StepNames(chain),
              testing::IsSupersetOf({"StoreAlign", "Reg::Select", "Reg::Compares", "Adds", "Cast", "LoadAlign"}));
  EXPECT_THAT(PlacesOf(chain, ChainStep::Kind::kInput), testing::ElementsAre("x[7]"));
  EXPECT_THAT(Format(chain), testing::AllOf(HasSubstr("y[7] = 7.5"), HasSubstr(fmt::format(":{}: Adds", kAddsLine))));
}

TEST(RegisterObservers, TraceListsEachCallWithItsValues) {
  const Gm<half> x(Iota<half>(64));
  const Gm<float> y(64);
  std::string text;
  LaunchConfig config = On950();
  config.run.observers = {Tracer({.values = 3}, [&](std::string_view record) { text += record; }).observer()};
  EXPECT_THAT(Launch(config, [&] { AddToLargeOnes(x, y); }).diagnostics, testing::IsEmpty());
  EXPECT_THAT(text, testing::AllOf(HasSubstr(fmt::format(":{}: Adds on PIPE_V, scalar 0.5", kAddsLine)),
                                   testing::ContainsRegex("write  registers\\+[0-9]+, 256 bytes, float 0.5 1.5 2.5")));
}

// Exp is assumed. Its results pass through a mask that some of them decide, a layout, a sum and an index.
TEST(RegisterObservers, RangesHoldEveryStandIn) {
  std::vector<float> initial(5 * 64);
  for (size_t i = 0; i < 64; ++i) initial[i] = static_cast<float>(i % 16) / 8;
  const Held held = RunWithRanges<float>(On950(), initial, [](const Gm<float>& data) {
    const AscendC::LocalTensor<float> local = Load(data);
    auto* ub = reinterpret_cast<uint8_t*>(local.GetPhyAddr());
    __VEC_SCOPE__ {
      const Reg::MaskReg all = Reg::CreateMask<float>();
      Reg::RegTensor<float> powers, chosen, other;
      Reg::MaskReg is_large;
      Reg::Exp(powers, Loaded<float>(ub, 0), all);
      Reg::Compares<float, AscendC::CMPMODE::GT>(is_large, powers, 2.7182817F, all);
      Reg::Muls(chosen, powers, -3, is_large);
      StoreRow(ub, 1, chosen);
      Reg::DeInterleave(chosen, other, powers, powers);
      StoreRow(ub, 2, other);
      Reg::ReduceSum(other, powers, is_large);
      StoreRow(ub, 3, other);
      Reg::RegTensor<int32_t> indices;
      Reg::ShiftRights(indices, reinterpret_cast<Reg::RegTensor<int32_t>&>(powers), int16_t{0}, all);
      Reg::Gather(other, Loaded<float>(ub, 0), indices);
      StoreRow(ub, 4, other);
    }
    Store(data, local);
  });
  EXPECT_EQ(held.first_outside, "") << held.its_position;
  EXPECT_GT(held.narrow, 100U);
  // A lane that the mask surely turns off is exactly zero.
  EXPECT_TRUE(held.ranges[64 + 1].is_point());
  EXPECT_FALSE(held.ranges[64 + 8].is_point());
}

TEST(RegisterObservers, ADumpShowsTheFirstLanes) {
  const auto dump = [](uint32_t count) {
    return Launch(On950(), [&] {
      Reg::RegTensor<int64_t, Reg::RegTraitNumTwo> numbers;
      Reg::Arange(numbers, int64_t{1} << 32);
      asc_dump_reg<int64_t>(numbers, 5, count);
    });
  };
  testing::internal::CaptureStdout();
  EXPECT_THAT(dump(2).diagnostics, testing::IsEmpty());
  EXPECT_THAT(testing::internal::GetCapturedStdout(), HasSubstr("dump_size=2\n[4294967296, 4294967297]"));
  EXPECT_THAT(dump(65).diagnostics, testing::ElementsAre(IsFatal(Code::kBadArgument, "number of lanes")));
}

}  // namespace
}  // namespace ascsim::test
