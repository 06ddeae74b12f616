// The arithmetic of lane-wise instructions, apart from masks and strides.
#include <gmock/gmock.h>

#include "ascsim/simd.h"
#include "chips/chips.h"
#include "isa/mask.h"
#include "isa/vector/grid.h"
#include "support/oracle.h"
#include "support/samples.h"

namespace ascsim::test {
namespace {

TEST(LeakyRelu, EqualsMpfr) {
  const num::Function& leaky_relu = *chips::DefinitionOf(Opcode::kLeakyRelu).function;
  for (const DType type : {DType::kFloat16, DType::kFloat32}) {
    const std::vector<uint64_t> x = num::Samples(type);
    const std::vector<uint64_t> slope = num::Partners(type, x);
    for (size_t i = 0; i < x.size(); ++i) {
      const bool is_negative = x[i] >> (BitWidth(type) - 1) != 0;
      ASSERT_EQ(num::Apply(leaky_relu, type, x[i], slope[i], num::DefaultRules()),
                oracle::Apply(num::BinaryOp::kMul, type, x[i], is_negative ? slope[i] : num::FromDouble(type, 1)))
          << std::hex << x[i] << ", " << slope[i];
    }
  }
}

void ExpectLoopsEqualTheDefinition(const num::Function& function, DType type) {
  constexpr size_t kCount = 8191;
  const std::vector<uint64_t> x = num::Samples(type);
  const std::vector<uint64_t> y = num::Partners(type, x);
  std::vector<uint64_t> results(kCount);
  for (size_t i = 0; i < kCount; ++i) results[i] = num::Apply(function, type, x[i], y[i], num::DefaultRules());
  const std::vector<uint8_t> expected = num::Packed(type, results);
  const std::vector<uint8_t> first = num::Packed(type, x);
  const std::vector<uint8_t> second = num::Packed(type, y);
  for (const std::string& target : SimdTargets()) {
    SetSimdTarget(target);
    std::vector<uint8_t> actual(expected.size());
    num::ApplySpan(function, type, actual.data(), first.data(), second.data(), 0, kCount, num::DefaultRules());
    EXPECT_TRUE(actual == expected) << function.name << " on " << target;
  }
}

// A new instruction's loop is held to its definition with no test of its own.
TEST(LaneFunctions, HaveTheSameBitsOnEveryTarget) {
  const std::string usual = SimdTarget();
  int functions = 0;
  for (size_t index = 0; index < isa::kOpcodeCount; ++index) {
    for (const Architecture* core : chips::Architectures()) {
      const isa::Support* row = core->instructions->Find(static_cast<Opcode>(index));
      if (row == nullptr || row->definition.function == nullptr) continue;
      for (const DType type : row->SourceTypes().Members())
        ExpectLoopsEqualTheDefinition(*row->definition.function, type);
      ++functions;
    }
  }
  SetSimdTarget(usual);
  EXPECT_GE(functions, 24);
}

TEST(Masks, HoldThe256LanesOfBytes) {
  constexpr uint32_t kLanes = 256;
  ASSERT_EQ(isa::LanesPerRepeat(8), kLanes);
  for (uint32_t first = 0; first <= kLanes; first += 8) {
    for (uint32_t end = first; end <= kLanes; end += end % 64 == 63 ? 1 : 7) {
      const isa::MaskBits mask = isa::FirstLanes(end) & ~isa::FirstLanes(first);
      std::vector<uint32_t> visited;
      isa::Grid{kLanes, 1, mask}.ForEachLane([&](uint64_t, uint32_t lane) { visited.push_back(lane); });
      std::vector<uint32_t> expected;
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
        ASSERT_EQ(mask.Has(lane), lane >= first && lane < end);
        if (lane >= first && lane < end) expected.push_back(lane);
      }
      ASSERT_EQ(visited, expected);
      ASSERT_EQ(mask.Count(), end - first);
      ASSERT_EQ(mask.PrefixLength(), first == 0 ? end : 0);
    }
  }
}

}  // namespace
}  // namespace ascsim::test
