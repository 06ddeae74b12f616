#include <fmt/format.h>

#include <bit>

#include "ascsim/dtype.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the cases name every call.

constexpr LayerNormConfig kWithVariance = {true, false, false, false};
constexpr WelfordUpdateConfig kKeepingTheRest = {true};
constexpr WelfordFinalizeConfig kCorrected = {true};

// Three rows. In floats, the last is so small that scaling it rounds.
template <typename T, typename U>
struct NormTensors {
  NormTensors(Trial& trial, uint32_t length)
      : columns(length),
        pitch((length + 15) / 16 * 16),
        x(Source(trial)),
        dy(Source(trial)),
        gamma(In(trial.Moderate<U>(pitch))),
        beta(In(trial.Moderate<U>(pitch))),
        dst(trial.Result<T>(kRows * pitch)),
        other(trial.Result<T>(kRows * pitch)),
        mean(trial.Result<float>(kRows)),
        spread(trial.Result<float>(kRows)) {
    separate.rLength = columns;
    separate.rHeadLength = std::bit_floor(std::max(columns, 64U));
    separate.oneTmpSize = std::countr_zero(separate.rHeadLength);
    const auto power = static_cast<float>(std::bit_ceil(std::max(columns, 64U)));
    separate.k2Rec = 1 / power;
    separate.k2RRec = power / static_cast<float>(columns);
    plain.bLength = rms.bLength = rms.loopRound = 1;
    plain.sLength = rms.sLength = rms.mainBsLength = kRows;
    plain.hLength = rms.hLength = pitch;
    rms.originalHLength = columns;
    rms.mainBshLength = kRows * pitch;
    rms.reciprocalOfHLength = 1 / static_cast<float>(columns);
  }

  LocalTensor<T> Source(Trial& trial) const {
    std::vector<T> values = trial.Moderate<T>(kRows * pitch);
    for (size_t i = size_t{2} * pitch; i < values.size(); ++i)
      values[i] = static_cast<T>(static_cast<float>(values[i]) * 1e-37F);
    return In(values);
  }

  static LocalTensor<T> Own(const LocalTensor<float>& statistic) { return statistic.ReinterpretCast<T>(); }

  static constexpr uint32_t kRows = 3;
  uint32_t columns;
  uint32_t pitch;
  LocalTensor<T> x;
  LocalTensor<T> dy;
  LocalTensor<U> gamma;
  LocalTensor<U> beta;
  LocalTensor<T> dst;
  LocalTensor<T> other;
  LocalTensor<float> mean;
  LocalTensor<float> spread;
  LayerNormSeparateTiling separate;
  LayerNormTiling plain;
  RmsNormTiling rms;
};

template <typename T, typename Add>
void AddOtherNorms(const Add& add) {
  using Tensors = NormTensors<T, T>;
  add("DeepNorm", "", [](const Tensors& t) {
    DeepNormTiling tiling = {1, 3, t.pitch, t.columns};
    tiling.oneTmpSize = t.pitch;
    DeepNorm<T>(t.dst, t.Own(t.mean), t.Own(t.spread), t.x, t.dy, t.beta, t.gamma, T(1.3F), T(1e-3F), tiling);
  });
  add("BatchNorm", "", [](const Tensors& t) {
    BatchNormTiling tiling = {3, t.pitch};
    tiling.firstDimValueBack = 1 / 3.0F;
    BatchNorm<T>(t.dst, t.other, t.other[t.pitch], t.x, t.gamma, t.beta, T(1e-3F), tiling);
  });
  add("GroupNorm", "of one channel", [](const Tensors& t) {
    const uint32_t pitch = (t.columns * sizeof(T) + 31) / 32 * 32 / sizeof(T);
    GroupNormTiling tiling = {1, 3, t.columns, 3, 1, pitch, pitch};
    tiling.oneTmpSize = pitch;
    tiling.factor = t.rms.reciprocalOfHLength;
    GroupNorm<T>(t.dst, t.Own(t.mean), t.Own(t.spread), t.x, t.gamma, t.beta, T(1e-3F), tiling);
  });
  add("LayerNormGrad", "", [](const Tensors& t) {
    LayerNormGradTiling tiling = {0, 1, 3, t.pitch, t.columns};
    tiling.lastDimValueBack = BitsOf(t.rms.reciprocalOfHLength);
    tiling.lastDimValueBackMulTwo = BitsOf(2 * t.rms.reciprocalOfHLength);
    LayerNormGrad<T>(t.dst, t.other, t.dy, t.x, In<T>({T(0.3F), T(2.1F), T(0)}), t.beta, t.gamma, T(1e-3F), tiling, {});
  });
  add("LayerNormGradBeta", "", [](const Tensors& t) {
    LayerNormGradBetaTiling tiling = {0, 1, 3, t.pitch, t.columns, 3 * t.pitch, 3};
    LayerNormGradBeta<T>(t.dst, t.other, t.x, t.dy, tiling);
  });
}

