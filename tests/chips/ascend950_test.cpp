// The Ascend950 runs only what was checked against its own sources, and borrows nothing from A2.
#include <set>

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

TEST(Ascend950, RefusesEveryOtherInstructionByName) {
  using enum Opcode;
  const std::set<Opcode> checked = {kDataCopy,      kDataCopyPad, kMultiCopy,   kRefreshMultiCopy, kCompactCopy,
                                    kSetLoopMode,   kScalarLoad,  kScalarStore, kScalarReference,  kLoadUncached,
                                    kStoreUncached, kLoadTiling,  kFlushCache,  kSetFlag,          kWaitFlag,
                                    kPipeBarrier,   kDataBarrier, kSyncAll,     kSetMask,          kSetMaskMode,
                                    kSetAtomicOp,   kSetPadValue, kPointerLoad, kPointerStore};
  size_t refused = 0;
  for (int index = 0; index < static_cast<int>(kCount); ++index) {
    const auto opcode = static_cast<Opcode>(index);
    if (checked.contains(opcode)) continue;
    const LaunchResult result = RunOn950([&] { Issue(VectorInstruction{{opcode, Site::Here()}, Lanes::Count(8)}); });
    const std::string text = std::string(chips::DefinitionOf(opcode).name) + " is not modelled on Ascend950";
    EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kUnsupported, text)));
    EXPECT_THAT(result.evidence, IsEmpty());
    ++refused;
  }
  EXPECT_GT(refused, 70U);
}

TEST(Ascend950, HasNoLibraryCallAndNoEvidence) {
  const Architecture& core = *FindSoc("Ascend950").architecture;
  for (const chips::CallInfo& call : chips::Catalogue()) EXPECT_EQ(core.library->Find(call.id), nullptr) << call.name;
  for (size_t index = 0; index < isa::kOpcodeCount; ++index) {
    const isa::Support* support = core.instructions->Find(static_cast<Opcode>(index));
    if (support == nullptr) continue;
    EXPECT_TRUE(support->signatures.empty() && support->variants.empty()) << support->definition.name;
  }
}

TEST(Ascend950, CopiesOnlyBetweenGmAndUb) {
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

  const auto into_l1 = [&] {
    AscendC::DataCopy(AscendC::LocalTensor<float>(AscendC::TPosition::A1, 0, 64), x.tensor(), 64);
  };
  EXPECT_THAT(RunOn950(into_l1).diagnostics, ElementsAre(IsFatal(Code::kUnsupported, "DataCopy from GM to L1")));
}

TEST(Ascend950, RefusesArithmeticThatIsNoInstructionOfItsOwn) {
  const Gm<float> y(Iota<float>(8));
  const std::pair<const char*, std::function<void()>> kernels[] = {
      {"in the atomic mode",
       [&] {
         set_atomic_add();
         Store(y, Load(y));
       }},
      {"scalar Cast", [] { AscendC::ScalarCast<float, int32_t, AscendC::RoundMode::CAST_RINT>(1.5F); }},
      {"GetCtrlSpr", [] { AscendC::GetCtrlSpr<60, 60>(); }},
      {"CreateVecIndex", [] { AscendC::CreateVecIndex(Ub<float>(8), 0.0F, 8); }},
      {"Tanh", [] { AscendC::Tanh(Ub<float>(8), Ub<float>(8), 8); }}};
  for (const auto& [name, kernel] : kernels) {
    const LaunchResult result = RunOn950(kernel);
    EXPECT_THAT(result.diagnostics, ElementsAre(IsFatal(Code::kUnsupported, name)));
    EXPECT_THAT(result.evidence, IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace ascsim::test
