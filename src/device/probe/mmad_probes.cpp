#include <random>

#include "base/fail.h"
#include "chips/chips.h"
#include "device/probe/kernels/steps.h"
#include "device/probe/probe.h"
#include "numerics/elements.h"

namespace ascsim::calibration {
namespace {

constexpr size_t kTileSide = 16;
constexpr size_t kTileResults = kTileSide * kTileSide;
constexpr size_t kMmadResults = MmadProbe::kSums + MmadProbe::kLoneFactors + MmadProbe::kSubnormals;

// Draws the rows of A, or the columns of B. The standard fixes this engine's stream.
class FactorSource {
 public:
  FactorSource(DType type, bool is_left, ProbeSet set)
      : format_(FloatFormatOf(type)), is_left_(is_left), random_(2 * static_cast<uint64_t>(set) + (is_left ? 1 : 0)) {}

  std::vector<uint64_t> AllRows() {
    std::vector<uint64_t> factors;
    for (size_t row = 0; row < kMmadResults / kTileSide; ++row) {
      const size_t first_result = row / kTileSide * kTileResults;
      for (size_t k = 0; k < probe::kDepth; ++k) {
        factors.push_back(first_result < MmadProbe::kSums                        ? SumFactor(row, k, factors)
                          : first_result < kMmadResults - MmadProbe::kSubnormals ? LoneFactor(row, k)
                                                                                 : SubnormalFactor(row));
      }
    }
    return factors;
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % limit); }

  uint64_t Power(int exponent) const { return static_cast<uint64_t>(exponent + format_.bias) << format_.fraction_bits; }

  uint64_t InBinade(int exponent) {
    return Power(exponent) | (random_() & (format_.sign() | (format_.smallest_normal() - 1)));
  }

  // Products of like size show the block length and the rounding. In every other tile, two large products cancel in
  // each four, so that what is left shows how many bits of the small ones were kept.
  uint64_t SumFactor(size_t row, size_t k, const std::vector<uint64_t>& earlier) {
    constexpr int kLarge = 12;
    if (row / kTileSide % 2 == 1) return InBinade(Below(7) - 3);
    if (k % 4 == 0) return InBinade(kLarge);
    if (k % 4 == 1) return earlier.back() ^ (is_left_ ? format_.sign() : 0);
    return InBinade(kLarge - static_cast<int>(row % kTileSide * 3 / 2) - Below(3));
  }

  // B picks one element of each row of A. Half of those are ties, at every position of the fraction.
  uint64_t LoneFactor(size_t row, size_t k) {
    if (!is_left_) return k == row % probe::kDepth ? Power(0) : 0;
    const uint64_t value = InBinade(Below(7) - 3);
    const uint64_t half_unit = uint64_t{1} << Below(format_.fraction_bits);
    return Below(2) == 0 ? value : (value & ~(half_unit - 1)) | half_unit;
  }

  // Subnormal factors, and normal ones whose products are subnormal.
  uint64_t SubnormalFactor(size_t row) {
    if (!is_left_) return InBinade(row % 2 == 0 ? 8 : -8);
    return InBinade(static_cast<int>(row % 2) - format_.bias);
  }

  num::FloatFormat format_;
  bool is_left_;
  std::mt19937_64 random_;
};

}  // namespace

MmadProbe::MmadProbe(DType factor, num::Hf32 hf32, ProbeSet set)
    : factor_(factor),
      hf32_(hf32),
      a_(FactorSource(factor, true, set).AllRows()),
      b_(FactorSource(factor, false, set).AllRows()) {}

std::string MmadProbe::name() const {
  if (hf32_ != num::Hf32::kOff) return hf32_ == num::Hf32::kNearestEven ? "hf32_mmad" : "hf32_other_mmad";
  return factor_ == DType::kFloat16 ? "half_mmad" : factor_ == DType::kBfloat16 ? "bfloat16_mmad" : "float_mmad";
}

uint64_t MmadProbe::Predict(size_t result, const NumericModel& model) const {
  const size_t row = result / kTileSide;
  const size_t column = result / kTileResults * kTileSide + result % kTileSide;
  return num::DotProduct(factor_, hf32_, 0, {&a_[row * probe::kDepth], probe::kDepth},
                         {&b_[column * probe::kDepth], probe::kDepth}, {&model});
}

// With one fractal across, A's layout and B's are the same: 16 lines of 32 bytes for each step along k.
Tensor MmadProbe::InFractalOrder(const std::vector<uint64_t>& rows) const {
  const size_t width = 256 / BitWidth(factor_);
  Tensor fractals(factor_, {static_cast<int64_t>(rows.size())});
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t row = i / probe::kDepth;
    const size_t k = i % probe::kDepth;
    const size_t tile = row / kTileSide * kTileSide * probe::kDepth;
    fractals.SetBits(tile + (k / width * kTileSide + row % kTileSide) * width + k % width, rows[i]);
  }
  return fractals;
}

Probe MmadProbe::AsProbe() const {
  const probe::Types types = factor_ == DType::kFloat16    ? probe::kHalfToFloat
                             : factor_ == DType::kBfloat16 ? probe::kBfloat16ToFloat
                                                           : probe::kFloatToFloat;
  const auto predict = [*this](const NumericModel& model) {
    Tensor results(DType::kFloat32, {kMmadResults});
    for (size_t i = 0; i < kMmadResults; ++i) results.SetBits(i, Predict(i, model));
    return results;
  };
  const isa::Variant variant = hf32_ == num::Hf32::kOff ? isa::Variant::kUsual : isa::Variant::kHf32;
  const std::string_view behaviour = chips::EvidenceOf(Opcode::kMmad, factor_, factor_, variant).name;
  return {name(),
          ProbeCase("cube.asc", {InFractalOrder(a_), InFractalOrder(b_)}, DType::kFloat32, {1, kMmadResults},
                    {types, static_cast<uint64_t>(hf32_), kMmadResults / kTileResults}),
          KernelType::kCube,
          {{fmt::format("{}{}", behaviour, hf32_ == num::Hf32::kOtherMode ? " in the second mode" : ""), behaviour,
            predict}}};
}

}  // namespace ascsim::calibration
