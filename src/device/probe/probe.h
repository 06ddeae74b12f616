// Cases whose results tell the candidates for a chip's arithmetic apart.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ascsim/golden_case.h"
#include "numerics/cube.h"

namespace ascsim::calibration {

// A profile is fitted to one set, and checked on the other. They differ in their operands only.
enum class ProbeSet : uint8_t { kFitted, kHeldOut };

// One instruction on many operands: one row of a probe's results.
struct Series {
  std::string instruction;  // Such as "Cast from float to half, CAST_ODD".
  std::string_view behaviour;
  std::function<Tensor(const NumericModel&)> predict;
  std::vector<Tensor> operands;  // Element by element; none for Mmad.
};

struct Probe {
  std::string name;
  Case setup;  // With one output, which has a row for each series.
  KernelType kernel_type = KernelType::kVector;
  std::vector<Series> series;

  // With the default model's results as the expected ones.
  GoldenCase Golden() const;
};

// The kernel is the file's only entry. It takes the inputs, the results and the numbers, in that order.
Case ProbeCase(const std::string& kernel, const std::vector<Tensor>& inputs, DType result, Shape shape,
               const std::vector<uint64_t>& numbers);

std::vector<Probe> VectorProbes(ProbeSet set);

// The operands of one kind of Mmad.
class MmadProbe {
 public:
  // Of the results, in this order.
  static constexpr size_t kSums = 2048;         // Sums of ordinary numbers, many of which cancel.
  static constexpr size_t kLoneFactors = 1024;  // One factor times 1, which shows how HF32 rounds it.
  static constexpr size_t kSubnormals = 256;

  MmadProbe(DType factor, num::Hf32 hf32, ProbeSet set);

  std::string name() const;
  uint64_t Predict(size_t result, const NumericModel& model) const;
  Probe AsProbe() const;

 private:
  Tensor InFractalOrder(const std::vector<uint64_t>& rows) const;

  DType factor_;
  num::Hf32 hf32_;
  std::vector<uint64_t> a_;  // By tile, row and k.
  std::vector<uint64_t> b_;  // By tile, column and k.
};

std::vector<Probe> AllProbes(ProbeSet set);

// Such as "fitted/half_unary".
std::string ProbePath(const Probe& probe, ProbeSet set);

}  // namespace ascsim::calibration
