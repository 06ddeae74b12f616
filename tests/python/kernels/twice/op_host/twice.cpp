// y = 2 * x. The tests break it by replacing text here and in the kernel.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TwiceTiling)
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Twice, TwiceTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  TwiceTiling tiling;
  tiling.set_count(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(1);
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Twice : public OpDef {
 public:
  explicit Twice(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32});
    Output("y").ParamType(REQUIRED).Follow("x");
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Twice);

}  // namespace ops
