// softmax(Q * K^T / sqrt(128)) * V in half, with an online softmax. `length` is a multiple of 512.
//
// A block takes 128 queries at a time, and goes through their keys in steps of 512. Its cube core forms both products,
// and each of its two vector cores takes half of the rows. They pass tiles through two slots of GM, so that the scores
// of one step are formed while the step before is still in work.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kWidth = 128;  // Of a head, and each side of an Mmad.
constexpr uint32_t kSquare = kWidth * kWidth;
constexpr uint32_t kStepKeys = 512;
constexpr uint32_t kStepScores = kWidth * kStepKeys;

enum Flag : uint16_t { kScoresReady, kWeightsReady, kSumsReady };

struct Tensors {
  // Each block has two slots of each kind in the workspace.
  __aicore__ Tensors(GM_ADDR q, GM_ADDR k, GM_ADDR v, GM_ADDR y, GM_ADDR workspace, uint32_t block) {
    query.SetGlobalBuffer((__gm__ half*)q);
    key.SetGlobalBuffer((__gm__ half*)k);
    value.SetGlobalBuffer((__gm__ half*)v);
    result.SetGlobalBuffer((__gm__ half*)y);
    __gm__ float* own = (__gm__ float*)workspace + block * (3 * kStepScores + 2 * kSquare);
    scores.SetGlobalBuffer(own);
    weights.SetGlobalBuffer((__gm__ half*)(own + 2 * kStepScores));
    sums.SetGlobalBuffer(own + 3 * kStepScores);
  }

  GlobalTensor<half> query, key, value, result, weights;
  GlobalTensor<float> scores, sums;
};

class Products {
 public:
  __aicore__ Products(TPipe& pipe, const Tensors& gm) : gm_(gm) {
    pipe.InitBuffer(queries_, 1, kSquare * sizeof(half));
    pipe.InitBuffer(a1_, 2, kSquare * sizeof(half));
    pipe.InitBuffer(b1_, 2, kSquare * sizeof(half));
    pipe.InitBuffer(a2_, 2, kSquare * sizeof(half));
    pipe.InitBuffer(b2_, 2, kSquare * sizeof(half));
    pipe.InitBuffer(co1_, 2, kSquare * sizeof(float));
  }

  __aicore__ void Run(uint64_t first_query, uint64_t first_key, uint32_t steps) {
    LocalTensor<half> queries = ToL1(queries_, gm_.query[first_query * kWidth], kWidth);
    for (uint32_t step = 0; step <= steps; ++step) {
      if (step < steps) Score(queries, first_key + step * kStepKeys, step % 2);
      if (step > 0) Weigh(first_key + (step - 1) * kStepKeys, (step - 1) % 2);
    }
    queries_.FreeTensor(queries);
  }

 private:
  static constexpr uint32_t kFractals = kWidth / 16;

  template <typename Queue>
  __aicore__ LocalTensor<half> ToL1(Queue& queue, const GlobalTensor<half>& square, uint16_t pitch) {
    LocalTensor<half> l1 = queue.template AllocTensor<half>();
    DataCopy(l1, square, Nd2NzParams(1, kWidth, kWidth, 0, pitch, kWidth, 1, 0));
    queue.EnQue(l1);
    return queue.template DeQue<half>();
  }

  // From strips to rows of fractals.
  template <typename Queue>
  __aicore__ LocalTensor<half> ToL0(Queue& queue, const LocalTensor<half>& l1, bool by_rows, bool transpose) {
    LocalTensor<half> l0 = queue.template AllocTensor<half>();
    if (!by_rows) LoadData(l0, l1, LoadData2DParams(0, kFractals * kFractals, 1, 0, 0, false, 0));
    for (uint32_t i = 0; by_rows && i < kFractals; ++i)
      LoadData(l0[i * 16 * kWidth], l1, LoadData2DParams(i, kFractals, kFractals, 0, 0, transpose, 0));
    queue.EnQue(l0);
    return queue.template DeQue<half>();
  }

  __aicore__ void Multiply(const LocalTensor<float>& c, const LocalTensor<half>& a_l1, const GlobalTensor<half>& b,
                           bool b_rows_are_k, bool starts) {
    LocalTensor<half> b_l1 = ToL1(b1_, b, kWidth);
    LocalTensor<half> a_l0 = ToL0(a2_, a_l1, true, false);
    LocalTensor<half> b_l0 = ToL0(b2_, b_l1, b_rows_are_k, b_rows_are_k);
    b1_.FreeTensor(b_l1);
    Mmad(c, a_l0, b_l0, MmadParams(kWidth, kWidth, kWidth, 0, false, starts));
    a2_.FreeTensor(a_l0);
    b2_.FreeTensor(b_l0);
  }

