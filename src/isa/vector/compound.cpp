#include "isa/vector/compound.h"

#include "ascsim/kernel/vector.h"
#include "base/align.h"
#include "isa/vector/cast.h"
#include "isa/vector/lanewise.h"
#include "isa/vector/spans.h"
#include "numerics/complex.h"
#include "numerics/elements.h"
#include "numerics/interval.h"
#include "numerics/quantiser.h"
#include "numerics/spans.h"

namespace ascsim::isa {
namespace {

using num::BinaryOp;

// The steps of AddRelu and its kin: `op` in the source type, then Relu and a cast, where they apply.
struct Compound {
  BinaryOp op;
  ReluStep relu;
  num::Conversion cast;
  num::Rules rules;

  bool Casts() const { return cast.from != cast.to; }
  bool ZeroesNan() const { return cast.from == DType::kFloat32 && cast.to == DType::kFloat16; }
};

Compound CompoundOf(const Plan& plan, Steps steps) {
  const auto& vector = plan.As<VectorInstruction>();
  Compound compound = {
      steps.op, steps.relu, {vector.src0.type, vector.dst.type, Rounding::kNearestEven}, RulesOfLanes(plan)};
  // A sum on its way to 8 bits does not wrap first.
  compound.rules.saturate_integers |= vector.dst.type == DType::kInt8;
  return compound;
}

// CastDequant's 16 results of a source block fill one half of a destination block.
constexpr uint32_t kDequantLanes = 16;

uint64_t DequantResultByte(const VectorInstruction& cast, const Grid& grid, uint64_t repeat, uint32_t lane) {
  const uint64_t block = grid.Offset(cast.dst.As(DType::kInt16), repeat, lane - lane % kDequantLanes) / 8;
  return block + ((cast.mode & kIntoUpperHalves) != 0 ? kDequantLanes : 0) + lane % kDequantLanes;
}

constexpr num::Conversion kMulsCastConversion = {DType::kFloat32, DType::kFloat16, Rounding::kNearestAway};

// Calls visit(first, count, two buffers) for pieces that fit those buffers as floats.
template <typename Visit>
void ForEachFloatChunk(size_t count, Visit&& visit) {
  constexpr size_t kChunk = 1024;
  alignas(64) float buffers[2][kChunk];
  for (size_t first = 0; first < count; first += kChunk)
    visit(first, std::min(kChunk, count - first), buffers[0], buffers[1]);
}

// Only for the default model, which the caller has made sure of.
void ExpSubLoop(uint8_t* dst, const uint8_t* x, const uint8_t* y, uint64_t /*scalar*/, size_t count) {
  const num::Kernels& kernels = num::ActiveKernels();
  kernels.binary[BinaryOp::kSub][DType::kFloat32].run(dst, x, y, 0, count);
  kernels.flushing_exp.run(dst, dst, nullptr, 0, count);
}

void WarnOfMissingScale(Plan& plan) {
  if (plan.registers.has_deq_scale) return;
  plan.warnings.push_back({Code::kUninitialized, Severity::kWarning,
                           fmt::format("{} multiplies by a scale that this kernel never set", plan.name()),
                           "call SetDeqScale first"});
}

}  // namespace

template <int kSources, bool kRelu>
void MultiplyAdding<kSources, kRelu>::Decode(Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireTypes(plan, vector.src0.type, vector.dst.type);
  DecodeLanewise<kSources>(plan);
  if (kSources == 2) plan.scalar = {vector.src0.type, vector.scalar};
}

template <int kSources, bool kRelu>
uint64_t MultiplyAdding<kSources, kRelu>::Evaluate(const Plan& plan, const Lane& lane,
                                                   std::span<const uint64_t> values) {
  const auto& vector = plan.As<VectorInstruction>();
  const uint64_t result =
      num::MultiplyAdd(vector.src0.type, lane.result.type, values[0], kSources == 3 ? values[1] : vector.scalar,
                       values.back(), RulesOfLanes(plan));
  if (!kRelu) return result;
  return num::Apply(num::UnaryOp::kRelu, lane.result.type, result, plan.rules());
}

void DecodeCompound(Plan& plan, Steps steps) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireTypes(plan, vector.src0.type, vector.dst.type);
  DecodeLanewise<2>(plan);
  if (steps.relu != ReluStep::kAfterCast) return;
  WarnOfMissingScale(plan);
  const Variant variant = VariantOf({vector.src0.type, vector.dst.type, Rounding::kNearestEven}, plan.rules());
  if (variant != Variant::kUsual) plan.behaviour = &RequireVariant(plan, variant);
}

