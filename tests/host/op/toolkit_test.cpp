// The toolkit's host headers, included by the spellings that repositories use.
#include <gmock/gmock.h>

#include <fstream>

#include "acl/acl.h"
#include "ascsim/error.h"
#include "host/op/host_call.h"
#include "host/op/registry.h"
#include "op_common/log/log.h"
#include "op_common/op_host/util/math_util.h"
#include "op_common/op_host/util/shape_util.h"
#include "platform/platform_info.h"
#include "register/op_def_registry.h"
#include "runtime/tiling_context.h"
#include "support/paths.h"
#include "tiling/hccl/hccl_tiling.h"

namespace ge {
REG_OP(Prototyped)
    .INPUT(x, TensorType({DT_FLOAT, DT_OF_A_LATER_TOOLKIT}))
    .OUTPUT(y, TensorType::ALL())
    .ATTR(axes, ListInt, {0, 1})
    .OP_END_FACTORY_REG(Prototyped)
}  // namespace ge
static_assert(std::is_base_of_v<ge::Operator, ge::op::Prototyped>);

namespace ascsim::op {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(HostHeaders, EachSpellingLeadsToAHeader) {
  const std::filesystem::path root = test::BinaryDir() / "include/ascendc";
  int spellings = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.is_symlink() || !entry.is_regular_file()) continue;
    std::ifstream text(entry.path());
    std::string directive;
    std::filesystem::path target;
    text >> directive >> target;
    EXPECT_TRUE(std::filesystem::is_symlink(root / target)) << entry.path() << " includes " << target;
    // A quoted include looks beside the including file first.
    const std::filesystem::path beside = entry.path().parent_path() / target;
    EXPECT_TRUE(beside != entry.path()) << entry.path() << " includes itself";
    ++spellings;
  }
  EXPECT_GT(spellings, 500);
}

TEST(GraphTypes, PackAndNameFormats) {
  static_assert(ge::FORMAT_NULL == 42 && ge::FORMAT_FRACTAL_NZ_C0_2 == 52 && ge::FORMAT_END == 55);
  static_assert(ge::GetFormatFromSubAndC0(ge::FORMAT_FRACTAL_Z, 3, 5) == 0x05000304);
  static_assert(ge::GetC0Value(0x05000304) == 16 && ge::GetC0Value(4) == -1 && ge::GetSubFormat(0x05000304) == 3);
  using ge::TypeUtils;
  EXPECT_EQ(TypeUtils::SerialStringToFormat("FRACTAL_Z:3"), 0x304);
  EXPECT_STREQ(TypeUtils::FormatToAscendString(static_cast<ge::Format>(0x304)).GetString(), "FRACTAL_Z:3");
  EXPECT_EQ(TypeUtils::SerialStringToFormat("FRACTAL_Z:x"), ge::FORMAT_RESERVED);
  EXPECT_EQ(TypeUtils::DataFormatToFormat(std::string("NHWC")), 1);
  EXPECT_EQ(TypeUtils::DataFormatToFormat(std::string("FRACTAL_NZ")), ge::FORMAT_RESERVED);
  EXPECT_EQ(TypeUtils::AscendStringToDataType("DT_BF16"), 27);
  EXPECT_EQ(TypeUtils::SerialStringToDataType("BF16"), ge::DT_UNDEFINED);
  EXPECT_FALSE(ge::IntegerChecker<uint32_t>::Compat(-1));
  EXPECT_TRUE(ge::IntegerChecker<int8_t>::Compat(127U));
}

TEST(Contexts, ExpandShapes) {
  gert::Shape shape = {5, 7};
  EXPECT_EQ(gert::ExpandDimsType("1001").Expand(shape), ge::GRAPH_SUCCESS);
  EXPECT_EQ(shape, (gert::Shape{1, 5, 7, 1}));
  EXPECT_EQ(gert::ExpandDimsType("0110").Expand(shape), ge::GRAPH_SUCCESS);
  EXPECT_EQ(shape, (gert::Shape{1, 5, 7, 1}));
  EXPECT_EQ(gert::ExpandDimsType("01").Expand({2, 3, 4}, shape), ge::GRAPH_SUCCESS);
  EXPECT_EQ(shape, (gert::Shape{2, 1, 3, 4}));
  EXPECT_EQ(gert::ExpandDimsType("100").Expand({2}, shape), ge::GRAPH_FAILED);
}

