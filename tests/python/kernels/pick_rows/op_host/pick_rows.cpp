// y[i] = gain * the first element of x[rows[i]]. The rest of y starts as -1, and `calls` counts the launches.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(PickTiling)
TILING_DATA_FIELD_DEF(int64_t, count);
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, rows);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(PickRows, PickTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Tensor* rows = context->GetRequiredInputTensor(1);
  PickTiling tiling;
  tiling.SetDataPtr(context->GetRawTilingData()->GetData());
  tiling.set_count(rows->GetShapeSize());
  std::copy_n(rows->GetData<int64_t>(), rows->GetShapeSize(), tiling.get_rows());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class PickRows : public OpDef {
 public:
  explicit PickRows(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Input("rows").ParamType(REQUIRED).DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("gain").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Scalar();
    Input("calls").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).InitValue({ScalarType::FLOAT32, -1}).OutputShapeDependOnCompute();
    Output("calls").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(PickRows);

}  // namespace ops
