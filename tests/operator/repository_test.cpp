// How an operator finds the headers, sources and settings that its own folder lacks.
#include "ascsim/suite.h"
#include "base/fail.h"
#include "compile/fixtures.h"
#include "scratch_repository.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Repositories = ScratchRepository;

TEST_F(Repositories, FindsHeadersByTheirPathsAndStoresThemInTheCase) {
  Write("repo/math/shared/sizes/tile.h", "#include <base.h>\nconstexpr int kTile = kBase + 20;\n");
  Write("repo/far/sizes/tile.h", "constexpr int kTile = -1;\n");
  Write("repo/math/probe/tests/sizes/tile.h", "constexpr int kTile = -2;\n");
  Write("repo/math/shared/arch35/sizes/tile.h", "constexpr int kTile = -3;\n");
  Write("library/pkg/base.h", "constexpr int kBase = 300;\n");
  Write("repo/any/inc/op_kernel/one.h", "#include \"base.h\"\nconstexpr int kOne = kBase / 300;\n");
  WriteHost("#include \"sizes/tile.h\"", "plan.value = kTile");
  WriteKernel("#include \"../inc/one.h\"", "plan.value + kOne");
  EXPECT_THAT(RefusalOf([&] { Load(); }), HasSubstr("base.h"));

  OperatorSource source = Source();
  source.libraries = {PathOf("library")};
  const Operator op = Load(source);
  EXPECT_THAT(Format(op.info(), true),
              AllOf(HasSubstr("repo: it has .git"), HasSubstr("math/probe/op_kernel/probe.cpp: the only source"),
                    HasSubstr("math/shared/sizes/tile.h: it fits \"sizes/tile.h\", and is nearer than " +
                              PathOf("repo/far").string())));
  SaveGoldenCase(Golden(op), PathOf("case"));
  const GoldenCase golden = LoadGoldenCase(PathOf("case"));
  EXPECT_EQ(ValueOf(golden), 321);

  Write("library/pkg/base.h", "constexpr int kBase = 600;\n");
  EXPECT_EQ(ValueOf(Replay(golden, {Options()})), 622);
  remove_all(PathOf("library"));
  remove_all(PathOf("repo"));
  EXPECT_EQ(ValueOf(RunCase(golden.setup, Options())), 321);
}

TEST_F(Repositories, TheToolkitsHeaderWinsOverOneOfTheSameNameInCommon) {
  Write("repo/common/inc/op_host/infershape_reduce_util.h", "#error this is for those who name its whole path\n");
  WriteHost("#include \"op_host/infershape_reduce_util.h\"\nusing Ops::Base::ReduceDims;", "plan.value = 4");
  SaveGoldenCase(Golden(Load()), PathOf("case"));
  EXPECT_THAT(ReadFile(PathOf("case/case.json")), Not(HasSubstr(IncludeDir().string())));
  remove_all(PathOf("repo"));
  EXPECT_EQ(ValueOf(RunCase(LoadGoldenCase(PathOf("case")).setup, Options())), 4);
}

TEST_F(Repositories, ALibraryWinsOverTheStandInForAnotherChipsHeader) {
  WriteHost("#include \"atvoss/elewise/elewise_tiling.h\"\n#ifndef VALUE\n#define VALUE 1\n#endif",
            "plan.value = VALUE");
  EXPECT_EQ(ValueOf(Golden(Load())), 1);
  Write("library/inc/atvoss/elewise/elewise_tiling.h", "#define VALUE 2\n");
  OperatorSource source = Source();
  source.libraries = {PathOf("library")};
  EXPECT_EQ(ValueOf(Golden(Load(source))), 2);
}

TEST_F(Repositories, NamesBothHeadersThatFitEquallyWell) {
  Write("repo/a/value.h", "constexpr int kValue = 1;\n");
  Write("repo/b/value.h", "constexpr int kValue = 2;\n");
  WriteHost("#include \"value.h\"", "plan.value = kValue");
  EXPECT_THAT(RefusalOf([&] { Load(); }), AllOf(HasSubstr("repo/a/value.h or "), HasSubstr("repo/b/value.h; name")));
  Write("repo/b/value.h", "constexpr int kValue = 1;\n");
  EXPECT_EQ(TilingValue(Load()), 1);
}

