#include "observers/ranges/tracker.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "isa/instruction_set.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "machine/mute.h"
#include "observers/ranges/follow.h"
#include "observers/ranges/product.h"
#include "observers/trace/words.h"

namespace ascsim::ranges {
namespace {

using isa::AccessKind;

bool OnlyMoves(const isa::Definition& definition) {
  return definition.lanes == nullptr || definition.evaluate == isa::EvaluateMove;
}

// Whether a range among some results is too wide beside the middle one of their magnitudes.
bool HasTooWide(const RangeMemory& memory, DType type, ByteRange run) {
  const size_t count = run.size() * 8 / BitWidth(type);
  const auto at = [&](End end, size_t i) { return num::LoadElement(type, memory.At(end, run.begin), i); };
  std::optional<double> typical;
  for (size_t i = 0; i < count; ++i) {
    const num::Interval range = {at(End::kLow, i), at(End::kHigh, i)};
    if (!num::IsTooWide(type, at(End::kModel, i), range, typical.value_or(0))) continue;
    if (typical) return true;
    std::vector<double> sizes = {0};
    for (size_t j = 0; j < count; j += count / 64 + 1) {
      const double size = std::abs(num::ToDouble(type, at(End::kModel, j)));
      if (size != 0 && std::isfinite(size)) sizes.push_back(size);
    }
    std::ranges::sort(sizes);
    typical = sizes[sizes.size() / 2];
    if (num::IsTooWide(type, at(End::kModel, i), range, *typical)) return true;
  }
  return false;
}

// The ranges of a parcel's runs. Only those whose tag has kHasEnds have bytes here.
struct RangesInParcel {
  std::vector<Tag> tags;
  std::array<std::vector<uint8_t>, 2> ends;
};

}  // namespace

class Tracker::Watcher final : public CoreObserver, private OpenArithmetic {
 public:
  Watcher(Tracker& owner, Core& core)
      : owner_(owner),
        core_(core),
        step_([this](const isa::Access& access) { return MemoryOf(access); }, core.run_options().fast_paths),
        reads_(core.index()) {
    kernel_output_is_muted = true;
  }

  ~Watcher() override {
    kernel_output_is_muted = false;
    owner_.ranged_reads_ += leans_;
    const std::lock_guard lock(owner_.mutex_);
    for (size_t space = 0; space < kSpaceCount; ++space) {
      if (local_[space] != nullptr) owner_.spare_.emplace(static_cast<Space>(space), std::move(local_[space]));
    }
  }

  void Before(const isa::Plan& plan) override {
    if (!plan.accesses.empty()) Guarded([&] { Prepare(plan); });
  }

  void After(const isa::Plan& plan) override {
    if (writes_ && !plan.accesses.empty()) Guarded([&] { Finish(plan); });
  }

  void OnSend(const isa::Plan& /*plan*/, Parcel& parcel) override {
    RangeMemory& memory = LocalMemory(parcel.space);
    RangesInParcel ranges;
    for (const ByteRange offsets : parcel.runs) {
      const ByteRange run = {memory.range().begin + offsets.begin, memory.range().begin + offsets.end};
      if ((ranges.tags.emplace_back(memory.Join(run)) & kHasEnds) == 0) continue;
      memory.Open(run);
      for (const End end : {End::kLow, End::kHigh}) {
        std::vector<uint8_t>& bytes = ranges.ends[static_cast<size_t>(end)];
        bytes.insert(bytes.end(), memory.At(end, run.begin), memory.At(end, run.end));
      }
    }
    parcel.notes.emplace_back(std::move(ranges));
  }

  void OnArrival(const Parcel& parcel, bool /*changes_bytes*/) override {
    RangeMemory& memory = LocalMemory(parcel.space);
    const RangesInParcel& ranges = *parcel.NoteOf<RangesInParcel>();
    for (size_t i = 0, at = 0; i < parcel.runs.size(); ++i) {
      const ByteRange run = {memory.range().begin + parcel.runs[i].begin, memory.range().begin + parcel.runs[i].end};
      if ((ranges.tags[i] & kHasEnds) != 0) {
        core_.pointers().IssueLoadsAtOnce();
        memory.OpenEdges(run);
        for (const End end : {End::kLow, End::kHigh})
          std::memcpy(memory.At(end, run.begin), &ranges.ends[static_cast<size_t>(end)][at], run.size());
        at += run.size();
      }
      memory.Assign(run, ranges.tags[i]);
    }
  }

