#include "observers/check/overlap.h"

#include <algorithm>
#include <vector>

#include "base/align.h"
#include "base/byte_set.h"
#include "machine/strided_set.h"
#include "numerics/elements.h"

namespace ascsim::check {
namespace {

struct Overwrite {
  Severity severity;
  uint64_t address;
  uint32_t source;
};

// The search goes lane by lane, so its result is kept for instructions of the same shape.
struct Verdict {
  uint64_t shape = 0;
  std::optional<Overwrite> found;  // All addresses here count from the anchor.
  std::vector<ByteRange> spoiled;
};

// Kernels spread a block by multiplying it by 1 in place. The lanes that land on their own source change nothing.
bool OnlyCopies(const isa::Plan& plan) {
  if (!plan.definition->traits.one_copies) return false;
  const auto& vector = plan.As<VectorInstruction>();
  return num::ToDouble(vector.dst.type, vector.scalar) == 1;
}

// A hash of all that the verdict depends on.
uint64_t ShapeOf(const isa::Plan& plan, uint64_t anchor) {
  uint64_t hash = static_cast<uint64_t>(plan.instruction->opcode) + 1;
  const auto mix = [&](uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  };
  mix(OnlyCopies(plan) ? 1 : 0);
  for (const isa::Access& access : plan.accesses) {
    const isa::Region& region = access.region;
    // Operands that overlap nothing may move without changing the verdict.
    const bool overlaps = std::ranges::any_of(plan.accesses, [&](const isa::Access& other) {
      return other.kind != access.kind && isa::Overlap(other.extent, access.extent);
    });
    mix(overlaps ? region.address - anchor : 0);
    mix(region.bytes << 8 | static_cast<uint64_t>(access.operand->type));
    for (uint32_t i = 0; i < region.rank; ++i) mix(region.axes[i].count << 32 ^ region.axes[i].stride);
  }
  return hash;
}

// The device forwards results to the next repeat of some instructions, if that is how the call accumulates.
bool Accumulates(const isa::Plan& plan) {
  if (!plan.definition->traits.may_accumulate) return false;
  const auto& vector = plan.As<VectorInstruction>();
  return vector.dst.type != DType::kInt16 && (vector.dst.repeat_stride == 0 || vector.src1.repeat_stride == 0);
}

class OverwriteSearch final : public isa::LaneVisitor {
 public:
  explicit OverwriteSearch(const isa::Plan& plan)
      : base_(plan.bases[static_cast<size_t>(Space::kUb)]),
        accumulates_(Accumulates(plan)),
        copies_(OnlyCopies(plan)),
        reduces_(plan.definition->shape.form == isa::Form::kReduction) {}

  void Visit(const isa::Lane& lane) override {
    if (found && !reduces_) return;
    if (lane.group != group_) {
      for (const ByteRange range : pending_) written_.Add(range);
      pending_.clear();
      group_ = lane.group;
    }
    if (const std::optional<Overwrite> overwrite = Search(lane)) {
      found = found.value_or(*overwrite);
      if (reduces_ && lane.result.space == Space::kUb) spoiled.push_back(BytesOf(lane.result, 0));
    }
    if (lane.result.space != Space::kUb || (copies_ && lane.sources[0].position == lane.result.position)) return;
    const ByteRange bytes = BytesOf(lane.result, 0);
    if (!pending_.empty() && pending_.back().begin <= bytes.begin && bytes.begin <= pending_.back().end) {
      pending_.back().end = std::max(pending_.back().end, bytes.end);
    } else {
      pending_.push_back(bytes);
    }
  }

  std::optional<Overwrite> found;
  std::vector<ByteRange> spoiled;  // As offsets in UB.

 private:
  std::optional<Overwrite> Search(const isa::Lane& lane) const {
    for (uint32_t i = 0; i < lane.sources.size(); ++i) {
      if (accumulates_ && i == 1) continue;
      const isa::Elements& source = lane.sources[i];
      for (uint32_t n = 0; n < source.count && source.space == Space::kUb; ++n) {
        const ByteRange bytes = BytesOf(source, n);
        if (!written_.Touches(bytes)) continue;
        // Accumulating in place is common beyond what the documents allow, and is not known to go wrong.
        const bool in_place = source.position == lane.result.position && source.width == lane.result.width;
        // The vendor's library reduces more rows than it needs, into its own results, and drops those sums.
        return Overwrite{in_place || reduces_ ? Severity::kWarning : Severity::kError, base_ + bytes.begin, i};
      }
    }
    return std::nullopt;
  }

  ByteRange BytesOf(const isa::Elements& elements, uint32_t index) const {
    const uint64_t position = elements.position + index * elements.stride;
    return {position / 8 - base_, DivideUp(position + elements.width, 8) - base_};
  }

  const uintptr_t base_;
  const bool accumulates_;
  const bool copies_;
  const bool reduces_;
  uint64_t group_ = 0;
  std::vector<ByteRange> pending_;  // The present group's results.
  ByteSet written_;
};

// The documents do not say in what pieces a copy within UB proceeds.
std::optional<Overwrite> SearchMoves(const isa::Plan& plan) {
  for (const isa::Transfer& move : plan.transfers) {
    if (move.kind != isa::Transfer::Kind::kMove) continue;
    const StridedSet source(plan.accesses[move.src]);
    const StridedSet destination(plan.accesses[move.dst]);
    if (destination.begin <= source.begin && destination.end <= source.end) continue;
    if (const auto run = CommonRun(source, destination)) return Overwrite{Severity::kWarning, run->begin, 0};
  }
  return std::nullopt;
}

}  // namespace

std::vector<ByteRange> ExamineOverlap(Core& core, const isa::Plan& plan, const isa::Access& read) {
  if (Accumulates(plan) && read.operand == &plan.As<VectorInstruction>().src1) return {};
  const auto moved = [](std::vector<ByteRange> ranges, uint64_t distance) {
    for (ByteRange& range : ranges) range = {range.begin + distance, range.end + distance};
    return ranges;
  };
  const uint64_t ub = plan.bases[static_cast<size_t>(Space::kUb)];
  thread_local std::vector<Verdict> verdicts(256);  // A library that is opened at run time has little static TLS.
  const uint64_t anchor = read.region.address;
  const uint64_t shape = ShapeOf(plan, anchor);
  Verdict& verdict = verdicts[shape % verdicts.size()];
  if (verdict.shape != shape) {
    OverwriteSearch search(plan);
    if (plan.definition->lanes != nullptr) plan.definition->lanes(plan, search);
    verdict = {shape, search.found ? search.found : SearchMoves(plan), moved(search.spoiled, ub - anchor)};
    if (verdict.found) verdict.found->address -= anchor;
  }
  if (!verdict.found) return {};
  const Overwrite overwrite = *verdict.found;
  core.Report({Code::kOverlap, overwrite.severity, plan.instruction->site}, [&](Diagnostic& found) {
    found.text = fmt::format("{} overwrites byte {} of UB before a later repeat reads it as src{}", plan.name(),
                             anchor + overwrite.address - ub, overwrite.source);
    found.help = Accumulates(plan) && overwrite.severity == Severity::kWarning
                     ? "only the second source may accumulate across repeats; swap the sources"
                     : "give the result a buffer of its own";
  });
  return moved(verdict.spoiled, anchor);
}

}  // namespace ascsim::check
