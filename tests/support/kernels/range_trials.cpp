// Kernels whose results rest on assumed behaviour. `fault` plants one mistake, as in support/range_trials.h.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault { kNoFault, kRounding, kConstant, kHalfAccumulator, kReciprocal, kDroppedTail };

constexpr uint32_t kLength = 1024;  // Of a row.
constexpr uint32_t kRows = 8;       // In UB at a time.
constexpr uint32_t kTile = kRows * kLength;

template <typename T>
__aicore__ inline GlobalTensor<T> At(GM_ADDR base, uint64_t offset) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)base + offset);
  return tensor;
}

// Each slot has room for a tile of floats.
template <typename T>
__aicore__ inline LocalTensor<T> Slot(uint32_t slot) {
  return LocalTensor<T>(TPosition::VECCALC, slot * kTile * sizeof(float), kTile * sizeof(float) / sizeof(T));
}

template <typename To, typename From>
__aicore__ inline void Move(const To& to, const From& from, uint32_t count) {
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, from, count);
  PipeBarrier<PIPE_ALL>();
}

__aicore__ inline float Constant(float value, int fault) { return fault == kConstant ? value * (1 + 0x1p-10F) : value; }

__aicore__ inline void ThroughHalf(const LocalTensor<float>& values, uint32_t count) {
  Cast(Slot<half>(4), values, RoundMode::CAST_RINT, count);
  Cast(values, Slot<half>(4), RoundMode::CAST_NONE, count);
}

// The softmax of the rows of slot 0, in place.
__aicore__ inline void SoftmaxOfTile(int fault) {
  constexpr uint8_t kRepeats = kLength / 64;
  const LocalTensor<float> x = Slot<float>(0), parts = Slot<float>(1), totals = Slot<float>(2), blocks = Slot<float>(3);
  const BinaryRepeatParams by_block{1, 1, 0, 8, 8, 0};
  Muls(x, x, Constant(0.5F, fault), kTile);
  WholeReduceMax(parts, x, 64, kRows * kRepeats, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
  WholeReduceMax(totals, parts, kRepeats, kRows, 1, 1, kRepeats / 8, ReduceOrder::ORDER_ONLY_VALUE);
  Brcb(blocks, totals, 1, {1, 8});
  for (uint32_t row = 0; row < kRows; ++row)
    Sub(x[row * kLength], x[row * kLength], blocks[row * 8], 64, kRepeats, by_block);
  Exp(x, x, kTile);
  WholeReduceSum(parts, x, 64, kRows * kRepeats, 1, 1, 8);
  if (fault == kHalfAccumulator) ThroughHalf(parts, kRows * kRepeats);
  WholeReduceSum(totals, parts, kRepeats - (fault == kDroppedTail ? 1 : 0), kRows, 1, 1, kRepeats / 8);
  if (fault == kReciprocal) Reciprocal(totals, totals, kRows);
  Brcb(blocks, totals, 1, {1, 8});
  for (uint32_t row = 0; row < kRows; ++row) {
    const LocalTensor<float> line = x[row * kLength];
    if (fault == kReciprocal) Mul(line, line, blocks[row * 8], 64, kRepeats, by_block);
    if (fault != kReciprocal) Div(line, line, blocks[row * 8], 64, kRepeats, by_block);
  }
}

extern "C" __global__ __vector__ void softmax(GM_ADDR x, GM_ADDR y, uint32_t tiles, int fault) {
  for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    Move(Slot<float>(0), At<float>(x, tile * kTile), kTile);
    SoftmaxOfTile(fault);
    Move(At<float>(y, tile * kTile), Slot<float>(0), kTile);
  }
}

extern "C" __global__ __vector__ void rms_norm(GM_ADDR x, GM_ADDR y, uint32_t tiles, int fault) {
  const LocalTensor<float> wide = Slot<float>(1), squares = Slot<float>(2), sum = Slot<float>(3);
  for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    Move(wide, At<float>(x, tile * kTile), kTile);
    for (uint32_t row = 0; row < kRows; ++row) {
      const LocalTensor<float> line = wide[row * kLength];
      Mul(squares, line, line, kLength / 2);
      MulAddDst(squares, line[kLength / 2], line[kLength / 2], kLength / 2 - (fault == kDroppedTail ? 8 : 0));
      if (fault == kHalfAccumulator) ThroughHalf(squares, kLength / 2);
      ReduceSum(sum, squares, squares, kLength / 2);
      const float root = sqrt(sum.GetValue(0) * Constant(1.0F / kLength, fault) + 1e-6F);
      if (fault == kReciprocal) {
        Duplicate(sum, root, 1);
        Reciprocal(sum, sum, 1);
        PipeBarrier<PIPE_ALL>();
      }
      Muls(line, line, fault == kReciprocal ? sum.GetValue(0) : 1 / root, kLength);
    }
    Cast(Slot<half>(0), wide, fault == kRounding ? RoundMode::CAST_TRUNC : RoundMode::CAST_RINT, kTile);
    Move(At<half>(y, tile * kTile), Slot<half>(0), kTile);
  }
}

