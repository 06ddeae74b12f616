// The definition, shape inference and tiling of Cast.
#include <algorithm>
#include <utility>
#include <vector>

#include "../op_kernel/cast_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace {

constexpr std::pair<ge::DataType, CastType> kTypes[] = {
    {ge::DT_FLOAT16, CastType::kHalf}, {ge::DT_BF16, CastType::kBfloat16}, {ge::DT_FLOAT, CastType::kFloat},
    {ge::DT_INT8, CastType::kInt8},    {ge::DT_UINT8, CastType::kUint8},   {ge::DT_INT16, CastType::kInt16},
    {ge::DT_INT32, CastType::kInt32},  {ge::DT_INT64, CastType::kInt64},   {ge::DT_BOOL, CastType::kBool}};

// The vendor's operator lacks these, so there would be nothing to compare them with on a device.
constexpr std::pair<ge::DataType, ge::DataType> kPairsLeftOut[] = {
    {ge::DT_FLOAT16, ge::DT_INT64}, {ge::DT_BF16, ge::DT_INT16}, {ge::DT_BF16, ge::DT_INT64},
    {ge::DT_UINT8, ge::DT_BOOL},    {ge::DT_INT16, ge::DT_BF16}, {ge::DT_INT16, ge::DT_BOOL},
    {ge::DT_BOOL, ge::DT_INT16}};

// Tiles and shares are multiples of this, which keeps every type aligned to the 256 bytes of a vector repeat.
constexpr uint64_t kAlignment = 256;
// Less than this is not worth another core.
constexpr uint64_t kLeastPerCore = 2048;

CastType KernelType(ge::DataType type) {
  return std::find_if(std::begin(kTypes), std::end(kTypes), [&](auto entry) { return entry.first == type; })->second;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  using namespace Ops::Base;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const ge::DataType from = context->GetInputDesc(0)->GetDataType();
  const ge::DataType to = context->GetOutputDesc(0)->GetDataType();

  CastTiling& plan = *context->GetTilingData<CastTiling>();
  plan.count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  plan.from = KernelType(from);
  plan.to = KernelType(to);
  plan.from_bytes = ge::GetSizeByDataType(from);
  plan.to_bytes = ge::GetSizeByDataType(to);
  plan.per_core =
      std::max(CeilAlign(CeilDiv<uint64_t>(plan.count, platform.GetCoreNumAiv()), kAlignment), kLeastPerCore);
  const uint64_t bytes_each = kCastBuffers * (plan.from_bytes + plan.to_bytes) + kCastScratchBytes;
  plan.per_tile = std::min(FloorAlign(ub_bytes / bytes_each, kAlignment), plan.per_core);

  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(std::max<uint64_t>(CeilDiv(plan.count, plan.per_core), 1));
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class Cast : public OpDef {
 public:
  explicit Cast(const char* name) : OpDef(name) {
    std::vector<ge::DataType> x_types;
    std::vector<ge::DataType> y_types;
    for (const auto& from : kTypes) {
      for (const auto& to : kTypes) {
        const std::pair pair(from.first, to.first);
        if (from == to || std::count(std::begin(kPairsLeftOut), std::end(kPairsLeftOut), pair) > 0) continue;
        x_types.push_back(pair.first);
        y_types.push_back(pair.second);
      }
    }
    Input("x").ParamType(REQUIRED).DataType(x_types).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType(y_types).FormatList({ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(Cast);

}  // namespace ops
