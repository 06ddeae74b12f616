// The shape inference and tiling of both resizes. Their attributes are output_size, align_corners, and then one scale
// for each axis that is resized. x has a batch and a channel axis before those.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "log/log.h"
#include "resize_tiling.h"
#include "tiling/tiling_api.h"
#include "util/math_util.h"

namespace resize {

enum AttributeIndex : size_t { kOutputSize, kAlignCorners, kFirstScale };

// Up to here, a float holds each coordinate to within a quarter of an element.
constexpr int64_t kLongestAxis = 1 << 22;
// Longer slides mean fewer jobs, but more zeros in each.
constexpr uint32_t kLongestSlide = 32;

template <size_t kAxes>
ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  const auto& sizes = *context->GetAttrs()->GetListInt(kOutputSize);
  OP_CHECK_IF(x.GetDimNum() != 2 + kAxes,
              OP_LOGE(context, "x has the shape %s; it needs %zu axes", Ops::Base::ToString(x).c_str(), 2 + kAxes),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(sizes.GetSize() != kAxes,
              OP_LOGE(context, "output_size has %zu values; it needs %zu", sizes.GetSize(), kAxes),
              return ge::GRAPH_FAILED);
  gert::Shape& y = *context->GetOutputShape(0) = x;
  for (size_t i = 0; i < kAxes; ++i) {
    const int64_t out = sizes.GetData()[i];
    OP_CHECK_IF(
        std::min(x[2 + i], out) < 1 || std::max(x[2 + i], out) > kLongestAxis,
        OP_LOGE(context, "an axis goes from %ld to %ld elements; both must be 1 to %ld", x[2 + i], out, kLongestAxis),
        return ge::GRAPH_FAILED);
    y.SetDim(2 + i, out);
  }
  return ge::GRAPH_SUCCESS;
}

// `index` counts the axes that are resized. An antialiasing filter grows wider with the ratio.
inline bool PlanAxis(const gert::TilingContext* context, size_t index, bool antialiases, ResizeAxis& axis) {
  const int64_t in = context->GetInputShape(0)->GetStorageShape()[2 + index];
  const int64_t out = context->GetOutputShape(0)->GetStorageShape()[2 + index];
  const bool aligns_corners = *context->GetAttrs()->GetBool(kAlignCorners);
  const float scale = *context->GetAttrs()->GetFloat(kFirstScale + index);
  OP_CHECK_IF(std::min(in, out) < 1 || std::max(in, out) > kLongestAxis,
              OP_LOGE(context, "the sizes of an axis must be 1 to %ld", kLongestAxis), return false);
  OP_CHECK_IF(scale != 0 && !(std::isfinite(scale) && out <= 2.0 * kLongestAxis * scale),
              OP_LOGE(context, "a scale is %g; it must be about the output's size over the input's, or 0", scale),
              return false);
  const float ratio = aligns_corners ? (out > 1 ? static_cast<float>(in - 1) / (out - 1) : 0)
                      : scale > 0    ? 1 / scale
                                     : static_cast<float>(in) / out;
  axis = {static_cast<uint32_t>(in), static_cast<uint32_t>(out), ratio, aligns_corners ? 1U : 0U, 1, 1};
  if (in == out) return true;

  // The last three are for the window's ends, and for the rounding of coordinates.
  const double reach = 2 * (antialiases ? std::max(ratio, 1.0f) : 1) + 3;
  for (axis.slide = kLongestSlide; axis.slide > 0; axis.slide /= 2) {
    axis.depth = std::min<double>(in, std::ceil((axis.slide - 1.0) * ratio + reach));
    if (uint64_t{axis.slide} * axis.depth <= kResizeSlideFloats) return true;
  }
  OP_LOGE(context, "each output would read %u inputs along an axis; the limit is %u", axis.depth, kResizeSlideFloats);
  return false;
}

// One object serves both passes, so it is planned for the larger of each of their sizes.
inline bool PlanMatmul(const platform_ascendc::PlatformAscendC& platform, ResizeTiling& plan) {
  using namespace matmul_tiling;
  const int32_t columns = std::max(std::min(plan.width.out, kResizeColumnsPerJob), kLongestSlide);
  const int32_t depth = std::max(plan.width.depth, plan.height.depth);
  MatmulApiTiling tiling(platform);
  tiling.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiling.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiling.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiling.SetOrgShape(kResizeRowsPerJob, columns, depth);
  tiling.SetShape(kResizeRowsPerJob, columns, depth);
  return tiling.GetTiling(plan.matmul) != -1;
}

template <size_t kAxes, bool kAntialiases>
ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& y = context->GetOutputShape(0)->GetStorageShape();
  OP_CHECK_IF(x.GetDimNum() != 2 + kAxes || y.GetDimNum() != 2 + kAxes || x[0] != y[0] || x[1] != y[1],
              OP_LOGE(context, "x and y need %zu axes, of which the first two are the same", 2 + kAxes),
              return ge::GRAPH_FAILED);
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  ResizeTiling& plan = *context->GetTilingData<ResizeTiling>();
  plan.planes = x[0] * x[1];
  plan.height = {1, 1, 1, 0, 1, 1};
  if (kAxes == 2 && !PlanAxis(context, 0, kAntialiases, plan.height)) return ge::GRAPH_FAILED;
  if (!PlanAxis(context, kAxes - 1, kAntialiases, plan.width)) return ge::GRAPH_FAILED;
  OP_CHECK_IF(!PlanMatmul(platform, plan), OP_LOGE(context, "Matmul has no tiling"), return ge::GRAPH_FAILED);

  uint64_t floats = 0;
  const auto reserve = [&](bool needed, uint64_t count) {
    return std::exchange(floats, floats + (needed ? Ops::Base::CeilAlign<uint64_t>(count, 128) : 0));
  };
  for (ResizeAxis* axis : {&plan.width, &plan.height}) {
    axis->weights =
        reserve(axis->in != axis->out, uint64_t{Ops::Base::CeilAlign(axis->out, axis->slide)} * axis->depth);
  }
  const bool is_narrow = context->GetInputDesc(0)->GetDataType() != ge::DT_FLOAT;
  plan.wide_x = reserve(is_narrow, x.GetShapeSize());
  plan.wide_y = reserve(is_narrow, y.GetShapeSize());
  plan.middle = reserve(plan.height.in != plan.height.out && plan.width.in != plan.width.out,
                        plan.planes * plan.height.in * plan.width.out);
  context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + floats * sizeof(float);

  const int64_t tiles = Ops::Base::CeilDiv<int64_t>(std::max(x.GetShapeSize(), y.GetShapeSize()), kResizeTileElements);
  // The barriers need every core of the launch to be running.
  context->SetScheduleMode(1);
  return context->SetBlockDim(std::clamp<int64_t>(tiles, 1, platform.GetCoreNumAic()));
}

}  // namespace resize