  // In a run of loads, as many more elements get their ends ahead as the run has had.
  ByteRange UninterestingLoads(const isa::Access& load) override {
    RangeMemory& ub = *MemoryOf(load);
    const uint64_t size = load.extent.size();
    const uint64_t count = std::min<uint64_t>(loads_in_a_row_, 2048);
    const ByteRange ahead = isa::Intersection({load.extent.begin, load.extent.end + count * size}, ub.range());
    const Tag tag = ub.Join(ahead);
    const std::optional<DType> view = OnlyView(tag);
    const bool is_like_the_last = last_read_was_ranged_ && view && ByteSize(*view, 1) == size;
    if ((tag & kCauses & ~reached_) != 0 || ((tag & kViews) != 0 && !is_like_the_last)) return {};
    if (view) {
      ub.Open(ahead);
      ++owner_.ranged_reads_;
    }
    for (uintptr_t at = load.extent.end; view && at + size <= ahead.end; at += size)
      GiveEnd(ub, {at, at + size}, reads_++);
    loads_in_a_row_ += count;
    return ahead;
  }

  ThreadDetail DetailOfThreads(GmAllocation* allocation, ByteRange bytes) override {
    RangeMemory* memory =
        allocation != nullptr ? &owner_.MemoryOf(*allocation) : local_[static_cast<size_t>(Space::kUb)].get();
    const bool is_ranged = memory != nullptr && memory->is_used() && (memory->Join(bytes) & kViews) != 0;
    return is_ranged ? ThreadDetail::kLoadsAtOnce : ThreadDetail::kFootprint;
  }

  OpenArithmetic* ArithmeticOfThreads() override { return this; }

 private:
  // To the replays, an open result of a thread is like a read of a value that has a range.
  int Lean(const Behaviour& behaviour, Site call) override {
    const auto [known, is_new] = thread_bits_.try_emplace({&behaviour, call.file(), call.line()});
    if (is_new) {
      const std::string line = trace::ShortLine(LineOf(call));
      known->second =
          owner_.causes_.BitOf({RangeCause::Kind::kAssumed, line, "a SIMT function", std::string(behaviour.name)}) |
          owner_.causes_.BitOf({RangeCause::Kind::kEstimate, line, "a SIMT function"});
      if (behaviour.bound.kind == Bound::Kind::kIntermediate) owner_.may_fuse_ = true;
    }
    reached_ |= known->second;
    ++leans_;
    const End end = owner_.options_.end_of_read(reads_++);
    was_given_an_end_ |= end != End::kModel;
    return end == End::kLow ? -1 : end == End::kHigh ? 1 : 0;
  }

  bool Fuses() const override { return owner_.options_.fuses; }

  double SpreadOfSum(uintptr_t address, DType type, double old, double term) override {
    const bool in_gm = core_.machine().gm().Near(address) != nullptr;
    const std::lock_guard lock(owner_.mutex_);
    return (in_gm ? owner_.sums_in_gm_ : sums_in_ub_).Add(address, type, old, term);
  }

  // An exception cannot pass through the kernel.
  template <typename Work>
  static void Guarded(Work&& work) {
    try {
      work();
    } catch (const std::exception& error) {
      isa::Refuse(Code::kUnsupported, "the ranges cannot be worked out: {}", error.what());
    }
  }

  RangeMemory* MemoryOf(const isa::Access& access) {
    if (access.space == Space::kGm)
      return access.allocation != nullptr ? &owner_.MemoryOf(*access.allocation) : nullptr;
    return &LocalMemory(access.space);
  }

  RangeMemory& LocalMemory(Space space) {
    std::unique_ptr<RangeMemory>& memory = local_[static_cast<size_t>(space)];
    if (memory != nullptr) return *memory;
    const uintptr_t base = core_.Base(space);
    const std::lock_guard lock(owner_.mutex_);
    if (auto spare = owner_.spare_.extract(space)) {
      memory = std::move(spare.mapped());
      memory->Reuse(base);
    } else {
      memory = std::make_unique<RangeMemory>(ByteRange{base, base + core_.plan().soc->Capacity(space)}, false);
    }
    return *memory;
  }

