// z = x + alpha * y. Each core takes its part tile by tile: it copies in, computes, and copies out.
#include "kernel_operator.h"
#include "scaled_add_tiling_data.h"

using namespace AscendC;

// With two buffers in a queue, one tile is copied while another is computed.
constexpr int kBuffers = 2;

template <typename T>
class ScaledAddKernel {
 public:
  __aicore__ ScaledAddKernel(GM_ADDR x, GM_ADDR y, GM_ADDR z, const ScaledAddTilingData& tiling, TPipe& pipe)
      : tiling_(tiling) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
    y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
    z_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z));
    pipe.InitBuffer(x_queue_, kBuffers, tiling.tile_length * sizeof(T));
    pipe.InitBuffer(y_queue_, kBuffers, tiling.tile_length * sizeof(T));
    pipe.InitBuffer(z_queue_, kBuffers, tiling.tile_length * sizeof(T));
  }

  __aicore__ void Process() {
    const uint64_t begin = GetBlockIdx() * tiling_.core_length;
    const uint64_t end = Lesser(begin + tiling_.core_length, tiling_.length);
    for (uint64_t offset = begin; offset < end; offset += tiling_.tile_length) {
      const uint32_t count = Lesser(end - offset, tiling_.tile_length);
      CopyIn(x_queue_, x_[offset], count);
      CopyIn(y_queue_, y_[offset], count);
      Compute(count);
      CopyOut(z_[offset], count);
    }
  }

 private:
  using InQueue = TQue<TPosition::VECIN, 1>;

  __aicore__ static uint64_t Lesser(uint64_t a, uint64_t b) { return a < b ? a : b; }

  // DataCopy moves whole blocks of 32 bytes. DataCopyPad takes any length, as the last tile needs.
  __aicore__ static DataCopyExtParams Burst(uint32_t count) { return {1, count * uint32_t{sizeof(T)}, 0, 0, 0}; }

  __aicore__ static void CopyIn(InQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    const LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Burst(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
    queue.EnQue(tile);
  }

  __aicore__ void Compute(uint32_t count) {
    LocalTensor<T> x = x_queue_.DeQue<T>();
    LocalTensor<T> y = y_queue_.DeQue<T>();
    const LocalTensor<T> z = z_queue_.AllocTensor<T>();
    Muls(z, y, static_cast<T>(tiling_.alpha), count);
    PipeBarrier<PIPE_V>();
    Add(z, x, z, count);
    z_queue_.EnQue(z);
    x_queue_.FreeTensor(x);
    y_queue_.FreeTensor(y);
  }

  __aicore__ void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> z = z_queue_.DeQue<T>();
    DataCopyPad(to, z, Burst(count));
    z_queue_.FreeTensor(z);
  }

  const ScaledAddTilingData& tiling_;
  GlobalTensor<T> x_, y_, z_;
  InQueue x_queue_, y_queue_;
  TQue<TPosition::VECOUT, 1> z_queue_;
};

// The build defines DTYPE_X for each combination of types.
extern "C" __global__ __aicore__ void scaled_add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR /*workspace*/,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScaledAddTilingData);
  GET_TILING_DATA(tiling_data, tiling);
  TPipe pipe;
  ScaledAddKernel<DTYPE_X>(x, y, z, tiling_data, pipe).Process();
}