uint64_t EvaluateCompound(const Plan& plan, Steps given, std::span<const uint64_t> values) {
  const Compound steps = CompoundOf(plan, given);
  const auto relu = [&](ReluStep when, DType type, uint64_t x) {
    return steps.relu == when ? num::Apply(num::UnaryOp::kRelu, type, x, steps.rules) : x;
  };
  uint64_t value = num::Apply(steps.op, steps.cast.from, values[0], values[1], steps.rules);
  value = relu(ReluStep::kBeforeCast, steps.cast.from, num::Leant(steps.cast.from, value, plan.lean));
  if (steps.ZeroesNan() && num::kFloatFormat.IsNan(value)) return 0;
  if (steps.Casts()) value = num::Convert(steps.cast, value, steps.rules);
  return relu(ReluStep::kAfterCast, steps.cast.to, value);
}

void CastDequant::Decode(Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  RequireTypes(plan, cast.src0.type, cast.dst.type);
  plan.RequireSpace(cast.dst, Space::kUb);
  WarnOfMissingScale(plan);
  const Grid grid = DecodeGrid(plan, cast.lanes, 16);
  AddLanes(plan, AccessKind::kRead, cast.src0, grid);
  if ((cast.mode & kScalePerLane) != 0) plan.Add(AccessKind::kRead, cast.src1, 0, kDequantLanes * sizeof(uint64_t));
  const auto add_results = [&](uint64_t repeat, uint64_t repeats) {
    const int64_t pitch = grid.dense ? kRepeatBytes : int64_t{cast.dst.repeat_stride} * kBlockBytes;
    grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
      for (uint32_t stop = 0; first < end; first = stop) {
        stop = std::min<uint32_t>(end, RoundUp(first + 1, kDequantLanes));
        plan.Add(AccessKind::kWrite, cast.dst, static_cast<int64_t>(DequantResultByte(cast, grid, repeat, first)),
                 stop - first, {{repeats, pitch}});
      }
    });
  };
  add_results(0, grid.repeats);
  add_results(grid.repeats, 1);
}

void CastDequant::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& cast = plan.As<VectorInstruction>();
  const Grid grid = GridOf(plan);
  grid.ForEachLane([&](uint64_t repeat, uint32_t lane) {
    const std::array sources = {grid.At(cast.src0, repeat, lane),
                                Elements::At(cast.src1, lane % kDequantLanes * 64ULL)};
    visitor.Visit({Elements::At(cast.dst, 8 * DequantResultByte(cast, grid, repeat, lane)),
                   std::span(sources).first((cast.mode & kScalePerLane) != 0 ? 2 : 1), repeat,
                   repeat * grid.width + lane});
  });
}

uint64_t CastDequant::Evaluate(const Plan& plan, const Lane&, std::span<const uint64_t> values) {
  const num::QuantisationWord word = {values.size() > 1 ? values[1] : plan.registers.deq_scale};
  const num::Rules rules = {&plan.soc->numerics};
  const uint64_t x = num::Convert({DType::kInt16, DType::kFloat32, Rounding::kNone}, values[0], rules);
  const uint64_t leant = num::Leant(DType::kFloat32, x, int64_t{num::kLeanOfScaled} * plan.lean);
  const uint64_t product = num::Apply(BinaryOp::kMul, DType::kFloat32, leant, word.scale_bits(), rules);
  const auto whole =
      static_cast<int16_t>(num::Convert({DType::kFloat32, DType::kInt16, Rounding::kNearestEven}, product, rules));
  return num::IntegerBits(word.is_signed() ? DType::kInt8 : DType::kUint8,
                          std::clamp<int>(whole, -256, 255) + word.offset(), true);
}