  Tag CauseBit(RangeCause::Kind kind, const Behaviour* behaviour = nullptr) {
    const isa::Plan& plan = step_.plan();
    const Site site = plan.instruction->site;
    const auto [known, is_new] = bits_.try_emplace({site.file(), site.line(), plan.definition, behaviour, kind});
    if (is_new && (behaviour == nullptr || plan.soc->numerics.LabelOf(*behaviour) == Evidence::kAssumed)) {
      known->second = owner_.causes_.BitOf({kind, trace::ShortLine(LineOf(site)), std::string(plan.name()),
                                            std::string(behaviour != nullptr ? behaviour->name : "")});
    }
    return known->second;
  }

  // 0 unless it is assumed.
  Tag BitOfBehaviour(const Behaviour* behaviour) {
    if (behaviour == nullptr ||
        (behaviour->label != Evidence::kAssumed && core_.plan().soc->numerics.labels == nullptr))
      return 0;
    return CauseBit(RangeCause::Kind::kAssumed, behaviour);
  }

  void Prepare(const isa::Plan& plan) {
    step_.Begin(plan);
    writes_ = std::ranges::any_of(step_.places(), &Place::is_written);
    const bool is_scalar = plan.definition->shape.form == isa::Form::kScalarAccess;
    loads_in_a_row_ = is_scalar ? loads_in_a_row_ + 1 : 0;
    if (owner_.gm_has_ends_.load(std::memory_order_relaxed)) core_.pointers().IssueLoadsAtOnce();
    if (!writes_) {
      if (is_scalar) ReadAsScalar(plan);
      return;
    }
    if (was_given_an_end_ && ++writes_since_ > owner_.options_.most_writes)
      isa::Refuse(Code::kDeadlock, "a replay of the launch does not end");

    Tag own = BitOfBehaviour(plan.behaviour);
    if (own != 0) step_.bound = &plan.behaviour->bound;
    const bool is_product = plan.definition->shape.form == isa::Form::kProduct;
    if (is_product) own |= BitOfBehaviour(plan.As<isa::ProductInstruction>().reordering);
    const auto atomic = std::ranges::find(plan.accesses, AccessKind::kAtomic, &isa::Access::kind);
    if (atomic != plan.accesses.end()) own |= BitOfBehaviour(isa::AtomicEvidence(plan));
    step_.result = own | reached_ | (step_.sources() & kCauses);
    if (isa::IsThreadAccess(plan.instruction->opcode) || (own == 0 && (step_.sources() & kViews) == 0)) return;

    core_.pointers().IssueLoadsAtOnce();
    if (is_product) return products_.Before(step_);
    if (atomic == plan.accesses.end()) return Follow(plan);
    if (atomic->allocation == nullptr) return;
    for (Place& place : step_.places()) {
      if (place.is_written || OnlyMoves(*plan.definition)) step_.ViewAs(place, plan.registers.atomic_type);
    }
    owner_.gm_.at(atomic->allocation).atomics.Follow(step_, [&] { Follow(plan); });
  }

  void Follow(const isa::Plan& plan) {
    using enum isa::Decision;
    const isa::Definition& definition = *plan.definition;
    switch (definition.traits.decision) {
      case kCompares: return FollowComparison(step_);
      case kSelects:
      case kIndexes:
      case kPacks: return FollowSteered(step_);
      case kSteersLanes: return FollowSteeredLanes(step_);
      case kSorts: return FollowSort(step_);
      default: break;
    }
    if (OnlyMoves(definition)) return FollowMove(step_);
    if (definition.shape.form != isa::Form::kLanewise) return FollowMonotone(step_);
    if (definition.function != nullptr && definition.function->bitwise) return FollowBitwise(step_);
    FollowLanewise(step_);
  }

  // What the kernel's own C++ has seen can reach all that the core writes afterwards.
  void ReadAsScalar(const isa::Plan& plan) {
    reached_ |= step_.sources() & kCauses;
    last_read_was_ranged_ = false;
    const Place& place = step_.places().front();
    if (!place.is_ranged() || plan.stray) return;
    const ByteRange bytes = plan.accesses.front().extent;
    RangeMemory& memory = *place.memory;
    memory.Open(bytes);
    if (std::memcmp(memory.At(End::kLow, bytes.begin), memory.At(End::kHigh, bytes.begin), bytes.size()) == 0) return;
    reached_ |= CauseBit(RangeCause::Kind::kEstimate);
    last_read_was_ranged_ = true;
    ++owner_.ranged_reads_;
    // Cores that read one element of GM have to agree on it.
    const bool in_gm = place.operand->space == Space::kGm;
    GiveEnd(memory, bytes, in_gm ? (bytes.begin - memory.range().begin) / bytes.size() : reads_++);
  }

