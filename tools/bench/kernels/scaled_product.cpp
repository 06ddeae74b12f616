// C = A * B of row-major int8, with each column scaled to half on its way out of L0C. Tiles are dealt to the blocks in
// turn. `m` is a multiple of 128, `n` of 256 and `k` of 512.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kTileRows = 128;
constexpr uint32_t kTileColumns = 256;
constexpr uint32_t kL1Depth = 512;
constexpr uint32_t kL0Depth = 128;
constexpr uint32_t kStrip = 32;

class TileProduct {
 public:
  __aicore__ TileProduct(TPipe& pipe, uint32_t n, uint32_t k) : n_(n), k_(k) {
    pipe.InitBuffer(a1_, 2, kTileRows * kL1Depth);
    pipe.InitBuffer(b1_, 2, kL1Depth * kTileColumns);
    pipe.InitBuffer(words_, 2, kTileColumns * sizeof(uint64_t));
    pipe.InitBuffer(a2_, 2, kTileRows * kL0Depth);
    pipe.InitBuffer(b2_, 2, kL0Depth * kTileColumns);
    pipe.InitBuffer(co1_, 1, kTileRows * kTileColumns * sizeof(int32_t));
  }

  __aicore__ void Run(const GlobalTensor<half>& c, const GlobalTensor<int8_t>& a, const GlobalTensor<int8_t>& b,
                      const GlobalTensor<uint64_t>& scales) {
    LocalTensor<int32_t> sums = co1_.AllocTensor<int32_t>();
    for (uint32_t first = 0; first < k_; first += kL1Depth) {
      LocalTensor<int8_t> a_l1 = ToL1(a1_, a[first], kTileRows, kL1Depth, k_);
      LocalTensor<int8_t> b_l1 = ToL1(b1_, b[uint64_t{first} * n_], kL1Depth, kTileColumns, n_);
      for (uint32_t depth = 0; depth < kL1Depth; depth += kL0Depth)
        Multiply(sums, a_l1[depth * kTileRows], b_l1[depth * kStrip], first + depth == 0);
      a1_.FreeTensor(a_l1);
      b1_.FreeTensor(b_l1);
    }
    co1_.EnQue(sums);
    sums = co1_.DeQue<int32_t>();
    Store(c, sums, scales);
    co1_.FreeTensor(sums);
  }

 private:
  template <typename Queue>
  __aicore__ LocalTensor<int8_t> ToL1(Queue& queue, const GlobalTensor<int8_t>& from, uint16_t rows, uint16_t columns,
                                      uint16_t pitch) {
    LocalTensor<int8_t> l1 = queue.template AllocTensor<int8_t>();
    DataCopy(l1, from, Nd2NzParams(1, rows, columns, 0, pitch, rows, 1, 0));
    queue.EnQue(l1);
    return queue.template DeQue<int8_t>();
  }

  __aicore__ void Multiply(const LocalTensor<int32_t>& sums, const LocalTensor<int8_t>& a_l1,
                           const LocalTensor<int8_t>& b_l1, bool starts) {
    LocalTensor<int8_t> a = a2_.AllocTensor<int8_t>();
    for (uint32_t i = 0; i < kTileRows / 16; ++i)
      LoadData(a[i * 16 * kL0Depth], a_l1, LoadData2DParams(i, kL0Depth / kStrip, kTileRows / 16, 0, 0, false, 0));
    a2_.EnQue(a);
    LocalTensor<int8_t> b = b2_.AllocTensor<int8_t>();
    for (uint32_t i = 0; i < kL0Depth / kStrip; ++i) {
      LoadDataWithTranspose(b[i * kStrip * kTileColumns], b_l1,
                            LoadData2dTransposeParams(i, kTileColumns / kStrip, kL1Depth / kStrip, 1, 0));
    }
    b2_.EnQue(b);
    a = a2_.DeQue<int8_t>();
    b = b2_.DeQue<int8_t>();
    Mmad(sums, a, b, MmadParams(kTileRows, kTileColumns, kL0Depth, 0, false, starts));
    a2_.FreeTensor(a);
    b2_.FreeTensor(b);
  }

  __aicore__ void Store(const GlobalTensor<half>& c, const LocalTensor<int32_t>& sums,
                        const GlobalTensor<uint64_t>& scales) {
    LocalTensor<uint64_t> words = words_.AllocTensor<uint64_t>();
    DataCopy(words, scales, kTileColumns);
    SetFlag<HardEvent::MTE2_FIX>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_FIX>(EVENT_ID0);
    FixpipeParamsV220 params(kTileColumns, kTileRows, kTileRows, n_, false);
    params.quantPre = QuantMode_t::VDEQF16;
    Fixpipe(c, sums, words, params);
    SetFlag<HardEvent::FIX_MTE2>(EVENT_ID0);
    WaitFlag<HardEvent::FIX_MTE2>(EVENT_ID0);
    words_.FreeTensor(words);
  }

  const uint32_t n_;
  const uint32_t k_;
  TQue<TPosition::A1, 1> a1_;
  TQue<TPosition::B1, 1> b1_;
  TQue<TPosition::C1, 1> words_;
  TQue<TPosition::A2, 1> a2_;
  TQue<TPosition::B2, 1> b2_;
  TQue<TPosition::CO1, 1> co1_;
};

}  // namespace

extern "C" __global__ __cube__ void scaled_product(GM_ADDR a, GM_ADDR b, GM_ADDR scales, GM_ADDR c, uint32_t m,
                                                   uint32_t n, uint32_t k) {
  GlobalTensor<int8_t> a_gm;
  GlobalTensor<int8_t> b_gm;
  GlobalTensor<uint64_t> scales_gm;
  GlobalTensor<half> c_gm;
  a_gm.SetGlobalBuffer((__gm__ int8_t*)a);
  b_gm.SetGlobalBuffer((__gm__ int8_t*)b);
  scales_gm.SetGlobalBuffer((__gm__ uint64_t*)scales);
  c_gm.SetGlobalBuffer((__gm__ half*)c);
  TPipe pipe;
  TileProduct product(pipe, n, k);
  const uint32_t across = n / kTileColumns;
  for (uint32_t tile = GetBlockIdx(); tile < m / kTileRows * across; tile += GetBlockNum()) {
    const uint64_t row = tile / across * kTileRows;
    const uint64_t column = tile % across * kTileColumns;
    product.Run(c_gm[row * n + column], a_gm[row * k], b_gm[column], scales_gm[column]);
  }
}