  __aicore__ void Store(const GlobalTensor<float>& to, uint32_t pitch, LocalTensor<float> c) {
    co1_.EnQue(c);
    c = co1_.DeQue<float>();
    Fixpipe(to, c, FixpipeParamsV220(kWidth, kWidth, kWidth, pitch, false));
    co1_.FreeTensor(c);
  }

  __aicore__ void Score(const LocalTensor<half>& queries, uint64_t first_key, uint32_t slot) {
    for (uint32_t key = 0; key < kStepKeys; key += kWidth) {
      LocalTensor<float> c = co1_.AllocTensor<float>();
      Multiply(c, queries, gm_.key[(first_key + key) * kWidth], false, true);
      Store(gm_.scores[slot * kStepScores + key], kStepKeys, c);
    }
    CrossCoreSetFlag<2, PIPE_FIX>(kScoresReady);
  }

  __aicore__ void Weigh(uint64_t first_key, uint32_t slot) {
    CrossCoreWaitFlag(kWeightsReady);
    LocalTensor<float> c = co1_.AllocTensor<float>();
    for (uint32_t key = 0; key < kStepKeys; key += kWidth) {
      LocalTensor<half> weights = ToL1(a1_, gm_.weights[slot * kStepScores + key], kStepKeys);
      Multiply(c, weights, gm_.value[(first_key + key) * kWidth], true, key == 0);
      a1_.FreeTensor(weights);
    }
    Store(gm_.sums[slot * kSquare], kWidth, c);
    CrossCoreSetFlag<2, PIPE_FIX>(kSumsReady);
  }

  const Tensors& gm_;
  TQue<TPosition::A1, 1> queries_, a1_;
  TQue<TPosition::B1, 1> b1_;
  TQue<TPosition::A2, 1> a2_;
  TQue<TPosition::B2, 1> b2_;
  TQue<TPosition::CO1, 1> co1_;
};

class OnlineSoftmax {
 public:
  __aicore__ OnlineSoftmax(TPipe& pipe, const Tensors& gm) : gm_(gm), first_row_(GetSubBlockIdx() * kRows) {
    pipe.InitBuffer(inputs_, 2, kTile * sizeof(float));
    pipe.InitBuffer(outputs_, 2, kTile * sizeof(half));
    pipe.InitBuffer(buffer_, (kTile + kTileRows * kLanes + 13 * kRows) * sizeof(float));
    totals_ = buffer_.Get<float>();
    folded_ = totals_[kTile];
    blocks_ = folded_[kTileRows * kLanes];
    largest_ = blocks_[8 * kRows];
    divisors_ = largest_[kRows];
    fresh_ = divisors_[kRows];
    decays_ = fresh_[kRows];
  }

  __aicore__ void Run(uint64_t first_query, uint32_t steps) {
    PipeBarrier<PIPE_V>();
    Duplicate(largest_, -3e38f, kRows);
    Duplicate(divisors_, 0.0f, kRows);
    Duplicate(totals_, 0.0f, kTile);
    for (uint32_t step = 0; step <= steps; ++step) {
      if (step < steps) {
        CrossCoreWaitFlag(kScoresReady);
        for (uint32_t row = 0; row < kRows; row += kTileRows) Exponentiate(row, step % 2);
        CrossCoreSetFlag<2, PIPE_MTE3>(kWeightsReady);
      }
      if (step > 0) Accumulate((step - 1) % 2);
    }
    ByRows(totals_, divisors_, kRows, kWidth, [](auto... operands) { Div(operands...); });
    Store(gm_.result[(first_query + first_row_) * kWidth], totals_);
  }

 private:
  static constexpr uint32_t kRows = kWidth / 2;
  static constexpr uint32_t kTile = kRows * kWidth;
  static constexpr uint32_t kTileRows = kTile / kStepKeys;
  static constexpr uint64_t kLanes = 64;

  __aicore__ LocalTensor<float> Load(const GlobalTensor<float>& from) {
    LocalTensor<float> tile = inputs_.AllocTensor<float>();
    DataCopy(tile, from, kTile);
    inputs_.EnQue(tile);
    return inputs_.DeQue<float>();
  }

  __aicore__ void Store(const GlobalTensor<half>& to, const LocalTensor<float>& tile) {
    LocalTensor<half> halves = outputs_.AllocTensor<half>();
    Cast(halves, tile, RoundMode::CAST_RINT, kTile);
    outputs_.EnQue(halves);
    halves = outputs_.DeQue<half>();
    DataCopy(to, halves, kTile);
    outputs_.FreeTensor(halves);
  }

