// The Ascend950's Broadcast along any of up to nine axes.
#pragma once

#include "high_level/a950/runtime.h"

namespace AscendC {

// The vendor's struct also has the strides that its own loops use.
struct BroadcastTiling {
  uint32_t oriRank = 0;
  uint32_t oriSrcShape[ascsim::library::kMostBroadcastAxes] = {};
  uint32_t oriDstShape[ascsim::library::kMostBroadcastAxes] = {};
};

// The device takes rows to have no padding, whatever srcInnerPad says.
template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape, bool /*srcInnerPad*/,
                            BroadcastTiling& tiling) {
  tiling.oriRank = rank;
  for (uint32_t axis = 0; axis < rank && axis < ascsim::library::kMostBroadcastAxes; ++axis) {
    tiling.oriSrcShape[axis] = src_shape[axis];
    tiling.oriDstShape[axis] = dst_shape[axis];
  }
}

// As on the device, the shapes are those of the tiling.
template <typename T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* /*dstShape*/,
               const uint32_t* /*srcShape*/, BroadcastTiling* tiling, ASCSIM_SITE) {
  if (tiling == nullptr || (constRank != -1 && tiling->oriRank != static_cast<uint32_t>(constRank))) {
    ascsim::FailBadArgument("Broadcast needs the tiling that GetBroadcastTilingInfo made for its rank", site);
  }
  ascsim::library::BroadcastAxes({site}, dst, src, tiling->oriDstShape, tiling->oriSrcShape, tiling->oriRank);
}

}  // namespace AscendC
