// Uses the names of project/math/affine for other things, and keeps host and kernel in one folder.
#include "register/device_op_impl_registry.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(int8_t, marker);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)

ge::graphStatus Tile(gert::TilingContext* context) {
  AffineTiling tiling;
  tiling.set_marker(MARKER);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNum());
}

IMPL_OP_OPTILING(Affine).Tiling(Tile);
DEVICE_IMPL_OP_OPTILING(Affine).Tiling([](gert::TilingContext*) { return ge::GRAPH_FAILED; });

}  // namespace optiling

namespace ops {

class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Output("marker").ParamType(REQUIRED).DataType({ge::DT_INT8});
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Affine);

}  // namespace ops