template <int kSources, bool kRelu>
bool MultiplyAdding<kSources, kRelu>::RunFast(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  const DType from = vector.src0.type;
  const DType to = vector.dst.type;
  const num::Rules rules = RulesOfLanes(plan);
  RunLanewise<kSources>(plan, [&](void* dst, auto& src, size_t count) {
    if constexpr (kSources == 3) {
      num::MultiplyAddSpan(from, to, dst, src[0], src[1], src[2], count, rules);
    } else {
      num::MultiplyAddScalarSpan(from, to, dst, src[0], vector.scalar, src[1], count, rules);
    }
    if (kRelu) num::ApplySpan(num::UnaryOp::kRelu, to, dst, dst, count, rules);
  });
  return true;
}

template <int kSources, bool kRelu>
num::WholeLoop MultiplyAdding<kSources, kRelu>::CachedLoop(const Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  if (kRelu || vector.src0.type != vector.dst.type) return {};
  return num::WholeLoopOfMultiplyAdd(vector.dst.type, kSources == 2, plan.rules());
}

template <uint8_t kSources, bool kScalar>
void Converting<kSources, kScalar>::Decode(Plan& plan) {
  const auto& vector = plan.As<VectorInstruction>();
  RequireTypes(plan, vector.src0.type, vector.dst.type);
  DecodeLanewise<kSources>(plan);
  if (kScalar) plan.scalar = {vector.src0.type, vector.scalar};
}

uint64_t ExpSub::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  constexpr DType kFloat = DType::kFloat32;
  const DType from = plan.As<VectorInstruction>().src0.type;
  const num::Rules rules = plan.rules();
  const auto wide = [&](uint64_t x) {
    return from == kFloat ? x : num::Convert({from, kFloat, Rounding::kNone}, x, rules);
  };
  const uint64_t difference = num::Apply(BinaryOp::kSub, kFloat, wide(values[0]), wide(values[1]), rules);
  return num::Apply(num::FunctionOf(num::FlushingOp::kExp), kFloat, difference, 0, rules);
}

bool ExpSub::RunFast(const Plan& plan) {
  constexpr DType kFloat = DType::kFloat32;
  const DType from = plan.As<VectorInstruction>().src0.type;
  const num::Rules rules = plan.rules();
  RunLanewise<2>(plan, [&](void* dst, auto& src, size_t count) {
    ForEachFloatChunk(count, [&](size_t first, size_t lanes, float* x, float* y) {
      const auto wide = [&](const void* all, float* buffer) -> const void* {
        const uint8_t* piece = static_cast<const uint8_t*>(all) + ByteSize(from, first);
        if (from == kFloat) return piece;
        num::ConvertSpan({from, kFloat, Rounding::kNone}, buffer, piece, lanes, rules);
        return buffer;
      };
      num::ApplySpan(BinaryOp::kSub, kFloat, x, wide(src[0], x), wide(src[1], y), lanes, rules);
      num::ApplySpan(num::FunctionOf(num::FlushingOp::kExp), kFloat,
                     static_cast<uint8_t*>(dst) + ByteSize(kFloat, first), x, nullptr, 0, lanes, rules);
    });
  });
  return true;
}

num::WholeLoop ExpSub::CachedLoop(const Plan& plan) {
  num::WholeLoop loop = num::WholeLoopOf(num::FunctionOf(num::FlushingOp::kExp), DType::kFloat32, plan.rules());
  if (!loop || plan.As<VectorInstruction>().src0.type != DType::kFloat32) return {};
  loop.kernel.run = ExpSubLoop;
  return loop;
}

uint64_t MulsCast::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  const uint64_t product =
      num::Apply(BinaryOp::kMul, DType::kFloat32, values[0], plan.As<VectorInstruction>().scalar, plan.rules());
  return num::Convert(kMulsCastConversion, num::Leant(DType::kFloat32, product, plan.lean), plan.rules());
}

bool MulsCast::RunFast(const Plan& plan) {
  const uint64_t scalar = plan.As<VectorInstruction>().scalar;
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) {
    ForEachFloatChunk(count, [&](size_t first, size_t lanes, float* products, float* /*spare*/) {
      const uint8_t* x = static_cast<const uint8_t*>(src[0]) + first * sizeof(float);
      num::ApplyScalarSpan(BinaryOp::kMul, DType::kFloat32, products, x, scalar, lanes, rules);
      num::LeanSpan(DType::kFloat32, products, products, lanes, plan.lean);
      num::ConvertSpan(kMulsCastConversion, static_cast<uint8_t*>(dst) + first * sizeof(uint16_t), products, lanes,
                       rules);
    });
  });
  return true;
}

