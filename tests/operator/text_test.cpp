// What needs no compiler: spellings, and the reading of a project's files.
#include "base/files.h"
#include "fixtures.h"
#include "operator/attributes.h"
#include "operator/folder.h"

namespace ascsim::test {
namespace {

std::string Spelled(const char* text) {
  const TensorSpec spec = TensorSpec::Parse(text);
  return spec.name + "|" + std::string(spec.dtype ? Name(*spec.dtype) : "") + "|" +
         (spec.shape ? FormatShape(*spec.shape) : "") + "|" + spec.generator + "|" + spec.file.string();
}

TEST(TensorSpec, ParsesEachSpelling) {
  EXPECT_EQ(Spelled("x=fp16:8x2048"), "x|float16|8x2048||");
  EXPECT_EQ(Spelled("x=float32:scalar:uniform:-0.5,2"), "x|float32|scalar|uniform:-0.5,2|");
  EXPECT_EQ(Spelled("w=float16:64@a@b/w.bin"), "w|float16|64||a@b/w.bin");
  EXPECT_EQ(Spelled("y=dir/a:b.npy"), "y||||dir/a:b.npy");
  EXPECT_EQ(Spelled("y=2x.npy"), "y||||2x.npy");
  EXPECT_EQ(Spelled("z=torch.int8"), "z|int8|||");
  EXPECT_EQ(Spelled("z=3x4"), "z||3x4||");
  EXPECT_EQ(Spelled("z=int8:zeros"), "z|int8||zeros|");
  for (const char* bad : {"x", "=int8", "x=", "x=int9:4", "x=int8:-4", "x=int8:4@", "x=int8:4:zeros@f.bin"}) {
    EXPECT_THROW(TensorSpec::Parse(bad), Error) << bad;
  }
}

TEST(Attributes, ParsesEachKind) {
  using Kind = op::AttributeDef::Kind;
  using Rows = std::vector<std::vector<long double>>;
  const auto rows = [](Kind kind, const char* text) { return operators::ParseAttribute({"a", true, kind}, text).rows; };
  EXPECT_EQ(rows(Kind::kInt, "-9223372036854775807"), (Rows{{-9223372036854775807}}));
  EXPECT_EQ(rows(Kind::kInt, "bfloat16"), (Rows{{27}}));
  EXPECT_EQ(rows(Kind::kFloat, "0.1"), (Rows{{0.1F}}));
  EXPECT_EQ(rows(Kind::kBool, "True"), (Rows{{1}}));
  EXPECT_EQ(rows(Kind::kListInt, "[30, 41]"), (Rows{{30, 41}}));
  EXPECT_EQ(rows(Kind::kListInt, "(7,)"), (Rows{{7}}));
  EXPECT_EQ(rows(Kind::kListInt, ""), Rows(1));
  EXPECT_EQ(rows(Kind::kListListInt, "0,1;2"), (Rows{{0, 1}, {2}}));
  EXPECT_EQ(rows(Kind::kListListInt, "[[0, 1], [2]]"), (Rows{{0, 1}, {2}}));
  const std::pair<Kind, const char*> refused[] = {
      {Kind::kInt, "1.5"},   {Kind::kInt, ""},          {Kind::kInt, "1,2"},      {Kind::kInt, "9223372036854775808"},
      {Kind::kBool, "yes"},  {Kind::kListInt, "30 41"}, {Kind::kListInt, "1,,2"}, {Kind::kListInt, "1;2"},
      {Kind::kFloat, "1e99"}};
  for (const auto& [kind, text] : refused) EXPECT_THROW(rows(kind, text), Error) << text;
}

TEST(OperatorFolder, ReadsAutoSyncFromCMakeFiles) {
  const ScratchDir scratch;
  WriteFile(scratch / "op_host/a.cpp", "\xEF\xBB\xBFOP_ADD(A);\r\n");
  const auto setting = [&](const char* cmake) {
    WriteFile(scratch / "op_kernel/CMakeLists.txt", cmake);
    return operators::ProjectAutoSync(operators::OperatorFolder({scratch.path()}));
  };
  EXPECT_FALSE(setting("add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)"));
  EXPECT_TRUE(setting("# add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)"));
  EXPECT_FALSE(setting("add_kernel_sources(\r\n  COMPUTE_UNITS ascend910b\r\n  AUTO_SYNC FALSE)"));
  EXPECT_TRUE(setting("add_kernel_sources(COMPUTE_UNITS ascend950 AUTO_SYNC false)"));
}

TEST(OperatorFolder, TakesTheKernelThatCMakeNamesForTheChip) {
  const ScratchDir scratch;
  WriteFile(scratch / "op_host/a.cpp", "OP_ADD(A);");
  for (const char* file : {"a.cpp", "Older.cpp"}) WriteFile(scratch / "op_kernel" / file, "__global__ void a() {}");
  WriteFile(scratch / "CMakeLists.txt", "add_kernel_sources (KERNEL_SRC \"Older.cpp\" COMPUTE_UNITS ascend910b)");
  const auto kernel = [&](const char* soc) {
    return operators::OperatorFolder({scratch.path(), "", soc}).KernelFile("").file.filename();
  };
  EXPECT_EQ(kernel("Ascend910B1"), "Older.cpp");
  EXPECT_EQ(kernel("Ascend950"), "a.cpp");
}

TEST(OperatorFolder, PicksTheSourcesOfOneOperatorAndChip) {
  const ScratchDir scratch;
  WriteFile(scratch / "op_host/first/def.cpp", "OP_ADD(FirstOp); AddConfig(\"ascend950\");");
  for (const char* file : {"first/arch22/tiling.cpp", "first/tiling_arch35.cpp", "second/tiling.cpp"}) {
    WriteFile(scratch / "op_host" / file, "");
  }
  WriteFile(scratch / "op_host/second/def.cpp", "OP_ADD(SecondOp);");
  const auto files = [&](const char* soc) {
    std::vector<std::string> names;
    for (const auto& file : operators::OperatorFolder({scratch.path(), "first_op", soc}).HostRequest().sources.files) {
      names.push_back(file.lexically_relative(canonical(scratch / "op_host")));
    }
    return names;
  };
  EXPECT_THAT(files(""), testing::ElementsAre("first/def.cpp", "first/tiling_arch35.cpp"));
  EXPECT_THAT(files("Ascend910B3"), testing::ElementsAre("first/arch22/tiling.cpp", "first/def.cpp"));
}

}  // namespace
}  // namespace ascsim::test