TEST(Contexts, MakeBuffersOfTheirOwn) {
  const auto list_bytes = gert::ContinuousVector::Create<int64_t>(2);
  auto* list = reinterpret_cast<gert::TypedContinuousVector<int64_t>*>(list_bytes.get());
  EXPECT_EQ(list->SetSize(3), ge::GRAPH_FAILED);
  EXPECT_EQ(list->SetSize(2), ge::GRAPH_SUCCESS);
  list->MutableData()[1] = -9;
  EXPECT_EQ(list->GetData()[1], -9);
  EXPECT_EQ(list->GetSize(), 2U);
  EXPECT_EQ(gert::ContinuousVector::Create<int64_t>(SIZE_MAX / 4), nullptr);

  const auto data_bytes = gert::TilingData::CreateCap(5);
  auto& data = *reinterpret_cast<gert::TilingData*>(data_bytes.get());
  data << uint8_t{1} << uint16_t{0x0302} << uint32_t{9};
  EXPECT_THAT(std::vector(static_cast<uint8_t*>(data.GetData()), static_cast<uint8_t*>(data.Expand(2))),
              ElementsAre(1, 2, 3));
  EXPECT_EQ(data.Expand(1), nullptr);
}

ge::graphStatus ParseUntyped(gert::KernelContext* context) {
  *reinterpret_cast<gert::TilingParseContext*>(context)->GetCompiledInfo<int>() = 7;
  return ge::GRAPH_SUCCESS;
}

TEST(Registration, CopiesTheFirstTypeAndTakesAnUntypedParser) {
  Registry registry;
  registry.Collect([] {
    IMPL_OP(Twice).InferOutDataTypeSameWithFirstInput().PrivateAttr("hidden", 0L);
    IMPL_OP(Twice).TilingParse<int>(ParseUntyped).TilingInputsDataDependency({2}, {gert::TILING_ON_HOST});
  });
  const Functions& functions = registry.functions["Twice"];
  EXPECT_EQ(functions.inputs_read_by_host, 4U);

  gert::ComputeNodeInfo node;
  node.inputs.tensors = {gert::Tensor({}, {}, ge::DT_BF16), gert::Tensor({}, {}, ge::DT_INT8)};
  node.outputs.tensors.resize(2);
  gert::InferDataTypeContext types(node);
  EXPECT_EQ(functions.infer_type(&types), ge::GRAPH_SUCCESS);
  EXPECT_EQ(types.GetOutputDataType(0), ge::DT_BF16);
  EXPECT_EQ(types.GetOutputDataType(1), ge::DT_BF16);

  int info = 0;
  TilingState state{.compile_info = &info};
  gert::TilingParseContext parse(node, state);
  reinterpret_cast<gert::OpImplRegisterV2::KernelFunc>(reinterpret_cast<void (*)()>(functions.tiling_parse))(&parse);
  EXPECT_EQ(info, 7);
}

TEST(Registration, RefusesCommunicationByName) {
  const auto refused = ThrowsMessage<Error>(HasSubstr("communication between devices is not modelled"));
  EXPECT_THAT([] { ops::OpDef("Gathering").MC2().HcclGroup({"a", "b"}); }, refused);
  EXPECT_THAT([] { return AscendC::Mc2CcTilingConfig("group", 1, ""); }, refused);
}

