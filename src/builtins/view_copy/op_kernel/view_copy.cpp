// Copies a strided view of src into a strided view of dst, a tile at a time. No other byte of dst is touched.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint8_t kBuffers = 2;
constexpr uint8_t kTileRank = 4;

// Both ways of copying pass through one queue, which no computation stands in.
template <typename T>
class Mover {
 protected:
  __aicore__ Mover(TPipe& pipe, GM_ADDR dst, GM_ADDR src, uint32_t buffer_bytes) {
    dst_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(dst));
    src_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(src));
    pipe.InitBuffer(queue_, kBuffers, buffer_bytes);
  }

  // Writes `runs` runs, which follow one another in `tile` and are `stride` elements apart in dst.
  __aicore__ void Store(const LocalTensor<T>& tile, int64_t offset, int64_t length, int64_t runs, int64_t stride) {
    queue_.EnQue(tile);
    LocalTensor<T> loaded = queue_.template DeQue<T>();
    const int64_t gap = runs > 1 ? (stride - length) * static_cast<int64_t>(sizeof(T)) : 0;
    DataCopyPad<T, PaddingMode::Compact>(dst_[offset], loaded, DataCopyExtParams(runs, length * sizeof(T), 0, gap, 0));
    queue_.FreeTensor(loaded);
  }

  GlobalTensor<T> dst_;
  GlobalTensor<T> src_;
  TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue_;
};

template <typename T>
class PlainMover : Mover<T> {
 public:
  __aicore__ PlainMover(TPipe& pipe, GM_ADDR dst, GM_ADDR src, const ViewCopyTilingDataPureMoveAlign& plan)
      : Mover<T>(pipe, dst, src, plan.ubFactor * (plan.ubDim == 0 ? 1 : plan.pureDstSize[0]) * sizeof(T)),
        plan_(plan) {}

  __aicore__ void Run() {
    const int64_t tiles = GetBlockIdx() + 1 < GetBlockNum() ? plan_.blockFactor : plan_.tailBlockFactor;
    for (int64_t i = 0; i < tiles; ++i) Move(GetBlockIdx() * plan_.blockFactor + i);
  }

 private:
  __aicore__ void Move(int64_t index) {
    const int64_t piece = index % plan_.uo;
    const int64_t size = piece + 1 < plan_.uo ? plan_.ubFactor : plan_.tailUbFactor;
    const int64_t length = plan_.ubDim == 0 ? size : plan_.pureDstSize[0];
    const int64_t runs = plan_.ubDim == 0 ? 1 : size;

    // The tile's first element, counted in the order of src.
    int64_t first = index / plan_.uo * plan_.pureDstSize[plan_.ubDim] + piece * plan_.ubFactor;
    if (plan_.ubDim == 1) first *= length;
    int64_t dst_offset = plan_.dstStorageOffset;
    for (int64_t axis = 0, rest = first; axis < kTileRank; rest /= plan_.pureDstSize[axis++]) {
      dst_offset += rest % plan_.pureDstSize[axis] * plan_.pureDstStride[axis];
    }

    const LocalTensor<T> tile = this->queue_.template AllocTensor<T>();
    DataCopyPad(tile, this->src_[plan_.srcStorageOffset + first],
                DataCopyExtParams(1, runs * length * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>());
    this->Store(tile, dst_offset, length, runs, plan_.pureDstStride[1]);
  }

  const ViewCopyTilingDataPureMoveAlign& plan_;
};

template <typename T>
class DmaMover : Mover<T> {
 public:
  __aicore__ DmaMover(TPipe& pipe, GM_ADDR dst, GM_ADDR src, const ViewCopyTilingData& plan)
      : Mover<T>(pipe, dst, src, plan.bufferSize), plan_(plan) {}

  __aicore__ void Run() {
    NdDmaDci();
    const int64_t begin = GetBlockIdx() * plan_.blockFactor;
    for (int64_t i = begin; i < begin + plan_.blockFactor && i < plan_.fusedBlockDims; ++i) Move(i);
    ResetLoopModePara(DataCopyMVType::UB_TO_OUT);
  }