  void GiveEnd(RangeMemory& memory, ByteRange bytes, uint64_t read) {
    const uint8_t* given = memory.At(owner_.options_.end_of_read(read), bytes.begin);
    uint8_t* value = memory.At(End::kModel, bytes.begin);
    if (std::memcmp(value, given, bytes.size()) == 0) return;
    std::memcpy(value, given, bytes.size());
    was_given_an_end_ = true;
  }

  void Finish(const isa::Plan& plan) {
    const bool has_ends = (step_.result & kHasEnds) != 0;
    if (has_ends && plan.definition->shape.form == isa::Form::kProduct) products_.After(step_);
    if (step_.is_estimate) step_.result |= CauseBit(RangeCause::Kind::kEstimate);
    if (owner_.options_.finds_wide_lines && has_ends) FindWideLine(plan);
    for (const isa::Access& access : plan.accesses) {
      if (access.kind == AccessKind::kRead) continue;
      RangeMemory* memory = step_.PlaceOf(*access.operand).memory;
      if (memory == nullptr || (step_.result == 0 && !memory->is_used())) continue;
      AtomicFollower* atomics = access.space == Space::kGm ? &owner_.gm_.at(access.allocation).atomics : nullptr;
      if (atomics != nullptr && has_ends) owner_.gm_has_ends_.store(true, std::memory_order_relaxed);
      const bool ends_sums = atomics != nullptr && access.kind == AccessKind::kWrite && atomics->has_sums();
      step_.ForEachRun(access, [&](ByteRange run) {
        memory->Assign(run, step_.result);
        if (ends_sums) atomics->Forget(run);
      });
    }
    if (step_.views_of_parts.empty()) return;
    if (RangeMemory* memory = std::ranges::find(step_.places(), true, &Place::is_written)->memory) {
      for (const auto& [bytes, views] : step_.views_of_parts) memory->NarrowViews(bytes, views);
    }
  }

  void FindWideLine(const isa::Plan& plan) {
    const Tag wide_lines = owner_.causes_.wide_lines();
    const std::optional<DType> view = OnlyView(step_.result);
    const bool only_inherits = !view || *view == num::kMaskBits ||
                               (OnlyMoves(*plan.definition) && plan.accesses.back().kind != AccessKind::kAtomic);
    if (only_inherits && !step_.is_undecided) return;
    bool is_too_wide = step_.is_undecided;
    for (const isa::Access& access : plan.accesses) {
      if (access.kind == AccessKind::kRead || only_inherits) continue;
      step_.ForEachRun(access, [&](ByteRange run) {
        is_too_wide = is_too_wide || HasTooWide(*step_.PlaceOf(*access.operand).memory, *view, run);
      });
    }
    if (!is_too_wide) step_.result &= ~wide_lines;
    if (is_too_wide && (step_.result & wide_lines) == 0) step_.result |= CauseBit(RangeCause::Kind::kTooWide);
  }

  Tracker& owner_;
  Core& core_;
  std::array<std::unique_ptr<RangeMemory>, kSpaceCount> local_;
  Step step_;
  ProductFollower products_;
  std::map<std::tuple<const char*, uint32_t, const isa::Definition*, const Behaviour*, RangeCause::Kind>, Tag> bits_;
  std::map<std::tuple<const Behaviour*, const char*, uint32_t>, Tag> thread_bits_;
  ThreadSums sums_in_ub_;
  uint64_t leans_ = 0;
  Tag reached_ = 0;
  uint64_t reads_;
  uint64_t writes_since_ = 0;
  uint64_t loads_in_a_row_ = 0;
  bool last_read_was_ranged_ = false;
  bool writes_ = false;
  bool was_given_an_end_ = false;
};

void Tracker::OnStart(Machine& machine) {
  for (const auto& allocation : machine.gm().allocations()) gm_.try_emplace(allocation.get(), allocation->with_slack());
}

std::unique_ptr<CoreObserver> Tracker::Watch(Core& core) { return std::make_unique<Watcher>(*this, core); }

}  // namespace ascsim::ranges
