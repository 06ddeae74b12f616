#include "compile/rewrite.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "ascsim/compile.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

std::string Rewritten(const std::string& source) {
  const std::string text = "# 1 \"k.asc\"\n" + source;
  const compile::TokenStream tokens(text);
  std::string result = compile::Rewrite(text, tokens, compile::FindEntries(tokens));
  EXPECT_EQ(std::ranges::count(result, '\n'), std::ranges::count(text, '\n'));
  return result.substr(result.find('\n') + 1);
}

std::vector<compile::Entry> EntriesOf(const std::string& source) {
  const std::string text = "# 1 \"k.asc\"\n" + source;
  return compile::FindEntries(compile::TokenStream(text));
}

TEST(Rewrite, LeavesWhatOnlyLooksLikeALaunch) {
  for (const char* source : {"puts(\"k<<<1>>>(x)\");", "auto s = R\"x(\" k<<<1>>>(\n)x\";",
                             "friend S operator<<<T>(S, T);", "A<B<C<int>>>(x); int n = 1'000; char c = '\"';"}) {
    EXPECT_EQ(Rewritten(source), source);
  }
}

TEST(Rewrite, FindsTheWholeCallee) {
  for (const std::string callee : {"k", "::a::k", "a::k<T, (1 > 2), U<V>>", "table[i]", "p->k", "(*k)"}) {
    EXPECT_THAT(Rewritten("if (n > 0) " + callee + "<<<n >> 1,\n 0, s>>>(x);"),
                testing::AllOf(testing::StartsWith("if (n > 0) ::ascsim::program::Chevrons("),
                               HasSubstr("{ " + callee + "(ascsim_arguments")));
  }
}

TEST(Rewrite, DropsTheLaunchesBesideOneKernel) {
  const std::string text = Rewritten("__global__ void k(int) {} void f() { k<<<1,\n0>>>(7); } __ascsim_entry__()");
  EXPECT_THAT(text, testing::ContainsRegex(R"(f\(\) \{ void\(\)\s+; \})"));
}

TEST(Rewrite, RefusesByLine) {
  const std::pair<const char*, const char*> refused[] = {
      {"\nk<<<1, 0>>(x);", "k.asc:2: error: expected '>>>('"},
      {"struct S { __ubuf__ int a[8]; };", "only inside a function"},
      {"void f() { __ubuf__ int a[8] = {}; }", "no initialiser"},
      {"__global__ __mix__(2, 2) void k() {}", "__mix__ takes"},
      {"__global__ void k() { DeclareKernelType(KERNEL_TYPE_AICORE); }", "'KERNEL_TYPE_AICORE' is not modelled"},
      {"__global__ void k() { DeclareKernelType(kKey, KERNEL_TYPE_AIV_ONLY); }", "as a literal"},
      {"__global__ void a() {} __global__ void b() {} __ascsim_entry__()", "the source has a, b"},
      {"__global__ void a() {} __ascsim_entry__(c<int>)", "no entry 'c'; it has a"}};
  for (const auto& row : refused) EXPECT_THAT(ErrorOf([&] { Rewritten(row.first); }), HasSubstr(row.second));
}

TEST(Entries, KernelTypeFollowsAttributeThenMacroThenInference) {
  const std::pair<const char*, KernelType> sources[] = {
      {"__global__ void k() {}", KernelType::kVector},
      {"extern \"C\" __cube__ __global__ void k() { DeclareKernelType(KERNEL_TYPE_AIV_ONLY); }", KernelType::kCube},
      {"__global__ __mix__(1, 1) void k() {}", KernelType::kMix1To1},
      {"#define ASCENDC_CUBE_ONLY \n__global__ void k() { DeclareKernelType(KERNEL_TYPE_MIX_AIC_1_1); }",
       KernelType::kMix1To1},
      {"#define ASCENDC_CUBE_ONLY \n__global__ void k() { Matmul<A> m; }", KernelType::kCube},
      {"class Op { Matmul<A> m; }; __global__ void k() { Op op; }", KernelType::kMix1To2},
      {"class Op { Matmul<A> m; }; void Go() { Op op; } __global__ void k() { Go(); } __global__ void j() {}",
       KernelType::kMix1To2},
      {"class Op { Matmul<A> m; }; __global__ void k() {} __global__ void j() { Op op; }", KernelType::kVector}};
  for (const auto& [source, type] : sources) EXPECT_EQ(EntriesOf(source).at(0).type, type) << source;
}

TEST(Entries, ReadsNamesKeysAndTheTilingStruct) {
  const auto entries = EntriesOf(
      "__global__ void declared(int);\nnamespace a::b { template <class T, int N = (1 > 2)> __global__ void k(T* x, "
      "P<1, 2> p, T*) {"
      "using AscsimDefaultTiling [[maybe_unused]] = t::Data<T>; DeclareKernelType(0x10UL, KERNEL_TYPE_MIX_AIC_1_2); } "
      "}");
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].qualified_name, "a::b::k");
  EXPECT_TRUE(entries[0].is_template);
  EXPECT_THAT(entries[0].parameters, testing::ElementsAre("x", "p", ""));
  EXPECT_THAT(entries[0].keyed_types, testing::ElementsAre(testing::Pair(16, KernelType::kMix1To2)));
  EXPECT_EQ(entries[0].tiling_struct, "t::Data<T>");
}

}  // namespace
}  // namespace ascsim::test