 private:
  __aicore__ void Move(int64_t index) {
    int64_t src_offset = plan_.srcStorageOffset;
    int64_t dst_offset = plan_.dstStorageOffset;
    for (int64_t axis = plan_.blockFusedDimsNumber - 1, rest = index; axis >= 0; rest %= plan_.blockStride[axis--]) {
      src_offset += rest / plan_.blockStride[axis] * plan_.blockSrcStride[axis];
      dst_offset += rest / plan_.blockStride[axis] * plan_.blockDstStride[axis];
    }

    NdDmaParams<T, kTileRank> gather = {};
    uint32_t* sizes = gather.loopInfo.loopSize;
    for (uint8_t axis = 0; axis < kTileRank; ++axis) {
      gather.loopInfo.loopSrcStride[axis] = plan_.nddmaStride[axis];
      gather.loopInfo.loopDstStride[axis] = plan_.contiguousUbSrcStride[axis];
      sizes[axis] = plan_.nddmaSize[axis];
    }
    if (index % plan_.uo == plan_.uo - 1) sizes[plan_.srcUbDim] = plan_.ubDimSize - (plan_.uo - 1) * plan_.ubFactor;
    const LocalTensor<T> tile = this->queue_.template AllocTensor<T>();
    DataCopy(tile, this->src_[src_offset], gather);

    const int64_t* in_ub = plan_.contiguousUbDstStride;
    const int64_t* in_dst = plan_.ubDstStride;
    SetLoopModePara(
        {sizes[2], sizes[3], in_ub[2] * sizeof(T), in_dst[2] * sizeof(T), in_ub[3] * sizeof(T), in_dst[3] * sizeof(T)},
        DataCopyMVType::UB_TO_OUT);
    this->Store(tile, dst_offset, sizes[0], sizes[1], in_dst[1]);
  }

  const ViewCopyTilingData& plan_;
};

template <typename T>
__aicore__ void CopyPlainly(GM_ADDR dst, GM_ADDR src, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(ViewCopyTilingDataPureMoveAlign, plan, tiling);
  TPipe pipe;
  PlainMover<T>(pipe, dst, src, plan).Run();
}

template <typename T>
__aicore__ void CopyByDma(GM_ADDR dst, GM_ADDR src, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(ViewCopyTilingData, plan, tiling);
  TPipe pipe;
  DmaMover<T>(pipe, dst, src, plan).Run();
}

}  // namespace

// The tiling has read the sizes, strides and offsets, and `out` is the memory of `dst`.
extern "C" __global__ __aicore__ void view_copy(GM_ADDR dst, GM_ADDR dst_size, GM_ADDR dst_stride,
                                                GM_ADDR dst_storage_offset, GM_ADDR src, GM_ADDR src_size,
                                                GM_ADDR src_stride, GM_ADDR src_storage_offset, GM_ADDR out,
                                                GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  if (TILING_KEY_IS(1)) {
    CopyByDma<uint8_t>(out, src, tiling);
  } else if (TILING_KEY_IS(2)) {
    CopyByDma<uint16_t>(out, src, tiling);
  } else if (TILING_KEY_IS(4)) {
    CopyByDma<uint32_t>(out, src, tiling);
  } else if (TILING_KEY_IS(8)) {
    CopyByDma<uint64_t>(out, src, tiling);
  } else if (TILING_KEY_IS(10001)) {
    CopyPlainly<uint8_t>(out, src, tiling);
  } else if (TILING_KEY_IS(10002)) {
    CopyPlainly<uint16_t>(out, src, tiling);
  } else if (TILING_KEY_IS(10004)) {
    CopyPlainly<uint32_t>(out, src, tiling);
  } else if (TILING_KEY_IS(10008)) {
    CopyPlainly<uint64_t>(out, src, tiling);
  }
}