TEST_F(Repositories, NoticesANearerHeaderButNoCopyInACaseOrTheCache) {
  options_.cache_dir = PathOf("repo/math/probe/cache");
  Write("repo/far/value.h", "constexpr int kValue = 1;\n");
  WriteHost("", "");
  WriteKernel("#include \"value.h\"", "kValue");
  const GoldenCase golden = Golden(Load());
  SaveGoldenCase(golden, PathOf("repo/math/probe/cases/first"));
  ASSERT_EQ(ValueOf(RunCase(golden.setup, Options())), 1);
  Write("repo/math/near/value.h", "constexpr int kValue = 2;\n");
  EXPECT_EQ(ValueOf(Golden(Load())), 2);
}

TEST_F(Repositories, LooksAgainForTheHeadersOfAnUnchangedHostSource) {
  WriteHost("#include \"value.h\"", "plan.value = kValue");
  for (const char* twin : {"repo/a/value.h", "repo/b/value.h"}) Write(twin, "constexpr int kValue = 1;\n");
  Write("repo/math/probe/op_host/other.cpp", "int other = 1;\n");
  EXPECT_EQ(TilingValue(Load()), 1);
  Write("repo/b/value.h", "constexpr int kValue = 2;\n");
  Write("repo/math/probe/op_host/other.cpp", "int other = 2;\n");
  EXPECT_THAT(RefusalOf([&] { Load(); }), HasSubstr("could be"));
  Write("repo/math/near/value.h", "constexpr int kValue = 3;\n");
  EXPECT_EQ(TilingValue(Load()), 3);
}

TEST_F(Repositories, SuppliesTheLastHeadersAtOnceButOnlyWhileTheyAreStillMissing) {
  Write("cxx", fmt::format("#!/bin/sh\n'{}' \"$@\" && exit\necho >>'{}'\nexit 1\n", FindCompiler(options_).string(),
                           PathOf("failures").string()));
  permissions(PathOf("cxx"), std::filesystem::perms::owner_all);
  options_.cxx = PathOf("cxx");
  create_directories(PathOf("system"));
  const ScopedVariable variable("CPLUS_INCLUDE_PATH", PathOf("system"));
  WriteHost("int Value();", "plan.value = Value()");
  const auto value_with = [&](const std::string& text) {
    Write("repo/math/probe/op_host/value.cpp", text + "\nint Value() { return VALUE; }\n");
    return TilingValue(Load());
  };
  const std::string plain = "#include <value.h>";
  Write("repo/far/value.h", "#define VALUE 1\n");
  EXPECT_EQ(value_with(plain), 1);
  EXPECT_EQ(value_with(plain + "\nint edited;"), 1);
  EXPECT_EQ(ReadFile(PathOf("failures")), "\n");

  EXPECT_EQ(value_with("#if __has_include(<value.h>)\n" + plain + "\n#else\n#define VALUE 2\n#endif"), 2);
  EXPECT_EQ(value_with(plain), 1);
  Write("repo/math/near/value.h", "#define VALUE 3\n");
  EXPECT_EQ(value_with(plain), 3);
  remove(PathOf("repo/math/near/value.h"));
  EXPECT_EQ(value_with(plain), 1);
  Write("system/value.h", "#define VALUE 4\n");
  EXPECT_EQ(value_with(plain), 4);
}

TEST_F(Repositories, TakesNothingFromAnotherVersionOfTheOperator) {
  Write("repo/experimental/probe/op_host/value.h", "constexpr int kValue = 1;\n");
  WriteHost("#include \"value.h\"", "plan.value = kValue");
  EXPECT_THAT(RefusalOf([&] { Load(); }), AllOf(HasSubstr("value.h"), HasSubstr("does not compile")));
}

TEST_F(Repositories, CompilesTheSourcesThatDefineMissingSymbols) {
  const std::string shape = "namespace n { struct Shape { virtual int Sides() const; }; }\n";
  Write("repo/tools/one.cpp", "extern const int kTable[];\nnamespace n { int Rows(int i) { return kTable[i]; } }\n");
  Write("repo/tools/table.cpp", "extern const int kTable[] = {5, 70};\n");
  Write("repo/math/overload.cpp", "namespace n { int Rows(float) { return -1; } }\n");
  Write("repo/math/caller.cpp", "#error\nint f() { return n::Rows(1); }\n");
  Write("repo/math/probe/op_host/arch35/shape.cpp", shape + "int n::Shape::Sides() const { return 4; }\n");
  Write("repo/tools/broken.cpp", "int Unused() { return undeclared; }\n");
  WriteHost(shape + "namespace n { int Rows(int); }\nint Unused();\nbool never;",
            "plan.value = never ? Unused() : n::Rows(1) + n::Shape().Sides()");
  const Operator op = Load();
  EXPECT_EQ(TilingValue(op), 74);
  EXPECT_THAT(Format(op.info(), true), AllOf(HasSubstr("tools/one.cpp: it defines n::Rows(int)"),
                                             HasSubstr("tools/table.cpp: it defines kTable"),
                                             HasSubstr("tools/broken.cpp: left out: it does not compile"),
                                             Not(HasSubstr("overload.cpp")), Not(HasSubstr("caller.cpp"))));

  Write("repo/tools/table.cpp", "extern const int kTable[] = {5, 80};\n");
  EXPECT_EQ(TilingValue(Load()), 84);
}

