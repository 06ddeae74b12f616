// What passes from an operator's host code to its kernel, and the mistakes that are made there.
#include "scratch_repository.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

using Handover = ScratchRepository;

TEST_F(Handover, RefusesTilingDataThatItsSizeLeavesOut) {
  WriteHost("", "plan = {1, {2}}");
  EXPECT_THAT(RefusalOf([&] { TilingValue(Load()); }),
              HasSubstr("wrote 5 bytes or more, but only 4 reach the kernel; give SetDataSize"));
  WriteHost("", "*context->GetTilingData<HostPlan>() = {1, {2}}");
  EXPECT_EQ(TilingValue(Load()), 1);
}

TEST_F(Handover, NamesATilingOfAnotherSizeThanTheKernelsStruct) {
  WriteHost("", "size = context->GetAttrs()->GetInt(0)[0]", "Attr(\"size\").Int()");
  const Operator op = Load();
  const auto findings = [&](const std::string& size) {
    return Format(op.Run(CallText{{}, {"y=int32:1"}, {"size=" + size}}.Parse(), Options()).findings);
  };
  EXPECT_EQ(findings("8"), "");
  EXPECT_THAT(findings("12"), HasSubstr("has 12 bytes, but GET_TILING_DATA reads it as a struct of 4"));
  EXPECT_THAT(findings("2"), HasSubstr("SetDataSize"));
}

TEST_F(Handover, NamesAWorkspaceWithoutTheSystemsPart) {
  WriteHost("", "context->GetWorkspaceSizes(1)[0] = 4096");
  WriteKernel(
      "__aicore__ int Use(GM_ADDR at) { AscendC::GlobalTensor<int> t; t.SetGlobalBuffer((__gm__ int*)at); "
      "t.SetValue(999, 1); return 1; }",
      "Use(AscendC::GetUserWorkspace(workspace))");
  EXPECT_THAT(Format(Golden(Load()).findings), HasSubstr("the system's 16 MiB"));
}

TEST_F(Handover, AnInferenceThatSetsNothingLeavesTheShapeUnknown) {
  WriteHost("", "", "SetInferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; })");
  EXPECT_EQ(Load().MakeCase(Call(), Options()).outputs[0].shape, Shape{1});
  EXPECT_THAT(RefusalOf([&] { Load().MakeCase({}, Options()); }), HasSubstr("does not infer the shape of y"));
  WriteHost("", "",
            "SetInferShape([](gert::InferShapeContext* c) { c->GetOutputShape(0); return ge::GRAPH_SUCCESS; })");
  EXPECT_EQ(Load().MakeCase({}, Options()).outputs[0].shape, Shape{});
}

TEST_F(Handover, LabelsATilingThatAsksTheClosedLibrary) {
  WriteHost(
      R"(namespace optiling {
               struct QuantBatchMatmulRunParas {} parameters;
               enum class QbmmType : uint32_t {};
               bool CheckSupportConditionQbmm(QbmmType, QuantBatchMatmulRunParas&, uint64_t, bool);
               })",
      "const int64_t mode = *context->GetAttrs()->GetInt(0);"
      "if (mode > 0 && !optiling::CheckSupportConditionQbmm({}, optiling::parameters, 0, false) && mode == 2) return 1",
      "Attr(\"mode\").Int()");
  const Operator op = Load();
  const auto evidence = [&](const std::string& mode) {
    return op.MakeCase(CallText{{}, {"y=int32:1"}, {"mode=" + mode}}.Parse(), Options()).evidence;
  };
  EXPECT_THAT(evidence("0"), testing::IsEmpty());
  EXPECT_THAT(evidence("1"), testing::ElementsAre(testing::Pair(HasSubstr("closed library"), Evidence::kAssumed)));
  EXPECT_THAT(RefusalOf([&] { evidence("2"); }),
              HasSubstr("CheckSupportConditionQbmm is in the vendor's closed library"));
}

TEST_F(Handover, AKernelMayReinterpretTheBitsOfAConstant) {
  WriteHost("", "");
  WriteKernel("constexpr uint32_t kBits = 0x40400000; const float kThree = *(const float*)&kBits;", "kThree");
  EXPECT_EQ(ValueOf(Golden(Load())), 3);
}

TEST_F(Handover, UndeclaredAttributesGoByPosition) {
  WriteHost("",
            "const auto& all = *context->GetAttrs(); plan.value = *all.GetFloat(0) * all.GetListInt(2)->GetData()[1] + "
            "all.GetStr(1)[2]");
  const Operator op = Load();
  const auto first_byte = [&](const std::vector<std::string>& attributes) {
    return op.MakeCase(CallText{{}, {"y=int32:1"}, attributes}.Parse(), Options()).arguments.back().bytes[0];
  };
  EXPECT_EQ(first_byte({"0=float:0.5", "1=string:a:c", "2=ints:3,8"}), 4 + 'c');
  for (const char* attribute : {"scale=0.5", "1=int:3", "0=0.5", "0=double:1"})
    EXPECT_THAT(RefusalOf([&] { first_byte({attribute}); }), HasSubstr("as in --attr 0=float:0.5"));
}

TEST_F(Handover, AListOfInputsMayBeEmpty) {
  WriteHost("", "plan.value = 7 + context->GetComputeNodeInfo()->GetInputInstanceInfo(0)->GetInstanceNum()",
            "Input(\"x\").ParamType(DYNAMIC).DataType({ge::DT_INT32})");
  WriteKernel("", "plan.value", "GM_ADDR x, ");
  SaveGoldenCase(Golden(Load()), PathOf("case"));
  EXPECT_EQ(ValueOf(RunCase(LoadCase(PathOf("case")), Options())), 7);
}

}  // namespace
}  // namespace ascsim::test
