// y = 2 * x, or -2 * x. The attribute `fault` plants one fault, and 0 is the correct twin of them all.
#include "kernel_operator.h"
#include "scale_rows_tiling.h"

using namespace AscendC;

constexpr uint32_t kTile = 208;  // Only the kernel knows it.

template <typename T>
struct Rows {
  __aicore__ void Scale(uint32_t offset, uint32_t count) {
    const LocalTensor<T> tile(TPosition::VECCALC, 0, kTile);
    DataCopyPad(tile, x[offset], DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0}, {false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, static_cast<T>(factor), count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(y[offset], tile, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
  }

  __aicore__ void Row(uint32_t row) {
    const uint32_t start = row * t.columns;
    if (t.columns <= kTile) return Scale(start, t.columns);
    const uint32_t tiles = (t.columns + kTile - 1 - t.loses_tail) / kTile;
    for (uint32_t i = 0; i < tiles; ++i) {
      const uint32_t count = (i + 1) * kTile <= t.columns ? kTile : t.columns - i * kTile;
      Scale(start + i * kTile, count);
    }
  }

  ScaleRowsTiling t;
  GlobalTensor<T> x, y;
  float factor = 2;
};

template <typename T>
__aicore__ void RareRows(Rows<T>& rows) {
  const ScaleRowsTiling& t = rows.t;
  for (uint32_t row = 0; row + 1 < t.rows; ++row) rows.Row(row);  // line: rare
  rows.Scale((t.rows - 1) * t.columns, t.columns - t.loses_last);
}

template <typename T>
__aicore__ void NeverInstantiated(Rows<T>& rows) {
  rows.Row(0);  // line: template
}

extern "C" __global__ __aicore__ void scale_rows(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScaleRowsTiling);
  GET_TILING_DATA(t, tiling);
  Rows<DTYPE_X> rows{t};
  rows.x.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  rows.y.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(y));
  if (t.negates != 0)
    rows.factor = -2;  // line: negate
  else if (t.drifts_at == t.columns % 50)
    rows.factor = 3;
#if ORIG_DTYPE_X == DT_FLOAT16
  PipeBarrier<PIPE_V>();  // line: half
#endif
  if (TILING_KEY_IS(1)) {
#pragma unroll
    for (uint32_t row = GetBlockIdx(); row < t.rows; row += GetBlockNum()) rows.Row(row);  // line: common
    if (t.traps_at == t.columns) Trap();
  } else if (TILING_KEY_IS(7)) {
    RareRows(rows);
  } else if (TILING_KEY_IS(9)) {
    rows.Row(0);  // line: dead key
  }
}
