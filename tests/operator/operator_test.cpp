#include "base/files.h"
#include "fixtures.h"

namespace ascsim::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<std::string> kSumInputs = {"x=int32:3:values:1,2,3", "x=int32:2:values:40,50",
                                             "size=int64:1:values:3", "calls=int32:1:values:5"};

Operator LoadSumList() {
  OperatorSource source{OperatorPath("project/math/sum_list")};
  source.assume_soc = true;
  return Operator::Load(source);
}

TEST(Operator, RunsItsOwnTilingAndReplays) {
  const Operator affine = Operator::Load(AffineSource());
  const GoldenCase golden = affine.Run(CallText{{"x=float32:50x37", "bias=float32:37"}, {}, {"scale=0.3"}}.Parse());
  EXPECT_EQ(Format(golden.findings), "");
  EXPECT_EQ(golden.setup.blocks, 48U);
  EXPECT_EQ(golden.setup.tiling_key, 0x100U);  // DT_FLOAT in eight bits, and then the second declared mode.
  EXPECT_EQ(golden.setup.kernel.entry, "affine<float, 20>");
  EXPECT_FALSE(golden.setup.auto_sync);
  EXPECT_EQ(golden.setup.op.value_or(OperatorRecord()).attributes.at("scale"), "0.3");

  const auto x = ElementsOf<float>(golden.setup.inputs[0].tensor);
  const auto bias = ElementsOf<float>(golden.setup.inputs[1].tensor);
  std::vector<float> expected;
  std::vector<double> reference;
  for (size_t i = 0; i < x.size(); ++i) {
    expected.push_back(x[i] * 0.3F + bias[i % 37]);
    reference.push_back(double{x[i]} * 0.3F + bias[i % 37]);
  }
  EXPECT_EQ(ElementsOf<float>(golden.outputs.at("y")), expected);
  EXPECT_EQ(ElementsOf<double>(golden.setup.references.at("y")), reference);

  const ScratchDir scratch;
  SaveGoldenCase(golden, scratch / "case");
  EXPECT_EQ(ElementsOf<float>(RunCase(LoadCase(scratch / "case")).outputs.at("y")), expected);
}

TEST(Operator, PassesNullForAnAbsentInputAndFillsOutputsOnRequest) {
  const Operator affine = Operator::Load(AffineSource());
  const Case plain = affine.MakeCase(CallText{{"x=float16:2x3"}}.Parse());
  EXPECT_EQ(plain.kernel.entry, "affine<half, 10>");
  EXPECT_EQ(plain.arguments[1].kind, Argument::Kind::kNull);
  EXPECT_EQ(plain.outputs[0].in_place, "");
  // 2.0f and four bytes of padding, the nested class, and the length.
  EXPECT_THAT(plain.arguments[4].bytes,
              ElementsAre(0, 0, 0, 0x40, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0));

  const Case filled = affine.MakeCase(CallText{{"x=float32:1x2"}, {"y=:values:8,9"}}.Parse());
  EXPECT_EQ(filled.outputs[0].in_place, "y");
  EXPECT_THAT(ElementsOf<float>(filled.inputs[1].tensor), ElementsAre(8, 9));
  EXPECT_EQ(affine.MakeCase(CallText{{"x=float32:1x2"}, {}, {}, {}, {"y=x"}}.Parse()).outputs[0].in_place, "x");
}

TEST(Operator, HandlesListsHostValuesInitialValuesAndSiblingHeaders) {
  const GoldenCase golden = LoadSumList().Run(CallText{kSumInputs, {"totals=int64"}, {"weights=10,-1"}}.Parse());
  EXPECT_FALSE(Reaches(golden.findings, Severity::kError)) << Format(golden.findings);
  EXPECT_THAT(ElementsOf<int64_t>(golden.outputs.at("totals")), ElementsAre(1060, 910, 1000));
  EXPECT_THAT(ElementsOf<int32_t>(golden.outputs.at("calls")), ElementsAre(7));
  EXPECT_EQ(golden.evidence.at("an operator for ascend310b on ascend910b"), Evidence::kAssumed);
  EXPECT_TRUE(golden.setup.auto_sync);
}

