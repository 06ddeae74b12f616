// Names and headers of the vendor's that ascsim lacks fail with a reason, and nothing else does.
#include "compile/refusals.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "ascsim/compile.h"
#include "base/files.h"
#include "chips/refused/words.h"
#include "compile/fixtures.h"
#include "support/cli.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// "built", or the kind of failure and then its message.
std::string OutcomeOfBuild(const auto& build) {
  try {
    build();
  } catch (const NotModelled& error) {
    return fmt::format("refused: {}", error.what());
  } catch (const CompileError& error) {
    return fmt::format("wrong: {}", error.what());
  }
  return "built";
}

std::string OutcomeOfProgram(const std::string& source, const std::string& compiler, bool links = false) {
  const ScratchDir folder;
  WriteFile(folder / "main.cpp", source);
  ProgramRequest request = {{folder / "main.cpp", "-o", folder / "main"}};
  if (!links) request.arguments.emplace_back("-c");
  return OutcomeOfBuild([&] { BuildProgram(request, {.cxx = compiler}); });
}

std::string OutcomeOfKernel(const std::string& source) {
  const std::string text = "#include \"kernel_operator.h\"\n" + source;
  return OutcomeOfBuild([&] {
    Kernel::Build({{.files = {"k.cpp"}, .tree = {{"k.cpp", text}}}}, FindSoc(), {}, {.cache_dir = TestCacheDir()});
  });
}

auto IsRefusalOf(const std::string& name) {
  return AllOf(StartsWith("refused: "), HasSubstr(fmt::format("\n{} is not modelled: ", name)));
}

auto IsPlainError() { return AllOf(StartsWith("wrong: "), Not(HasSubstr("not modelled"))); }

class Refusals : public WithEachCompiler {
 protected:
  static std::string OutcomeOf(const std::string& source, bool links = false) {
    return OutcomeOfProgram(source, GetParam(), links);
  }
};

INSTANTIATE_TEST_SUITE_P(, Refusals, kCompilers);

TEST_P(Refusals, NameHasItsReasonHoweverItIsUsed) {
  const std::string ours = "namespace AscendC { template <class T> struct TBuf {}; enum class RoundMode { A }; }\n";
  const std::pair<const char*, const char*> uses[] = {
      {"int x = aclrtMallocCached(1);", "aclrtMallocCached"},
      {"aclrtBinHandle x;", "aclrtBinHandle"},
      {"void f(aclrtBinHandle x);", "aclrtBinHandle"},
      {"int x = aclmdlLoadFromFile(1);", "aclmdlLoadFromFile"},
      {"int x = AscendC::Hypot(1);", "AscendC::Hypot"},
      {"AscendC::Conv2dParams x;", "AscendC::Conv2dParams"},
      {"using namespace AscendC; LoadData3DParamsV1<int> x;", "AscendC::LoadData3DParamsV1"},
      {"AscendC::LoadData3DParamsV1<int> x;", "AscendC::LoadData3DParamsV1"},
      {"int x = AscendC::Reg::Add(1);", "AscendC::Reg"},
      {"using namespace AscendC::MicroAPI;", "AscendC::MicroAPI"},
      {"void f(AscendC::TBuf<AscendC::TBuf<int>>& b) { b.FreeBuffer(); }", "AscendC::TBuf::FreeBuffer"},
      {"auto x = AscendC::RoundMode::UNKNOWN;", "AscendC::RoundMode::UNKNOWN"}};
  for (const auto& [use, name] : uses) EXPECT_THAT(OutcomeOf(ours + use), IsRefusalOf(name)) << use;
}

TEST_P(Refusals, HeaderHasItsReasonUnderEachSpelling) {
  for (const char* header :
       {"acl/acl_dump.h", "opdev/op_log.h", "aclnn/opdev/op_log.h", "lib/conv/conv3d/conv3d_api.h"})
    EXPECT_THAT(OutcomeOf(fmt::format("#include \"{}\"\n", header)), IsRefusalOf(header));
  EXPECT_THAT(OutcomeOf("#include \"hccl/hcom.h\"\n"), AllOf(StartsWith("refused: "), HasSubstr("between devices")));
}

TEST_P(Refusals, FunctionThatIsOnlyDeclaredHasItsReasonWhenLinked) {
  EXPECT_THAT(OutcomeOf("#include \"securec.h\"\nint main() { return scanf_s(\"\"); }", true), IsRefusalOf("scanf_s"));
  EXPECT_THAT(OutcomeOf("struct Operator { int Run(); };\nint main() { return Operator().Run(); }", true),
              IsPlainError());
}