template <typename T>
void AddLargeGroups(Cases& cases) {
  cases.push_back({"GroupNorm", kDTypeOf<T>, "of three channels:", [](Trial& trial) {
                     constexpr uint32_t kPitch = 1392;
                     const NormTensors<T, T> t(trial, 16);
                     GroupNormTiling tiling = {2, 6, kPitch - 3, 2, 3, kPitch, 3 * kPitch};
                     tiling.oneTmpSize = kPitch;
                     tiling.factor = 1.0F / (3 * (kPitch - 3));
                     const auto dst = trial.Result<T>(12 * kPitch);
                     const auto moments = trial.Result<T>(32);
                     GroupNorm<T>(dst, moments, moments[16], In(trial.Moderate<T>(12 * kPitch)), t.gamma, t.beta,
                                  T(1e-3F), tiling);
                   }});
}

template <typename T, typename U>
void AddNorms(Cases& cases) {
  using Tensors = NormTensors<T, U>;
  const auto add = [&](std::string_view call, const char* form, void (*kernel)(const Tensors&)) {
    for (const uint32_t length : {5, 64, 100, 128, 150, 200, 256, 330, 1000}) {
      cases.push_back({call, kDTypeOf<T>, fmt::format("{} with {}: {}", form, Name(kDTypeOf<U>), length),
                       [=](Trial& trial) { kernel(Tensors(trial, length)); }});
    }
  };
  add("LayerNorm", "rstd", [](const Tensors& t) {
    LayerNorm<U, T>(t.dst, t.mean, t.spread, t.x, t.gamma, t.beta, 1e-5F, {3, t.columns, t.pitch}, t.separate);
  });
  add("LayerNorm", "variance and no beta", [](const Tensors& t) {
    LayerNorm<U, T, false, kWithVariance>(t.dst, t.mean, t.spread, t.x, t.gamma, t.beta, 1e-5F, {3, t.columns, t.pitch},
                                          t.separate);
  });
  add("Normalize", "no gamma", [](const Tensors& t) {
    Normalize<U, T, false, NLCFG_NOGAMMA>(t.dst, t.spread, In<float>({0.3F, -2, 0}), In<float>({0.7F, 0, INFINITY}),
                                          t.x, t.gamma, t.beta, 0, {3, t.columns, t.pitch});
  });
  if constexpr (std::is_same_v<T, U> && !std::is_same_v<T, bfloat16_t>) {
    add("LayerNorm", "of padded rows", [](const Tensors& t) {
      LayerNorm<T>(t.dst, t.Own(t.mean), t.Own(t.spread), t.x, t.gamma, t.beta, T(1e-3F), t.plain);
    });
    AddOtherNorms<T>(add);
    add("RmsNorm", "", [](const Tensors& t) { RmsNorm<T>(t.dst, t.x, t.gamma, T(1e-3F), t.rms); });
  }
  if constexpr (std::is_same_v<U, float>) {
    cases.push_back({"Normalize", kDTypeOf<T>, "any variance", [](Trial& trial) {
                       const auto dst = trial.Result<T>(99 * 16);
                       const auto rstd = trial.Result<float>(99);
                       const auto mean = trial.Source<float>(99);
                       const auto variance = trial.Source<float>(99);
                       const auto x = trial.Source<T>(99 * 16);
                       const auto factors = trial.Source<U>(32);
                       Normalize<U, T>(dst, rstd, mean, variance, x, factors, factors[16], 1e-9F, {99, 13, 16});
                     }});
  }
}