TEST(Operator, TakesTheOutputTypeAndItsAttributeFromEachOther) {
  const Operator sum = LoadSumList();
  const auto make = [&](std::vector<std::string> outputs, std::vector<std::string> attributes) {
    attributes.emplace_back("weights=1,1");
    return sum.MakeCase(CallText{kSumInputs, std::move(outputs), std::move(attributes)}.Parse());
  };
  EXPECT_EQ(make({"totals=int64"}, {}).op.value_or(OperatorRecord()).attributes.at("dst_type"), "9");
  EXPECT_EQ(make({}, {"dst_type=9"}).outputs[0].dtype, DType::kInt64);
  EXPECT_EQ(make({}, {"dst_type=int32"}).outputs[0].dtype, DType::kInt32);
  EXPECT_THAT(RefusalOf([&] { make({"totals=int32"}, {"dst_type=9"}); }), HasSubstr("dst_type says int64"));
  EXPECT_THAT(RefusalOf([&] { make({}, {}); }), HasSubstr("needs the attribute dst_type (int)"));
}

TEST(Operator, RefusesBadCallsWithWhatItAccepts) {
  const Operator affine = Operator::Load(AffineSource());
  const std::pair<CallText, const char*> refusals[] = {
      {{{"x=int8:2x2"}}, "Affine does not take x as int8; it accepts float16, float32"},
      {{{"x=float16:2x2", "bias=float32:2"}}, "does not take bias as float32 with x=float16; it accepts float16"},
      {{{"x=float16:2x2"}, {"y=float32"}}, "does not take y as float32 with x=float16; it accepts float16"},
      {{{"z=float16:2x2"}}, "has no input 'z'; its inputs are x, bias"},
      {{}, "needs the input x"},
      {{{"x=float16"}}, "needs a type and a shape"},
      {{{"x=float16:2x2", "x=float16:2x2"}}, "not a tensor list"},
      {{{"x=float16:2x2x2"}}, "invalid rank 3 of x; expected 2"},
      {{{"x=float16:2x2"}, {"y=2x3"}}, "gives y the shape 2x2 for these inputs, and not 2x3"},
      {{{"x=float16:2x2"}, {}, {"shift=1"}}, "no attribute 'shift'; its attributes are scale (float), fault (string)"},
      {{{"x=float16:2x2"}, {}, {"scale=big"}}, "scale must be of type float"},
      {{{"x=float16:2x2"}, {}, {"scale=1", "scale=2"}}, "scale is given twice"},
      {{{"x=float16:2x2"}, {}, {}, {"x=ABC"}}, "unknown format 'ABC'"},
      {{{"x=float16:2x8193"}}, "rows hold at most 8192 elements"},
      {{{"x=float32:4000000x4000000"}}, "limit"},
      {{{"x=float16:2x2"}, {}, {"fault=key"}}, "chose the key 99"},
      {{{"x=float16:2x2"}, {}, {"fault=workspace"}}, "the workspace that the tiling asks for"},
  };
  for (const auto& refusal : refusals) {
    EXPECT_THAT(RefusalOf([&] { affine.MakeCase(refusal.first.Parse()); }), HasSubstr(refusal.second));
  }
  CaseOptions small = CaseOptions::FromEnvironment();
  small.max_bytes = 100;
  EXPECT_THAT(RefusalOf([&] { affine.MakeCase(CallText{{"x=float32:4x4"}}.Parse(), small); }), HasSubstr("limit"));
  EXPECT_THAT(affine.MakeCase(CallText{{"x=float32:4x3"}}.Parse(), small).outputs, testing::SizeIs(1));
}

TEST(Operator, SurvivesItsTilingAndShowsWhatItLogged) {
  const Operator affine = Operator::Load(AffineSource());
  const std::pair<std::string, const char*> faults[] = {
      {"null", "crashed on a bad pointer"},
      {"recurse", "crashed on a bad pointer"},
      {"abort", "crashed on abort()"},
      {"throw", "threw an exception: no such row"},
      {"undefined", "calls optiling::TileForAnotherChip(gert::TilingContext*), which none of its sources defines"},
      {"idle", "set no blocks"},
#ifdef __x86_64__
      {"divide", "division by zero"},
#endif
  };
  for (const auto& fault : faults) {
    EXPECT_THAT(RefusalOf([&] {
                  affine.MakeCase(CallText{{"x=float16:2x2"}, {}, {"fault=" + fault.first}}.Parse());
                }),
                AllOf(HasSubstr("the tiling of Affine"), HasSubstr(fault.second), HasSubstr("op_host/affine.cpp:"),
                      HasSubstr("about to try '" + fault.first + "'")));
  }
  EXPECT_EQ(affine.MakeCase(CallText{{"x=float16:2x2"}}.Parse()).blocks, 2U);
}

