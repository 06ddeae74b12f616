#include <fmt/format.h>

#include "ascsim/dtype.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.

// With and without padding, for each of the device's routines.
const std::vector<SoftMaxShapeInfo> kNdShapes = {{5, 8, 5, 7},       {11, 16, 11, 16}, {6, 16, 5, 9},
                                                 {3, 48, 3, 41},     {8, 64, 8, 64},   {5, 208, 4, 201},
                                                 {8, 1024, 8, 1024}, {3, 720, 3, 704}};
const std::vector<SoftMaxShapeInfo> kBasicShapes = {{8, 64, 8, 64}, {16, 320, 16, 320}};
const std::vector<SoftMaxShapeInfo> kNzShapes = {{16, 16, 16, 16}, {16, 16, 13, 5}, {32, 96, 27, 90}, {80, 48, 80, 48}};

// The tensors of a call, for a source of T and statistics of U.
template <typename T, typename U>
struct Tensors {
  Tensors(Trial& trial, const SoftMaxShapeInfo& given)
      : shape(given),
        x(Spread<T>(trial, shape.srcM * shape.srcK, 4)),
        dy(Spread<T>(trial, shape.srcM * shape.srcK, 1)),
        dst(trial.Result<T>(shape.srcM * shape.srcK)),
        sum(trial.Result<U>(shape.srcM * kBlockBytes / sizeof(U))),
        max(trial.Result<U>(shape.srcM * kBlockBytes / sizeof(U))),
        other(trial.Result<U>(shape.srcM * kBlockBytes / sizeof(U))),
        rescale(trial.Result<T>(shape.oriSrcM * kBlockBytes / sizeof(T))),
        sum_before(Statistic(trial, 9)),
        max_before(Statistic(trial, 3)),
        mean_before(Statistic(trial, 0)) {
    tiling.srcM = shape.srcM;
    tiling.srcK = shape.srcK;
  }

  template <typename V>
  static LocalTensor<V> Spread(Trial& trial, size_t count, float reach) {
    std::vector<V> values(count);
    for (V& value : values) value = static_cast<V>(static_cast<float>(trial.Unit()) * reach);
    return In(values);
  }

  LocalTensor<U> Statistic(Trial& trial, float centre) const {
    std::vector<U> values;
    for (uint32_t row = 0; row < shape.srcM; ++row)
      values.insert(values.end(), kBlockBytes / sizeof(U),
                    static_cast<U>(centre + 2 * static_cast<float>(trial.Unit())));
    return In(values);
  }

  SoftMaxShapeInfo shape;
  SoftMaxTiling tiling;
  LocalTensor<T> x;
  LocalTensor<T> dy;
  LocalTensor<T> dst;
  LocalTensor<U> sum;
  LocalTensor<U> max;
  LocalTensor<U> other;
  LocalTensor<T> rescale;
  LocalTensor<U> sum_before;
  LocalTensor<U> max_before;
  LocalTensor<U> mean_before;
};

template <typename T, typename U>
void AddSoftMaxCase(Cases& cases, std::string_view call, const std::string& form,
                    const std::vector<SoftMaxShapeInfo>& shapes, void (*kernel)(const Tensors<T, U>&)) {
  for (const SoftMaxShapeInfo& shape : shapes) {
    if (shape.srcK * sizeof(T) % kBlockBytes != 0) continue;
    cases.push_back({call, kDTypeOf<T>,
                     fmt::format("{} with {}: {}x{}", form, Name(kDTypeOf<U>), shape.oriSrcM, shape.oriSrcK),
                     [=](Trial& trial) { kernel(Tensors<T, U>(trial, shape)); }});
  }
}

constexpr SoftmaxConfig kDense = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

#define CASE(call, form, ...) \
  AddSoftMaxCase<T, U>(cases, call, layout + (form), shapes, [](const Tensors<T, U>& t) { __VA_ARGS__; })
#define FLASH_OPERANDS t.sum, t.max, t.x, t.rescale, t.sum_before, t.max_before, t.tiling