TEST_F(Repositories, TakesAnotherChipsSourceOnceItIsCalled) {
  Write("repo/math/probe/op_host/arch35/first.cpp", "int Second();\nint First() { return Second() + 1; }\n");
  Write("repo/math/probe/op_host/arch20/second.cpp", "int Second() { return mistake; }\n");
  WriteHost("int First();", "plan.value = First()");
  EXPECT_THAT(Format(Load().info(), true), Not(HasSubstr("first.cpp")));
  EXPECT_THAT(RefusalOf([&] { TilingValue(Load()); }), AllOf(HasSubstr("it calls Second()"), HasSubstr("mistake")));
  Write("repo/math/probe/op_host/arch20/second.cpp", "int Second() { return 40; }\n");
  EXPECT_EQ(TilingValue(Load()), 41);
}

TEST_F(Repositories, NamesBothSourcesThatDefineASymbol) {
  Write("repo/a/value.cpp", "int value = 1;\n");
  Write("repo/b/value.cpp", "int value = 2;\n");
  WriteHost("extern int value;", "plan.value = value");
  EXPECT_THAT(RefusalOf([&] { Load(); }),
              AllOf(HasSubstr("needs value"), HasSubstr("a/value.cpp"), HasSubstr("b/value.cpp")));
}

TEST_F(Repositories, CompilesOnlyTheHostSourcesThatChangedAlsoAfterAFailure) {
  Write("cxx", "#!/bin/sh\ncase \" $* \" in *' -c '*) echo >> '" + PathOf("count").string() + "';; esac\nexec '" +
                   FindCompiler(options_).string() + "' \"$@\"\n");
  permissions(PathOf("cxx"), std::filesystem::perms::owner_all);
  options_.cxx = PathOf("cxx");
  const auto compilations = [&] { return ReadFile(PathOf("count")).size(); };
  WriteHost("int Value();", "plan.value = Value()");
  Write("repo/math/probe/op_host/a.cpp", "int Value() { return mistake; }\n");
  EXPECT_THAT(RefusalOf([&] { Load(); }), HasSubstr("mistake"));
  EXPECT_EQ(compilations(), 2U);
  Write("repo/math/probe/op_host/a.cpp", "int Value() { return 6; }\n");
  EXPECT_EQ(TilingValue(Load()), 6);
  EXPECT_EQ(compilations(), 3U);

  for (const auto& object : std::filesystem::directory_iterator(PathOf("cache/objects"))) resize_file(object, 100);
  Write("repo/math/probe/op_host/a.cpp", "int Value() { return 7; }\n");
  EXPECT_EQ(TilingValue(Load()), 7);
  EXPECT_EQ(compilations(), 5U);
}

TEST_F(Repositories, TakesSettingsFromItsFileAndLetsFlagsWin) {
  Write("elsewhere/ten.h", "constexpr int kTen = 10;\n");
  const auto write_settings = [&](const std::string& b) {
    Write("repo/ascsim.json",
          R"({"soc": "a3", "libraries": "../elsewhere", "defines": ["HUNDREDS=1", "TENS=1", "ONES=1"],
      "operators": {"math/probe/": {"defines": "TENS=)" +
              b + R"(", "auto_sync": false}}})");
  };
  write_settings("2");
  WriteHost("#include \"ten.h\"", "plan.value = kTen * (kTen * HUNDREDS + TENS) + ONES");
  WriteKernel("", "plan.value + 1000 * TENS");
  OperatorSource source = Source();
  source.defines = {"ONES=3"};
  const GoldenCase golden = Golden(Load(source));
  EXPECT_EQ(ValueOf(golden), 2123);
  EXPECT_EQ(golden.setup.soc, FindSoc("a3").name);
  EXPECT_FALSE(golden.setup.auto_sync);
  write_settings("4");
  EXPECT_EQ(ValueOf(Replay(golden, {Options()})), 4143);
}

