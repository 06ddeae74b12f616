// get_para_base, in a case as the golden commands place it.
#include "case/placed_case.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

void ReadsPackedArguments(GM_ADDR y, GM_ADDR /*absent*/, GM_ADDR workspace, GM_ADDR tiling) {
  auto* const packed = reinterpret_cast<GM_ADDR*>(get_para_base());
  EXPECT_THAT(std::vector(packed, packed + 4), testing::ElementsAre(y, nullptr, workspace - 64, tiling));
  EXPECT_EQ(std::string_view(reinterpret_cast<const char*>(packed + 4), 9), "abcdefghi");
}

void TakesItsTilingByValue(GM_ADDR, GM_ADDR, GM_ADDR, std::array<char, 9>) { get_para_base(); }

TEST(PackedArguments, AreTheAddressesAndThenTheTilingData) {
  Case setup;
  setup.outputs = {{"y", DType::kInt32, {8}}};
  setup.arguments = {
      Argument::OfTensor("y"), {}, Argument::OfWorkspace(128, 64), Argument::OfBytes(Iota<uint8_t>(9, 'a'))};
  const auto findings = [&](const Signature& signature, KernelType type) {
    const EntryInfo entry = {{}, signature, {}};
    return golden::PlacedCase(setup, entry).Launch(Unchecked(Blocks(2, type))).diagnostics;
  };
  const Signature& reads = entry::FunctionAt<ReadsPackedArguments>::kSignature;
  EXPECT_THAT(findings(reads, KernelType::kVector), testing::IsEmpty());
  EXPECT_THAT(findings(reads, KernelType::kMix1To2), testing::Contains(IsFatal(Code::kUnsupported, "mixed kernel")));
  EXPECT_THAT(findings(entry::FunctionAt<TakesItsTilingByValue>::kSignature, KernelType::kVector),
              testing::Contains(IsFatal(Code::kUnsupported, "only addresses")));
}

}  // namespace
}  // namespace ascsim::test
