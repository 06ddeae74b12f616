// Adds weights[i] times the sum of x[i] to totals[i], and the number of tensors to `calls`. `totals` has as many
// elements as the input `size` says.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Unused)
TILING_DATA_FIELD_DEF(int8_t, nothing);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SumList, Unused)

BEGIN_TILING_DATA_DEF(Weights)
TILING_DATA_FIELD_DEF(int8_t, count);
TILING_DATA_FIELD_DEF_ARR(int64_t, 4, weights);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SumList_7, Weights)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const auto* weights = context->GetAttrs()->GetListInt(0);
  Weights tiling;
  tiling.SetDataPtr(context->GetRawTilingData()->GetData());
  tiling.set_count(context->GetComputeNodeInfo()->GetInputInstanceInfo(0)->GetInstanceNum());
  std::copy_n(weights->GetData(), weights->GetSize(), tiling.get_weights());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(7);
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

static ge::graphStatus Infer(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = {context->GetRequiredInputTensor(1)->GetData<int64_t>()[0]};
  *context->GetOutputShape(1) = *context->GetRequiredInputShape(2);
  return ge::GRAPH_SUCCESS;
}

class SumList : public OpDef {
 public:
  explicit SumList(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT32});
    Input("size").ParamType(REQUIRED).DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("calls").ParamType(REQUIRED).DataTypeList({ge::DT_INT32});
    Output("totals").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_INT64}).InitValue({ScalarType::INT32, 1000});
    Output("calls").ParamType(REQUIRED).DataTypeList({ge::DT_INT32});
    Attr("weights").AttrType(REQUIRED).ListInt();
    Attr("dst_type").AttrType(REQUIRED).Int();
    SetInferShape(Infer);
    AICore().SetTiling(optiling::Tile).AddConfig("ascend310b");
  }
};
OP_ADD(SumList);

}  // namespace ops
