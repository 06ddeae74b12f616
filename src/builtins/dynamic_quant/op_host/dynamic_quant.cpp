// The definition, shape inference and tiling of DynamicQuant.
#include <algorithm>

#include "../op_kernel/dynamic_quant_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace {

enum InputIndex : size_t { kX, kSmoothScales };
enum OutputIndex : size_t { kY, kScale, kOffset };

// 64 elements of int4 fill a 32-byte block.
constexpr uint64_t kAlignment = 64;
// UB for each element of a tile: the queues of x and y, and a float. One row of floats is for work.
constexpr uint64_t kBytesPerElement = kQuantBuffers * (2 + 1) + sizeof(float);
constexpr uint64_t kBytesPerColumn = sizeof(float);
constexpr uint64_t kBytesPerRow = 2 * sizeof(float);
constexpr uint64_t kFixedBytes = 256;

ge::graphStatus Tile(gert::TilingContext* context) {
  using namespace Ops::Base;
  const gert::Shape& x = context->GetInputShape(kX)->GetStorageShape();
  const gert::StorageShape* smooth = context->GetOptionalInputShape(kSmoothScales);
  OP_CHECK_IF(x.GetDimNum() < 2 || x[x.GetDimNum() - 1] == 0,
              OP_LOGE(context, "x has the shape %s; it needs two or more axes, and rows that are not empty",
                      ToString(x).c_str()),
              return ge::GRAPH_FAILED);
  const int64_t length = x[x.GetDimNum() - 1];
  OP_CHECK_IF(smooth != nullptr && smooth->GetStorageShape() != gert::Shape({length}),
              OP_LOGE(context, "smooth_scales has the shape %s; it needs [%ld], the length of a row of x",
                      ToString(smooth->GetStorageShape()).c_str(), length),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(context->GetOutputDesc(kY)->GetDataType() == ge::DT_INT4 && length % 2 != 0,
              OP_LOGE(context, "rows have %ld elements; for int4 they need an even number", length),
              return ge::GRAPH_FAILED);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t room = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, room);
  room -= kFixedBytes;

  DynamicQuantTiling& plan = *context->GetTilingData<DynamicQuantTiling>();
  plan.length = length;
  plan.rows = x.GetShapeSize() / length;
  plan.smooths = smooth != nullptr ? 1 : 0;
  plan.is_asymmetric = context->GetOutputDesc(kOffset) != nullptr ? 1 : 0;
  const uint64_t widest = FloorAlign((room - kBytesPerRow) / (kBytesPerElement + kBytesPerColumn), kAlignment);
  plan.tile_columns = CeilAlign(CeilDiv(plan.length, CeilDiv(plan.length, widest)), kAlignment);
  plan.tile_rows = plan.length > widest ? 1
                                        : (room - kBytesPerColumn * plan.tile_columns) /
                                              (kBytesPerElement * plan.tile_columns + kBytesPerRow);

  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(std::clamp<uint64_t>(plan.rows, 1, platform.GetCoreNumAiv()));
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  gert::Shape shape = *context->GetInputShape(kX);
  *context->GetOutputShape(kY) = shape;
  if (shape.GetDimNum() > 0) shape.SetDimNum(shape.GetDimNum() - 1);
  *context->GetOutputShape(kScale) = shape;
  if (gert::Shape* offset = context->GetOutputShape(kOffset)) *offset = shape;
  return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class DynamicQuant : public OpDef {
 public:
  explicit DynamicQuant(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Input("smooth_scales").ParamType(OPTIONAL).Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataTypeList({ge::DT_INT8, ge::DT_INT4}).FormatList({ge::FORMAT_ND});
    Output("scale").ParamType(REQUIRED).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    // Asking for it selects the asymmetric form.
    Output("offset").ParamType(OPTIONAL).DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Attr("dst_type").AttrType(OPTIONAL).Int(ge::DT_INT8);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(DynamicQuant);

}  // namespace ops
