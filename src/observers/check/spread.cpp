#include "observers/check/spread.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "isa/cube/product.h"
#include "isa/vector/lanewise.h"
#include "units/element.h"

namespace ascsim::check {
namespace {

using isa::Elements;

bool IsZero(DType type, uint64_t bits) { return (bits & LowBits(BitWidth(type) - (IsFloat(type) ? 1 : 0))) == 0; }

// Positions count bits here, as those of Elements do.
class Spreader final : public isa::LaneVisitor {
 public:
  Spreader(const isa::Plan& plan, const std::vector<ByteRange>& holes, std::vector<ByteRange>& stains)
      : plan_(plan), opcode_(plan.instruction->opcode), holes_(holes), stains_(stains) {}

  void ThroughTransfers() {
    for (const isa::Transfer& transfer : plan_.transfers) {
      if (transfer.kind != isa::Transfer::Kind::kMove) continue;
      const isa::Access& source = plan_.accesses[transfer.src];
      if (!HasHole(source.extent)) continue;
      source.region.ForEachRunWith(plan_.accesses[transfer.dst].region, [&](uintptr_t from, uintptr_t to) {
        ForEachHole({from, from + source.region.bytes},
                    [&](ByteRange hole) { Stain(8 * (hole.begin - from + to), 8 * hole.size()); });
      });
    }
    for (const isa::Access& access : plan_.accesses) {
      if (access.kind != isa::AccessKind::kAtomic) continue;
      ForEachHole(access.extent, [&](ByteRange hole) { Stain(8 * hole.begin, 8 * hole.size()); });
    }
  }

  void ThroughLanes() {
    const auto lanes = plan_.definition->lanes;
    if (lanes == isa::VisitLanewise<1>) return ThroughGrid(1);
    if (lanes == isa::VisitLanewise<2>) return ThroughGrid(2);
    if (opcode_ == Opcode::kMmad || opcode_ == Opcode::kMatmul) return ThroughProduct();
    if (lanes != nullptr) lanes(plan_, *this);
  }

  void Visit(const isa::Lane& lane) override {
    if (std::ranges::none_of(lane.sources, [&](const Elements& source) { return HasHole(source); })) return;
    if (HasProduct() && !DependsOnHoles(lane)) return;
    for (uint32_t i = 0; i < lane.result.count; ++i) {
      Stain(lane.result.position + i * lane.result.stride, lane.result.width);
    }
  }

 private:
  auto FirstHoleAfter(uint64_t address) const {
    return std::ranges::partition_point(holes_, [&](ByteRange hole) { return hole.end <= address; });
  }

  bool HasHole(ByteRange range) const {
    const auto hole = FirstHoleAfter(range.begin);
    return hole != holes_.end() && hole->begin < range.end;
  }

  bool HasHoleInBits(uint64_t position, uint64_t bits) const {
    return HasHole(ByteRange{position / 8, DivideUp(position + bits, 8)});
  }

  bool HasHole(const Elements& elements) const {
    if (elements.count == 0) return false;
    const int64_t reach = (elements.count - 1) * elements.stride;
    if (!HasHoleInBits(elements.position + std::min<int64_t>(reach, 0), std::abs(reach) + elements.width)) return false;
    if (std::abs(elements.stride) <= elements.width) return true;
    for (uint32_t i = 0; i < elements.count; ++i) {
      if (HasHoleInBits(elements.position + i * elements.stride, elements.width)) return true;
    }
    return false;
  }

  template <typename Visit>
  void ForEachHole(ByteRange range, Visit&& visit) const {
    for (auto hole = FirstHoleAfter(range.begin); hole != holes_.end() && hole->begin < range.end; ++hole) {
      visit(ByteRange{std::max(hole->begin, range.begin), std::min(hole->end, range.end)});
    }
  }

  void Stain(uint64_t position, uint64_t bits) {
    if (!stains_.empty() && stains_.back().end == position) {
      stains_.back().end += bits;
    } else {
      stains_.push_back({position, position + bits});
    }
  }

  bool HasProduct() const {
    return opcode_ == Opcode::kAxpy || opcode_ == Opcode::kMulAddDst || opcode_ == Opcode::kFusedMulAdd ||
           opcode_ == Opcode::kMulAddRelu;
  }

  // Whether the result changes when the undefined values go from zero to the poison.
  bool DependsOnHoles(const isa::Lane& lane) {
    units::LoadSources(plan_, lane, with_zeros_);
    with_poison_ = with_zeros_;
    size_t value = 0;
    for (const Elements& source : lane.sources) {
      for (uint32_t i = 0; i < source.count; ++i, ++value) {
        if (!HasHoleInBits(source.position + i * source.stride, source.width)) continue;
        with_zeros_[value] = 0;
        with_poison_[value] = kPoisonByte * 0x0101010101010101U & LowBits(source.width);
      }
    }
    return plan_.definition->evaluate(plan_, lane, with_zeros_) !=
           plan_.definition->evaluate(plan_, lane, with_poison_);
  }