extern "C" __global__ __vector__ void silu_to_int8(GM_ADDR x, GM_ADDR y, uint32_t tiles, int fault) {
  const LocalTensor<float> values = Slot<float>(0), below = Slot<float>(1);
  for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    Move(values, At<float>(x, tile * kTile), kTile);
    Muls(below, values, -1.0F, kTile);
    Exp(below, below, kTile);
    Adds(below, below, 1.0F, kTile - (fault == kDroppedTail ? 8 : 0));
    if (fault == kHalfAccumulator) ThroughHalf(below, kTile);
    if (fault == kReciprocal) Reciprocal(below, below, kTile);
    if (fault == kReciprocal) Mul(values, values, below, kTile);
    if (fault != kReciprocal) Div(values, values, below, kTile);
    Muls(values, values, Constant(24.0F, fault), kTile);
    Cast(Slot<half>(2), values, RoundMode::CAST_RINT, kTile);
    Cast(Slot<int8_t>(3), Slot<half>(2), fault == kRounding ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT, kTile);
    Move(At<int8_t>(y, tile * kTile), Slot<int8_t>(3), kTile);
  }
}

// The 32 largest of each 128 probabilities, and their places.
extern "C" __global__ __vector__ void top_k(GM_ADDR x, GM_ADDR y, GM_ADDR places, uint32_t tiles, int fault) {
  const LocalTensor<float> runs = Slot<float>(2), merged = Slot<float>(3), scores = Slot<float>(1);
  const LocalTensor<uint32_t> indices = Slot<uint32_t>(4);
  for (uint64_t tile = GetBlockIdx(); tile < tiles; tile += GetBlockNum()) {
    Move(Slot<float>(0), At<float>(x, tile * kTile), kTile);
    SoftmaxOfTile(fault);
    CreateVecIndex(Slot<int32_t>(4), 0, 128);
    for (uint32_t group = 0; group < kTile / 128; ++group) {
      Sort32(runs, Slot<float>(0)[group * 128], indices, 4);
      const uint16_t lengths[] = {32, 32, 32, 32};
      MrgSort(merged, MrgSortSrcList<float>(runs, runs[64], runs[128], runs[192]), MrgSort4Info(lengths, false, 15, 1));
      Extract(scores[group * 32], indices[128 + group * 32], merged, 1);
    }
    Move(At<float>(y, tile * kTile / 4), scores, kTile / 4);
    Move(At<uint32_t>(places, tile * kTile / 4), indices[128], kTile / 4);
  }
}

// Each block adds its 256 of k to c[64, 64 * tiles] = a[64, k] * b[64 * tiles, k], transposed.
extern "C" __global__ __cube__ void split_k(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t tiles, int fault) {
  constexpr uint32_t kSide = 64, kDepth = 256, kSize = kSide * kDepth;
  const uint32_t k = kDepth * static_cast<uint32_t>(GetBlockNum());
  const LocalTensor<half> a1(TPosition::A1, 0, kSize), b1(TPosition::B1, 2 * kSize, kSize);
  const LocalTensor<half> a2(TPosition::A2, 0, kSize), b2(TPosition::B2, 0, kSize);
  const LocalTensor<float> sums(TPosition::CO1, 0, kSide * kSide);
  const Nd2NzParams layout(1, kSide, kDepth, 0, k, kSide, 1, 0);
  const bool drops = fault == kDroppedTail && GetBlockIdx() == GetBlockNum() - 1;
  DataCopy(a1, At<half>(a, GetBlockIdx() * kDepth), layout);
  PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; i < 4; ++i)
    LoadData(a2[i * 16 * kDepth], a1[i * 256], LoadData2DParams(0, kDepth / 16, 4, 0, 0, false, 0));
  SetAtomicAdd<float>();
  for (uint64_t tile = 0; tile < tiles; ++tile) {
    DataCopy(b1, At<half>(b, tile * kSide * k + GetBlockIdx() * kDepth), layout);
    PipeBarrier<PIPE_ALL>();
    LoadData(b2, b1, LoadData2DParams(0, kSize / 256, 1, 0, 0, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, MmadParams(kSide, kSide, kDepth - (drops ? 1 : 0), 0, false, true));
    PipeBarrier<PIPE_ALL>();
    Fixpipe(At<float>(c, tile * kSide), sums, FixpipeParamsV220(kSide, kSide, kSide, kSide * tiles, false));
    PipeBarrier<PIPE_ALL>();
  }
  SetAtomicNone();
}
