// The contexts and the chips that an operator's own unit tests put together.
#include <gmock/gmock.h>

#include "base/context_builder/op_tiling_context_builder.h"
#include "base/registry/op_impl_space_registry_v2.h"
#include "platform/platform_info.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascsim::op {
namespace {

struct BuiltCompileInfo {
  std::string json;
};

ge::graphStatus TileBuilt(gert::TilingContext* context) {
  context->GetWorkspaceSizes(2)[1] = 77;
  *context->GetTilingData<int64_t>() = context->GetDynamicInputShape(2, 1)->GetStorageShape().GetDim(0);
  return context->SetTilingKey(5);
}

ge::graphStatus ParseBuilt(gert::TilingParseContext* context) {
  context->GetCompiledInfo<BuiltCompileInfo>()->json = context->GetCompiledJson();
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Built).Tiling(TileBuilt).TilingParse<BuiltCompileInfo>(ParseBuilt);

// The vendor's registry gives this function another type than it was registered with, and its tests call it so.
__attribute__((no_sanitize("undefined"))) void Parse(gert::OpImplRegisterV2::KernelFunc function,
                                                     gert::KernelContext* context) {
  function(context);
}

gert::Tensor TensorOfLength(int64_t length) {
  return {{{length}, {length}}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, ge::DT_INT64};
}

TEST(ContextBuilders, ARegisteredTilingWritesIntoTheCallersBuffers) {
  const auto registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
  EXPECT_EQ(registry->GetOpImpl("Unheard"), nullptr);
  const auto* functions = registry->GetOpImpl("Built");
  ASSERT_NE(functions, nullptr);

  BuiltCompileInfo info;
  auto parsing = gert::OpTilingParseContextBuilder().CompiledJson("[1]").CompiledInfo(&info).Build();
  Parse(functions->tiling_parse, parsing.GetContext());
  EXPECT_EQ(info.json, "[1]");

  gert::Tensor tensors[] = {TensorOfLength(3), TensorOfLength(4), TensorOfLength(9)};
  const auto data = gert::TilingData::CreateCap(16);
  const auto workspaces = gert::ContinuousVector::Create<size_t>(4);
  auto* sizes = reinterpret_cast<gert::TypedContinuousVector<size_t>*>(workspaces.get());
  auto holder = gert::OpTilingContextBuilder()
                    .IOInstanceNum({1, 0, 2}, {1})
                    .IONum(1, 1)
                    .InputTensors({&tensors[0], &tensors[1], &tensors[2]})
                    .TilingData(reinterpret_cast<gert::TilingData*>(data.get()))
                    .Workspace(sizes)
                    .Deterministic(1)
                    .Build();
  ASSERT_EQ(functions->tiling(holder.GetContext()), ge::GRAPH_SUCCESS);
  EXPECT_EQ(holder.GetContext()->GetOptionalInputShape(1), nullptr);
  EXPECT_EQ(holder.GetContext()->GetTilingKey(), 5U);
  EXPECT_EQ(holder.GetContext()->GetDeterministic(), 1);
  EXPECT_EQ(*static_cast<int64_t*>(reinterpret_cast<gert::TilingData*>(data.get())->GetData()), 9);
  EXPECT_EQ(sizes->GetSize(), 2U);
  EXPECT_EQ(sizes->GetData()[1], 77U);
}

TEST(ContextBuilders, AttributesAndValuesOutliveTheBuilder) {
  size_t bytes = 0;
  const auto room = gert::Tensor::CreateFollowing(2, ge::DT_INT64, bytes);
  auto* constant = reinterpret_cast<gert::Tensor*>(room.get());
  constant->GetData<int64_t>()[1] = 41;
  auto holder = gert::OpInferShapeContextBuilder()
                    .IONum(1, 1)
                    .InputTensors({constant})
                    .AppendAttr(true)
                    .AppendAttr(0.5F)
                    .AppendAttr(ge::AscendString("mean"))
                    .AppendAttr(std::vector<std::vector<int64_t>>{{1}, {2, INT64_MAX}})
                    .Build();
  const gert::RuntimeAttrs& attributes = *holder.GetContext()->GetAttrs();
  EXPECT_TRUE(*attributes.GetBool(0));
  EXPECT_EQ(*attributes.GetFloat(1), 0.5F);
  EXPECT_STREQ(attributes.GetStr(2), "mean");
  EXPECT_EQ(static_cast<const int64_t*>(attributes.GetListListInt(3)->Get(1)->GetData())[1], INT64_MAX);
  EXPECT_EQ(holder.GetContext()->GetInputTensor(0)->GetData<int64_t>()[1], 41);
  EXPECT_EQ(static_cast<const void*>(&constant->GetShape()), constant);
}

TEST(ContextBuilders, TheEarlierFormTakesShapesForTensors) {
  gert::StorageShape shape = {{6}, {6}};
  gert::ContinuousVector workspace;
  gert::OpTilingContextBuilder builder;
  builder.MutableOpInfo().IONum(2, 1).SetInputTd(1, ge::DT_INT8, ge::FORMAT_ND, ge::FORMAT_ND).Attr("k", int64_t{3});
  auto holder = builder.InputTensors({reinterpret_cast<gert::Tensor*>(&shape), nullptr}).Workspace(&workspace).Build();
  gert::TilingContext& context = *holder.GetContext();
  EXPECT_EQ(context.GetInputShape(0)->GetStorageShape().GetDim(0), 6);
  EXPECT_EQ(context.GetOptionalInputShape(1), nullptr);
  EXPECT_EQ(context.GetInputDesc(1)->GetDataType(), ge::DT_INT8);
  EXPECT_EQ(*context.GetAttrs()->GetInt(0), 3);
  EXPECT_NE(context.GetWorkspaceSizes(1), nullptr);
  EXPECT_EQ(context.GetWorkspaceSizes(2), nullptr);
}

TEST(ContextBuilders, RangesGoByTheDeclaredInputs) {
  gert::Tensor least = TensorOfLength(1);
  gert::Tensor most = TensorOfLength(8);
  gert::TensorRange range(&least, &most);
  auto holder = gert::OpInferShapeRangeContextBuilder().IOInstanceNum({0, 1}, {1}).InputTensorsRange({&range}).Build();
  gert::InferShapeRangeContext& context = *holder.GetContext();
  EXPECT_EQ(context.GetOptionalInputShapeRange(0), nullptr);
  EXPECT_EQ(context.GetRequiredInputShapeRange(1)->GetMax()->GetDim(0), 8);
  EXPECT_NE(context.GetOutputShapeRange(0)->GetMin(), context.GetOutputShapeRange(0)->GetMax());
  EXPECT_EQ(context.GetOutputShapeRange(1), nullptr);
}

// The expected answers follow the vendor's platform_ascendc.cpp.
TEST(DescribedChip, AnswersFromItsEntriesAlone) {
  fe::PlatFormInfos infos;
  infos.Init();
  infos.SetPlatformRes("SoCInfo", {{"ai_core_cnt", "64"}, {"vector_core_cnt", "7"}, {"core_type_list", "AICore"}});
  infos.SetPlatformRes("AICoreSpec", {{"ub_size", "262144"}});
  infos.SetCoreNumByCoreType("AICore");
  const platform_ascendc::PlatformAscendC chip(&infos);
  uint64_t ub = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
  EXPECT_EQ(ub, 262144U);
  EXPECT_EQ(chip.GetCoreNum(), 64U);
  EXPECT_EQ(chip.GetCoreNumAiv(), 64U);
  EXPECT_EQ(chip.GetSocVersion(), platform_ascendc::SocVersion::RESERVED_VERSION);
  EXPECT_EQ(chip.GetCurNpuArch(), NpuArch::DAV_RESV);
  EXPECT_EQ(chip.GetLibApiWorkSpaceSize(), UINT32_MAX);

  infos.SetPlatformRes("version", {{"Short_SoC_version", "Ascend910_93"}, {"NpuArch", "2201"}});
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
  EXPECT_EQ(ub, 262144U - 256);
  EXPECT_EQ(chip.GetSocVersion(), platform_ascendc::SocVersion::ASCEND910B);
  EXPECT_EQ(chip.GetLibApiWorkSpaceSize(), 16U << 20);

  infos.SetPlatformRes("version", {{"Short_SoC_version", "Ascend310P"}, {"NpuArch", "2002"}});
  EXPECT_EQ(chip.GetSocVersion(), platform_ascendc::SocVersion::ASCEND310P);
  EXPECT_EQ(chip.GetLibApiWorkSpaceSize(), 2U << 20);
}

BEGIN_TILING_DATA_DEF(SizedInner)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(int64_t, 100, table);
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(SizedOuter)
TILING_DATA_FIELD_DEF_STRUCT(SizedInner, inner);
END_TILING_DATA_DEF

// By the members in the vendor's header: 216 bytes of base, 32 for a scalar or an array, and 24 beside a nested class.
static_assert(sizeof(SizedInner) == 216 + 32 + 32);
static_assert(sizeof(SizedOuter) == 216 + sizeof(SizedInner) + 24);

}  // namespace
}  // namespace ascsim::op
