// Matrices for the Cube's tests, and two ways to multiply them in a kernel.
#pragma once

#include <random>

#include "lib/matmul_intf.h"
#include "support/kernel.h"
#include "support/product.h"
#include "tiling/matmul/matmul_tiling.h"

namespace ascsim::test {

template <typename T>
using AccumulatorFor = typename AscendC::GetMmDstType<T>::Type;

template <typename T, CubeFormat kFormat = CubeFormat::ND, AscendC::TPosition kPosition = AscendC::TPosition::GM>
using Matrix = AscendC::MatmulType<kPosition, kFormat, T, true>;

// Floats of both signs over eight binades, so that the order of a sum shows in its bits. The same on every host.
template <typename T>
std::vector<T> RandomValues(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    const auto bits = static_cast<int32_t>(random());
    if constexpr (IsFloat(kDTypeOf<T>)) {
      value = static_cast<T>(static_cast<float>(bits >> 8) / static_cast<float>(1 << (18 + (bits & 7))));
    } else {
      value = static_cast<T>(bits);
    }
  }
  return values;
}

// A tiling for one core, written without the host's search.
inline TCubeTiling PlainTiling(ProductShape shape, ProductShape base = {32, 48, 32}) {
  TCubeTiling tiling;
  tiling.M = tiling.singleCoreM = static_cast<int32_t>(shape.m);
  tiling.N = tiling.singleCoreN = static_cast<int32_t>(shape.n);
  tiling.Ka = tiling.Kb = tiling.singleCoreK = static_cast<int32_t>(shape.k);
  tiling.baseM = static_cast<int32_t>(base.m);
  tiling.baseN = static_cast<int32_t>(base.n);
  tiling.baseK = static_cast<int32_t>(base.k);
  tiling.usedCoreNum = tiling.isBias = tiling.stepM = tiling.stepN = tiling.depthA1 = tiling.depthB1 = 1;
  return tiling;
}

// Row-major C = A * B through a Matmul object. The cores that call it share the rows.
template <typename T, typename Result>
void MultiplyByObject(const AscendC::GlobalTensor<Result>& c, const AscendC::GlobalTensor<T>& a,
                      const AscendC::GlobalTensor<T>& b, ProductShape shape) {
  AscendC::TPipe pipe;
  AscendC::Matmul<Matrix<T>, Matrix<T>, Matrix<Result>> object;
  const TCubeTiling tiling = PlainTiling(shape);
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
  const int64_t cores = AscendC::GetBlockNum() * AscendC::GetSubBlockNum();
  const int64_t first = shape.m * AscendC::GetBlockIdx() / cores;
  const int64_t end = shape.m * (AscendC::GetBlockIdx() + 1) / cores;
  if (first == end) return;
  object.SetTail(static_cast<int>(end - first));
  object.SetTensorA(a[first * shape.k]);
  object.SetTensorB(b);
  object.IterateAll(c[first * shape.n]);
  object.End();
}

template <AscendC::TPosition kPosition, typename T>
class Stage {
 public:
  Stage(AscendC::TPipe& pipe, uint32_t count, ASCSIM_SITE) { pipe.InitBuffer(queue_, 1, count * sizeof(T), site); }

  // Lets `fill` write a buffer, and returns it ready for the next pipe.
  template <typename Fill>
  AscendC::LocalTensor<T> Pass(Fill&& fill) {
    const auto tensor = queue_.template AllocTensor<T>();
    fill(tensor);
    queue_.EnQue(tensor);
    return queue_.template DeQue<T>();
  }

  void Free(const AscendC::LocalTensor<T>& tensor) { queue_.FreeTensor(tensor); }

 private:
  AscendC::TQue<kPosition, 1> queue_;
};

