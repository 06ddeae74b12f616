// Choosing the tables of float Div, Exp, Ln and Sqrt: first the widths, then the rows that depart from the usual ones.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "base/fail.h"
#include "chips/chips.h"
#include "device/probe/observations.h"
#include "numerics/interpolation.h"

namespace ascsim::calibration {
namespace {

using num::Curve;

struct Sample {
  uint32_t x;
  uint32_t y;  // The operand that selects the row.
  uint32_t result;
};

using Samples = std::vector<Sample>;

constexpr double kAnyCost = std::numeric_limits<double>::infinity();
constexpr Rounding kTableRoundings[] = {Rounding::kNearestAway, Rounding::kNearestEven, Rounding::kTrunc};

// How far the table is from the results, or some figure above `limit`. Unlike a count of misses, this falls as a
// candidate comes near.
double CostOf(const Interpolation& table, const Samples& samples, double limit = kAnyCost) {
  constexpr double kOutlier = 0x1p-18;
  double cost = 0;
  for (const auto& [x, y, result] : samples) {
    const uint32_t predicted = num::Interpolate(table, x, y).value_or(result);
    if (predicted == result) continue;
    const double actual = std::bit_cast<float>(result);
    const double size = std::max(std::abs(actual), table.curve == Curve::kLogarithm ? 1.0 : 0.0);
    cost += std::min(kOutlier, std::abs(std::bit_cast<float>(predicted) - actual) / size);
    if (cost > limit) break;
  }
  return cost;
}

// Walks downhill from the widest table of one number of segments.
class WidthSearch {
 public:
  WidthSearch(Curve curve, uint32_t segment_bits)
      : fields_(num::WidthsOf(curve).subspan(1)), best_(num::BestQuadraticsOf(curve, segment_bits)), table_{curve} {
    table_.widths.segment = segment_bits;
    for (const num::WidthField& width : fields_) table_.widths.*width.field = width.most;
    table_ = WithWidths(table_.widths);
  }

  const Interpolation& table() const { return table_; }
  double cost() const { return cost_; }

  // Two cuts can stand in for each other, so a step of one width alone may lead nowhere.
  void Descend(const Samples& samples) {
    cost_ = CostOf(table_, samples);
    while (cost_ > 0 && (MoveOne(samples) || MoveTwo(samples))) {
    }
  }

 private:
  // A cut that drops nothing gets the least such width, so that one table has one description.
  Interpolation WithWidths(num::TableWidths widths) const {
    for (const num::WidthField& width : fields_) {
      widths.*width.field = std::clamp(widths.*width.field, width.least, width.most);
    }
    widths.distance = std::min(widths.distance, widths.argument);
    widths.square = std::min(widths.square, 2 * widths.distance);
    return {table_.curve, widths, table_.rounding, false, num::RoundedRows(best_, widths)};
  }

  bool Try(Interpolation candidate, const Samples& samples) {
    if (cost_ == 0 || candidate == table_) return false;
    const double cost = CostOf(candidate, samples, cost_);
    if (cost >= cost_) return false;
    cost_ = cost;
    table_ = std::move(candidate);
    return true;
  }

  bool MoveOne(const Samples& samples) {
    const double before = cost_;
    for (const Rounding rounding : kTableRoundings) {
      Interpolation candidate = table_;
      candidate.rounding = rounding;
      Try(std::move(candidate), samples);
    }
    for (const num::WidthField& width : fields_) {
      num::TableWidths widths = table_.widths;
      for (uint32_t bits = width.least; bits <= width.most; ++bits) {
        widths.*width.field = bits;
        Try(WithWidths(widths), samples);
      }
    }
    return cost_ < before;
  }

  bool MoveTwo(const Samples& samples) {
    const double before = cost_;
    for (size_t i = 0; i < fields_.size(); ++i) {
      for (size_t j = 0; j < fields_.size(); ++j) {
        if (i != j) MoveBeside(fields_[i], fields_[j], samples);
      }
    }
    return cost_ < before;
  }

  // One width takes a step, or stops cutting, while the other takes every value.
  void MoveBeside(const num::WidthField& stepping, const num::WidthField& free, const Samples& samples) {
    num::TableWidths widths = table_.widths;
    const uint32_t now = widths.*stepping.field;
    for (const uint32_t step : {now - 1, now + 1, stepping.most}) {
      if (step == now || step < stepping.least || step > stepping.most) continue;
      widths.*stepping.field = step;
      for (uint32_t bits = free.least; bits <= free.most; ++bits) {
        widths.*free.field = bits;
        Try(WithWidths(widths), samples);
      }
    }
  }

