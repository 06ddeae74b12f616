// Where a table's coefficients come from. Only operations that IEEE 754 fixes are used, so every host gets the same.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "base/names.h"
#include "numerics/interpolation.h"

namespace ascsim {
namespace num {
namespace {

// Lowest power first. For a segment of 1/32, the next term is below 2^-60.
using TaylorSeries = std::array<double, 12>;

double PowerOfTwoBySeries(double x) {
  double sum = 1;
  for (int n = 20; n > 0; --n) sum = 1 + sum * x * std::numbers::ln2 / n;
  return sum;
}

double LogarithmBySeries(double x) {
  const double s = (x - 1) / (x + 1);
  double sum = 0;
  for (int n = 39; n > 0; n -= 2) sum = 2.0 / n + sum * s * s;
  return s * sum;
}

// Of the curve at `position + u * width`, in powers of u.
TaylorSeries SeriesAt(Curve curve, double position, double width) {
  const double m = position < 1 ? 1 + position : position;
  TaylorSeries terms = {curve == Curve::kReciprocal   ? 1 / m
                        : curve == Curve::kPowerOfTwo ? PowerOfTwoBySeries(position)
                        : curve == Curve::kRoot       ? std::sqrt(position < 1 ? m : 2 * m)
                                                      : LogarithmBySeries(m)};
  for (int n = 1; n < static_cast<int>(terms.size()); ++n) {
    const double last = terms[n - 1];
    terms[n] = width * (curve == Curve::kReciprocal   ? -last / m
                        : curve == Curve::kPowerOfTwo ? last * std::numbers::ln2 / n
                        : curve == Curve::kRoot       ? last * (1.5 - n) / (n * m)
                                                      : (n == 1 ? 1 : last * (1 - n) / n) / m);
  }
  return terms;
}

double SumOfSeries(const TaylorSeries& terms, double u) {
  double sum = 0;
  for (size_t n = terms.size(); n-- > 0;) sum = sum * u + terms[n];
  return sum;
}

TaylorSeries Derivative(const TaylorSeries& terms) {
  TaylorSeries slope = {};
  for (size_t n = 1; n < terms.size(); ++n) slope[n - 1] = static_cast<double>(n) * terms[n];
  return slope;
}

using FourPoints = std::array<double, 4>;

FourPoints DividedDifferences(const FourPoints& u, FourPoints values) {
  for (size_t order = 1; order < u.size(); ++order) {
    for (size_t i = u.size() - 1; i >= order; --i) values[i] = (values[i] - values[i - 1]) / (u[i] - u[i - order]);
  }
  return values;
}

// Remez's method on [0, 1]: the best quadratic leaves errors of one size and alternating signs at four extremes.
std::array<double, 3> BestQuadratic(const TaylorSeries& terms) {
  TaylorSeries error = terms;
  error[0] = error[1] = error[2] = 0;
  FourPoints u = {0, 0.25, 0.75, 1};
  for (int round = 0; round < 4; ++round) {
    FourPoints values;
    for (size_t i = 0; i < u.size(); ++i) values[i] = SumOfSeries(error, u[i]);
    FourPoints newton = DividedDifferences(u, values);
    const FourPoints signs = DividedDifferences(u, {1, -1, 1, -1});
    for (size_t i = 0; i < 3; ++i) newton[i] -= signs[i] * newton[3] / signs[3];
    error[0] -= newton[0];
    error[1] -= newton[1] - newton[2] * u[1];
    error[2] -= newton[2];
    const TaylorSeries slope = Derivative(error);
    for (const size_t i : {1, 2}) u[i] -= SumOfSeries(slope, u[i]) / SumOfSeries(Derivative(slope), u[i]);
  }
  return {terms[0] - error[0], terms[1] - error[1], terms[2] - error[2]};
}

// It owns nothing, so copies of a model count no references, and it lasts for threads that outlive `main`.
std::shared_ptr<const Interpolation> Unowned(const Interpolation* table) { return {std::shared_ptr<void>(), table}; }

}  // namespace

BestQuadratics BestQuadraticsOf(Curve curve, uint32_t segment_bits) {
  const int segments = 1 << segment_bits;
  const double width = 1.0 / segments;
  BestQuadratics best;
  for (int row = 0; row < (curve == Curve::kRoot ? 2 : 1) * segments; ++row) {
    const auto [c0, c1, c2] = BestQuadratic(SeriesAt(curve, row * width, width));
    best.push_back({c0, c1 / width, c2 / (width * width)});
  }
  return best;
}

std::vector<Quadratic> RoundedRows(const BestQuadratics& best, const TableWidths& widths) {
  const auto rounded = [](double value, uint32_t bits) -> int64_t {
    return std::llround(value * static_cast<double>(int64_t{1} << bits));
  };
  std::vector<Quadratic> rows;
  rows.reserve(best.size());
  for (const auto& [c0, c1, c2] : best) {
    rows.push_back({rounded(c0, widths.c0), rounded(c1, widths.c1), rounded(c2, widths.c2)});
  }
  return rows;
}

std::vector<Quadratic> UsualRows(Curve curve, const TableWidths& widths) {
  return RoundedRows(BestQuadraticsOf(curve, widths.segment), widths);
}

std::string Describe(const Interpolation* table) {
  if (table == nullptr) return kCorrectlyRounded;
  std::string text = "a table with ";
  for (const WidthField& width : WidthsOf(table->curve))
    text += fmt::format("{} {}, ", width.name, table->widths.*width.field);
  const std::vector<Quadratic> usual = UsualRows(table->curve, table->widths);
  size_t own = 0;
  for (size_t row = 0; row < usual.size(); ++row) own += usual[row] != table->rows[row] ? 1 : 0;
  return text + fmt::format("rounding {}{} and {} rows of its own", Name(table->rounding),
                            table->covers_subnormals ? ", covers_subnormals" : "", own);
}

std::shared_ptr<const Interpolation> Shared(Interpolation table) {
  for (const auto& recorded : {RecordedDivTable(), RecordedExpTable()}) {
    if (table == *recorded) return recorded;
  }
  return std::make_shared<Interpolation>(std::move(table));
}

}  // namespace num

std::shared_ptr<const Interpolation> RecordedDivTable() {
  static const Interpolation* const table = [] {
    auto* div = new Interpolation{num::Curve::kReciprocal, num::kRecordedDivWidths};
    div->rows = num::UsualRows(div->curve, div->widths);
    // These two lie within 0.005 of a tie, and the device has the other neighbour.
    ++div->rows[8][1];
    ++div->rows[113][2];
    return div;
  }();
  return num::Unowned(table);
}

std::shared_ptr<const Interpolation> RecordedExpTable() {
  static const auto* const table =
      new Interpolation{.curve = num::Curve::kPowerOfTwo,
                        .widths = num::kRecordedExpWidths,
                        .rows = num::UsualRows(num::Curve::kPowerOfTwo, num::kRecordedExpWidths)};
  return num::Unowned(table);
}

}  // namespace ascsim
