#include <algorithm>

#include "ascsim/generate.h"
#include "base/fail.h"
#include "base/names.h"
#include "chips/chips.h"
#include "device/probe/kernels/steps.h"
#include "device/probe/probe.h"
#include "isa/vector/cast.h"
#include "numerics/elements.h"
#include "numerics/spans.h"

namespace ascsim::calibration {
namespace {

using Generators = std::vector<std::string_view>;

// Not one of Generate's: random values in the two lowest binades, of which one is subnormal.
constexpr std::string_view kTinyValues = "tiny";

// As many chunks from each generator.
Tensor MixedOperand(DType type, const Generators& generators, ProbeSet set, std::string_view name, int64_t chunks = 1) {
  const int64_t count = chunks * probe::kChunk;
  Tensor operand(type, {static_cast<int64_t>(generators.size()) * count});
  uint8_t* next = operand.data();
  for (const std::string_view generator : generators) {
    const bool is_tiny = generator == kTinyValues;
    Tensor chunk = Generate(is_tiny ? "bits" : generator, type, {count}, static_cast<uint64_t>(set),
                            fmt::format("{} {}", name, generator));
    for (int64_t i = 0; is_tiny && i < count; ++i) {
      const num::FloatFormat format = FloatFormatOf(type);
      chunk.SetBits(i, chunk.Bits(i) & (format.sign() | (2 * format.smallest_normal() - 1)));
    }
    next = std::copy_n(chunk.data(), chunk.byte_size(), next);
  }
  return operand;
}

// No operand is left to hold out, so that set has them in other lanes and beside other neighbours.
Tensor EveryPattern(DType type, ProbeSet set) {
  constexpr uint64_t kPatterns = 65536;
  constexpr uint64_t kOddStride = 40503;
  Tensor operand(type, {kPatterns});
  for (uint64_t i = 0; i < kPatterns; ++i)
    operand.SetBits(i, set == ProbeSet::kFitted ? i : (i + 1) * kOddStride % kPatterns);
  return operand;
}

class VectorProbeBuilder {
 public:
  VectorProbeBuilder(probe::Types types, Tensor x, Tensor y, Tensor z)
      : types_(types), x_(std::move(x)), y_(std::move(y)), z_(std::move(z)), from_(x_.dtype()), to_(z_.dtype()) {}

  VectorProbeBuilder(probe::Types types, const Tensor& x, DType to)
      : VectorProbeBuilder(types, x, x, {to, x.shape()}) {}

  VectorProbeBuilder& Function(probe::Step step, const num::Function& function) {
    Add(step, Typed(function.name), chips::EvidenceOf(function, from_),
        function.operands == 1 ? std::vector{x_} : std::vector{x_, y_},
        [&function, x = x_, y = y_](void* results, const num::Rules& rules) {
          num::ApplySpan(function, x.dtype(), results, x.data(), y.data(), 0, x.size(), rules);
        });
    return *this;
  }

  VectorProbeBuilder& Unary() {
    using enum num::UnaryOp;
    for (const auto& [step, op] : {std::pair{probe::kAbs, kAbs},
                                   {probe::kRelu, kRelu},
                                   {probe::kExp, kExp},
                                   {probe::kLn, kLn},
                                   {probe::kSqrt, kSqrt},
                                   {probe::kRsqrt, kRsqrt},
                                   {probe::kReciprocal, kReciprocal}}) {
      Function(step, num::FunctionOf(op));
    }
    return *this;
  }

  VectorProbeBuilder& Binary() {
    using enum num::BinaryOp;
    for (const auto& [step, op] : {std::pair{probe::kAdd, kAdd},
                                   {probe::kSub, kSub},
                                   {probe::kMul, kMul},
                                   {probe::kDiv, kDiv},
                                   {probe::kMax, kMax},
                                   {probe::kMin, kMin}}) {
      Function(step, num::FunctionOf(op));
    }
    return *this;
  }

  VectorProbeBuilder& MultiplyAdds() {
    AddMultiplyAdd(probe::kMulAddDst, "MulAddDst", y_, z_);
    if (from_ != to_) return *this;
    Tensor factor(from_, x_.shape());
    num::FillSpan(from_, factor.data(), num::FromDouble(from_, probe::kAxpyFactor), factor.size());
    AddMultiplyAdd(probe::kFusedMulAdd, "FusedMulAdd", z_, y_);
    AddMultiplyAdd(probe::kAxpy, "Axpy", factor, z_);
    return *this;
  }

  // The modes from `first` to `last`, in the order of Rounding.
  VectorProbeBuilder& Casts(Rounding first, Rounding last) {
    for (int mode = static_cast<int>(first); mode <= static_cast<int>(last); ++mode) {
      const num::Conversion conversion = {from_, to_, static_cast<Rounding>(mode)};
      Add(probe::kCast + mode,
          fmt::format("Cast from {} to {} with {}", KernelName(from_), KernelName(to_), Name(conversion.rounding)),
          chips::EvidenceOf(Opcode::kCast, from_, to_, isa::VariantOf(conversion, {&usual_})), {x_},
          [conversion, x = x_](void* results, const num::Rules& rules) {
            num::ConvertSpan(conversion, results, x.data(), x.size(), rules);
          });
    }
    return *this;
  }

  Probe Named(std::string name) const {
    const Shape shape = {static_cast<int64_t>(series_.size()), x_.shape()[0]};
    return {std::move(name), ProbeCase("vector.asc", {x_, y_, z_}, to_, shape, {types_, steps_, x_.size()}),
            KernelType::kVector, series_};
  }

 private:
  std::string Typed(std::string_view instruction) const { return fmt::format("{} {}", KernelName(from_), instruction); }

