#include "observers/check/taint.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "isa/cube/product.h"
#include "isa/element.h"
#include "isa/vector/lanewise.h"

namespace ascsim::check {
namespace {

using isa::Elements;

// In hifloat8, the sign alone is NaN.
bool IsZero(DType type, uint64_t bits) {
  return !IsNan(type, bits) && (bits & LowBits(BitWidth(type) - (IsFloat(type) ? 1 : 0))) == 0;
}

// Positions count bits here, as those of Elements do.
class TaintPropagator final : public isa::LaneVisitor {
 public:
  TaintPropagator(const isa::Plan& plan, const std::vector<ByteRange>& undefined, std::vector<ByteRange>& tainted)
      : plan_(plan), traits_(plan.definition->traits), undefined_(undefined), tainted_(tainted) {}

  void ThroughTransfers() {
    for (const isa::Transfer& transfer : plan_.transfers) {
      if (transfer.kind != isa::Transfer::Kind::kMove) continue;
      const isa::Access& source = plan_.accesses[transfer.src];
      if (!HasUndefined(source.extent)) continue;
      source.region.ForEachRunWith(plan_.accesses[transfer.dst].region, [&](uintptr_t from, uintptr_t to) {
        ForEachUndefined({from, from + source.region.bytes},
                         [&](ByteRange gap) { Taint(8 * (gap.begin - from + to), 8 * gap.size()); });
      });
    }
    for (const isa::Access& access : plan_.accesses) {
      if (access.kind != isa::AccessKind::kAtomic) continue;
      ForEachUndefined(access.extent, [&](ByteRange gap) { Taint(8 * gap.begin, 8 * gap.size()); });
    }
  }

  void ThroughLanes() {
    const isa::Definition& definition = *plan_.definition;
    const isa::Shape& shape = definition.shape;
    if (shape.form == isa::Form::kLanewise && shape.sources <= 2) return ThroughGrid(shape.sources);
    if (shape.form == isa::Form::kProduct) return ThroughProduct();
    if (definition.lanes != nullptr) definition.lanes(plan_, *this);
  }

  void Visit(const isa::Lane& lane) override {
    if (std::ranges::none_of(lane.sources, [&](const Elements& source) { return HasUndefined(source); })) return;
    if (MovesWholeBytes(lane)) {
      const uint64_t from = lane.sources.back().position;
      return ForEachUndefined({from / 8, (from + lane.result.width) / 8}, [&](ByteRange gap) {
        Taint(lane.result.position + 8 * gap.begin - from, 8 * gap.size());
      });
    }
    for (uint32_t i = 0; i < lane.result.count; ++i) {
      Taint(lane.result.position + i * lane.result.stride, lane.result.width);
    }
  }

 private:
  auto FirstUndefinedAfter(uint64_t address) const {
    return std::ranges::partition_point(undefined_, [&](ByteRange gap) { return gap.end <= address; });
  }

  bool HasUndefined(ByteRange range) const {
    const auto gap = FirstUndefinedAfter(range.begin);
    return gap != undefined_.end() && gap->begin < range.end;
  }

  bool HasUndefinedBits(uint64_t position, uint64_t bits) const {
    return HasUndefined(ByteRange{position / 8, DivideUp(position + bits, 8)});
  }

  bool HasUndefined(const Elements& elements) const {
    if (elements.count == 0) return false;
    const int64_t reach = (elements.count - 1) * elements.stride;
    if (!HasUndefinedBits(elements.position + std::min<int64_t>(reach, 0), std::abs(reach) + elements.width))
      return false;
    if (std::abs(elements.stride) <= elements.width) return true;
    for (uint32_t i = 0; i < elements.count; ++i) {
      if (HasUndefinedBits(elements.position + i * elements.stride, elements.width)) return true;
    }
    return false;
  }

