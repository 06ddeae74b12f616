#include <gmock/gmock.h>

#include "host/op/host_call.h"
#include "host/op/template_keys.h"
#include "op_host/infershape_util.h"
#include "util/math_util.h"

namespace ascsim::op {
namespace {

// Operators assert this of the classes that they derive from them.
static_assert(std::is_standard_layout_v<gert::TilingContext> && std::is_standard_layout_v<gert::TilingParseContext>);

TEST(TemplateKeys, PackFromBitZeroAndStorePositions) {
  const TemplateKeys keys = {
      {ASCENDC_TPL_BOOL_DECL(flag, 0, 1), ASCENDC_TPL_UINT_DECL(size, 3, ASCENDC_TPL_UI_MIX, 2, 4, 5, 8, 9, 64),
       ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16)},
      {{ASCENDC_TPL_BOOL_SEL(flag, 1), ASCENDC_TPL_UINT_SEL(size, ASCENDC_TPL_UI_LIST, 8, 64),
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_BF16), ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIC_1_1),
        ASCENDC_TPL_TILING_STRUCT_SEL(Large)}}};
  // The sizes are 4, 5, 8, 9 and 64, so 64 is stored as 4.
  constexpr uint64_t kKey = 1 | 4 << 1 | 27 << 4;
  EXPECT_EQ(EncodeTilingKey(keys.declared, {true, 64, ge::DT_BF16}), kKey);
  const Instantiation instance = keys.Decode(kKey);
  EXPECT_THAT(instance.values, testing::ElementsAre(1, 64, 27));
  EXPECT_TRUE(instance.selected);
  EXPECT_EQ(instance.kernel_type, KernelType::kMix1To1);
  EXPECT_EQ(instance.tiling_struct, "Large");
  EXPECT_FALSE(keys.Decode(kKey - 1).selected);
  EXPECT_FALSE(keys.Decode(kKey | 1 << 12).selected);
  EXPECT_THAT(keys.SelectedKeys(), testing::ElementsAre(1 | 2 << 1 | 27 << 4, kKey));

  const HostCall call(FindSoc());
  EXPECT_EQ(EncodeTilingKey(keys.declared, {true, 6, ge::DT_BF16}), INVALID_TILING_KEY);
  EXPECT_THAT(call.errors,
              testing::ElementsAre(testing::HasSubstr("6 is not a declared value of the template argument size")));
}

TEST(Platform, DescribesTheChipOfTheRunningCall) {
  using platform_ascendc::CoreMemType;
  const HostCall call(FindSoc("Ascend910B3"));
  platform_ascendc::PlatformAscendC platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  EXPECT_EQ(platform.GetCoreNumAic(), 20U);
  EXPECT_EQ(platform.GetCoreNumAiv(), 40U);
  EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_2201);
  EXPECT_EQ(platform.CalcTschBlockDim(39, 20, 40), 20U);
  uint64_t bytes = 0;
  platform.GetCoreMemSize(CoreMemType::UB, bytes);
  EXPECT_EQ(bytes, 196352U);
  platform.ReserveLocalMemory(platform_ascendc::ReservedSize::RESERVED_SIZE_16K);
  platform.GetCoreMemSize(CoreMemType::UB, bytes);
  EXPECT_EQ(bytes, 196352U - 16384);
  platform.GetCoreMemSize(CoreMemType::L0_C, bytes);
  EXPECT_EQ(bytes, 131072U);
  EXPECT_EQ(platform_ascendc::PlatformAscendCManager::GetInstance("Ascend910B1")->GetCoreNum(), 48U);
  EXPECT_EQ(platform_ascendc::PlatformAscendCManager::GetInstance("no such chip"), nullptr);
}

TEST(HostUtilities, RoundBroadcastAndReduce) {
  static_assert(Ops::Base::CeilDiv(7, 2) == 4 && Ops::Base::CeilDiv(-7, 2) == -3 && Ops::Base::CeilDiv(7, 0) == 7);
  static_assert(Ops::Base::CeilAlign(33U, 32U) == 64 && Ops::Base::FloorAlign(63, 32) == 32);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_BF16), 2);
  EXPECT_EQ(ge::GetSizeInBytes(5, ge::DT_INT4), 3);

  const HostCall call(FindSoc());
  const gert::Shape a = {3, 1, 5};
  const gert::Shape b = {4, 1};
  const gert::Shape c = {4};
  gert::Shape result;
  EXPECT_TRUE(Ops::Base::BroadcastShape(&b, &a, &result));
  EXPECT_EQ(Ops::Base::ToString(result), "[3, 4, 5]");
  EXPECT_FALSE(Ops::Base::BroadcastShape(&a, &c, &result));
  EXPECT_EQ(Ops::Base::ReduceDims(a, {-1}, true, result), ge::GRAPH_SUCCESS);
  EXPECT_EQ(Ops::Base::ToString(result), "[3, 1, 1]");
  EXPECT_EQ(Ops::Base::ReduceDims(a, {0, 1}, false, result), ge::GRAPH_SUCCESS);
  EXPECT_EQ(Ops::Base::ToString(result), "[5]");
  EXPECT_EQ(Ops::Base::ReduceDims(a, {3}, false, result), ge::GRAPH_FAILED);
  EXPECT_EQ(call.errors.size(), 2U);
}

TEST(Securec, NeverWritesPastTheCapacity) {
  char text[] = "abcdefg";
  EXPECT_NE(memset_s(text, 2, 'x', 3), EOK);
  EXPECT_NE(memcpy_s(text, 2, "123", 3), EOK);
  EXPECT_STREQ(text, "xxcdefg");
  EXPECT_EQ(sprintf_s(text, 4, "%d", 1234), -1);
  EXPECT_EQ(snprintf_s(text, 8, 4, "%d", 1234), 4);
  EXPECT_NE(strcpy_s(text, 4, "four"), EOK);
  EXPECT_STREQ(text, "1234");
}

}  // namespace
}  // namespace ascsim::op
