// The calls that reduce: the SoftMax family, normalisation and sums. Their shapes reach each order of summation.
#include "determinism/library_calls.h"

namespace ascsim::test {
namespace {

using AscendC::SoftMaxShapeInfo;

constexpr uint32_t kTmpBytes = 40000;

// The operands of the SoftMax family, which keeps each statistic as a block for each row.
template <typename T>
struct SoftMaxOperands {
  explicit SoftMaxOperands(const SoftMaxShapeInfo& given) : shape(given) {}

  template <typename U>
  LocalTensor<U> Statistic(double least, double most, uint32_t seed) const {
    std::vector<U> blocks;
    for (const U value : Uniform<U>(shape.srcM, least, most, seed)) blocks.insert(blocks.end(), 32 / sizeof(U), value);
    return In(blocks);
  }

  void Keep(Results& results) const {
    results.Keep(y, shape.srcM, shape.oriSrcK, shape.srcK);
    results.Keep(rescale, rescale.GetSize());
    for (const auto& statistic : {sum, max, mean}) results.Keep(statistic, statistic.GetSize());
  }

  SoftMaxShapeInfo shape;
  LocalTensor<T> x = Between<T>(shape.srcM * shape.srcK, -4, 4, 1);
  LocalTensor<T> y = Between<T>(shape.srcM * shape.srcK, -1, 1, 2);
  LocalTensor<T> rescale = Statistic<T>(0, 1, 3);
  LocalTensor<float> sum = Statistic<float>(1, 50, 4);
  LocalTensor<float> max = Statistic<float>(3, 5, 5);
  LocalTensor<float> mean = Statistic<float>(-1, 1, 6);
};

// `call` takes the operands, and whether they are basic blocks and whether they are NZ, as constants.
template <typename T, typename Call>
LibraryKernel OverSoftMaxShapes(Call call) {
  return [call](Results& results) {
    const auto run = [&](const SoftMaxShapeInfo& shape, auto in_blocks, auto is_nz) {
      const SoftMaxOperands<T> operands(shape);
      call(operands, in_blocks, is_nz);
      operands.Keep(results);
    };
    for (const SoftMaxShapeInfo& shape : {SoftMaxShapeInfo{3, 16, 3, 5}, {5, 208, 5, 200}, {2, 1104, 2, 1100}}) {
      run(shape, std::false_type(), std::false_type());
    }
    for (const uint32_t columns : {128U, 1024U}) run({8, columns, 8, columns}, std::true_type(), std::false_type());
    run({16, 48, 16, 48}, std::false_type(), std::true_type());
  };
}

template <typename T>
void AddSoftMaxFamily(LibraryCalls& calls) {
  using namespace AscendC;
  using Operands = const SoftMaxOperands<T>&;
  AddCalls<T>(calls, {{"SoftMax", OverSoftMaxShapes<T>([](Operands o, auto blocks, auto nz) {
                         SoftMax<T, false, blocks, nz>(o.y, o.sum, o.max, o.x, SoftMaxTiling(), o.shape);
                       })},
                      {"SimpleSoftMax", OverSoftMaxShapes<T>([](Operands o, auto blocks, auto nz) {
                         SimpleSoftMax<T, false, blocks, nz>(o.y, o.sum, o.max, o.x, SoftMaxTiling(), o.shape);
                       })},
                      {"LogSoftMax", OverSoftMaxShapes<T>([](Operands o, auto, auto nz) {
                         // The vendor's code has no LogSoftMax of floats in NZ.
                         LogSoftMax<T, false, nz && sizeof(T) == 2>(
                             o.y, o.sum, o.max, o.x, Ub<uint8_t>(4 * o.shape.srcK + 320), LogSoftMaxTiling(), o.shape);
                       })},
                      {"SoftmaxFlash", OverSoftMaxShapes<T>([](Operands o, auto blocks, auto) {
                         for (const bool update : {false, true}) {
                           // Floats in basic blocks can only be updated in place.
                           const bool in_place = !update || (blocks && sizeof(T) == 4);
                           SoftmaxFlash<T, false, blocks>(o.y, o.sum, o.max, in_place ? o.y : o.x, o.rescale, o.sum,
                                                          o.max, SoftMaxTiling(), update, o.shape);
                         }
                       })},
                      {"SoftmaxFlashV2", OverSoftMaxShapes<T>([](Operands o, auto blocks, auto nz) {
                         SoftmaxFlashV2<T, false, false, blocks, nz>(o.y, o.sum, o.max, o.y, o.rescale, o.sum, o.max,
                                                                     SoftMaxTiling(), o.shape);
                         SoftmaxFlashV2<T, true, false, blocks, nz>(o.y, o.sum, o.max, o.x, o.rescale, o.sum, o.max,
                                                                    SoftMaxTiling(), o.shape);
                       })},
                      {"SoftmaxGrad", OverSoftMaxShapes<T>([](Operands o, auto, auto nz) {
                         SoftmaxGrad<T, false, nz>(o.y, o.y, o.x, SoftMaxTiling(), false, o.shape);
                       })},
                      {"SoftmaxGradFront", OverSoftMaxShapes<T>([](Operands o, auto blocks, auto nz) {
                         SoftmaxGradFront<T, blocks, nz>(o.rescale, o.y, o.x, SoftMaxTiling(), o.shape);
                       })},
                      {"AdjustSoftMaxRes", OverSoftMaxShapes<T>([](Operands o, auto, auto nz) {
                         const auto second = static_cast<uint32_t>(BitsOf(Out(o.max, 9).back()));
                         EXPECT_TRUE((AdjustSoftMaxRes<T, float, nz>(o.y, o.max, second, T(1.37), o.shape)));
                       })}});
}

void FlashV3(Results& results) {
  for (const uint32_t columns : {512U, 1152U}) {
    const SoftMaxOperands<half> o({4, columns, 4, columns});
    AscendC::SoftmaxFlashV3<half, float>(o.y, o.mean, o.sum, o.max, o.y, o.rescale, o.mean, o.sum, o.max, {},
                                         {4, columns, 4, columns});
    o.Keep(results);
    AscendC::SoftmaxFlashV3<half, float, true>(o.y, o.mean, o.sum, o.max, o.x, o.rescale, o.mean, o.sum, o.max, {},
                                               {4, columns, 4, columns, 3});
    o.Keep(results);
  }
}

constexpr uint32_t kNormRows = 16;
constexpr uint32_t kNormWidth = 192;
constexpr uint32_t kNormCount = kNormRows * kNormWidth;

// Every tensor has values, so that all can be kept whichever of them a call writes.
template <typename T>
struct NormOperands {
  void Keep() const {
    for (const auto& tensor : {y, other, mean, variance}) results.Keep(tensor, tensor.GetSize());
    for (const auto& tensor : {mean32, variance32, rstd}) results.Keep(tensor, tensor.GetSize());
  }