  template <typename Visit>
  void ForEachUndefined(ByteRange range, Visit&& visit) const {
    for (auto gap = FirstUndefinedAfter(range.begin); gap != undefined_.end() && gap->begin < range.end; ++gap) {
      visit(ByteRange{std::max(gap->begin, range.begin), std::min(gap->end, range.end)});
    }
  }

  void Taint(uint64_t position, uint64_t bits) {
    if (!tainted_.empty() && tainted_.back().end == position) {
      tainted_.back().end += bits;
    } else {
      tainted_.push_back({position, position + bits});
    }
  }

  // Whether the result is a copy of the last source, which defined values have chosen.
  bool MovesWholeBytes(const isa::Lane& lane) const {
    if (plan_.definition->evaluate != isa::EvaluateMove && traits_.decision != isa::Decision::kSelects) return false;
    const Elements& source = lane.sources.back();
    const auto steering = lane.sources.first(lane.sources.size() - 1);
    return source.count == 1 && lane.result.count == 1 && source.width == lane.result.width && source.width > 8 &&
           std::ranges::none_of(steering, [&](const Elements& other) { return HasUndefined(other); });
  }

  // Memory that nothing wrote may hold a NaN or an infinity, and zero times either is a NaN.
  bool CanAbsorb() const {
    return (traits_.zero_absorbs || traits_.ones_absorb) &&
           (traits_.bytewise || !IsFloat(plan_.As<VectorInstruction>().dst.type));
  }

  // Where lane i feeds lane i, whole runs of lanes are mapped at once.
  void ThroughGrid(int sources) {
    const auto& vector = plan_.As<VectorInstruction>();
    if (CanAbsorb() && plan_.definition->shape.scalar && IsZero(vector.dst.type, vector.scalar)) return;
    const isa::Grid grid = isa::GridOf(plan_);
    if (traits_.cancels_itself && !IsFloat(vector.dst.type) && isa::AreSameLanes(grid, vector.src0, vector.src1))
      return;
    if (grid.dense) return ThroughRun(grid, sources, 0, 0, grid.repeats * grid.width + grid.tail);
    const bool has_gaps = vector.dst.block_stride != 1 || vector.src0.block_stride != 1 ||
                          (sources == 2 && vector.src1.block_stride != 1);
    const uint32_t unbroken = has_gaps ? 8 * kBlockBytes / isa::WidestBits(vector) : grid.width;
    for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
      grid.MaskOf(repeat).ForEachRun([&](uint32_t first, uint32_t end) {
        for (uint32_t lane = first, next = 0; lane < end; lane = next) {
          next = std::min<uint32_t>(end, RoundUp(lane + 1, unbroken));
          ThroughRun(grid, sources, repeat, lane, next - lane);
        }
      });
    }
  }

  void ThroughRun(const isa::Grid& grid, int sources, uint64_t repeat, uint32_t lane, uint64_t count) {
    const auto& vector = plan_.As<VectorInstruction>();
    // Logic works on the masks that Compare leaves, so it is followed byte by byte.
    const bool can_cancel = sources == 2 && CanAbsorb();
    const bool shifts = plan_.definition->function != nullptr && plan_.definition->function->shifts;
    const Elements result = grid.At(vector.dst, repeat, lane);
    const uint64_t result_bits = traits_.bytewise ? 8 : result.width;
    for (int i = 0; i < sources; ++i) {
      const Elements source = grid.At(isa::SourceOf(vector, i), repeat, lane);
      const uint64_t bits = traits_.bytewise ? 8 : source.width;
      const uint64_t end_position = source.position + count * source.width;
      ForEachUndefined({source.position / 8, DivideUp(end_position, 8)}, [&](ByteRange gap) {
        const uint64_t first = (std::max(8 * gap.begin, source.position) - source.position) / bits;
        const uint64_t end = DivideUp(std::min(8 * gap.end, end_position) - source.position, bits);
        if (shifts) {
          for (uint64_t n = first; n < end; ++n)
            ThroughShift(source.position + n * bits, result.position + n * bits, source.type);
          return;
        }
        if (!can_cancel) return Taint(result.position + first * result_bits, (end - first) * result_bits);
        const uint64_t other = grid.At(isa::SourceOf(vector, 1 - i), repeat, lane).position;
        for (uint64_t n = first; n < end; ++n) {
          if (!Cancels((other + n * bits) / 8, bits / 8, source.type))
            Taint(result.position + n * result_bits, result_bits);
        }
      });
    }
  }

