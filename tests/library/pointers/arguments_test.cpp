// get_para_base, in a case as the golden commands place it.
#include "ascsim/golden_case.h"
#include "support/cli.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

constexpr char kPackedKernels[] = R"(#include "kernel_operator.h"
__global__ void reads(GM_ADDR y, GM_ADDR absent, GM_ADDR workspace, GM_ADDR tiling) {
  auto* const packed = reinterpret_cast<GM_ADDR*>(get_para_base());
  if (AscendC::GetBlockIdx() != 0) return;
  const GM_ADDR expected[] = {y, nullptr, workspace - 64, tiling};
  for (int i = 0; i < 4; ++i) y[i] = packed[i] == expected[i] ? '+' : '-';
  __builtin_memcpy(y + 4, packed + 4, 9);
}
struct Nine { char bytes[9]; };
__global__ void by_value(GM_ADDR, GM_ADDR, GM_ADDR, Nine) { get_para_base(); }
)";

TEST(PackedArguments, AreTheAddressesAndThenTheTilingData) {
  Case setup{.kernel = {{.files = {"k.cpp"}, .tree = {{"k.cpp", kPackedKernels}}}, "reads"}, .blocks = 2};
  setup.outputs = {{"y", DType::kUint8, {13}}};
  setup.arguments = {
      Argument::OfTensor("y"), {}, Argument::OfWorkspace(128, 64), Argument::OfBytes(Iota<uint8_t>(9, 'a'))};
  CaseOptions options = CaseOptions::FromEnvironment();
  options.compile.cache_dir = TestCacheDir();
  const Tensor y = RunCase(setup, options).outputs.at("y");
  EXPECT_EQ(std::string(y.data(), y.data() + y.size()), "++++abcdefghi");

  setup.kernel_type = KernelType::kMix1To2;
  EXPECT_THAT(TryBlocks(setup, options), testing::Contains(IsFatal(Code::kUnsupported, "mixed kernel")));
  setup.kernel_type.reset();
  setup.kernel.entry = "by_value";
  EXPECT_THAT(TryBlocks(setup, options), testing::Contains(IsFatal(Code::kUnsupported, "only addresses")));
}

}  // namespace
}  // namespace ascsim::test
