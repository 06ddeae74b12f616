// The Bessel functions.
#include <utility>

#include "library/simt/formulas.h"

namespace ascsim::simt::math {
namespace {

constexpr float kTwoOverPi = 0.636619772F;

// Past this, the functions of orders 0 and 1 are zero.
constexpr float kBesselLimit = 1e13F;

// x minus a zero of the function, which is high + low.
float Past(float x, float high, float low) { return (x - high) - low; }

// The device's casts clamp, and its integers wrap.
uint64_t ClampedCount(float x) { return x > 0 ? static_cast<uint64_t>(x) : 0; }
float Wrapped(uint64_t value) { return static_cast<float>(static_cast<int32_t>(value)); }

// sin(x - pi / 4 + more_quarters * pi / 2). The polynomials get angles beyond their range if x is large.
float ShiftedSine(float x, uint64_t more_quarters) {
  const uint64_t first = ClampedCount(x * kTwoOverPi);
  for (const float part : {-kPi / 2, 4.371139e-8F}) x = Fused(static_cast<float>(first), part, x);
  const uint64_t second = ClampedCount(x * kTwoOverPi);
  const float rest = Fused(static_cast<float>(second), -kPi / 2, x) - kPi / 4;
  const uint64_t quarters = first + second + more_quarters;
  const float value = quarters % 2 == 0 ? SinOfSmall(rest) : CosOfSmall(rest);
  return (quarters & 2) == 0 ? value : 0 - value;
}

float Wave(float x, Terms amplitude, Terms phase, uint64_t quarters) {
  const float inverse = Inverse(x);
  const float angle = Fused(Polynomial(inverse * inverse, phase), inverse, x);
  return ShiftedSine(angle, quarters) * (Polynomial(inverse * inverse, amplitude) * (Rsqrt(x) * 0.7978846F));
}

float WaveOfOrder0(float x, uint64_t quarters) {
  return Wave(x, {5.848699569702148F, -0.5428466796875F, 0.103515625F, -0.0625F, 1},
              {1.6380658830915178F, -0.2095703125F, 0.06510416666666666F, -0.125F}, quarters);
}

float WaveOfOrder1(float x, uint64_t quarters) {
  return Wave(x, {-7.739953994751F, 0.8052978515625F, -0.193359375F, 0.1875F, 1},
              {-2.3693978445870534F, 0.3708984375F, -0.1640625F, 0.375F}, quarters);
}

float TimesPolynomial(float x, Terms terms) { return x * Polynomial(x, terms); }

float TimesLaterZerosOfJ0(float value, float x) {
  return value * Past(x, 5.520078F, -7.1934145e-8F) * Past(x, 8.653728F, 3.8147791e-7F);
}

float SmallJ1(float x) {
  return TimesPolynomial(Past(x, 3.831706F, -7.685059e-8F),
                         {9.206492556e-14F, 9.126927192e-13F, -2.641634001e-11F, -2.014359882e-10F, 4.525844770e-09F,
                          2.701145918e-08F, -5.348958058e-07F, -2.360248564e-06F, 4.121127279e-05F, 1.191702295e-04F,
                          -1.807559530e-03F, -2.554892713e-03F, 3.301389139e-02F}) *
         Past(x, 7.015587F, -1.8321172e-7F) * x;
}

// e^x / sqrt(x) times a polynomial in 1 / x, in an order that puts off the overflow.
float Growth(float x, Terms terms) {
  const float factor = Polynomial(Inverse(x), terms) * Rsqrt(x);
  const float root = Exp(x * 0.5F);
  return MulAdd(factor * (root - 1), root + 1, factor);
}

// The amplitude and the phase of Hankel's expansion.
struct Hankel {
  Hankel(int32_t n, float x, bool has_third_term) {
    const float mu = Wrapped(4 * static_cast<uint64_t>(n) * static_cast<uint64_t>(n));
    const float q = (2 * x) * (2 * x);
    float sum = 1 + Divide(mu - 1, 2 * q) + Divide(3 * (mu - 1) * (mu - 9), q * q * 8);
    if (has_third_term) sum += Divide(15 * (mu - 1) * (mu - 9) * (mu - 25), q * q * q * 8 * 6);
    amplitude = Sqrt(Divide(sum * 2, kPi * x));

    const float first = 4 * x;
    const float third = first * (first * first);
    const float fifth = third * (first * first);
    phase = Divide(mu - 1, 2 * first) + Divide((mu - 1) * (mu - 25), 6 * third) +
            Divide((mu - 1) * (MulAdd(mu, mu, -114 * mu) + 1073), 5 * fifth);
  }