  // Kernels rearrange the bits of single bytes with shifts of wider lanes, and mask off what crosses between them.
  // Bytes are all that is followed here, so a shift by less than one is taken to keep them apart.
  void ThroughShift(uint64_t from, uint64_t to, DType type) {
    const uint32_t width = BitWidth(type);
    uint64_t undefined = 0;
    ForEachUndefined({from / 8, (from + width) / 8},
                     [&](ByteRange gap) { undefined |= LowBits(8 * gap.size()) << (8 * gap.begin - from); });
    const uint64_t distance = plan_.As<VectorInstruction>().scalar;
    uint64_t reached = undefined;
    if (undefined != LowBits(width) && std::abs(static_cast<int16_t>(distance)) >= 8) {
      reached = 0;
      for (uint64_t rest = undefined; rest != 0; rest &= rest - 1)
        reached |= plan_.definition->function->bits(type, rest & -rest, distance, plan_.rules());
    }
    for (uint32_t bit = 0; bit < width; bit += 8) {
      if ((reached >> bit & 0xFF) != 0) Taint(to + bit, 8);
    }
  }

  // Whether this operand's value alone decides the result.
  bool Cancels(uint64_t address, uint64_t bytes, DType type) const {
    uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const void*>(address), bytes);
    return (traits_.ones_absorb ? value == LowBits(8 * bytes) : IsZero(type, value)) &&
           !HasUndefined(ByteRange{address, address + bytes});
  }

  // A bit for each element of a factor, in `words` words a line.
  struct FactorBits {
    uint32_t words;
    std::vector<uint64_t> bits;

    void Set(uint32_t line, uint32_t index) { bits[line * words + index / 64] |= uint64_t{1} << (index % 64); }
    std::span<const uint64_t> Line(uint32_t line) const { return std::span(bits).subspan(line * words, words); }
  };

  template <typename Test>
  FactorBits Classify(const isa::MatrixOperand& factor, uint32_t lines, uint32_t depth, Test&& test) const {
    const auto words = static_cast<uint32_t>(DivideUp(plan_.As<isa::ProductInstruction>().k, 64));
    FactorBits found = {words, std::vector<uint64_t>(size_t{lines} * words)};
    const uint32_t width = BitWidth(factor.memory.type);
    for (uint32_t line = 0; line < lines; ++line) {
      factor.layout.depth.ForEachRun(0, depth, [&](uint32_t first, uint32_t count) {
        Elements run = Elements::At(factor.memory, factor.layout.Offset(line, first) * width, count);
        run.stride = factor.layout.depth.step * width;
        test(run, [&](uint32_t i) { found.Set(line, first + i); });
      });
    }
    return found;
  }

  FactorBits UndefinedOf(const isa::MatrixOperand& factor, uint32_t lines, uint32_t depth) const {
    return Classify(factor, lines, depth, [&](const Elements& run, auto&& set) {
      if (!HasUndefined(run)) return;
      for (uint32_t i = 0; i < run.count; ++i) {
        if (HasUndefinedBits(run.position + i * run.stride, run.width)) set(i);
      }
    });
  }

  // An undefined scale spoils all the values that it scales.
  void AddUndefinedScales(const isa::MatrixOperand& scales, uint32_t lines, FactorBits& undefined) const {
    const auto& product = plan_.As<isa::ProductInstruction>();
    for (uint32_t group = 0; group < product.scale_depth(); ++group) {
      const uint32_t end = std::min(product.k, (group + 1) * num::kScaledGroup);
      for (uint32_t line = 0; line < lines; ++line) {
        if (!HasUndefined(Elements::At(scales.memory, scales.layout.Offset(line, group) * 8))) continue;
        for (uint32_t i = group * num::kScaledGroup; i < end; ++i) undefined.Set(line, i);
      }
    }
  }

