// An operator for Atlas A3 alone. It passes on what its tiling learns of the chip.
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  if (platform.GetSocVersion() != platform_ascendc::SocVersion::ASCEND910B) return ge::GRAPH_FAILED;
  *context->GetTilingData<int32_t>() = static_cast<int32_t>(platform.GetCoreNumAiv());
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(1);
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class DescribeChip : public OpDef {
 public:
  explicit DescribeChip(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910_93");
  }
};

OP_ADD(DescribeChip);

}  // namespace ops
