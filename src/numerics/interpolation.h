// Float Div, Exp, Ln and Sqrt as a device computes them: from a table that has one quadratic for each segment.
// docs/reference/numerics.md describes the steps.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "numerics/kernels.h"

namespace ascsim {
namespace num {

// What the table holds, for m in [1, 2) and f in [0, 1).
enum class Curve : uint8_t {
  kReciprocal,  // 1 / m, for Div.
  kPowerOfTwo,  // 2^f, for Exp.
  kLogarithm,   // ln m
  kRoot,        // The root of m, and in a second half that of 2m.
};

// Each counts bits after the point. A cut drops the lower bits of a magnitude.
struct TableWidths {
  bool operator==(const TableWidths&) const = default;

  uint32_t segment = 0;  // These choose the segment. The rest is d, the distance from its start.
  uint32_t c0 = 0;       // The quadratic is c0 + c1 d + c2 d^2.
  uint32_t c1 = 0;
  uint32_t c2 = 0;
  uint32_t distance = 0;   // d is cut to this before it is squared.
  uint32_t square = 0;     // Then d^2 is cut to this.
  uint32_t product = 0;    // Both products are cut to this.
  uint32_t argument = 23;  // Of m or f. Exp cuts x log2(e) to it, and the others take m as it is.
  uint32_t constant = 0;   // Exp rounds log2(e) to this, and Ln rounds ln 2.
};

struct WidthField {
  std::string_view name;
  uint32_t TableWidths::*field;
  uint32_t least;
  uint32_t most;
};

// The widths that a table of this curve has, with the range of each.
std::span<const WidthField> WidthsOf(Curve curve);

using Quadratic = std::array<int64_t, 3>;

}  // namespace num

struct Interpolation {
  bool operator==(const Interpolation&) const = default;

  num::Curve curve;
  num::TableWidths widths;
  Rounding rounding = Rounding::kNearestAway;  // Of the result.
  bool covers_subnormals = false;              // Off, a subnormal operand or result makes it correctly rounded.
  std::vector<num::Quadratic> rows;
};

namespace num {

// For each segment, the quadratic whose largest error is least.
using BestQuadratics = std::vector<std::array<double, 3>>;
BestQuadratics BestQuadraticsOf(Curve curve, uint32_t segment_bits);

// Each coefficient is rounded to nearest on its own.
std::vector<Quadratic> RoundedRows(const BestQuadratics& best, const TableWidths& widths);
std::vector<Quadratic> UsualRows(Curve curve, const TableWidths& widths);

// Which row the operand selects, which for Div is the divisor. Interpolate must have a result for it.
size_t RowOf(const Interpolation& table, uint32_t operand);

// The bits of x / y, or of the function of x. Empty where the table has no part, as for NaN, zero and infinity: there
// the result is the correctly rounded one.
std::optional<uint32_t> Interpolate(const Interpolation& table, uint32_t x, uint32_t y);

// The same over contiguous floats, with the results of `correctly_rounded` where the table has no part.
void InterpolateSpan(const Interpolation& table, const Kernel& correctly_rounded, const SpanOperands& span);

// The log2(e) of Exp, or the ln 2 of Ln, with TableWidths::constant bits after the point. The others have none.
int64_t ConstantOf(const Interpolation& table);

inline constexpr char kCorrectlyRounded[] = "correctly rounded";

// Its widths, and how many rows are not the usual ones. It may be null.
std::string Describe(const Interpolation* table);

struct InterpolationParameter {
  std::string_view name;
  Curve curve;
  std::shared_ptr<const Interpolation> NumericModel::*table;
};

// In the order of Curve.
inline constexpr InterpolationParameter kInterpolations[] = {
    {"float_div", Curve::kReciprocal, &NumericModel::float_div},
    {"float_exp", Curve::kPowerOfTwo, &NumericModel::float_exp},
    {"float_ln", Curve::kLogarithm, &NumericModel::float_ln},
    {"float_sqrt", Curve::kRoot, &NumericModel::float_sqrt}};

struct Function;
const Function& FunctionOf(Curve curve);

// For a model. A table that equals a recorded one gives that one, which has quicker loops.
std::shared_ptr<const Interpolation> Shared(Interpolation table);

// What those loops are written for.
inline constexpr TableWidths kRecordedDivWidths = {7, 28, 20, 14, 23, 30, 28};
inline constexpr TableWidths kRecordedExpWidths = {6, 27, 20, 14, 21, 27, 27, 26, 30};

}  // namespace num
}  // namespace ascsim
