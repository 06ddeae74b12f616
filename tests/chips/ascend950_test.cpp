// The Ascend950 runs only what was checked against its own sources, and borrows nothing from A2.
#include "chips/chips.h"
#include "chips/library.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

LaunchResult RunOn950(const std::function<void()>& kernel) {
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend950");
  return Launch(config, kernel);
}

TEST(Ascend950, RefusesWhatItLacksByName) {
  using enum Opcode;
  for (const Opcode opcode : {kShiftRightRounded, kLoadSparse}) {
    const LaunchResult result = RunOn950([&] { Issue(VectorInstruction{{opcode, Site::Here()}, Lanes::Count(8)}); });
    const std::string text = std::string(chips::DefinitionOf(opcode).name) + " is not modelled on Ascend950";
    EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kUnsupported, text)));
    EXPECT_THAT(result.evidence, IsEmpty());
  }
}

TEST(Ascend950, HasEvidenceOfItsOwn) {
  const Architecture& core = *FindSoc("Ascend950").architecture;
  size_t seen = 0;
  const auto expect_own = [&](const Behaviour* behaviour) {
    if (behaviour == nullptr) return;
    EXPECT_THAT(std::string(behaviour->name), testing::StartsWith("950 "));
    ++seen;
  };
  for (size_t index = 0; index < isa::kOpcodeCount; ++index) {
    const isa::Support* support = core.instructions->Find(static_cast<Opcode>(index));
    if (support == nullptr) continue;
    for (const isa::Signature& signature : support->signatures) expect_own(signature.evidence);
    for (const isa::VariantEvidence& variant : support->variants) expect_own(variant.evidence);
  }
  EXPECT_GT(seen, 100U);
}

TEST(Ascend950, CopiesRelyOnNoAssumption) {
  const Gm<float> x(Iota<float>(64));
  const Gm<float> y(64);
  const LaunchResult copied = RunOn950([&] {
    AscendC::InitSocState();
    const auto second = Ub<float>(64);
    AscendC::DataCopy(second, Load(x), 64);
    Store(y, second);
  });
  EXPECT_THAT(copied.diagnostics, IsEmpty());
  EXPECT_THAT(copied.evidence, IsEmpty());
  EXPECT_EQ(y.values(), x.values());
}

TEST(Ascend950, RefusesTheIntrinsicsOfA2) {
  const auto kernel = [] {
    auto* x = reinterpret_cast<float*>(Ub<float>(64).GetPhyAddr());
    vadd(x, x, x, 1, 1, 1, 1, 8, 8, 8);
  };
  EXPECT_THAT(RunOn950(kernel).diagnostics, ElementsAre(IsFatal(Code::kUnsupported, "vector intrinsic")));
}

}  // namespace
}  // namespace ascsim::test