  // Combines each row of the tile with its one value, which a block of eight holds. A repeat is a row.
  template <typename Call>
  __aicore__ void ByRows(const LocalTensor<float>& tile, const LocalTensor<float>& values, uint8_t rows,
                         uint32_t columns, Call call) {
    const uint8_t pitch = columns / 8;
    PipeBarrier<PIPE_V>();
    Brcb(blocks_, values, rows / 8, {1, 8});
    PipeBarrier<PIPE_V>();
    for (uint32_t column = 0; column < columns; column += kLanes)
      call(tile[column], tile[column], blocks_, kLanes, rows, BinaryRepeatParams(1, 1, 0, pitch, pitch, 1));
    PipeBarrier<PIPE_V>();
  }

  // Leaves one repeat of each row of scores in `folded_`.
  template <typename Call>
  __aicore__ void Fold(const LocalTensor<float>& tile, Call call) {
    constexpr uint8_t kPitch = kStepKeys / 8;
    PipeBarrier<PIPE_V>();
    call(folded_, tile, tile[kLanes], kLanes, kTileRows, BinaryRepeatParams(1, 1, 1, 8, kPitch, kPitch));
    for (uint32_t column = 2 * kLanes; column < kStepKeys; column += kLanes) {
      PipeBarrier<PIPE_V>();
      call(folded_, folded_, tile[column], kLanes, kTileRows, BinaryRepeatParams(1, 1, 1, 8, 8, kPitch));
    }
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void Exponentiate(uint32_t row, uint32_t slot) {
    const uint32_t offset = slot * kStepScores + (first_row_ + row) * kStepKeys;
    const LocalTensor<float> largest = largest_[row];
    const LocalTensor<float> divisors = divisors_[row];
    const LocalTensor<float> decays = decays_[slot * kRows + row];
    LocalTensor<float> tile = Load(gm_.scores[offset]);
    Muls(tile, tile, 0.08838834764f, kTile);
    Fold(tile, [](auto... operands) { Max(operands...); });
    WholeReduceMax(fresh_, folded_, kLanes, kTileRows, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    PipeBarrier<PIPE_V>();
    Max(fresh_, fresh_, largest, kTileRows);
    PipeBarrier<PIPE_V>();
    Sub(decays, largest, fresh_, kTileRows);
    PipeBarrier<PIPE_V>();
    Exp(decays, decays, kTileRows);
    Adds(largest, fresh_, 0.0f, kTileRows);
    ByRows(tile, largest, kTileRows, kStepKeys, [](auto... operands) { Sub(operands...); });
    Exp(tile, tile, kTile);
    Fold(tile, [](auto... operands) { Add(operands...); });
    WholeReduceSum(fresh_, folded_, kLanes, kTileRows, 1, 1, 8);
    Mul(divisors, divisors, decays, kTileRows);
    PipeBarrier<PIPE_V>();
    Add(divisors, divisors, fresh_, kTileRows);
    Store(gm_.weights[offset], tile);
    inputs_.FreeTensor(tile);
  }

  __aicore__ void Accumulate(uint32_t slot) {
    CrossCoreWaitFlag(kSumsReady);
    LocalTensor<float> sums = Load(gm_.sums[slot * kSquare + first_row_ * kWidth]);
    ByRows(totals_, decays_[slot * kRows], kRows, kWidth, [](auto... operands) { Mul(operands...); });
    Add(totals_, totals_, sums, kTile);
    inputs_.FreeTensor(sums);
  }

  const Tensors& gm_;
  const uint32_t first_row_;
  TQue<TPosition::VECIN, 1> inputs_;
  TQue<TPosition::VECOUT, 1> outputs_;
  TBuf<TPosition::VECCALC> buffer_;
  LocalTensor<float> totals_, folded_, blocks_, largest_, divisors_, fresh_;
  LocalTensor<float> decays_;  // Of each slot: how much a new largest score shrinks the earlier sums.
};

}  // namespace

// `rows` counts the queries of all heads. The workspace has 896 KiB for each block.
extern "C" __global__ __aicore__ void attention(GM_ADDR q, GM_ADDR k, GM_ADDR v, GM_ADDR y, GM_ADDR workspace,
                                                uint32_t rows, uint32_t length) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  const uint32_t block = GetBlockIdx() / GetSubBlockNum();
  const uint32_t stride = GetBlockNum() * kWidth;
  const Tensors gm(q, k, v, y, workspace, block);
  TPipe pipe;
  if ASCEND_IS_AIC {
    Products products(pipe, gm);
    for (uint32_t row = block * kWidth; row < rows; row += stride)
      products.Run(row, row / length * length, length / kStepKeys);
  }
  if ASCEND_IS_AIV {
    OnlineSoftmax softmax(pipe, gm);
    for (uint32_t row = block * kWidth; row < rows; row += stride) softmax.Run(row, length / kStepKeys);
  }
}