// The same product from the basic calls, in tiles of `base`, with B given transposed. Blocks share the tiles.
template <typename T>
void MultiplyByHand(const AscendC::GlobalTensor<AccumulatorFor<T>>& c, const AscendC::GlobalTensor<T>& a,
                    const AscendC::GlobalTensor<T>& b_transposed, ProductShape shape, ProductShape base) {
  using namespace AscendC;
  constexpr uint32_t kWidth = 32 / sizeof(T);
  const auto fractals = [](uint32_t size, uint32_t unit = 16) { return (size + unit - 1) / unit; };
  TPipe pipe;
  Stage<TPosition::A1, T> a1(pipe, base.m * base.k);
  Stage<TPosition::B1, T> b1(pipe, base.n * base.k);
  Stage<TPosition::A2, T> a2(pipe, base.m * base.k);
  Stage<TPosition::B2, T> b2(pipe, base.n * base.k);
  Stage<TPosition::CO1, AccumulatorFor<T>> co1(pipe, base.m * base.n);
  const uint32_t across = fractals(shape.n, base.n);
  for (uint32_t tile = GetBlockIdx(); tile < fractals(shape.m, base.m) * across; tile += GetBlockNum()) {
    const uint64_t row = uint64_t{tile / across} * base.m;
    const uint64_t column = uint64_t{tile % across} * base.n;
    const uint16_t m = std::min<uint32_t>(base.m, shape.m - row);
    const uint16_t n = std::min<uint32_t>(base.n, shape.n - column);
    const auto sums = co1.Pass([&](const auto& accumulators) {
      for (uint32_t first = 0; first < shape.k; first += base.k) {
        const uint16_t k = std::min(base.k, shape.k - first);
        const uint32_t strips = fractals(k, kWidth);
        const auto to_l1 = [&](auto& stage, const GlobalTensor<T>& from, uint16_t rows, uint16_t strip_rows) {
          return stage.Pass([&](const auto& l1) {
            DataCopy(l1, from[first], Nd2NzParams(1, rows, k, 0, shape.k, strip_rows, 1, 0));
          });
        };
        // Mmad reads a single row as a plain vector.
        const auto a_l1 = to_l1(a1, a[row * shape.k], m, m == 1 ? 1 : fractals(m) * 16);
        const auto b_l1 = to_l1(b1, b_transposed[column * shape.k], n, fractals(n) * 16);
        const auto a_l0 = a2.Pass([&](const auto& l0) {
          for (uint32_t i = 0; i < fractals(m); ++i) {
            LoadData(l0[i * strips * 16 * kWidth], a_l1, LoadData2DParams(i, strips, fractals(m), 0, 0, false, 0));
          }
        });
        const auto b_l0 = b2.Pass(
            [&](const auto& l0) { LoadData(l0, b_l1, LoadData2DParams(0, strips * fractals(n), 1, 0, 0, false, 0)); });
        a1.Free(a_l1);
        b1.Free(b_l1);
        Mmad(accumulators, a_l0, b_l0, MmadParams(m, n, k, 0, false, first == 0));
        PipeBarrier<PIPE_M>();
        a2.Free(a_l0);
        b2.Free(b_l0);
      }
    });
    Fixpipe(c[row * shape.n + column], sums, FixpipeParamsV220(n, m, fractals(m) * 16, shape.n, false));
    co1.Free(sums);
  }
}

template <typename T>
std::vector<T> Transposed(const std::vector<T>& matrix, size_t columns) {
  const size_t rows = matrix.size() / columns;
  std::vector<T> result(matrix.size());
  for (size_t i = 0; i < matrix.size(); ++i) result[i % columns * rows + i / columns] = matrix[i];
  return result;
}

// What the default model gives for row-major A * B + bias.
template <typename T>
std::vector<AccumulatorFor<T>> ExpectedProduct(const std::vector<T>& a, const std::vector<T>& b, ProductShape shape,
                                               const std::vector<AccumulatorFor<T>>& bias = {}) {
  const auto widen = [](const std::vector<T>& values) {
    std::vector<double> wide;
    wide.reserve(values.size());
    for (const T value : values) wide.push_back(static_cast<float>(value));
    return wide;
  };
  const std::vector<double> row(bias.begin(), bias.end());
  const std::vector<double> sums = IsFloat(kDTypeOf<T>)
                                       ? BlockedProduct(widen(a), widen(b), shape, row, sizeof(T) == 4 ? 4 : 16)
                                       : ExactProduct(widen(a), widen(b), shape, row);
  std::vector<AccumulatorFor<T>> c;
  c.reserve(sums.size());
  for (const double sum : sums) {
    c.push_back(sum != sum ? FromBits<AccumulatorFor<T>>(0x7FFFFFFF) : static_cast<AccumulatorFor<T>>(sum));
  }
  return c;
}

}  // namespace ascsim::test
