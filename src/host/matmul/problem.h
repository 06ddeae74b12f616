// A request for a tiling, checked, and in the terms that the search uses. The search counts in fractals: 16 lines of 32
// bytes along k. A line is a row of A or a column of B, so that most rules read the same for both factors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "tiling/matmul/matmul_tiling.h"

namespace ascsim::matmul_planner {

constexpr int64_t kSide = 16;
constexpr int64_t kRowBits = 256;
constexpr int64_t kRowBytes = kRowBits / 8;
constexpr int64_t kFractalBytes = kSide * kRowBytes;
constexpr int64_t kSumBytes = 4;
constexpr int64_t kScaleBytes = 8;

// Signed, because what is left of a buffer may be less than nothing.
constexpr int64_t PartsOf(int64_t size, int64_t part) { return (size + part - 1) / part; }
constexpr int64_t Raised(int64_t size, int64_t unit) { return PartsOf(size, unit) * unit; }
constexpr int64_t Lowered(int64_t size, int64_t unit) { return size / unit * unit; }

// A owns the side m, and B the side n.
enum Axis : uint8_t { kM, kN, kK };
constexpr std::array kFactors = {kM, kN};
constexpr Axis Other(Axis factor) { return factor == kM ? kN : kM; }

using Extents = std::array<int64_t, 3>;
template <typename T>
using PerFactor = std::array<T, 2>;

struct Factor {
  bool across;  // Its stored rows run along m or n, and not along k: a transposed A, or a plain B.
  bool nz;
  bool in_l1;
  int64_t l0_bytes;
  int64_t fixed_lines;  // From SetFixSplit, or 0.
};

struct Problem {
  bool IsFloat() const { return bits == 32; }
  bool IsNarrow() const { return bits <= 8; }
  int64_t FractalDepth() const { return kRowBits / bits; }
  int64_t Bytes(int64_t elements) const { return elements * bits / 8; }
  bool Schedules(matmul_tiling::ScheduleType type) const { return request.config.scheduleType == type; }

  Extents InFractals(const Extents& elements) const;
  Extents InElements(const Extents& fractals) const;

  // 2 where floats are transposed on their way to L0, which takes two fractals along k at a time.
  int64_t DepthUnit(Axis factor) const { return IsFloat() && (factors[kM].across || factors[factor].across) ? 2 : 1; }

  // The bytes of one base block in L1, with the padding that makes it square for a transposition.
  int64_t PaddedBytes(Axis factor, const Extents& base) const;

  op::MatmulRequest request;
  op::MatmulHabits habits;
  PerFactor<Factor> factors;
  int64_t bits;
  int64_t l1_bytes;
  int64_t l0c_bytes;
  int64_t bias_bytes;   // For each column; 0 without a bias.
  int64_t scale_bytes;  // The same for quantisation.
  bool bias_in_l1;
  bool fixed_share;  // SetSingleShape was called, so there is nothing to share out.
  int64_t cores;     // Among which the search shares out.
  Extents shape;     // In elements: from SetShape, or else from SetOrgShape.
  Extents work;      // In elements: the fixed share, or else the shape.
  Extents fractals;  // Of the work.
};

// 0 for a type that the Cube does not have.
int64_t BitsOf(matmul_tiling::DataType type);

// Nothing if a size is missing, or the types do not go together.
std::optional<Problem> ProblemOf(const op::MatmulRequest& request);

}  // namespace ascsim::matmul_planner