template <typename T, const WelfordUpdateConfig& kConfig>
void AddWelfordUpdate(Cases& cases) {
  cases.push_back({"WelfordUpdate", kDTypeOf<T>, kConfig.isInplace ? "keeping the rest" : "", [](Trial& trial) {
                     const auto mean = trial.Result<float>(208);
                     const auto squares = trial.Result<float>(208);
                     const auto before = trial.Source<float>(416);
                     WelfordUpdate<T, float, false, kConfig>(mean, squares, before, before[208], trial.Source<T>(208),
                                                             {1, 208, 147, 1 / 3.0F});
                   }});
}

template <const WelfordFinalizeConfig& kConfig>
void AddWelfordFinalize(Cases& cases) {
  for (const std::string_view form : {"even", "tail", "counts"}) {
    for (const uint32_t length : {8, 40, 64, 120, 328, 8200}) {
      cases.push_back({"WelfordFinalize", DType::kFloat32, fmt::format("{} {}: {}", form, kConfig.isCorrection, length),
                       [=](Trial& trial) {
                         const auto mean = trial.Result<float>(1);
                         const auto variance = trial.Result<float>(1);
                         const auto before = In(trial.Moderate<float>(size_t{2} * length));
                         const uint32_t tail = form == "even" ? 0 : 3;
                         const auto total = static_cast<float>(7 * length - tail);
                         const WelfordFinalizePara params = {
                             7,         length,         7, length - tail, 6, tail, 1 / static_cast<float>(length),
                             1 / total, 1 / (total - 1)};
                         if (form != "counts")
                           return WelfordFinalize<false, kConfig>(mean, variance, before, before[length], params);
                         std::vector<int32_t> counts(length);
                         for (int32_t& count : counts) count = 7 + static_cast<int32_t>(3 * trial.Unit());
                         WelfordFinalize<false, kConfig>(mean, variance, before, before[length], In(counts), params);
                       }});
    }
  }
}

}  // namespace

void AddNormCases(Cases& cases) {
  AddNorms<half, half>(cases);
  AddNorms<bfloat16_t, bfloat16_t>(cases);
  ForEachType<half, bfloat16_t, float>([&]<typename T>(T) {
    AddNorms<T, float>(cases);
    AddWelfordUpdate<T, WFUPDATE_DEFAULT_CFG>(cases);
    AddWelfordUpdate<T, kKeepingTheRest>(cases);
  });
  cases.push_back({"LayerNorm", DType::kFloat32, "one long row:", [](Trial& trial) {
                     NormTensors<float, float> t(trial, 8);
                     constexpr uint32_t kLength = 16400;
                     t.separate.rLength = kLength;
                     t.separate.rHeadLength = 16384;
                     t.separate.k2Rec = 0x1p-15F;
                     const auto x = In(trial.Moderate<float>(kLength));
                     LayerNorm<float, float>(trial.Result<float>(kLength), t.mean, t.spread, x, x, x, 1e-5F,
                                             {1, kLength, kLength}, t.separate);
                   }});
  AddLargeGroups<half>(cases);
  AddLargeGroups<float>(cases);
  AddWelfordFinalize<WFFINALIZE_DEFAULT_CFG>(cases);
  AddWelfordFinalize<kCorrected>(cases);
}

}  // namespace ascsim::test
