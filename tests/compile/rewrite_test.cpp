#include "compile/rewrite.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "ascsim/compile.h"
#include "support/errors.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

std::string Rewritten(const std::string& source, bool has_host = true) {
  const std::string text = "# 1 \"k.asc\"\n" + source;
  const compile::TokenStream tokens(text);
  std::string result = compile::RewriteForDevice(text, tokens, has_host).code;
  EXPECT_EQ(std::ranges::count(result, '\n'), std::ranges::count(text, '\n'));
  return result.substr(result.find('\n') + 1);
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
  const std::string text = Rewritten("__global__ void k(int) {} void f() { k<<<1,\n0>>>(7); }", false);
  EXPECT_THAT(text, testing::ContainsRegex(R"(f\(\) \{ void\(\)\s+; \})"));
}

TEST(Rewrite, RefusesByLine) {
  const std::pair<const char*, const char*> refused[] = {{"\nk<<<1, 0>>(x);", "k.asc:2: error: expected '>>>('"},
                                                         {"struct S { __ubuf__ int a[8]; };", "as a member of a class"},
                                                         {"void f() { __ubuf__ int a[8] = {}; }", "no initialiser"}};
  for (const auto& row : refused) EXPECT_THAT(ErrorOf([&] { Rewritten(row.first); }), HasSubstr(row.second));
}

TEST(Rewrite, PartsAQualifierFromTheWordThatItTouches) {
  EXPECT_THAT(Rewritten("__forceinline__[host, aicore] int f(); static[aicore]int g();"),
              testing::ContainsRegex(R"(inline __host_aicore__ +int f\(\); static __aicore__ +int g)"));
}

TEST(Rewrite, TellsAQualifierFromASubscript) {
  EXPECT_THAT(Rewritten("inline [aicore] int f(); [host, aicore] int g();"),
              testing::ContainsRegex(R"(inline __aicore__ +int f\(\); __host_aicore__ +int g)"));
  EXPECT_EQ(Rewritten("n = cores[aicore] + t[host, aicore];"), "n = cores[aicore] + t[host, aicore];");
}

}  // namespace
}  // namespace ascsim::test