  std::span<const num::WidthField> fields_;  // All but the segments.
  num::BestQuadratics best_;
  Interpolation table_;
  double cost_ = 0;
};

// A designer's rounding of a coefficient may differ from ours. The nearest row that explains its segment wins.
void RefitRows(Interpolation& table, const Samples& samples) {
  constexpr int64_t kReach = 2;
  std::vector<num::Quadratic> steps;
  for (int64_t c0 = -kReach; c0 <= kReach; ++c0) {
    for (int64_t c1 = -kReach; c1 <= kReach; ++c1) {
      for (int64_t c2 = -kReach; c2 <= kReach; ++c2) steps.push_back({c0, c1, c2});
    }
  }
  std::ranges::stable_sort(steps, {}, [](const num::Quadratic& s) { return s[0] * s[0] + s[1] * s[1] + s[2] * s[2]; });
  std::vector<Samples> by_row(table.rows.size());
  for (const Sample& sample : samples) {
    if (num::Interpolate(table, sample.x, sample.y)) by_row[num::RowOf(table, sample.y)].push_back(sample);
  }
  for (size_t row = 0; row < by_row.size(); ++row) {
    const num::Quadratic usual = table.rows[row];
    const bool fits = std::ranges::any_of(steps, [&](const num::Quadratic& step) {
      table.rows[row] = {usual[0] + step[0], usual[1] + step[1], usual[2] + step[2]};
      return CostOf(table, by_row[row], 0) == 0;
    });
    if (!fits) table.rows[row] = usual;
  }
}

Samples Thinned(const Samples& samples, size_t count) {
  Samples few;
  for (size_t i = 0; i < samples.size(); i += samples.size() / count + 1) few.push_back(samples[i]);
  return few;
}

Interpolation SearchTables(Curve curve, const Samples& samples) {
  const Samples few = Thinned(samples, 2048);
  const num::WidthField& segments = num::WidthsOf(curve).front();
  std::vector<WidthSearch> searches;
  for (uint32_t bits = segments.least; bits <= segments.most; ++bits) searches.emplace_back(curve, bits).Descend(few);
  WidthSearch& best = *std::ranges::min_element(searches, {}, &WidthSearch::cost);
  best.Descend(samples);
  Interpolation table = best.table();
  RefitRows(table, samples);
  return table;
}

class TableFit {
 public:
  TableFit(const Observations& all, const num::InterpolationParameter& parameter, NumericModel& model)
      : parameter_(parameter), model_(model) {
    const std::string_view behaviour = chips::EvidenceOf(num::FunctionOf(parameter.curve), DType::kFloat32).name;
    std::ranges::copy_if(all, std::back_inserter(observations_),
                         [&](const Observation& one) { return one.series.behaviour == behaviour; });
    misses_ = CountMisses(observations_, model_);
  }

  void Run(std::vector<std::string>& notes) {
    const std::shared_ptr<const Interpolation> usual = model_.*parameter_.table;
    Offer(nullptr);
    if (misses_ == 0) return;
    const Samples samples = OrdinarySamples();
    if (usual != nullptr) {
      Interpolation refitted = *usual;
      RefitRows(refitted, samples);
      OfferBothRanges(std::move(refitted));
    }
    if (misses_ == 0) return;
    OfferBothRanges(SearchTables(parameter_.curve, samples));
    if (const auto& table = model_.*parameter_.table; misses_ == 0 && table != nullptr)
      NoteOpenWidths(*table, samples, notes);
  }

 private:
  Samples OrdinarySamples() const {
    Samples samples;
    for (const auto& [probe, series, results] : observations_) {
      for (uint64_t i = 0, count = results.size(); i < count; ++i) {
        const auto at = [i](const Tensor& tensor) { return static_cast<uint32_t>(tensor.Bits(i)); };
        const Sample sample = {at(series.operands.front()), at(series.operands.back()), at(results)};
        if (std::isnormal(std::bit_cast<float>(sample.result))) samples.push_back(sample);
      }
    }
    return samples;
  }

  // Some table is always a little nearer by chance, so a candidate has to halve the misses.
  void Offer(std::shared_ptr<const Interpolation> table) {
    NumericModel candidate = model_;
    candidate.*parameter_.table = std::move(table);
    const uint64_t misses = CountMisses(observations_, candidate);
    if (2 * misses >= misses_) return;
    misses_ = misses;
    model_ = candidate;
  }

  void OfferBothRanges(Interpolation table) {
    for (const bool covers_subnormals : {false, true}) {
      table.covers_subnormals = covers_subnormals;
      Offer(num::Shared(table));
    }
  }

  void NoteOpenWidths(const Interpolation& table, const Samples& samples, std::vector<std::string>& notes) const {
    for (const num::WidthField& width : num::WidthsOf(table.curve).subspan(1)) {
      for (const uint32_t bits : {table.widths.*width.field - 1, table.widths.*width.field + 1}) {
        Interpolation other = table;
        other.widths.*width.field = bits;
        if (bits < width.least || bits > width.most || other.widths.distance > other.widths.argument) continue;
        if (CostOf(other, samples, 0) > 0) continue;
        notes.push_back(fmt::format("the probes do not fix {} of {}; {} fits too", width.name, parameter_.name, bits));
      }
    }
  }

  const num::InterpolationParameter& parameter_;
  NumericModel& model_;
  Observations observations_;
  uint64_t misses_ = 0;
};

}  // namespace

void FitInterpolations(const Observations& observations, NumericModel& model, std::vector<std::string>& notes) {
  for (const num::InterpolationParameter& parameter : num::kInterpolations) {
    TableFit(observations, parameter, model).Run(notes);
  }
}

}  // namespace ascsim::calibration