TEST_F(Repositories, RefusesBadSettingsByTheirPlace) {
  WriteHost("", "");
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{R"({"libraris": []})", "libraries"},
                                          {R"({"libraries": ["gone"]})", "there is no"},
                                          {R"({"soc": "z80"})", "z80"},
                                          {R"({"defines": ["A\n#error"]})", "on one line"},
                                          {R"({"operators": {"math/prob": {}}})", "math/prob"},
                                          {"{", "ascsim.json"}}) {
    Write("repo/ascsim.json", text);
    EXPECT_THAT(RefusalOf([&] { Load(); }), AllOf(HasSubstr("ascsim.json"), HasSubstr(cause)));
  }
}

TEST_F(Repositories, TakesTheShapeInferenceFromASibling) {
  WriteHost("", "");
  Write("repo/math/shared/op_host/shapes.cpp", R"(#include "register/op_impl_registry.h"
    static ge::graphStatus Infer(gert::InferShapeContext* context) { *context->GetOutputShape(0) = {7}; return 0; }
    IMPL_OP_INFERSHAPE(Probe).InferShape(Infer);)");
  EXPECT_EQ(Load().MakeCase({}, Options()).outputs[0].shape, Shape{7});
}

TEST_F(Repositories, TakesTheTilingFromAnotherFamily) {
  WriteHost("", "");
  const std::filesystem::path host = PathOf("repo/math/probe/op_host/probe.cpp");
  std::string definition = ReadFile(host);
  WriteFile(host, definition.erase(definition.find(".SetTiling(Tile)"), std::strlen(".SetTiling(Tile)")));
  Write("repo/other/shared/op_host/tiling.cpp", R"(#include "register/op_impl_registry.h"
    static ge::graphStatus Tile(gert::TilingContext* context) {
      *context->GetTilingData<int32_t>() = 12;
      return context->SetBlockDim(1);
    }
    IMPL_OP_OPTILING(Probe).Tiling(Tile);)");
  EXPECT_EQ(TilingValue(Load()), 12);
}

TEST_F(Repositories, AKernelFindsATypeByItsNumber) {
  WriteHost("", "");
  WriteKernel("#include \"tiling/type_from_id.h\"",
              "sizeof(TypeFromId<C_DT_BF16>::type) + sizeof(TypeFromId<9>::type)");
  EXPECT_EQ(ValueOf(Golden(Load())), 10);
}

TEST_F(Repositories, GivesTheReasonForAFunctionOfTheToolkitThatIsNotModelled) {
  WriteHost("#include \"graph/operator.h\"\n", "ge::Operator().GetInputsSize()");
  EXPECT_THAT(RefusalOf([&] { TilingValue(Load()); }),
              HasSubstr("ge::Operator::GetInputsSize is not modelled: it belongs to the graph engine"));
}

TEST_F(Repositories, TakesOnlyTheTilingsTextsFromCMakeFiles) {
  Write("repo/cmake/targets.cmake", R"(
    target_compile_definitions(${NAME}_proto PRIVATE MODULE="proto")
    target_compile_definitions(${NAME}_tiling_obj PRIVATE UNIT_TEST MODULE="abc" KIND=$<IF:$<BOOL:${X}>,"long","">))");
  WriteHost("#ifdef UNIT_TEST\n#error\n#endif", "plan.value = 10 * sizeof(MODULE) + sizeof(KIND)");
  EXPECT_EQ(TilingValue(Load()), 41);
}

TEST_F(Repositories, TakesMacrosAndItsOwnFoldersFromTheCompileCommands) {
  Write("repo/a b/value.h", "constexpr int kValue = 100;\n");
  Write("repo/math/value.h", "constexpr int kValue = -1;\n");
  Write("toolkit/register/op_def_registry.h", "#error\n");
  Write("repo/build/compile_commands.json", R"([
    {"directory": ".", "file": "../math/other/op_host/probe.cpp", "arguments": ["c++", "-DN=9"]},
    {"directory": ".", "file": "../math/probe/op_host/probe.cpp",
     "command": "c++ -I../../toolkit -isystem \"../a b\" -D N=20 -DNAME=\\\"abc\\\" -D_GLIBCXX_USE_CXX11_ABI=0 -c x"}])");
  WriteHost("#include \"value.h\"\nstatic_assert(_GLIBCXX_USE_CXX11_ABI);", "plan.value = kValue + N + sizeof(NAME)");
  EXPECT_EQ(TilingValue(Load()), 124);
}

}  // namespace
}  // namespace ascsim::test
