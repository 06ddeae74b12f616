// y = x * scale + bias, row by row. The attribute `fault` makes its tiling misbehave.
#include <stdexcept>
#include <string_view>

#include "../op_kernel/affine_key.h"
#include "log/log.h"
#include "op_host/cores.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Rows)
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(Rows, rows);
TILING_DATA_FIELD_DEF(uint32_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)

struct AffineCompileInfo {
  int64_t max_length;
};

ge::graphStatus TileForAnotherChip(gert::TilingContext* context);

int Recurse(int depth) { return depth < 0 ? 0 : Recurse(depth + 1) + 1; }

ge::graphStatus Misbehave(gert::TilingContext* context, std::string_view fault) {
  volatile int zero = 0;
  OP_LOGE(context, "about to try '%s'", fault.data());
  if (fault == "null") return *context->GetAttrs()->GetInt(99);
  if (fault == "divide") return 1000 / zero + 1;
  if (fault == "recurse") return Recurse(0);
  if (fault == "throw") throw std::out_of_range("no such row");
  if (fault == "abort") std::abort();
  if (fault == "undefined") return TileForAnotherChip(context);
  if (fault == "key") context->SetTilingKey(99);
  if (fault == "workspace") context->GetWorkspaceSizes(1)[0] = uint64_t{1} << 50;
  return context->SetBlockDim(fault == "idle" ? 0 : 1);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const char* fault = context->GetAttrs()->GetStr(1);
  if (*fault != '\0') return Misbehave(context, fault);
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const int64_t limit = context->GetCompileInfo<AffineCompileInfo>()->max_length;
  OP_CHECK_IF(x[1] > limit, OP_LOGE(context, "rows hold at most %ld elements", limit), return ge::GRAPH_FAILED);

  AffineTiling tiling;
  tiling.set_scale(*context->GetAttrs()->GetFloat(0));
  tiling.rows.set_count(x[0]);
  tiling.set_length(x[1]);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  const bool has_bias = context->GetOptionalInputShape(1) != nullptr;
  ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), has_bias ? 20 : 10);
  return context->SetBlockDim(CoresForRows(context, x[0]));
}

ge::graphStatus Parse(gert::TilingParseContext* context) {
  context->GetCompiledInfo<AffineCompileInfo>()->max_length = 8192;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Affine).Tiling(Tile).TilingParse<AffineCompileInfo>(Parse);

}  // namespace optiling

namespace ops {

ge::graphStatus Infer(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  OP_CHECK_IF(x.GetDimNum() != 2, OP_LOGE_FOR_INVALID_SHAPEDIM("Affine", "x", std::to_string(x.GetDimNum()), "2"),
              return ge::GRAPH_FAILED);
  *context->GetOutputShape(0) = x;
  return ge::GRAPH_SUCCESS;
}

class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).Follow("x", FollowType::DTYPE);
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
    Attr("scale").AttrType(OPTIONAL).Float(2);
    Attr("fault").AttrType(OPTIONAL).String();
    SetInferShape(Infer);
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Affine);

}  // namespace ops