  float amplitude;
  float phase;
};

float JnByExpansion(int32_t n, float x) {
  const Hankel wave(n, x, false);
  const auto [sin_x, cos_x] = SinCos(x);
  const auto [sin_n, cos_n] = SinCos((static_cast<float>(n) * 0.5F + 0.25F) * kPi);
  const auto [sin_phase, cos_phase] = SinCos(wave.phase);
  const float cosine = MulAdd(cos_x, cos_n, sin_x * sin_n);
  const float sine = MulAdd(sin_x, cos_n, -(cos_x * sin_n));
  return MulAdd(cos_phase, cosine, -(sin_phase * sine)) * wave.amplitude;
}

float JnUpwards(int32_t n, float x) {
  float before = J0(x), value = J1(x);
  for (int32_t k = 1; k < n; ++k) before = std::exchange(value, Divide(2 * static_cast<float>(k) * value, x) - before);
  return value;
}

float JnBySeries(int32_t n, float x) {
  const float half_x = x * 0.5F;
  float log = MulAdd(static_cast<float>(n), Log(half_x), -Log(2));
  for (int64_t i = 3; i <= n; ++i) log -= Log(static_cast<float>(i));
  float term = 1, sum = 1;
  for (uint64_t i = 1; i < 14; ++i) {
    const float ratio = Divide(half_x * -half_x, Wrapped(i * (i + static_cast<uint64_t>(n))));
    sum = MulAdd(term, ratio, sum);
    term *= ratio;
  }
  return Exp(log) * sum;
}

// Miller's recurrence, from 30 orders higher.
float JnDownwards(int32_t n, float x) {
  const float large = Exp2(60);
  float above = 1e-30F, value = 0, sum = 0, scale = 1, wanted = 0;
  for (int64_t k = int64_t{n} + 29; k >= 0; --k) {
    const float factor = Divide(static_cast<float>(2 * (k + 1)), x);
    if (factor > 1 && std::abs(value) > large) {
      for (float* scaled : {&above, &value, &sum, &scale}) *scaled = Divide(*scaled, large);
    }
    above = std::exchange(value, MulAdd(factor, value, -above));
    if (k % 2 == 0) sum += 2 * value;
    if (k == n) wanted = Divide(value, scale);
  }
  return Divide(wanted, sum - value) * scale;
}

float YnByExpansion(int32_t n, float x) {
  const Hankel wave(n, x, true);
  const auto [sin_x, cos_x] = SinCos(x);
  const auto [sin_shift, cos_shift] = SinCos(MulAdd(static_cast<float>(n), kPi / 2, kPi / 4) - wave.phase);
  return MulAdd(sin_x, cos_shift, -(cos_x * sin_shift)) * wave.amplitude;
}

// The recurrence scales its values back to 1 as they grow: at every third step in the C form.
float YnUpwardsInC(int32_t n, float x) {
  const float two_over_x = Divide(2, x);
  float before = Y0(x), value = Y1(x), scale = 1, result = 0;
  for (int32_t k = 1; k < n; ++k) {
    const float factor = static_cast<float>(k) * two_over_x;
    result = MulAdd(factor, value, -before);
    before = std::exchange(value, result);
    if (k % 3 != 0 || !(factor > 1 && std::abs(value) > 1)) continue;
    const float inverse = Inverse(std::exchange(value, 1));
    for (float* scaled : {&before, &scale, &result}) *scaled *= inverse;
  }
  return Divide(result, scale);
}

float YnUpwardsInCpp(int32_t n, float x) {
  float before = Y0(x), value = Y1(x), scale = 1, result = 0;
  for (int32_t k = 1; k < n; ++k) {
    const float factor = Divide(2 * static_cast<float>(k), x);
    result = MulAdd(factor, value, -before);
    before = std::exchange(value, result);
    if (k == 1 || !(factor > 1 && std::abs(value) > 1)) continue;
    for (float* scaled : {&before, &scale, &result}) *scaled = Divide(*scaled, value);
    value = 1;
  }
  return Divide(result, scale);
}

}  // namespace

Number I0(float x) {
  x = std::abs(x);
  if (std::isinf(x)) return x;
  if (x >= 9) return Growth(x, {0.34872168F, -0.0054563344F, 0.033347155F, 0.027889195F, 0.04987063F, 0.39894226F});
  return Polynomial(x * x, {1.551427e-19F, 1.4492505e-17F, 1.0687647e-14F, 2.3349575e-12F, 4.7306625e-10F,
                            6.7778003e-8F, 6.7820783e-6F, 0.00043402583F, 0.015625F, 0.25F, 1});
}

Number I1(float x) {
  if (std::isinf(x)) return x;
  if (std::abs(x) >= 8.085F) {
    return OrSignOf(
        Growth(std::abs(x), {-0.5028813F, 0.028471555F, -0.04873671F, -0.04641596F, -0.14960973F, 0.39894232F}), x);
  }
  return x * Polynomial(x * x, {2.7848253e-18F, 3.4224707e-16F, 1.6258002e-13F, 3.3142173e-11F, 5.6632734e-9F,
                                6.780027e-7F, 5.425474e-5F, 0.002604162F, 0.0625F, 0.5F});
}

Number J0(float x) {
  x = std::abs(x);
  if (x > kBesselLimit) return 0;
  if (x > 8) return WaveOfOrder0(x, 1);
  const float value = TimesPolynomial(
      Past(x, 2.4048254F, 1.087059e-7F),
      {9.619266247e-13F, 5.702105547e-12F, -4.398487105e-10F, 4.604940853e-10F, 5.847321173e-08F, 2.084518856e-09F,
       -5.452075416e-06F, -7.342953250e-06F, 3.017067874e-04F, 7.739535477e-04F, -7.283463700e-03F, -2.666820353e-02F});
  return TimesLaterZerosOfJ0(value, x);
}

Number J1(float x) {
  const float size = std::abs(x);
  if (size > kBesselLimit) return x == -kInf ? -0.F : 0.F;
  const float value = size > 8 ? WaveOfOrder1(size, 0) : SmallJ1(size);
  return x < 0 ? -value : value;
}

Number Jn(int32_t n, float x) {
  if (n == 0) return J0(x);
  if (n == 1) return J1(x);
  if (n < 0 || std::isnan(x)) return kNan;
  if (x == 0 || std::isinf(x)) return 0;
  const float size = std::abs(x);
  const auto order = static_cast<float>(n);
  const float value = order < size * 0.1F         ? JnByExpansion(n, size)
                      : order < size              ? JnUpwards(n, size)
                      : order > Divide(x * x, 10) ? JnBySeries(n, size)
                                                  : JnDownwards(n, size);
  return x < 0 && n % 2 != 0 ? -value : value;
}

Number Y0(float x) {
  if (!(x >= 0)) return kNan;
  if (x > kBesselLimit) return 0;
  if (x >= 8) return WaveOfOrder0(x, 0);
  if (x >= 2.19714133F) {
    return TimesPolynomial(Past(x, 7.08605099F, 7.30581178e-8F),
                           {8.146675423e-11F, 1.030741112e-09F, 1.610027889e-09F, 1.063494888e-08F, 6.693347461e-07F,
                            7.816005861e-07F, -4.836658731e-05F, 1.049324298e-05F, 2.142965752e-03F, -3.385610246e-03F,
                            -3.743254148e-02F, 9.592770584e-02F}) *
           Past(x, 3.95767832F, 1.01291178e-7F);
  }
  if (x >= 0.5F) {
    return TimesPolynomial(Past(x, 0.893576980F, -1.33579787e-8F),
                           {-4.485103697e-03F, 3.231012427e-02F, -1.014045593e-01F, 1.847167541e-01F, -2.253558856e-01F,
                            2.147535120e-01F, -1.959638733e-01F, 1.944536283e-01F, -2.040570397e-01F, 2.190628354e-01F,
                            -2.261730477e-01F, 2.205519494e-01F, -4.920781667e-01F, 8.794208015e-01F});
  }
  // With a fit of J0 of its own.
  const float fit =
      TimesPolynomial(Past(x, 2.4048254F, -1.087059e-7F),
                      {-1.026110251e-13F, 2.926116439e-12F, -6.819261288e-12F, -4.233725725e-10F, 5.903298799e-10F,
                       5.804848319e-08F, 1.808731234e-09F, -5.449918970e-06F, -7.343399316e-06F, 3.017029154e-04F,
                       7.739547690e-04F, -7.283461771e-03F, -2.666820378e-02F});
  return MulAdd(kTwoOverPi * TimesLaterZerosOfJ0(fit, x), Log(x),
                Polynomial(x, {0.0007977247950890495F, -0.016524315326267768F, 0.0001196180186F, 0.17759110676F,
                               7.4368805978e-7F, -0.07380430393219066F}));
}

Number Y1(float x) {
  if (!(x >= 0)) return kNan;
  if (x > kBesselLimit) return 0;
  if (x == 0) return -kInf;
  if (x >= 8) return -WaveOfOrder1(x, 1);
  if (x >= 3) {
    return TimesPolynomial(Past(x, 5.42968082F, 2.16514351e-7F),
                           {-4.575132868e-10F, 4.435273368e-09F, 3.963341878e-08F, -4.231424306e-07F, -4.201841643e-06F,
                            3.316061621e-05F, 2.516106023e-04F, -1.369325160e-03F, -8.495834725e-03F, 2.404736994e-02F,
                            1.074804589e-01F}) *
           Past(x, 8.59600544F, 4.28572861e-7F);
  }
  if (x >= 1.2F) {
    return TimesPolynomial(Past(x, 2.19714141F, -8.28892723e-8F),
                           {-7.210192066e-05F, 6.665645689e-05F, -3.106003176e-05F, 2.276838750e-04F, -5.566432475e-04F,
                            1.068050095e-03F, -2.582285756e-03F, 7.422557063e-03F, -4.799279782e-03F, -3.285740200e-02F,
                            -1.185144993e-01F, 5.207864124e-01F});
  }
  return MulAdd(kTwoOverPi * SmallJ1(x), Log(x), Divide(-kTwoOverPi, x)) +
         Polynomial(x, {0.0002798307076F, -0.0034028867918F, 0.0003643335439F, 0.0541922288594F, 3.339972037e-5F,
                        -0.1960600316F, 6.24278e-8F});
}

Number Yn(int32_t n, float x, Form form) {
  if (n < 0 && form == Form::kC) return kNan;
  if (x == 0) return -kInf;
  if (x == kInf) return 0;
  if (n < 0 || !(x > 0)) return kNan;
  if (n == 0) return Y0(x);
  if (n == 1) return Y1(x);
  const auto order = static_cast<float>(n);
  if (x < 1e-8F) {
    // The C++ form keeps the logarithm in an integer.
    const float log = form == Form::kC ? Lgamma(order) : Whole(Lgamma(order), Rounding::kTrunc);
    return Divide(-Exp(log), kPi) * Pow(Divide(2, x), order);
  }
  if (x > Wrapped(10 * static_cast<uint64_t>(n))) return YnByExpansion(n, x);
  return form == Form::kC ? YnUpwardsInC(n, x) : YnUpwardsInCpp(n, x);
}

}  // namespace ascsim::simt::math