TEST_P(Refusals, UsersOwnMistakeHasNone) {
  for (const char* source :
       {"int x = aclrtMaloc(1);", "#include \"my_acl_dump.h\"", "#include \"any_value.h\"", "#error unfinished",
        "namespace mine {} int x = mine::Hypot(1);", "struct S {}; void f(S s) { s.FreeBuffer(); }", "int x = DIM_0;",
        "namespace ge { int DT_FLOAT; } int x = DT_FLOAT;", "int x = misspelt;\nint y = aclrtMallocCached(1);"})
    EXPECT_THAT(OutcomeOf(source), IsPlainError()) << source;
}

TEST(RefusalsOfKernels, ComeFromTheDevicePasses) {
  EXPECT_THAT(OutcomeOfKernel("__global__ __aicore__ void k() { AscendC::Nop(); }"),
              AllOf(IsRefusalOf("AscendC::Nop"), EndsWith("for chips other than Atlas A2 and A3")));
  EXPECT_THAT(OutcomeOfKernel("#include \"tensor_api/tensor.h\"\n__global__ __aicore__ void k() {}"),
              IsRefusalOf("tensor_api/tensor.h"));
  EXPECT_THAT(OutcomeOfKernel("__global__ __aicore__ void k() { AscendC::Noop(); }"), IsPlainError());
}

TEST(RefusalsInReports, SurviveColoursAndCurlyQuotes) {
  EXPECT_THAT(compile::RefusalIn("k.cpp:1:9: \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[K\u2018\x1b[01m\x1b[KHypot\x1b[m\x1b[K"
                                 "\u2019 is not a member of \u2018AscendC\u2019\n"),
              testing::Optional(StartsWith("AscendC::Hypot is not modelled")));
}

// Code that declares each name again, and uses it. It is ambiguous, or no declaration, if the name already means
// something in that namespace.
std::string SecondDeclarations(std::span<const chips::RefusedGroup> groups) {
  std::map<std::string_view, std::set<std::string_view>> names;
  for (const auto& [place, word, reason] : chips::WordsOf(groups)) {
    // Newer C libraries have some of the functions of SIMT, such as cospif.
    const bool may_be_in_libc = reason.find("SIMT") != std::string_view::npos && word.ends_with('f');
    if (place.ends_with("::") && word.find('*') == std::string_view::npos && !may_be_in_libc) names[place].insert(word);
  }
  std::string code;
  for (const auto& [place, words] : names) {
    const std::string_view scope = place.substr(0, place.size() - 2);
    const std::string opened = scope.empty() ? "" : fmt::format("using namespace ::{};", scope);
    if (!scope.empty()) code += fmt::format("namespace {} {{}}\n", scope);
    code += fmt::format(
        "namespace again{0} {{ enum {{ {1} }}; }}\n"
        "namespace use{0} {{ using namespace again{0}; {2} int all[] = {{ {1} }}; }}\n",
        code.size(), fmt::join(words, ",\n"), opened);
  }
  return code;
}

TEST(RefusedNames, AreNotDeclaredForKernels) {
  const std::string start =
      "#include \"lib/matmul_intf.h\"\n#include \"c_api/asc_simd.h\"\n__global__ __aicore__ void k() {}\n";
  EXPECT_EQ(OutcomeOfKernel(start + SecondDeclarations(chips::RefusedKernelNames())), "built");
}

TEST(RefusedNames, AreNotDeclaredForTheHost) {
  std::string start;
  for (const char* header :
       {"acl/acl.h", "aclnn/acl_meta.h", "base/context_builders.h", "base/err_msg.h", "base/error_manager.h",
        "common/checker.h", "exe_graph/runtime/graph_contexts.h", "graph/operator_reg.h", "log/log.h", "opdev/fp16_t.h",
        "platform/platform_info.h", "register/op_def_registry.h", "securec.h", "tiling/tiling_api.h"})
    start += fmt::format("#include \"{}\"\n", header);
  EXPECT_EQ(OutcomeOfProgram(start + SecondDeclarations(chips::RefusedHostNames()), "clang++"), "built");

  const chips::RefusedGroup supplied[] = {{"", ":: aclrtMalloc"}};
  EXPECT_THAT(OutcomeOfProgram("#include \"acl/acl.h\"\n" + SecondDeclarations(supplied), "clang++"),
              HasSubstr("'aclrtMalloc' is ambiguous"));
}

}  // namespace
}  // namespace ascsim::test
