// Choosing the Cube's parameters. A candidate has to explain every sum; if none does, the default stays.
#include <algorithm>

#include "base/fail.h"
#include "device/probe/observations.h"

namespace ascsim::calibration {
namespace {

using Candidates = std::vector<NumericModel>;

constexpr Rounding kCandidateRoundings[] = {Rounding::kNearestEven, Rounding::kNearestAway, Rounding::kTrunc,
                                            Rounding::kFloor,       Rounding::kCeil,        Rounding::kOdd};

class MmadFit {
 public:
  MmadFit(const Observations& observations, NumericModel& model, std::vector<std::string>& notes)
      : observations_(observations), model_(model), notes_(notes) {}

  void FitAccumulation(DType factor, num::Hf32 hf32, Accumulation NumericModel::*field) {
    Candidates candidates;
    NumericModel candidate = model_;
    for (uint32_t block = 1; block <= 64; block *= 2) {
      for (uint32_t sum_bits = 0; sum_bits <= 47; ++sum_bits) {
        for (const Rounding rounding : kCandidateRoundings) {
          for (const bool joins_last : {false, true}) {
            candidate.*field = {block, sum_bits, rounding, joins_last};
            candidates.push_back(candidate);
          }
        }
      }
    }
    Choose({factor, hf32, ProbeSet::kFitted}, 0, MmadProbe::kSums, std::move(candidates), "accumulation");
  }

  void FitHf32Width() {
    Candidates candidates(22, model_);
    for (uint32_t i = 0; i < candidates.size(); ++i) candidates[i].hf32_fraction_bits = i + 1;
    ChooseByLoneFactors(num::Hf32::kNearestEven, std::move(candidates), "width");
  }

  void FitHf32Rounding() {
    Candidates candidates;
    for (const Rounding rounding : kCandidateRoundings) candidates.emplace_back(model_).hf32_other_rounding = rounding;
    ChooseByLoneFactors(num::Hf32::kOtherMode, std::move(candidates), "rounding");
  }

 private:
  void ChooseByLoneFactors(num::Hf32 hf32, Candidates candidates, std::string_view question) {
    Choose({DType::kFloat32, hf32, ProbeSet::kFitted}, MmadProbe::kSums, MmadProbe::kLoneFactors, std::move(candidates),
           question);
  }

  void Choose(const MmadProbe& probe, size_t first, size_t count, Candidates candidates, std::string_view question) {
    const auto observation = std::ranges::find(observations_, probe.name(), &Observation::probe);
    if (observation == observations_.end()) return;
    const auto misses = [&](const NumericModel& candidate) {
      // An odd stride visits every result, and every kind of tile early, so that a wrong candidate soon fails.
      constexpr size_t kStride = 283;
      for (size_t step = 1; step <= count; ++step) {
        const size_t i = first + step * kStride % count;
        if (probe.Predict(i, candidate) != observation->results.Bits(i)) return true;
      }
      return false;
    };
    std::erase_if(candidates, misses);
    if (candidates.size() > 1) {
      notes_.push_back(fmt::format("the probes do not tell {} candidates for the {} of {} apart", candidates.size(),
                                   question, observation->series.instruction));
    }
    if (!candidates.empty() && misses(model_)) model_ = candidates.front();
  }

  const Observations& observations_;
  NumericModel& model_;
  std::vector<std::string>& notes_;
};

}  // namespace

void FitMmad(const Observations& observations, NumericModel& model, std::vector<std::string>& notes) {
  MmadFit fit(observations, model, notes);
  fit.FitAccumulation(DType::kFloat16, num::Hf32::kOff, &NumericModel::half_mmad);
  fit.FitAccumulation(DType::kBfloat16, num::Hf32::kOff, &NumericModel::bfloat16_mmad);
  fit.FitAccumulation(DType::kFloat32, num::Hf32::kOff, &NumericModel::float_mmad);
  fit.FitHf32Width();
  fit.FitAccumulation(DType::kFloat32, num::Hf32::kNearestEven, &NumericModel::hf32_mmad);
  fit.FitHf32Rounding();
}

}  // namespace ascsim::calibration