// The figures are those of the vendor's description files.
TEST(PlatformInfo, DescribesTheChipOfTheRunningCall) {
  const HostCall call(FindSoc("Ascend910B4"));
  fe::PlatformInfo info;
  fe::OptionalInfo options;
  ASSERT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, options), 0U);
  EXPECT_EQ(options.soc_version, "Ascend910B4");
  EXPECT_EQ(info.str_info.short_soc_version, "Ascend910B");
  EXPECT_EQ(info.soc_info.vector_core_cnt, 40U);
  EXPECT_EQ(info.ai_core_spec.cube_freq, 1500);
  EXPECT_EQ(info.ai_core_spec.l0_c_size, 131072U);
  EXPECT_EQ(info.ai_core_spec.ub_size, 196608U);
  EXPECT_EQ(info.ai_core_memory_rates.l2_write_rate, 86);
  EXPECT_THAT(info.ai_core_intrinsic_dtype_map["Intrinsic_fix_pipe_l0c2out"], ElementsAre("f32", "s32", "f16"));
  EXPECT_NE(fe::PlatformInfoManager::Instance().GetPlatformInfo("no such chip", info, options), 0U);

  uint64_t rate = 0;
  call.platform_ascendc.GetCoreMemBw(platform_ascendc::CoreMemType::L2, rate);
  EXPECT_EQ(rate, 110U);

  fe::PlatFormInfos infos;
  infos.SetCoreNumByCoreType("AiCore");
  EXPECT_EQ(infos.GetCoreNum(), 20U);
  std::string types;
  EXPECT_TRUE(infos.GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt", types));
  EXPECT_THAT(types, testing::Not(HasSubstr("bf16")));
  EXPECT_FALSE(infos.GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2ub", types));
  EXPECT_THAT([&] { infos.GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_vadd", types); },
              ThrowsMessage<Error>(HasSubstr("Intrinsic_vadd")));
}

TEST(PlatformInfo, IsCompleteForEveryChip) {
  for (const Soc& soc : KnownSocs()) {
    fe::PlatformInfo info;
    fe::OptionalInfo options;
    ASSERT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfo(soc.name, info, options), 0U) << soc.name;
    EXPECT_GT(info.ai_core_spec.cube_freq, 0) << soc.name;
  }
  char package[] = "asc-devkit";
  int32_t version = 0;
  EXPECT_EQ(aclsysGetVersionNum(package, &version), ACL_SUCCESS);
  EXPECT_EQ(version, 90100000);
}

TEST(HostUtilities, SplitAndHash) {
  using namespace Ops::Base;
  static_assert(LastPow2(0) == 1 && LastPow2(64) == 64 && LastPow2(127) == 64 && CeilAlign<int8_t>(121, 16) == 127);
  EXPECT_TRUE(CheckAxisBounds(0U, 0) && CheckAxisBounds(3U, -3));
  EXPECT_FALSE(CheckAxisBounds(0U, -1) || CheckAxisBounds(3U, 3));
  EXPECT_TRUE(IsFloatEqual(HUGE_VAL, HUGE_VAL));

  SplitResult pieces;
  EXPECT_TRUE(SplitIntoEqualByParts(10, 6, pieces));
  EXPECT_THAT(pieces, testing::FieldsAre(5, 2, 2));
  EXPECT_TRUE(SplitIntoEqualByFactor(10, 4, pieces));
  EXPECT_THAT(pieces, testing::FieldsAre(3, 4, 2));
  EXPECT_TRUE(SplitIntoEqualByFactor(3, 4, pieces));
  EXPECT_THAT(pieces, testing::FieldsAre(1, 0, 3));
  EXPECT_FALSE(SplitIntoEqualByParts(0, 6, pieces));

  // Published test vectors of MurmurHash3.
  EXPECT_EQ(MurmurHash("", 0, 1), 0x514E28B7U);
  EXPECT_EQ(MurmurHash("abc", 3, 0x9747B28C), 0xC84A62DDU);
  EXPECT_EQ(MurmurHash("aaaa", 4, 0x9747B28C), 0x5A97808AU);

  EXPECT_EQ(matmul_tiling::DTYPE_BYTE_TAB.at(matmul_tiling::DataType::DT_INT4), 1U);
  EXPECT_EQ(matmul_tiling::DTYPE_BYTE_TAB.at(matmul_tiling::DataType::DT_BF16), 2U);
}

TEST(Securec, AppendsAndCutsWithinTheCapacity) {
  char text[8] = "ab";
  EXPECT_EQ(strcat_s(text, 6, "cde"), EOK);
  EXPECT_NE(strcat_s(text, 6, "f"), EOK);
  EXPECT_EQ(strncat_s(text, 8, ",xyz", 2), EOK);
  EXPECT_STREQ(text, "abcde,x");
  char* rest = nullptr;
  EXPECT_STREQ(strtok_s(text, ",", &rest), "abcde");
  EXPECT_STREQ(strtok_s(nullptr, ",", &rest), "x");
  EXPECT_EQ(snprintf_truncated_s(text, 4, "%d", 12345), 3);
  EXPECT_STREQ(text, "123");
}

}  // namespace
}  // namespace ascsim::op