template <typename T, typename U, bool kBasic, bool kNz>
void AddSoftMaxLayout(Cases& cases) {
  const auto& shapes = kNz ? kNzShapes : kBasic ? kBasicShapes : kNdShapes;
  const std::string layout = kNz ? "NZ" : kBasic ? "basic blocks" : "ND";
  constexpr bool kOneType = std::is_same_v<T, U>;
  CASE("SoftMax", "", SoftMax<T, false, kBasic, kNz>(t.dst, t.sum, t.max, t.x, t.tiling, t.shape));
  CASE("SimpleSoftMax", "",
       SimpleSoftMax<T, false, kBasic, kNz>(t.dst, t.sum_before, t.max_before, t.x, t.tiling, t.shape));
  CASE("SoftmaxFlashV2", "", SoftmaxFlashV2<T, false, false, kBasic, kNz>(t.dst, FLASH_OPERANDS, t.shape));
  CASE("SoftmaxFlashV2", ", update", SoftmaxFlashV2<T, true, false, kBasic, kNz>(t.dst, FLASH_OPERANDS, t.shape));
  if constexpr (!kNz) {
    CASE("SoftmaxFlash", "", SoftmaxFlash<T, false, kBasic>(t.dst, FLASH_OPERANDS, false, t.shape));
    CASE("SoftmaxFlash", ", update", SoftmaxFlash<T, false, kBasic>(t.dst, FLASH_OPERANDS, true, t.shape));
    CASE("SoftmaxFlashV2", ", dense update",
         SoftmaxFlashV2<T, true, false, kBasic, false, kDense>(t.dst, FLASH_OPERANDS, t.shape));
  }
  if constexpr (!kNz && kOneType) {
    CASE("SoftMax", ", no statistics", SoftMax<T, false, kBasic>(t.dst, t.x, t.tiling, t.shape));
    CASE("SoftmaxFlashV2", ", dense update and block maxima",
         SoftmaxFlashV2<T, true, false, kBasic, false, kDense>(t.dst, t.other, FLASH_OPERANDS, t.shape));
  }
  if constexpr (kOneType) {
    CASE("SoftmaxGradFront", "", SoftmaxGradFront<T, kBasic, kNz>(t.sum, t.dy, t.x, t.tiling, t.shape));
  }
  if constexpr (kOneType && !kBasic) {
    CASE("SoftmaxGrad", "", SoftmaxGrad<T, false, kNz>(t.dst, t.dy, t.x, t.tiling, false, t.shape));
    CASE("LogSoftMax", "", LogSoftMax<T, false, kNz>(t.dst, t.sum, t.max, t.x, Ub<uint8_t>(40000), {}, t.shape));
  }
}

// Dense statistics of short rows are followed by undefined ones, so these have whole registers of rows.
template <typename T, typename U>
void AddSoftMaxTypes(Cases& cases) {
  AddSoftMaxLayout<T, U, false, false>(cases);
  AddSoftMaxLayout<T, U, true, false>(cases);
  AddSoftMaxLayout<T, U, false, true>(cases);
  const std::string layout = "ND";
  const std::vector<SoftMaxShapeInfo> shapes = {{8, 8, 8, 7}, {12, 16, 12, 9}, {3, 48, 3, 41}, {5, 208, 4, 201}};
  CASE("SoftmaxFlashV2", ", dense",
       SoftmaxFlashV2<T, false, false, false, false, kDense>(t.dst, FLASH_OPERANDS, t.shape));
  CASE("AdjustSoftMaxRes", "", {
    const auto second_maximum = static_cast<uint32_t>(BitsOf(Out(t.max_before[kBlockBytes / sizeof(U)], 1)[0]));
    t.sum.SetValue(0, AdjustSoftMaxRes<T, U>(t.dst, t.max_before, second_maximum, T(7), t.shape) ? U(1) : U(0));
  });
}

template <bool kIsUpdate>
void AddFlashV3(Cases& cases) {
  using T = half;
  using U = float;
  const std::string layout = "ND";
  const std::vector<SoftMaxShapeInfo> shapes = {{3, 512, 3, 512}, {9, 704, 9, 704}};
  CASE("SoftmaxFlashV3", kIsUpdate ? ", update" : "",
       SoftmaxFlashV3<T, U, kIsUpdate>(t.dst, t.other, t.sum, t.max, t.x, t.rescale, t.mean_before, t.sum_before,
                                       t.max_before, t.tiling,
                                       {t.shape.srcM, t.shape.srcK, t.shape.srcM, t.shape.srcK, 3}));
}

#undef FLASH_OPERANDS
#undef CASE

}  // namespace

void AddSoftMaxCases(Cases& cases) {
  AddSoftMaxTypes<half, half>(cases);
  AddSoftMaxTypes<half, float>(cases);
  AddSoftMaxTypes<float, float>(cases);
  AddFlashV3<false>(cases);
  AddFlashV3<true>(cases);
}

}  // namespace ascsim::test