uint64_t ComplexAbs::Evaluate(const Plan& plan, const Lane& /*lane*/, std::span<const uint64_t> values) {
  return num::ModulusOf(plan.As<VectorInstruction>().src0.type, values[0], plan.rules());
}

bool ComplexAbs::RunFast(const Plan& plan) {
  const DType from = plan.As<VectorInstruction>().src0.type;
  const num::Rules rules = plan.rules();
  RunLanewise<1>(plan, [&](void* dst, auto& src, size_t count) {
    num::ModulusSpan(from, {static_cast<uint8_t*>(dst), static_cast<const uint8_t*>(src[0]), nullptr, 0, count}, rules);
  });
  return true;
}

bool RunCompound(const Plan& plan, Steps given) {
  const Compound steps = CompoundOf(plan, given);
  const DType from = steps.cast.from;
  const DType to = steps.cast.to;
  RunLanewise<2>(plan, [&](void* dst, auto& src, size_t count) {
    constexpr size_t kChunk = 1024;
    alignas(64) uint8_t wide[kChunk * sizeof(uint64_t)];
    for (size_t done = 0; done < count; done += kChunk) {
      const size_t lanes = std::min(kChunk, count - done);
      const auto source = [&](int i) { return static_cast<const uint8_t*>(src[i]) + ByteSize(from, done); };
      uint8_t* results = static_cast<uint8_t*>(dst) + ByteSize(to, done);
      uint8_t* values = steps.Casts() ? wide : results;
      num::ApplySpan(steps.op, from, values, source(0), source(1), lanes, steps.rules);
      num::LeanSpan(from, values, values, lanes, plan.lean);
      if (steps.relu == ReluStep::kBeforeCast)
        num::ApplySpan(num::UnaryOp::kRelu, from, values, values, lanes, steps.rules);
      if (steps.ZeroesNan()) {
        uint8_t numbers[kChunk / 8];
        num::CompareSpan(Comparison::kEqual, from, numbers, values, values, RoundUp(lanes, 8));
        num::SelectScalarSpan(from, values, numbers, values, 0, lanes);
      }
      if (steps.Casts()) num::ConvertSpan(steps.cast, results, values, lanes, steps.rules);
      if (steps.relu == ReluStep::kAfterCast)
        num::ApplySpan(num::UnaryOp::kRelu, to, results, results, lanes, steps.rules);
    }
  });
  return true;
}

bool CastDequant::RunFast(const Plan& plan) {
  const auto& cast = plan.As<VectorInstruction>();
  const bool per_lane = (cast.mode & kScalePerLane) != 0;
  std::array<uint64_t, kDequantLanes> words = {plan.registers.deq_scale};
  if (per_lane) {
    if (Overlap(ExtentOf(plan, cast.dst), ExtentOf(plan, cast.src1))) return false;
    std::memcpy(words.data(), reinterpret_cast<const void*>(cast.src1.address), sizeof(words));
  }
  for (uint64_t& word : words) word &= ~num::QuantisationWord::kShifts;  // Only Fixpipe shifts.
  const Grid grid = GridOf(plan);
  const num::Quantiser quantiser({words.data(), per_lane ? words.size() : 1}, grid.width);
  alignas(64) uint8_t packed[kRepeatBytes] = {};
  for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
    GatherRepeat(grid, cast.src0, repeat, packed);
    quantiser.Run(cast.src0.type, cast.dst.type, packed, packed, plan.rules());
    grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
      for (uint32_t stop = 0; first < end; first = stop) {
        stop = std::min(end, (first | (kDequantLanes - 1)) + 1);
        std::memcpy(reinterpret_cast<void*>(cast.dst.address + DequantResultByte(cast, grid, repeat, first)),
                    packed + first, stop - first);
      }
    });
  }
  return true;
}

template struct Converting<1>;
template struct Converting<1, true>;
template struct Converting<2>;
template struct MultiplyAdding<2, false>;
template struct MultiplyAdding<3, false>;
template struct MultiplyAdding<3, true>;

}  // namespace ascsim::isa
