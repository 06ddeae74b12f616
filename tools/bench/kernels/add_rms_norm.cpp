// total = x + residual, and y = total / rms(total) * gamma for each row. Tensors are bfloat16, and the arithmetic is
// float.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kLanes = 64;
constexpr uint32_t kRowsOfBatch = 64;  // Their reciprocal roots leave in one copy.
constexpr float kEpsilon = 1e-6F;

template <HardEvent kEvent>
__aicore__ inline void Await() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(kEvent));
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

class AddRmsNorm {
 public:
  __aicore__ inline AddRmsNorm(TPipe& pipe, uint32_t length) : length_(length) {
    const uint32_t padded = AlignUp(length, kLanes);
    pipe.InitBuffer(inputs_, 4, padded * sizeof(bfloat16_t));
    pipe.InitBuffer(outputs_, 2, padded * sizeof(bfloat16_t));
    pipe.InitBuffer(roots_, 1, kRowsOfBatch * sizeof(float));
    pipe.InitBuffer(gamma_, padded * sizeof(float));
    pipe.InitBuffer(total_, padded * sizeof(float));
    pipe.InitBuffer(other_, padded * sizeof(float));
    pipe.InitBuffer(sums_, kLanes * sizeof(float));
  }

  __aicore__ inline void Run(GM_ADDR x, GM_ADDR residual, GM_ADDR gamma, GM_ADDR y, GM_ADDR rstd, GM_ADDR total,
                             uint32_t first, uint32_t end) {
    Load(gamma_.Get<float>(), gamma, 0);
    for (uint32_t batch = first; batch < end; batch += kRowsOfBatch) {
      const uint32_t rows = end - batch < kRowsOfBatch ? end - batch : kRowsOfBatch;
      LocalTensor<float> roots = roots_.AllocTensor<float>();
      for (uint32_t row = batch; row < batch + rows; ++row) {
        const LocalTensor<float> sum = total_.Get<float>();
        Load(sum, x, row);
        Load(other_.Get<float>(), residual, row);
        Add(sum, sum, other_.Get<float>(), length_);
        PipeBarrier<PIPE_V>();
        Store(total, row, sum);
        const float root = ReciprocalRoot(sum);
        roots.SetValue(row - batch, root);
        Await<HardEvent::S_V>();
        Muls(sum, sum, root, length_);
        PipeBarrier<PIPE_V>();
        Mul(sum, sum, gamma_.Get<float>(), length_);
        PipeBarrier<PIPE_V>();
        Store(y, row, sum);
      }
      Await<HardEvent::S_MTE3>();
      GlobalTensor<float> to;
      to.SetGlobalBuffer((__gm__ float*)rstd + batch);
      DataCopyPad(to, roots, DataCopyExtParams{1, rows * static_cast<uint32_t>(sizeof(float)), 0, 0, 0});
      Await<HardEvent::MTE3_S>();
      roots_.FreeTensor(roots);
    }
  }

 private:
  __aicore__ inline GlobalTensor<bfloat16_t> RowOf(GM_ADDR tensor, uint64_t row) const {
    GlobalTensor<bfloat16_t> gm;
    gm.SetGlobalBuffer((__gm__ bfloat16_t*)tensor + row * length_);
    return gm;
  }

  __aicore__ inline DataCopyExtParams OneRow() const {
    return {1, length_ * static_cast<uint32_t>(sizeof(bfloat16_t)), 0, 0, 0};
  }

  __aicore__ inline void Load(const LocalTensor<float>& wide, GM_ADDR from, uint32_t row) {
    LocalTensor<bfloat16_t> narrow = inputs_.AllocTensor<bfloat16_t>();
    DataCopyPad(narrow, RowOf(from, row), OneRow(), DataCopyPadExtParams<bfloat16_t>{});
    inputs_.EnQue(narrow);
    narrow = inputs_.DeQue<bfloat16_t>();
    Cast(wide, narrow, RoundMode::CAST_NONE, length_);
    PipeBarrier<PIPE_V>();
    inputs_.FreeTensor(narrow);
  }

  __aicore__ inline void Store(GM_ADDR to, uint32_t row, const LocalTensor<float>& wide) {
    LocalTensor<bfloat16_t> narrow = outputs_.AllocTensor<bfloat16_t>();
    Cast(narrow, wide, RoundMode::CAST_RINT, length_);
    PipeBarrier<PIPE_V>();
    outputs_.EnQue(narrow);
    narrow = outputs_.DeQue<bfloat16_t>();
    DataCopyPad(RowOf(to, row), narrow, OneRow());
    outputs_.FreeTensor(narrow);
  }

  // The repeats are added onto one, which is then reduced.
  __aicore__ inline float ReciprocalRoot(const LocalTensor<float>& row) {
    const LocalTensor<float> squares = other_.Get<float>();
    const LocalTensor<float> sums = sums_.Get<float>();
    const uint32_t whole = length_ / kLanes * kLanes;
    const BinaryRepeatParams onto_one = {1, 1, 1, 0, 8, 0};
    Mul(squares, row, row, length_);
    Duplicate(sums, 0.0F, kLanes);
    PipeBarrier<PIPE_V>();
    if (whole > 0) Add(sums, squares, sums, kLanes, whole / kLanes, onto_one);
    PipeBarrier<PIPE_V>();
    if (length_ > whole) Add(sums, squares[whole], sums, length_ - whole, 1, onto_one);
    PipeBarrier<PIPE_V>();
    WholeReduceSum(sums, sums, kLanes, 1, 1, 1, 8);
    PipeBarrier<PIPE_V>();
    Muls(sums, sums, 1.0F / static_cast<int32_t>(length_), 1);
    PipeBarrier<PIPE_V>();
    Adds(sums, sums, kEpsilon, 1);
    PipeBarrier<PIPE_V>();
    Sqrt(sums, sums, 1);
    Await<HardEvent::V_S>();
    return 1 / sums.GetValue(0);
  }

  uint32_t length_;
  TQue<TPosition::VECIN, 2> inputs_;
  TQue<TPosition::VECOUT, 2> outputs_;
  TQue<TPosition::VECOUT, 1> roots_;
  TBuf<TPosition::VECCALC> gamma_, total_, other_, sums_;
};

}  // namespace

// A row has at most 7,936 elements.
extern "C" __global__ __aicore__ void add_rms_norm(GM_ADDR x, GM_ADDR residual, GM_ADDR gamma, GM_ADDR y, GM_ADDR rstd,
                                                   GM_ADDR total, uint32_t rows, uint32_t length) {
  const uint32_t share = (rows + GetBlockNum() - 1) / GetBlockNum();
  const uint32_t first = GetBlockIdx() * share;
  if (first >= rows) return;
  TPipe pipe;
  AddRmsNorm(pipe, length).Run(x, residual, gamma, y, rstd, total, first, rows - first < share ? rows : first + share);
}