  // The values that cancel the other factor's undefined ones, even floats: the fractals of correct kernels have such
  // padding. They are looked for only where it has some.
  FactorBits ZerosOf(const isa::MatrixOperand& factor, uint32_t lines, const FactorBits& other_undefined) const {
    const auto& product = plan_.As<isa::ProductInstruction>();
    const bool wanted =
        !product.sparse && std::ranges::any_of(other_undefined.bits, [](uint64_t word) { return word != 0; });
    return Classify(factor, lines, wanted ? product.k : 0, [&](const Elements& run, auto&& set) {
      for (uint32_t i = 0; i < run.count; ++i) {
        if (IsZero(run.type, isa::LoadElement(plan_, run, i)) &&
            !HasUndefinedBits(run.position + i * run.stride, run.width))
          set(i);
      }
    });
  }

  // Lane by lane, a matrix product would cost m * n * k steps.
  void ThroughProduct() {
    using Start = isa::ProductInstruction::Start;
    const auto& product = plan_.As<isa::ProductInstruction>();
    FactorBits a_undefined = UndefinedOf(product.a, product.m, product.k);
    FactorBits b_undefined = UndefinedOf(product.b, product.n, std::min(product.k, product.b_depth()));
    AddUndefinedScales(product.a_scales, product.m, a_undefined);
    AddUndefinedScales(product.b_scales, product.n, b_undefined);
    const FactorBits a_zeros = ZerosOf(product.a, product.m, b_undefined);
    const FactorBits b_zeros = ZerosOf(product.b, product.n, a_undefined);
    const auto survives = [](std::span<const uint64_t> undefined, std::span<const uint64_t> zeros) {
      return !std::ranges::equal(undefined, zeros, [](uint64_t gap, uint64_t zero) { return (gap & ~zero) == 0; });
    };
    for (uint32_t strip = 0; strip < product.n; strip += num::kStripColumns) {
      for (uint32_t row = 0; row < product.m; ++row) {
        for (uint32_t column = strip; column < std::min(product.n, strip + num::kStripColumns); ++column) {
          const Elements result = Elements::At(product.c, product.c_layout().Offset(row, column) * 32);
          if (survives(a_undefined.Line(row), b_zeros.Line(column)) ||
              survives(b_undefined.Line(column), a_zeros.Line(row)) ||
              (product.start == Start::kAccumulator && HasUndefined(result)) ||
              (product.start == Start::kBias &&
               HasUndefined(Elements::At(product.bias, uint64_t{column} * BitWidth(product.bias.type))))) {
            Taint(result.position, result.width);
          }
        }
      }
    }
  }

  const isa::Plan& plan_;
  const isa::Traits traits_;
  const std::vector<ByteRange>& undefined_;
  std::vector<ByteRange>& tainted_;
};

}  // namespace

void Coalesce(std::vector<ByteRange>& ranges) {
  if (!std::ranges::is_sorted(ranges, {}, &ByteRange::begin)) std::ranges::sort(ranges, {}, &ByteRange::begin);
  size_t kept = 0;
  for (const ByteRange range : ranges) {
    if (kept > 0 && range.begin <= ranges[kept - 1].end) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

void PropagateTaint(const isa::Plan& plan, const std::vector<ByteRange>& undefined, std::vector<ByteRange>& tainted) {
  tainted.clear();
  TaintPropagator propagator(plan, undefined, tainted);
  propagator.ThroughTransfers();
  propagator.ThroughLanes();
  Coalesce(tainted);
  for (ByteRange& range : tainted) range = {DivideUp(range.begin, 8), range.end / 8};
  std::erase_if(tainted, [](ByteRange range) { return range.begin >= range.end; });
}

}  // namespace ascsim::check