  // Where lane i feeds lane i, whole runs of lanes are mapped at once.
  void ThroughGrid(int sources) {
    const auto& vector = plan_.As<VectorInstruction>();
    if (opcode_ == Opcode::kMuls && IsZero(vector.dst.type, vector.scalar)) return;
    const isa::Grid grid = isa::GridOf(plan_);
    if (grid.dense) return ThroughRun(grid, sources, 0, 0, grid.repeats * grid.width + grid.tail);
    const bool has_gaps = vector.dst.block_stride != 1 || vector.src0.block_stride != 1 ||
                          (sources == 2 && vector.src1.block_stride != 1);
    const uint32_t unbroken = has_gaps ? 8 * kBlockBytes / isa::WidestBits(vector) : grid.width;
    for (uint64_t repeat = 0; repeat < grid.AllRepeats(); ++repeat) {
      grid.ForEachRun(grid.MaskOf(repeat), [&](uint32_t first, uint32_t end) {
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
    const bool is_logic = opcode_ == Opcode::kAnd || opcode_ == Opcode::kOr || opcode_ == Opcode::kNot;
    const bool can_cancel = sources == 2 && (is_logic || opcode_ == Opcode::kMul || opcode_ == Opcode::kMulCast);
    const Elements result = grid.At(vector.dst, repeat, lane);
    const uint64_t result_bits = is_logic ? 8 : result.width;
    for (int i = 0; i < sources; ++i) {
      const Elements source = grid.At(isa::SourceOf(vector, i), repeat, lane);
      const uint64_t bits = is_logic ? 8 : source.width;
      const uint64_t end_position = source.position + count * source.width;
      ForEachHole({source.position / 8, DivideUp(end_position, 8)}, [&](ByteRange hole) {
        const uint64_t first = (std::max(8 * hole.begin, source.position) - source.position) / bits;
        const uint64_t end = DivideUp(std::min(8 * hole.end, end_position) - source.position, bits);
        if (!can_cancel) return Stain(result.position + first * result_bits, (end - first) * result_bits);
        const uint64_t other = grid.At(isa::SourceOf(vector, 1 - i), repeat, lane).position;
        for (uint64_t n = first; n < end; ++n) {
          if (!Cancels((other + n * bits) / 8, bits / 8, source.type))
            Stain(result.position + n * result_bits, result_bits);
        }
      });
    }
  }

  // Whether this operand's value alone decides the result.
  bool Cancels(uint64_t address, uint64_t bytes, DType type) const {
    uint64_t value = 0;
    std::memcpy(&value, reinterpret_cast<const void*>(address), bytes);
    return (opcode_ == Opcode::kOr ? value == 0xFF : IsZero(type, value)) &&
           !HasHole(ByteRange{address, address + bytes});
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

  FactorBits HolesOf(const isa::MatrixOperand& factor, uint32_t lines, uint32_t depth) const {
    return Classify(factor, lines, depth, [&](const Elements& run, auto&& set) {
      if (!HasHole(run)) return;
      for (uint32_t i = 0; i < run.count; ++i) {
        if (HasHoleInBits(run.position + i * run.stride, run.width)) set(i);
      }
    });
  }

  // The values that cancel the other factor's holes. They are looked for only where it has some.
  FactorBits ZerosOf(const isa::MatrixOperand& factor, uint32_t lines, const FactorBits& other_holes) const {
    const auto& product = plan_.As<isa::ProductInstruction>();
    const bool wanted =
        !product.sparse && std::ranges::any_of(other_holes.bits, [](uint64_t word) { return word != 0; });
    return Classify(factor, lines, wanted ? product.k : 0, [&](const Elements& run, auto&& set) {
      for (uint32_t i = 0; i < run.count; ++i) {
        if (IsZero(run.type, units::LoadElement(plan_, run, i)) &&
            !HasHoleInBits(run.position + i * run.stride, run.width))
          set(i);
      }
    });
  }

  // Lane by lane, a matrix product would cost m * n * k steps.
  void ThroughProduct() {
    using Start = isa::ProductInstruction::Start;
    const auto& product = plan_.As<isa::ProductInstruction>();
    const FactorBits a_holes = HolesOf(product.a, product.m, product.k);
    const FactorBits b_holes = HolesOf(product.b, product.n, std::min(product.k, product.b_depth()));
    const FactorBits a_zeros = ZerosOf(product.a, product.m, b_holes);
    const FactorBits b_zeros = ZerosOf(product.b, product.n, a_holes);
    const auto survives = [](std::span<const uint64_t> holes, std::span<const uint64_t> zeros) {
      return !std::ranges::equal(holes, zeros, [](uint64_t hole, uint64_t zero) { return (hole & ~zero) == 0; });
    };
    for (uint32_t strip = 0; strip < product.n; strip += num::kStripColumns) {
      for (uint32_t row = 0; row < product.m; ++row) {
        for (uint32_t column = strip; column < std::min(product.n, strip + num::kStripColumns); ++column) {
          const Elements result = Elements::At(product.c, product.c_layout().Offset(row, column) * 32);
          if (survives(a_holes.Line(row), b_zeros.Line(column)) || survives(b_holes.Line(column), a_zeros.Line(row)) ||
              (product.start == Start::kAccumulator && HasHole(result)) ||
              (product.start == Start::kBias &&
               HasHole(Elements::At(product.bias, uint64_t{column} * BitWidth(product.bias.type))))) {
            Stain(result.position, result.width);
          }
        }
      }
    }
  }

  const isa::Plan& plan_;
  const Opcode opcode_;
  const std::vector<ByteRange>& holes_;
  std::vector<ByteRange>& stains_;
  std::vector<uint64_t> with_zeros_;
  std::vector<uint64_t> with_poison_;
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

void Spread(const isa::Plan& plan, const std::vector<ByteRange>& holes, std::vector<ByteRange>& stains) {
  stains.clear();
  Spreader spreader(plan, holes, stains);
  spreader.ThroughTransfers();
  spreader.ThroughLanes();
  Coalesce(stains);
  for (ByteRange& stain : stains) stain = {DivideUp(stain.begin, 8), stain.end / 8};
  std::erase_if(stains, [](ByteRange stain) { return stain.begin >= stain.end; });
}

}  // namespace ascsim::check
