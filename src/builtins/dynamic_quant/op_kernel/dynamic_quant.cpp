// Quantises each row of x, times smooth_scales, by that row's own range.
#include <type_traits>

#include "dynamic_quant_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kBlockBytes = 32;
constexpr float kLeastScale = 1e-12f;

template <HardEvent event>
__aicore__ void Synchronise() {
  const TEventID id = GetTPipePtr()->FetchEventID(event);
  SetFlag<event>(id);
  WaitFlag<event>(id);
}

// Of the values in a row. The symmetric form has only `high`, which is then the largest size.
struct Range {
  // Like the vector unit, this lets NaN win.
  __aicore__ void Include(const Range& other) {
    if (other.low < low || other.low != other.low) low = other.low;
    if (other.high > high || other.high != other.high) high = other.high;
  }

  float low;
  float high;
};

// y = x * factor + offset, and x is about (y - offset) * scale.
struct Mapping {
  float factor;
  float offset;
  float scale;
};

struct Tile {
  uint64_t row;
  uint64_t column;
  uint32_t rows;
  uint32_t columns;
};

template <typename X, typename Y>
class QuantKernel {
 public:
  __aicore__ QuantKernel(TPipe& pipe, GM_ADDR x, GM_ADDR smooth_scales, GM_ADDR y, GM_ADDR scale, GM_ADDR offset,
                         const DynamicQuantTiling& plan)
      : plan_(plan) {
    x_.SetGlobalBuffer(reinterpret_cast<__gm__ X*>(x));
    smooth_.SetGlobalBuffer(reinterpret_cast<__gm__ X*>(smooth_scales));
    y_.SetGlobalBuffer(y);
    scale_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(scale));
    offset_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(offset));

    const uint32_t elements = plan.tile_rows * plan.tile_columns;
    pipe.InitBuffer(in_, kQuantBuffers, elements * sizeof(X));
    pipe.InitBuffer(out_, kQuantBuffers, elements / kPerByte);
    pipe.InitBuffer(values_, elements * sizeof(float));
    pipe.InitBuffer(work_, plan.tile_columns * sizeof(float));
    pipe.InitBuffer(extremes_, 2 * kBlockBytes);
    pipe.InitBuffer(scales_, plan.tile_rows * sizeof(float));
    pipe.InitBuffer(offsets_, plan.tile_rows * sizeof(float));
  }

  __aicore__ void Run() {
    const uint64_t begin = plan_.rows * GetBlockIdx() / GetBlockNum();
    const uint64_t end = plan_.rows * (GetBlockIdx() + 1) / GetBlockNum();
    for (uint64_t row = begin; row < end; row += plan_.tile_rows) {
      const uint32_t rows = end - row < plan_.tile_rows ? end - row : plan_.tile_rows;
      if (plan_.length <= plan_.tile_columns) {
        QuantiseWholeRows({row, 0, rows, static_cast<uint32_t>(plan_.length)});
      } else {
        QuantiseLongRow(row);
      }
      StoreMappings(row, rows);
    }
  }

 private:
  static constexpr uint32_t kPerByte = std::is_same_v<Y, int4b_t> ? 2 : 1;
  static constexpr float kLargest = kPerByte == 2 ? 7 : 127;

  __aicore__ void QuantiseWholeRows(const Tile& tile) {
    Load(tile);
    const LocalTensor<Y> y = out_.AllocTensor<Y>();
    for (uint32_t i = 0; i < tile.rows; ++i) {
      const Mapping mapping = MappingOf(Measure(Row(i), tile.columns));
      Keep(i, mapping);
      Quantise(y[i * plan_.tile_columns], Row(i), tile.columns, mapping);
    }
    Store(tile, y);
  }

  // The row is read twice: for its range, and then for its values.
  __aicore__ void QuantiseLongRow(uint64_t row) {
    Range range = {};
    for (uint64_t column = 0; column < plan_.length; column += plan_.tile_columns) {
      const Tile tile = PartOfRow(row, column);
      Load(tile);
      const Range part = Measure(Row(0), tile.columns);
      if (column == 0) range = part;
      range.Include(part);
    }
    const Mapping mapping = MappingOf(range);
    Keep(0, mapping);
    for (uint64_t column = 0; column < plan_.length; column += plan_.tile_columns) {
      const Tile tile = PartOfRow(row, column);
      Load(tile);
      const LocalTensor<Y> y = out_.AllocTensor<Y>();
      Quantise(y, Row(0), tile.columns, mapping);
      Store(tile, y);
    }
  }

  __aicore__ Tile PartOfRow(uint64_t row, uint64_t column) const {
    const uint64_t rest = plan_.length - column;
    return {row, column, 1, rest < plan_.tile_columns ? static_cast<uint32_t>(rest) : plan_.tile_columns};
  }

  __aicore__ LocalTensor<float> Row(uint32_t index) { return values_.Get<float>()[index * plan_.tile_columns]; }

  // Leaves the tile in `values_`, as float and smoothed.
  __aicore__ void Load(const Tile& tile) {
    Widen(Row(0), x_[tile.row * plan_.length + tile.column], tile.rows, tile.columns);
    if (plan_.smooths == 0) return;
    const LocalTensor<float> factors = work_.Get<float>();
    Widen(factors, smooth_[tile.column], 1, tile.columns);
    for (uint32_t i = 0; i < tile.rows; ++i) Mul(Row(i), Row(i), factors, tile.columns);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Widen(const LocalTensor<float>& wide, const GlobalTensor<X>& source, uint32_t rows,
                        uint32_t columns) {
    LocalTensor<X> narrow = in_.AllocTensor<X>();
    const uint32_t gap = (plan_.tile_columns - columns) * sizeof(X) / kBlockBytes;
    DataCopyPad(narrow, source, DataCopyExtParams(rows, columns * sizeof(X), 0, gap, 0), DataCopyPadExtParams<X>());
    in_.EnQue(narrow);
    narrow = in_.DeQue<X>();
    for (uint32_t i = 0, at = 0; i < rows; ++i, at += plan_.tile_columns) {
      Cast(wide[at], narrow[at], RoundMode::CAST_NONE, columns);
    }
    PipeBarrier<PIPE_V>();
    in_.FreeTensor(narrow);
  }

  __aicore__ Range Measure(const LocalTensor<float>& values, uint32_t count) {
    const LocalTensor<float> work = work_.Get<float>();
    const LocalTensor<float> high = extremes_.Get<float>();
    const LocalTensor<float> low = high[kBlockBytes / sizeof(float)];
    if (plan_.is_asymmetric != 0) {
      ReduceMin(low, values, work, count);
      PipeBarrier<PIPE_V>();
      ReduceMax(high, values, work, count);
    } else {
      Abs(work, values, count);
      PipeBarrier<PIPE_V>();
      ReduceMax(high, work, work, count);
    }
    PipeBarrier<PIPE_V>();
    Synchronise<HardEvent::V_S>();
    return {plan_.is_asymmetric != 0 ? low.GetValue(0) : 0, high.GetValue(0)};
  }

  // The order of these roundings is the vendor's, so that the bits are too.
  __aicore__ Mapping MappingOf(const Range& range) const {
    if (plan_.is_asymmetric == 0) {
      const float factor = kLargest / range.high;
      return {factor, 0, 1 / factor};
    }
    const float step = (range.high - range.low) / (2 * kLargest + 1);
    const float scale = step < kLeastScale ? kLeastScale : step;
    return {1 / scale, kLargest - range.high / scale, scale};
  }

  // Only half converts to 8 or 4 bits. Rounding to odd on the way there leaves the last rounding its exact result.
  __aicore__ void Quantise(const LocalTensor<Y>& y, const LocalTensor<float>& values, uint32_t count,
                           const Mapping& mapping) {
    const LocalTensor<half> halves = work_.Get<half>();
    Muls(values, values, mapping.factor, count);
    PipeBarrier<PIPE_V>();
    if (plan_.is_asymmetric != 0) {
      Adds(values, values, mapping.offset, count);
      PipeBarrier<PIPE_V>();
    }
    Cast(halves, values, RoundMode::CAST_ODD, count);
    PipeBarrier<PIPE_V>();
    Cast(y, halves, RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Store(const Tile& tile, const LocalTensor<Y>& y) {
    out_.EnQue(y);
    LocalTensor<uint8_t> bytes = out_.DeQue<uint8_t>();
    const uint32_t gap = (plan_.tile_columns - tile.columns) / kPerByte / kBlockBytes;
    DataCopyPad(y_[(tile.row * plan_.length + tile.column) / kPerByte], bytes,
                DataCopyExtParams(tile.rows, tile.columns / kPerByte, gap, 0, 0));
    out_.FreeTensor(bytes);
  }

  __aicore__ void Keep(uint32_t index, const Mapping& mapping) {
    scales_.Get<float>().SetValue(index, mapping.scale);
    offsets_.Get<float>().SetValue(index, mapping.offset);
  }

  // No queue orders the scalar unit, so this has events of its own.
  __aicore__ void StoreMappings(uint64_t row, uint32_t rows) {
    const DataCopyExtParams bytes(1, rows * sizeof(float), 0, 0, 0);
    Synchronise<HardEvent::S_MTE3>();
    DataCopyPad(scale_[row], scales_.Get<float>(), bytes);
    if (plan_.is_asymmetric != 0) DataCopyPad(offset_[row], offsets_.Get<float>(), bytes);
    Synchronise<HardEvent::MTE3_S>();
  }

  const DynamicQuantTiling& plan_;
  GlobalTensor<X> x_;
  GlobalTensor<X> smooth_;
  GlobalTensor<uint8_t> y_;
  GlobalTensor<float> scale_;
  GlobalTensor<float> offset_;
  TQue<TPosition::VECIN, 1> in_;
  TQue<TPosition::VECOUT, 1> out_;
  TBuf<TPosition::VECCALC> values_;
  TBuf<TPosition::VECCALC> work_;
  TBuf<TPosition::VECCALC> extremes_;
  TBuf<TPosition::VECCALC> scales_;
  TBuf<TPosition::VECCALC> offsets_;
};

}  // namespace

extern "C" __global__ __aicore__ void dynamic_quant(GM_ADDR x, GM_ADDR smooth_scales, GM_ADDR y, GM_ADDR scale,
                                                    GM_ADDR offset, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(DynamicQuantTiling);
  GET_TILING_DATA_WITH_STRUCT(DynamicQuantTiling, plan, tiling);
  TPipe pipe;
  QuantKernel<DTYPE_X, DTYPE_Y>(pipe, x, smooth_scales, y, scale, offset, plan).Run();
}