  Results& results;
  ge::Shape dims = Dims({2, kNormRows / 2, kNormWidth});
  ge::Shape dims_with_width = Dims({2, kNormRows / 2, kNormWidth, kNormWidth});
  T epsilon = T(1e-3);
  LocalTensor<T> x = Between<T>(kNormCount, -2, 3, 1);
  LocalTensor<T> y = Between<T>(kNormCount, -1, 1, 2);
  LocalTensor<T> other = Between<T>(kNormCount, -1, 1, 3);
  LocalTensor<T> gamma = Between<T>(kNormWidth, -2, 2, 4);
  LocalTensor<T> beta = Between<T>(kNormWidth, -1, 1, 5);
  LocalTensor<T> mean = Between<T>(kNormWidth, -1, 1, 6);
  LocalTensor<T> variance = Between<T>(kNormWidth, 1, 3, 7);
  LocalTensor<float> mean32 = Between<float>(kNormWidth, -1, 1, 8);
  LocalTensor<float> variance32 = Between<float>(kNormWidth, 1, 3, 9);
  LocalTensor<float> rstd = Between<float>(kNormWidth, 1, 3, 10);
};

template <typename T>
LibraryKernel Normalizing(void (*call)(const NormOperands<T>&)) {
  return [call](Results& results) {
    const NormOperands<T> operands = {results};
    call(operands);
    operands.Keep();
  };
}

template <typename T>
void LayerNorms(const NormOperands<T>& o) {
  LayerNormTiling tiling;
  AscendC::GetLayerNormNDTilingInfo(o.dims_with_width, kTmpBytes, sizeof(T), false, tiling);
  AscendC::LayerNorm(o.y, o.mean, o.variance, o.x, o.gamma, o.beta, o.epsilon, tiling);
  LayerNormSeparateTiling separate;
  AscendC::GetLayerNormNDTilingInfo(Dims({kNormRows, kNormWidth}), kTmpBytes, sizeof(T), false, true, separate);
  AscendC::LayerNorm(o.other, o.mean32, o.rstd, o.x, o.gamma, o.beta, 1e-3F, {kNormRows, kNormWidth, kNormWidth},
                     separate);
}

template <typename T>
void LayerNormGrads(const NormOperands<T>& o) {
  LayerNormGradTiling tiling;
  AscendC::GetLayerNormGradNDTilingInfo(o.dims_with_width, kTmpBytes, sizeof(T), false, tiling);
  AscendC::LayerNormGrad(o.y, o.other, Between<T>(kNormCount, -1, 1, 11), o.x, o.variance, o.mean, o.gamma, o.epsilon,
                         tiling);
}

template <typename T>
void LayerNormGradBetas(const NormOperands<T>& o) {
  LayerNormGradBetaTiling tiling;
  AscendC::GetLayerNormGradBetaNDTilingInfo(o.dims_with_width, kTmpBytes, sizeof(T), false, tiling);
  AscendC::LayerNormGradBeta(o.mean, o.variance, o.x, o.other, tiling);
}

template <typename T>
void RmsNorms(const NormOperands<T>& o) {
  RmsNormTiling tiling;
  ASSERT_TRUE(AscendC::GetRmsNormTilingInfo(o.dims, o.dims, kTmpBytes, sizeof(T), tiling));
  AscendC::RmsNorm(o.y, o.x, o.gamma, o.epsilon, tiling);
  AscendC::RmsNorm<T, true>(o.other, o.x, o.gamma, o.epsilon, tiling);
}

template <typename T>
void DeepNorms(const NormOperands<T>& o) {
  DeepNormTiling tiling;
  ASSERT_TRUE(AscendC::GetDeepNormTilingInfo(o.dims, o.dims, kTmpBytes, sizeof(T), false, false, tiling));
  AscendC::DeepNorm(o.y, o.mean, o.variance, o.x, o.other, o.beta, o.gamma, T(1.37), o.epsilon, tiling);
  o.Keep();
  AscendC::DeepNorm<T, false, true>(o.y, o.mean, o.variance, o.x, o.other, o.beta, o.gamma, T(1.37), o.epsilon, tiling);
}

template <typename T>
void BatchNorms(const NormOperands<T>& o) {
  const ge::Shape dims = Dims({kNormRows - 1, 1, kNormWidth});
  BatchNormTiling tiling;
  ASSERT_TRUE(AscendC::GetBatchNormNDTilingInfo(dims, dims, kTmpBytes, sizeof(T), false, tiling));
  AscendC::BatchNorm(o.y, o.mean, o.variance, o.x, o.gamma, o.beta, o.epsilon, tiling);
}

template <typename T>
void GroupNorms(const NormOperands<T>& o) {
  for (const auto& [channels, plane] : {std::pair(12, 16), {4, 2 * kNormWidth}}) {
    GroupNormTiling tiling;
    AscendC::GetGroupNormNDTilingInfo(Dims({2, channels, 4, plane / 4}), kTmpBytes, sizeof(T), false, 2, tiling);
    AscendC::GroupNorm(o.y, o.mean, o.variance, o.x, o.gamma, o.beta, o.epsilon, tiling);
    o.Keep();
  }
}

template <typename T>
void Normalizes(const NormOperands<T>& o) {
  const AscendC::NormalizePara shape = {kNormRows, kNormWidth, kNormWidth};
  AscendC::Normalize(o.y, o.rstd, o.mean32, o.variance32, o.x, o.gamma, o.beta, 1e-3F, shape);
  AscendC::Normalize<T, T, false, AscendC::NLCFG_NOOPT>(o.other, o.rstd, o.mean32, o.variance32, o.x, {}, {}, 1e-3F,
                                                        shape);
}

template <typename T>
void WelfordUpdates(const NormOperands<T>& o) {
  AscendC::WelfordUpdate(o.mean32, o.variance32, o.mean32, o.variance32, o.x, {1, kNormWidth, kNormWidth, 1.0F / 3});
}

// A result is one number, which another order of summation often leaves as it is. So there are several.
void WelfordFinalizes(Results& results) {
  constexpr uint32_t kLanes = 200;
  const auto mean = Ub<float>(8);
  const auto variance = Ub<float>(8);
  const auto keep = [&] {
    results.Keep(mean, 1);
    results.Keep(variance, 1);
  };
  const AscendC::WelfordFinalizePara even = {7, kLanes, 7, kLanes, 0, 0, 1.0F / kLanes, 1.0F / (7 * kLanes)};
  const AscendC::WelfordFinalizePara uneven = {7, kLanes, 7, 120, 6, 80, 1.0F / kLanes, 1.0F / 1320};
  for (uint32_t seed = 1; seed <= 8; ++seed) {
    const auto means = Between<float>(kLanes, -2, 3, seed);
    const auto squares = Between<float>(kLanes, 0, 9, 10 + seed);
    const auto tmp = Ub<uint8_t>(seed % 2 == 0 ? 1024 : 4096);
    for (const auto& params : {even, uneven}) {
      AscendC::WelfordFinalize(mean, variance, means, squares, tmp, params);
      keep();
    }
    AscendC::WelfordFinalize(mean, variance, means, squares, Between<int32_t>(kLanes, 1, 9, 20 + seed), tmp, even);
    keep();
  }
}

constexpr AscendC::CumSumConfig kAlongColumns = {false, false, true};

template <typename T>
void RunningSums(Results& results) {
  const auto x = Between<T>(9 * 48, -9, 9, 1);
  const auto y = Ub<T>(x.GetSize());
  const auto last = Ub<T>(48);
  AscendC::CumSum(y, last, x, {9, 48});
  results.Keep(y, x.GetSize());
  AscendC::CumSum<T, kAlongColumns>(y, last, x, {9, 48});
  results.Keep(y, x.GetSize());
  results.Keep(last, 48);
}

// `call` is Sum or Mean.
template <typename T, typename Shape>
LibraryKernel RowSums(void (*call)(const LocalTensor<T>&, const LocalTensor<T>&, const Shape&, Site)) {
  return [call](Results& results) {
    for (const auto& [inner, n] : {std::pair(16U, 5U), {304U, 300U}}) {
      const auto y = Ub<T>(9);
      call(y, Between<T>(9 * inner, -3, 3, 1), {9, inner, n}, Site::Here());
      results.Keep(y, 9);
    }
  };
}

void XorSum(Results& results) {
  const auto y = Ub<int16_t>(16);
  for (const double limit : {100.0, 30000.0}) {
    AscendC::ReduceXorSum(y, Between<int16_t>(200, -limit, limit, 1), Between<int16_t>(200, -limit, limit, 2), 200);
    results.Keep(y, 1);
  }
}

template <typename T>
using AxisCall = void (*)(const LocalTensor<T>&, const LocalTensor<T>&, const uint32_t*, bool, Site);

// With `whole`, the values are cut to whole numbers.
template <typename T>
LibraryKernel AlongAxes(AxisCall<T> of_rows, AxisCall<T> of_columns, double least, double most, bool whole = false) {
  return [=](Results& results) {
    for (const std::array<uint32_t, 2> shape : {std::array{7U, 20U}, {11U, 300U}}) {
      std::vector<T> values = Uniform<T>(shape[0] * ((shape[1] * sizeof(T) + 31) / 32 * 32 / sizeof(T)), least, most);
      for (T& value : values) value = whole ? static_cast<T>(static_cast<int>(value)) : value;
      const auto x = In(values);
      const auto y = Ub<T>(shape[1]);
      of_rows(y, x, shape.data(), true, Site::Here());
      results.Keep(y, shape[0]);
      of_columns(y, x, shape.data(), true, Site::Here());
      results.Keep(y, shape[1]);
    }
  };
}

using AscendC::Pattern::Reduce::AR;
using AscendC::Pattern::Reduce::RA;

// One element in twenty decides, so that both answers occur.
template <typename T>
void AddAnyAndAll(LibraryCalls& calls) {
  using namespace AscendC;
  AddCalls<T>(calls, {{"ReduceAny", AlongAxes<T>(ReduceAny<T, AR>, ReduceAny<T, RA>, 0, 1.05, true)},
                      {"ReduceAll", AlongAxes<T>(ReduceAll<T, AR>, ReduceAll<T, RA>, 0.95, 1.99, true)}});
}

template <typename T>
void AddFloatRowCalls(LibraryCalls& calls) {
  using namespace AscendC;
  AddSoftMaxFamily<T>(calls);
  AddCalls<T>(calls, {{"LayerNorm", Normalizing(LayerNorms<T>)},
                      {"LayerNormGrad", Normalizing(LayerNormGrads<T>)},
                      {"LayerNormGradBeta", Normalizing(LayerNormGradBetas<T>)},
                      {"RmsNorm", Normalizing(RmsNorms<T>)},
                      {"DeepNorm", Normalizing(DeepNorms<T>)},
                      {"BatchNorm", Normalizing(BatchNorms<T>)},
                      {"GroupNorm", Normalizing(GroupNorms<T>)},
                      {"Normalize", Normalizing(Normalizes<T>)},
                      {"WelfordUpdate", Normalizing(WelfordUpdates<T>)},
                      {"CumSum", RunningSums<T>},
                      {"Sum", RowSums<T, SumParams>(Sum<T>)},
                      {"Mean",
                       [](Results& results) {
                         RowSums<T, MeanParams>(Mean<T>)(results);
                         RowSums<T, MeanParams>(Mean<T, float>)(results);
                       }},
                      {"high-level ReduceMax", AlongAxes<T>(ReduceMax<T, AR>, ReduceMax<T, RA>, -9, 9)},
                      {"high-level ReduceMin", AlongAxes<T>(ReduceMin<T, AR>, ReduceMin<T, RA>, -9, 9)}});
}

}  // namespace

void AddRowCalls(LibraryCalls& calls) {
  using namespace AscendC;
  AddFloatRowCalls<half>(calls);
  AddFloatRowCalls<float>(calls);
  AddAnyAndAll<uint8_t>(calls);
  AddAnyAndAll<float>(calls);
  AddCalls<half>(calls, {{"SoftmaxFlashV3", FlashV3}});
  AddCalls<int16_t>(calls, {{"ReduceXorSum", XorSum}});
  AddCalls<float>(calls, {{"WelfordFinalize", WelfordFinalizes},
                          {"high-level ReduceSum", AlongAxes<float>(ReduceSum<float, AR>, ReduceSum<float, RA>, -9, 9)},
                          {"ReduceMean", AlongAxes<float>(ReduceMean<float, AR>, ReduceMean<float, RA>, -9, 9)},
                          {"ReduceProd", AlongAxes<float>(ReduceProd<float, AR>, ReduceProd<float, RA>, 0.6, 1.5)}});
}

}  // namespace ascsim::test
