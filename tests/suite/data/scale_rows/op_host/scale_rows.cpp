#include <algorithm>
#include <cstring>

#include "../op_kernel/scale_rows_tiling.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
#include "register/op_reference.h"

static bool Negates(const gert::RuntimeAttrs& attributes) { return std::strcmp(attributes.GetStr(1), "minus") == 0; }

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape.GetDimNum() != 2 || shape[0] > 64 || shape[1] > 4000) return ge::GRAPH_FAILED;
  const int64_t fault = *context->GetAttrs()->GetInt(0);
  ScaleRowsTiling& t = *context->GetTilingData<ScaleRowsTiling>();
  t = {static_cast<uint32_t>(shape[0]), static_cast<uint32_t>(shape[1]), Negates(*context->GetAttrs())};
  t.loses_tail = fault == 1;
  t.loses_last = fault == 2;
  t.drifts_at = fault == 3 ? 37 : UINT32_MAX;
  t.traps_at = fault == 4 ? 5 : UINT32_MAX;
  while (fault == 5 && t.columns == 77) {
    context->SetBlockDim(1);
  }
  const bool is_rare = t.rows >= 5 && t.columns % 24 == 12 && t.columns > 50 && t.columns < 200;
  context->SetTilingKey(is_rare ? 7 : 1);
  // With more cores, rows that end inside one block would race.
  return context->SetBlockDim(is_rare || t.columns % 16 != 0 ? 1 : std::min(t.rows, 2U));
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

static void Reference(ascsim::op::ReferenceContext& context) {
  const std::vector<double> x = context.Values(0);
  const double factor = Negates(*context.GetAttrs()) ? -2 : 2;
  std::transform(x.begin(), x.end(), context.Float64Result(0), [&](double value) { return factor * value; });
}

namespace ops {

struct ScaleRows : OpDef {
  explicit ScaleRows(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16}).FormatList({ge::FORMAT_ND});
    Attr("fault").AttrType(REQUIRED).Int();
    Attr("sign").AttrType(OPTIONAL).String("plus");
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(ScaleRows);

}  // namespace ops

IMPL_OP_OPTILING(ScaleRows).Tiling(Tile);
IMPL_OP_INFERSHAPE(ScaleRows).InferShape(InferShape);
ASCSIM_OP_REFERENCE(ScaleRows, Reference);
