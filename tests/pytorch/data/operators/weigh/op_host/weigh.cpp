// Adds 1 to each element of x, and gives its attributes back in `weights`. They are too many for the registers.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

// f is a float, i an int and b a bool.
constexpr char kKinds[] = "ffifffbffffifb";

BEGIN_TILING_DATA_DEF(WeighTiling)
TILING_DATA_FIELD_DEF(int64_t, count);
TILING_DATA_FIELD_DEF_ARR(float, 14, weights);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Weigh, WeighTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  WeighTiling tiling;
  tiling.SetDataPtr(context->GetRawTilingData()->GetData());
  tiling.set_count(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  const gert::RuntimeAttrs* given = context->GetAttrs();
  for (size_t i = 0; i < 14; ++i) {
    float& weight = tiling.get_weights()[i];
    weight = kKinds[i] == 'f' ? *given->GetFloat(i) : kKinds[i] == 'i' ? *given->GetInt(i) : *given->GetBool(i);
  }
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Weigh : public OpDef {
 public:
  explicit Weigh(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).AutoContiguous();
    Output("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Output("weights").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    for (size_t i = 0; i < 14; ++i) {
      OpAttrDef& attribute = Attr(("w" + std::to_string(i)).c_str()).AttrType(OPTIONAL);
      const char kind = optiling::kKinds[i];
      kind == 'f' ? attribute.Float(0) : kind == 'i' ? attribute.Int(0) : attribute.Bool(false);
    }
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Weigh);

}  // namespace ops
