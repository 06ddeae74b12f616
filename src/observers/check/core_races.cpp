#include "observers/check/core_races.h"

#include <algorithm>

#include "base/names.h"
#include "isa/scalar.h"
#include "observers/check/wording.h"

namespace ascsim::check {
namespace {

constexpr size_t kUses = 6;
constexpr size_t kLeastBatch = 1024;

constexpr uint32_t Bit(Use use) { return 1U << static_cast<uint32_t>(use); }

// The uses that each one clashes with.
constexpr std::array<uint32_t, kUses> kClashes = {
    Bit(Use::kWrite) | Bit(Use::kAtomic) | Bit(Use::kUnflushed),
    Bit(Use::kRead) | Bit(Use::kWrite) | Bit(Use::kAtomic) | Bit(Use::kLineWrite) | Bit(Use::kCachedRead),
    Bit(Use::kRead) | Bit(Use::kWrite) | Bit(Use::kLineWrite) | Bit(Use::kCachedRead),
    Bit(Use::kWrite) | Bit(Use::kAtomic) | Bit(Use::kLineWrite),
    Bit(Use::kRead),
    Bit(Use::kWrite) | Bit(Use::kAtomic),
};

bool Precedes(const SharedAccess& earlier, const SharedAccess& later, size_t slot) {
  return KnownTime(later.known, earlier.core, slot) >= earlier.record.stamp.time;
}

bool IsRead(const SharedAccess& access) { return access.use == Use::kRead || access.use == Use::kCachedRead; }

Line LineKey(const SharedAccess& access) { return KeyOf(access.record.stamp.site); }

// The first run of bytes that both hold, and that is chosen.
template <typename Chosen>
std::optional<ByteRange> FindCommonRun(const StridedSet& a, const StridedSet& b, Chosen&& chosen) {
  std::optional<ByteRange> found;
  a.ForEachRun([&](ByteRange rest) {
    while (!found && rest.begin < rest.end) {
      const std::optional<ByteRange> run = CommonRun(b, StridedSet(rest));
      if (!run) return;
      if (chosen(*run)) found = run;
      rest.begin = run->end;
    }
  });
  return found;
}

bool IsCachedStore(const SharedAccess& access) {
  const Opcode opcode = access.record.stamp.opcode;
  return access.use == Use::kWrite && (isa::IsCachedStore(opcode) || opcode == Opcode::kScalarReference);
}

// A finding stands at the read, or else at the scalar store, or else at the later line.
auto BlameOf(const SharedAccess& access) {
  return std::tuple(IsRead(access), access.use == Use::kLineWrite, access.record.stamp.site.line(), access.core);
}

std::string_view VerbOf(Use use) { return use <= Use::kAtomic ? Verb(static_cast<isa::AccessKind>(use)) : "writes"; }

}  // namespace

CoreRaces::CoreRaces(Machine& machine, Overwrites& overwrites, const PolledWords* polled)
    : machine_(machine),
      overwrites_(overwrites),
      polled_(polled),
      batches_(machine.gm().allocations().size()),
      outlooks_(machine.cores().size()) {}

void CoreRaces::HandIn(uint32_t core, std::vector<SharedAccess>& accesses, const Outlook& outlook, CoreOrder& order) {
  const std::lock_guard lock(mutex_);
  outlooks_[core] = outlook;
  for (SharedAccess& access : accesses) {
    Batch& batch = batches_[IndexOf(machine_.gm(), *access.allocation)];
    batch.has_fresh = true;
    batch.accesses.push_back(std::move(access));
  }
  fresh_ += accesses.size();
  accesses.clear();
  if (fresh_ < std::max(kLeastBatch, kept_)) return;

  for (Batch& batch : batches_) {
    if (batch.has_fresh) Sweep(batch);
  }
  const std::vector<SharedKnowledge> in_use = order.AllInUse();
  fresh_ = kept_ = 0;
  for (Batch& batch : batches_) {
    Shrink(batch, in_use);
    kept_ += batch.accesses.size();
  }
}

// The time of the access's slot up to which all later accesses of other cores to its allocation will come after it.
Time CoreRaces::KnownToAll(const SharedAccess& access) const {
  Time least = UINT64_MAX;
  // From the last core, which is the last to start.
  for (size_t core = outlooks_.size(); core-- > 0 && least > 0;) {
    const Outlook& outlook = outlooks_[core];
    if (core == access.core || outlook.has_returned) continue;
    const auto cached =
        std::ranges::find_if(outlook.cached, [&](const auto& x) { return x.first == access.allocation; });
    const SharedKnowledge& known = cached != outlook.cached.end() ? cached->second : outlook.known;
    least = std::min(least, KnownTime(known, access.core, access.slot));
  }
  return least;
}

void CoreRaces::Shrink(Batch& batch, std::span<const SharedKnowledge> in_use) const {
  const auto group = [](const SharedAccess& x) { return std::tuple(x.core, x.use, x.slot); };
  std::ranges::stable_sort(batch.accesses, {}, group);
  std::vector<SharedAccess> kept;
  std::vector<Record> records;
  std::vector<Time> cuts;
  for (auto next = batch.accesses.begin(); next != batch.accesses.end();) {
    const SharedAccess& first = *next;
    const Time known = KnownToAll(first);
    records.clear();
    for (; next != batch.accesses.end() && group(*next) == group(first); ++next) {
      if (next->record.stamp.time > known) records.push_back(next->record);
    }
    if (records.size() > 1) {
      cuts.clear();
      for (const Clock& clock : outlooks_[first.core].held) cuts.push_back(clock[first.slot]);
      for (const SharedKnowledge& knowledge : in_use) {
        cuts.push_back(KnownTime(knowledge, first.core, first.slot));
        // A flag's write is ordered by when it was issued.
        if (polled_ != nullptr) cuts.push_back(KnownTime(knowledge, first.core, kIssueSlot));
      }
      std::ranges::sort(cuts);
      MergeRecords(records, cuts);
    }
    for (const Record& record : records) {
      kept.push_back({first.allocation, record, nullptr, first.core, first.slot, first.use, true});
    }
  }
  batch.accesses = std::move(kept);
}

// A poll's reads race by design. And a core that has seen a flag knows that write to be complete, although the clocks
// cannot say so without saying it of the pipe's earlier work too.
std::optional<ByteRange> CoreRaces::RacingBytes(const SharedAccess& blamed, const SharedAccess& other) const {
  const std::optional<ByteRange> bytes = CommonRun(blamed.record.footprint, other.record.footprint);
  if (!bytes || polled_ == nullptr) return bytes;
  const GmAllocation& allocation = *blamed.allocation;
  const bool follows = (!IsRead(blamed) && Precedes(blamed, other, kIssueSlot)) ||
                       (!IsRead(other) && Precedes(other, blamed, kIssueSlot));
  return FindCommonRun(blamed.record.footprint, other.record.footprint, [&](ByteRange run) {
    if (follows && polled_->IsFlag(allocation, run)) return false;
    return !IsRead(blamed) || !polled_->IsPoll(blamed.record.stamp.site, allocation, run);
  });
}

// A poll races by design, and so does the guess before asc_atomic_cas.
bool CoreRaces::AreOrderedByThreads(const SharedAccess& a, const SharedAccess& b) const {
  const Opcode first = a.record.stamp.opcode;
  const Opcode second = b.record.stamp.opcode;
  if (!isa::IsThreadAccess(first) || !isa::IsThreadAccess(second)) return false;
  return first == Opcode::kThreadPoll || (first == Opcode::kThreadLoad && second == Opcode::kThreadSwap) ||
         (outlooks_[a.core].threads.fence && outlooks_[b.core].threads.poll);
}

// Returns whether they race.
bool CoreRaces::Compare(const SharedAccess& a, const SharedAccess& b) {
  if (a.core == b.core || (a.compared && b.compared) || Precedes(a, b, a.slot) || Precedes(b, a, b.slot)) return false;
  if (AreOrderedByThreads(a, b) || AreOrderedByThreads(b, a)) return false;
  const bool a_is_blamed = BlameOf(a) > BlameOf(b);
  const SharedAccess& blamed = a_is_blamed ? a : b;
  const SharedAccess& other = a_is_blamed ? b : a;
  if (blamed.use == Use::kLineWrite && IsCachedStore(other)) return false;  // Its own write-back stands for it.
  const std::optional<ByteRange> bytes = RacingBytes(blamed, other);
  if (!bytes) return false;

  const Code code = std::max(a.use, b.use) <= Use::kAtomic ? Code::kCoreRace : Code::kCacheLine;
  Race& race = races_[{code, LineKey(blamed), LineKey(other)}];
  if (code == Code::kCoreRace && blamed.use == Use::kRead) contested_.insert(a.allocation);
  bool certain = code == Code::kCoreRace || blamed.use == Use::kLineWrite;
  if (a.use == Use::kWrite && b.use == Use::kWrite) {
    const ByteRange shared = {std::max(a.record.footprint.begin, b.record.footprint.begin),
                              std::min(a.record.footprint.end, b.record.footprint.end)};
    const auto has_changed = [&](ByteRange run) { return overwrites_.HasChanged(*a.allocation, run); };
    certain = has_changed(shared) && FindCommonRun(a.record.footprint, b.record.footprint, has_changed);
  }
  const auto order = [](bool is_certain, const SharedAccess& x, const SharedAccess& y, ByteRange at) {
    return std::tuple(!is_certain, x.core, y.core, at.begin - x.allocation->range().begin);
  };
  if (race.count++ == 0 ||
      order(certain, blamed, other, *bytes) < order(race.certain, race.blamed, race.other, race.bytes)) {
    race = {blamed, other, *bytes, certain, race.count};
  }
  return true;
}

void CoreRaces::Sweep(Batch& batch) {
  std::vector<SharedAccess>& accesses = batch.accesses;
  std::vector<std::tuple<uint64_t, uint32_t, Use, uint8_t, Time, size_t>> order;
  order.reserve(accesses.size());
  for (size_t i = 0; i < accesses.size(); ++i) {
    const SharedAccess& x = accesses[i];
    order.emplace_back(x.record.footprint.begin, x.core, x.use, x.slot, ~x.record.stamp.time, i);
  }
  std::ranges::sort(order);

  std::array<std::vector<const SharedAccess*>, kUses> open;  // Those that may reach the present address.
  for (const auto& entry : order) {
    const SharedAccess& access = accesses[std::get<5>(entry)];
    for (size_t use = 0; use < kUses; ++use) {
      if ((kClashes[static_cast<size_t>(access.use)] >> use & 1) == 0) continue;
      std::erase_if(open[use], [&](const SharedAccess* other) {
        if (other->record.footprint.end <= access.record.footprint.begin) return true;
        // When thousands of blocks write one place, each stands in for the last.
        return Compare(*other, access) && other->use == access.use && LineKey(*other) == LineKey(access) &&
               access.record.footprint.Covers(other->record.footprint);
      });
    }
    open[static_cast<size_t>(access.use)].push_back(&access);
  }

  // Whatever is still to come, and races with an access, also races with a later one of that pipe to the same bytes.
  std::vector<SharedAccess> kept;
  size_t first = 0;
  for (const auto& entry : order) {
    SharedAccess& access = accesses[std::get<5>(entry)];
    const auto group = [](const SharedAccess& x) {
      return std::tuple(x.record.footprint.begin, x.core, x.use, x.slot);
    };
    if (first < kept.size() && group(kept[first]) != group(access)) first = kept.size();
    const auto covers = [&](const SharedAccess& later) {
      return later.record.footprint.Covers(access.record.footprint);
    };
    if (std::any_of(kept.begin() + first, kept.end(), covers)) continue;
    access.compared = true;
    access.known = nullptr;
    kept.push_back(std::move(access));
  }
  accesses = std::move(kept);
  batch.has_fresh = false;
}

void CoreRaces::Describe(Code code, const Race& race, Diagnostic& found) const {
  const std::string_view call = NameOf(race.blamed.record.stamp.opcode);
  const std::string_view other_call = NameOf(race.other.record.stamp.opcode);
  const std::string other_core = machine_.NameOf(race.other.core);
  const std::string bytes = check::Describe(*race.blamed.allocation, race.bytes);
  if (code == Code::kCoreRace) {
    if (race.blamed.use == Use::kRead) {
      found.text = fmt::format("{} reads {}, which {} may write at the same time", call, bytes, other_core);
      found.help = "put SyncAll or a cross-core flag between the write and the read";
    } else {
      found.text = fmt::format("{} {} {}, which {} {} too{}", call, VerbOf(race.blamed.use), bytes, other_core,
                               VerbOf(race.other.use), race.certain ? "" : ", with the same values");
      found.help = "give each core bytes of its own, or order the writes with SyncAll, or make both atomic";
    }
    for (const auto& [first, second] : {std::tie(race.blamed, race.other), std::tie(race.other, race.blamed)}) {
      if (first.slot == kIssueSlot || !Precedes(first, second, kIssueSlot)) continue;
      found.help = fmt::format(
          "{0} signals after its {1}, but the signal does not wait for PIPE_{2}; set the cross-core flag on PIPE_{2}, "
          "or wait for that pipe first",
          machine_.NameOf(first.core), NameOf(first.record.stamp.opcode), Name(static_cast<Pipe>(first.slot)));
    }
  } else if (race.blamed.use == Use::kLineWrite) {
    found.text = fmt::format("{} dirties a 64-byte cache line, and writing it back may undo what {} writes to {}", call,
                             other_core, bytes);
    found.help = "keep each core's scalar stores on 64-byte lines of their own, or copy out with DataCopyPad";
  } else if (race.blamed.use == Use::kCachedRead) {
    found.text = fmt::format("{} may read {} from a line that was cached before {} wrote it", call, bytes, other_core);
    found.help = "call DataCacheCleanAndInvalid after the wait and before the read";
  } else {
    found.text = fmt::format("{} reads {}, which may still be in the scalar cache of {}", call, bytes, other_core);
    found.help = "call DataCacheCleanAndInvalid after the store and before the signal";
  }
  found.notes.push_back({LineOf(race.other.record.stamp.site),
                         fmt::format("{} on {} {} here", other_call, other_core, VerbOf(race.other.use))});
  found.core = race.blamed.core;
  found.instruction = race.blamed.record.stamp.time;
  found.context = "on " + machine_.NameOf(race.blamed.core);
  found.count = race.count;
}

void CoreRaces::Finish() {
  for (Batch& batch : batches_) {
    const auto only_reads = [](const SharedAccess& access) { return access.use == Use::kRead; };
    if (batch.has_fresh && !std::ranges::all_of(batch.accesses, only_reads)) Sweep(batch);
  }
  batches_ = {};
}

void CoreRaces::Report() {
  for (const auto& entry : races_) {
    const auto& [code, line, other_line] = entry.first;
    const Race& race = entry.second;
    if (code == Code::kCacheLine && (races_.contains({Code::kCoreRace, line, other_line}) ||
                                     races_.contains({Code::kCoreRace, other_line, line}))) {
      continue;
    }
    const FindingKind kind = {code, race.certain ? Severity::kError : Severity::kWarning, race.blamed.record.stamp.site,
                              race.other.record.stamp.site};
    if (Diagnostic* found = machine_.findings().Add(kind)) {
      Describe(code, race, *found);
      Announce(*found, machine_.config().run);
    }
  }
}

}  // namespace ascsim::check