  void Add(uint64_t step, std::string instruction, const Behaviour& behaviour, std::vector<Tensor> operands,
           std::function<void(void*, const num::Rules&)> compute) {
    steps_ |= step << (8 * series_.size());
    const auto predict = [compute = std::move(compute), z = z_](const NumericModel& model) {
      Tensor results(z.dtype(), z.shape());
      compute(results.data(), {&model});
      return results;
    };
    series_.push_back({std::move(instruction), behaviour.name, predict, std::move(operands)});
  }

  void AddMultiplyAdd(probe::Step step, std::string_view name, const Tensor& factor, const Tensor& addend) {
    Add(step, Typed(name), chips::EvidenceOf(Opcode::kMulAddDst, from_, to_), {x_, factor, addend},
        [x = x_, factor, addend](void* results, const num::Rules& rules) {
          num::MultiplyAddSpan(x.dtype(), addend.dtype(), results, x.data(), factor.data(), addend.data(), x.size(),
                               rules);
        });
  }

  probe::Types types_;
  Tensor x_;
  Tensor y_;
  Tensor z_;
  DType from_;
  DType to_;
  NumericModel usual_;
  uint64_t steps_ = 0;
  std::vector<Series> series_;
};

}  // namespace

std::vector<Probe> VectorProbes(ProbeSet set) {
  using Builder = VectorProbeBuilder;
  using enum DType;
  const auto three_operands = [&](probe::Types types, DType from, DType to) {
    const Generators first = {"special", "bits", "normal", kTinyValues, kTinyValues};
    const Generators second = {"special", "bits", "normal", kTinyValues, "normal"};
    return Builder(types, MixedOperand(from, first, set, "x"), MixedOperand(from, second, set, "y"),
                   MixedOperand(to, first, set, "z"));
  };
  const Tensor halves = EveryPattern(kFloat16, set);
  const Tensor floats =
      MixedOperand(kFloat32, {"special", "bits", kTinyValues, "uniform:0.5,2", "normal", "normal:0,40"}, set, "x");
  const Tensor to_round = MixedOperand(
      kFloat32, {"special", "bits", kTinyValues, "ties", "normal", "normal:0,1e-5", "normal:0,6e4", "normal:0,2e9"},
      set, "x");
  const Tensor integers = MixedOperand(kInt32, {"special", "bits", "integers:-70000000,70000000"}, set, "x");
  // Enough operands for each row of a table to show a change in its last bits.
  const auto table_probe = [&](probe::Step step, auto op, const Generators& first, const Generators& second) {
    constexpr int64_t kChunks = 32768 / probe::kChunk;
    const Tensor x = MixedOperand(kFloat32, first, set, "x", kChunks);
    const Tensor y = second.empty() ? x : MixedOperand(kFloat32, second, set, "y", kChunks);
    return Builder(probe::kFloatToFloat, x, y, {kFloat32, x.shape()}).Function(step, num::FunctionOf(op));
  };
  constexpr Rounding kPlain = Rounding::kNone;
  constexpr Rounding kRint = Rounding::kNearestEven;
  constexpr Rounding kTrunc = Rounding::kTrunc;
  return {
      Builder(probe::kHalfToHalf, halves, kFloat16).Unary().Named("half_unary"),
      Builder(probe::kFloatToFloat, floats, kFloat32).Unary().Named("float_unary"),
      three_operands(probe::kHalfToHalf, kFloat16, kFloat16).Binary().Named("half_binary"),
      three_operands(probe::kFloatToFloat, kFloat32, kFloat32).Binary().Named("float_binary"),
      table_probe(probe::kDiv, num::BinaryOp::kDiv, {"constant:1", "normal"}, {"uniform:1,2", "uniform:-4,-2"})
          .Named("float_div"),
      table_probe(probe::kExp, num::UnaryOp::kExp, {"uniform:-2,2", "uniform:-104,89"}, {}).Named("float_exp"),
      table_probe(probe::kLn, num::UnaryOp::kLn, {"uniform:1,2", "uniform:0,4"}, {}).Named("float_ln"),
      table_probe(probe::kSqrt, num::UnaryOp::kSqrt, {"uniform:1,2", "uniform:2,4"}, {}).Named("float_sqrt"),
      three_operands(probe::kHalfToHalf, kFloat16, kFloat16).MultiplyAdds().Named("half_multiply_add"),
      three_operands(probe::kFloatToFloat, kFloat32, kFloat32).MultiplyAdds().Named("float_multiply_add"),
      three_operands(probe::kHalfToFloat, kFloat16, kFloat32).MultiplyAdds().Named("wide_multiply_add"),
      Builder(probe::kFloatToHalf, to_round, kFloat16).Casts(kRint, Rounding::kOdd).Named("float_to_half"),
      Builder(probe::kFloatToBfloat16, to_round, kBfloat16).Casts(kRint, kTrunc).Named("float_to_bfloat16"),
      Builder(probe::kFloatToFloat, to_round, kFloat32).Casts(kRint, kTrunc).Named("float_to_float"),
      Builder(probe::kFloatToInt32, to_round, kInt32).Casts(kRint, kTrunc).Named("float_to_int32"),
      Builder(probe::kInt32ToFloat, integers, kFloat32).Casts(kRint, kTrunc).Named("int32_to_float"),
      Builder(probe::kHalfToInt8, halves, kInt8).Casts(kRint, kTrunc).Named("half_to_int8"),
      Builder(probe::kHalfToFloat, halves, kFloat32).Casts(kPlain, kPlain).Named("half_to_float"),
      Builder(probe::kBfloat16ToFloat, EveryPattern(kBfloat16, set), kFloat32)
          .Casts(kPlain, kPlain)
          .Named("bfloat16_to_float"),
  };
}

}  // namespace ascsim::calibration
