#include "machine/simt/footprint.h"

#include <algorithm>

#include "base/align.h"
#include "machine/core.h"

namespace ascsim::simt {
namespace {

// Of one instruction, whose old bytes have to be copied together.
constexpr uint64_t kLongestExtent = 64 << 10;

// In the order of Use.
constexpr Opcode kOpcodes[] = {Opcode::kThreadLoad,  Opcode::kThreadPoll,   Opcode::kThreadStore,
                               Opcode::kThreadStore, Opcode::kThreadAtomic, Opcode::kThreadSwap};

bool IsAlike(const Touch& a, const Touch& b) { return a.source == b.source && a.use == b.use; }

}  // namespace

void Footprint::IssueOne(const Touch& touch, const GmAllocation* allocation, ByteRange bytes,
                         const uint8_t* old_bytes) {
  Runs one = Open(touch, allocation, bytes.begin);
  one.bytes = bytes.size();
  Issue(one, old_bytes);
}

void Footprint::IssueAll() {
  open_.assign(sources_.size(), {});
  const auto exposed = [](const SharedTouches* cells) {
    return [cells](size_t cell) -> const Touch& { return cells[cell].exposed; };
  };
  AddWalks(Use::kLoad);
  IssueEach([&](const Page& page) {
    return page.loads != nullptr && page.detail == ThreadDetail::kFootprint ? std::optional(exposed(page.loads))
                                                                            : std::nullopt;
  });
  IssueEach(
      [&](const Page& page) { return page.atomics != nullptr ? std::optional(exposed(page.atomics)) : std::nullopt; });
  AddWalks(Use::kStore);
  IssueEach([](const Page& page) {
    const auto stored = [cells = page.stores](size_t cell) -> const Touch& { return cells[cell]; };
    return page.stores != nullptr ? std::optional(stored) : std::nullopt;
  });
}

// `touch_of` gives, for a page that has any, a function from a cell to its touch.
template <typename TouchOf>
void Footprint::IssueEach(TouchOf&& touch_of) {
  for (const Page* page : touches_.PagesByAddress()) {
    const auto at = touch_of(*page);
    if (!at || page->detail == ThreadDetail::kEachAccess) continue;
    const uint32_t shift = page->cell_shift;
    for (size_t cell = page->first >> shift, end = page->end >> shift; cell < end;) {
      const size_t first = cell++;
      const Touch& touch = (*at)(first);
      if (touch.time == 0) continue;
      while (cell < end && (*at)(cell).time != 0 && IsAlike((*at)(cell), touch)) ++cell;
      AddRun(touch, page->allocation, {page->begin + (first << shift), page->begin + (cell << shift)});
    }
  }
  for (Runs& runs : open_) Close(std::exchange(runs, {}));
}

// Page by page, which gives the instructions that marks would.
void Footprint::AddWalks(Use use) {
  for (const CoalescedWalk& walk : walks_) {
    if (walk.first().use != use) continue;
    walk.ForEachRun([&](ByteRange run) {
      ForEachPieceOf(run, [&](ByteRange piece) { AddRun(*walk.TouchAt(piece.begin), &walk.allocation(), piece); });
    });
  }
}

void Footprint::AddRun(const Touch& touch, const GmAllocation* allocation, ByteRange run) {
  Runs& open = open_[touch.source];
  if (open.count > 0 && open.touch.use == touch.use && run.end <= open.limit) {
    if (open.count == 1 && run.begin == open.begin + open.bytes) {
      open.bytes += run.size();
      return;
    }
    if (open.count == 1) open.stride = run.begin - open.begin;
    if (run.size() == open.bytes && run.begin == open.begin + uint64_t{open.count} * open.stride) {
      ++open.count;
      return;
    }
  }
  for (uintptr_t at = run.begin; at < run.end; at += open.bytes) {
    Close(std::exchange(open, Open(at == run.begin ? touch : *TouchAt(at, touch.use), allocation, at)));
    open.bytes = std::min(run.end, open.limit) - at;
  }
}

Footprint::Runs Footprint::Open(const Touch& touch, const GmAllocation* allocation, uintptr_t begin) {
  Runs runs = {touch, allocation, begin, begin + kLongestExtent, begin, 0, 1};
  if (allocation != nullptr) {
    if (begin < allocation->range().end) runs.limit = std::min(runs.limit, allocation->range().end);
    return runs;
  }
  runs.owner = core_.pointers().OwnerInUb(begin);
  if (const Buffer* buffer = core_.buffers().Find(runs.owner)) {
    // What lies outside a buffer may soon belong to the next.
    const bool is_inside = isa::Contains(buffer->range, {begin, begin + 1});
    runs.limit = std::min(runs.limit, is_inside ? buffer->range.end : RoundUp(begin + 1, kBlockBytes));
  }
  return runs;
}

void Footprint::Close(const Runs& runs) {
  if (runs.count == 0) return;
  if (Loads(runs.touch.use) || runs.allocation == nullptr) return Issue(runs, nullptr);
  old_bytes_.resize(kLongestExtent);
  const CoalescedWalk* const walk = WalkAt(runs.begin);
  for (uint64_t run = 0; run < runs.count; ++run) {
    const uintptr_t begin = runs.begin + run * runs.stride;
    if (walk != nullptr) {
      walk->CopyOldBytes({begin, begin + runs.bytes}, &old_bytes_[begin - runs.begin]);
      continue;
    }
    ForEachPieceOf({begin, begin + runs.bytes}, [&](ByteRange piece) {
      const Page& page = *touches_.Find(piece.begin);
      std::memcpy(&old_bytes_[piece.begin - runs.begin], page.old_bytes + (piece.begin - page.begin), piece.size());
    });
  }
  Issue(runs, old_bytes_.data());
}

void Footprint::Issue(const Runs& runs, const uint8_t* old_bytes) {
  const Space space = runs.allocation != nullptr ? Space::kGm : Space::kUb;
  const isa::ThreadInstruction access = {
      {{{kOpcodes[static_cast<size_t>(runs.touch.use)], sources_.SiteOf(runs.touch.source)},
        {runs.begin, runs.owner, DType::kUint8, space},
        runs.bytes},
       {runs.count, runs.stride},
       old_bytes},
      call_,
      runs.touch.thread,
      threads_};
  issuing_ = runs.touch;
  core_.IssueScalar(access, nullptr);
  issuing_.reset();
}

const CoalescedWalk* Footprint::WalkAt(uintptr_t address) const {
  const auto walk = std::ranges::find_if(walks_, [&](const CoalescedWalk& other) {
    return !other.has_ended() && isa::Contains(other.allocation().range(), {address, address + 1});
  });
  return walk != walks_.end() ? &*walk : nullptr;
}

std::optional<Touch> Footprint::TouchAt(uintptr_t address, Use use) const {
  if (const CoalescedWalk* walk = WalkAt(address))
    return walk->first().use == use ? walk->TouchAt(address) : std::nullopt;
  const Page* page = touches_.Find(address);
  if (page == nullptr) return std::nullopt;
  const size_t cell = (address - page->begin) >> page->cell_shift;
  if (Stores(use)) return page->stores != nullptr ? std::optional(page->stores[cell]) : std::nullopt;
  const SharedTouches* cells = Loads(use) ? page->loads : page->atomics;
  return cells != nullptr ? std::optional(cells[cell].exposed) : std::nullopt;
}

std::optional<uint32_t> Footprint::ThreadAt(std::optional<uintptr_t> address) const {
  if (!issuing_) return std::nullopt;
  const std::optional<Touch> touch = address ? TouchAt(*address, issuing_->use) : std::nullopt;
  return touch && touch->time != 0 ? touch->thread : issuing_->thread;
}

}  // namespace ascsim::simt
