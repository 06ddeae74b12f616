#include "affine_key.h"
#include "typed.h"

using namespace AscendC;

template <typename T, uint32_t kMode>
__global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  static_assert(std::is_same_v<T, DTYPE_Y>);
#if ORIG_DTYPE_X == DT_FLOAT16
  static_assert(sizeof(T) == 2);
#else
  static_assert(sizeof(T) == 4);
#endif
  GET_TILING_DATA(plan, tiling);
  TPipe pipe;
  TBuf<TPosition::VECCALC> row_buffer, bias_buffer;
  pipe.InitBuffer(row_buffer, 8192 * sizeof(T));
  pipe.InitBuffer(bias_buffer, 8192 * sizeof(T));
  const LocalTensor<T> row = row_buffer.Get<T>();
  const DataCopyExtParams bytes{1, static_cast<uint32_t>(plan.length * sizeof(T)), 0, 0, 0};
  const DataCopyPadExtParams<T> no_padding{false, 0, 0, 0};
  if constexpr (kMode == 20) DataCopyPad(bias_buffer.Get<T>(), Typed<T>(bias), bytes, no_padding);
  for (uint32_t i = GetBlockIdx(); i < plan.rows.count; i += GetBlockNum()) {
    DataCopyPad(row, Typed<T>(x)[i * plan.length], bytes, no_padding);
    PipeBarrier<PIPE_ALL>();
    Muls(row, row, static_cast<T>(plan.scale), plan.length);
    PipeBarrier<PIPE_ALL>();
    if constexpr (kMode == 20) Add(row, row, bias_buffer.Get<T>(), plan.length);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(Typed<T>(y)[i * plan.length], row, bytes);
    PipeBarrier<PIPE_ALL>();
  }
}