TEST(Operator, KeepsOperatorsOfTheSameNameApart) {
  const Operator affine = Operator::Load(AffineSource());
  const auto twin = [](const char* define) {
    OperatorSource source{OperatorPath("twin")};
    source.defines = {define};
    return Operator::Load(source);
  };
  const Operator five = twin("MARKER=5");
  const Operator six = twin("MARKER=6");
  const OperatorCall call = CallText{{}, {"marker=1"}}.Parse();
  EXPECT_THAT(ElementsOf<int8_t>(five.Run(call).outputs.at("marker")), ElementsAre(5));
  EXPECT_EQ(six.MakeCase(call).arguments[2].bytes[0], 6);
  EXPECT_EQ(twin("MARKER=5").MakeCase(call).arguments[2].bytes[0], 5);
  EXPECT_EQ(affine.MakeCase(CallText{{"x=float16:2x2"}}.Parse()).arguments[4].bytes.size(), 24U);
  EXPECT_THAT(five.MakeCase(call).kernel.sources.defines, ElementsAre("MARKER=5"));
  EXPECT_THAT(RefusalOf([&] { five.MakeCase({}); }), HasSubstr("does not infer the shape of marker"));
}

TEST(Operator, CountsTheCoresOfItsKernelsType) {
  OperatorSource source{OperatorPath("twin")};
  source.defines = {"MARKER=5"};
  const OperatorCall call = CallText{{}, {"marker=1"}}.Parse();
  EXPECT_EQ(Operator::Load(source).MakeCase(call).blocks, 48U);
  for (const auto& [first, blocks] : {std::pair("KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY)", 24U),
                                      {"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0)", 48U},
                                      {"AscendC::LocalTensor<float> t; AscendC::Mmad(t, t, t, {})", 24U}}) {
    OperatorSource typed = source;
    typed.defines.push_back(std::string("FIRST=") + first);
    EXPECT_EQ(Operator::Load(typed).MakeCase(call).blocks, blocks) << first;
  }
  source.kernel_type = KernelType::kMix1To2;
  EXPECT_EQ(Operator::Load(source).MakeCase(call).blocks, 24U);
}

TEST(Operator, RefusesFoldersThatItCannotUse) {
  const auto load = [](const std::string& name) { return RefusalOf([&] { Operator::Load({name}); }); };
  EXPECT_THAT(load("no_such_operator"), HasSubstr("neither a folder nor a built-in operator"));
  EXPECT_THAT(load(OperatorPath("project")), HasSubstr("has no op_host/"));
  EXPECT_THAT(load(OperatorPath("project/math/sum_list")),
              AllOf(HasSubstr("registered for ascend310b"), HasSubstr("--assume-soc")));

  const ScratchDir scratch;
  WriteFile(scratch / "op_host/a.cpp", "// OP_ADD(Comment);\n");
  EXPECT_THAT(load(scratch.path()), HasSubstr("defines an operator with OP_ADD"));
  WriteFile(scratch / "op_host/a.cpp", "OP_ADD(First); OP_ADD(Second);\n");
  EXPECT_THAT(load(scratch.path()), HasSubstr("defines First, Second; choose one with --type"));
}

TEST(Operator, DescribesItself) {
  OperatorInfo info = LoadSumList().info();
  info.choices = {{"chip", "Ascend910B1", "the default"}};
  EXPECT_EQ(Format(info, true),
            "sum_list (SumList, on Ascend910B1)\n"
            "  input     x                  int32; a list\n"
            "  input     size               int64; the host reads its values\n"
            "  input     calls              int32\n"
            "  output    totals             int32, int64\n"
            "  output    calls              int32\n"
            "  attribute weights            list of int; required\n"
            "  attribute dst_type           int; required\n"
            "  combinations\n"
            "    x=int32 size=int64 calls=int32 -> totals=int32 calls=int32\n"
            "    x=int32 size=int64 calls=int32 -> totals=int64 calls=int32\n"
            "  built from\n"
            "    chip       Ascend910B1: the default\n");
}

}  // namespace
}  // namespace ascsim::test
