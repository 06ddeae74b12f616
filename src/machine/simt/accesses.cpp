#include "machine/simt/accesses.h"

#include <algorithm>

#include "machine/scalar_faults.h"

namespace ascsim::simt {
namespace {

// Accesses of one thread before the next has its turn. Their cache lines, and their cells, stay in the host's L2.
constexpr int32_t kSlice = 251;

constexpr uint32_t kWidestCell = 16;

uint32_t CellShiftFor(ByteRange bytes) { return std::countr_zero(bytes.begin | bytes.end | kWidestCell); }

bool IsReadyFor(const Page& page, Use use) {
  return Loads(use) ? page.loads != nullptr : Stores(use) ? page.stores != nullptr : page.atomics != nullptr;
}

}  // namespace

void Accesses::Begin(const std::array<uint16_t, 3>& threads, bool is_replay) {
  for (Reach* reach : reached_) *reach = {};
  reached_.clear();
  walks_.clear();
  windows_.all = {};
  windows_.slice_left = kSlice;
  has_shown_stall_ = false;
  finds_races_ = core_.run_options().check;
  may_walk_ = core_.run_options().fast_paths && !is_replay;
  may_hold_stores_ = true;
  is_watched_ = !core_.observers().empty();
  windows_.sees_all_accesses = 0;
  footprint_.Begin(threads);
}

void Accesses::End() { Flush(); }

void Accesses::Settle() {
  is_unsettled_ = false;
  races_.Settle();
  if (const std::optional<LateStore> store = std::exchange(late_store_, std::nullopt))
    footprint_.IssueOne(store->touch, store->allocation, store->bytes, replaced_.data());
}

void Accesses::Flush() {
  Settle();
  for (CoalescedWalk& walk : walks_) walk.Finish(is_watched_);
  if (is_watched_) footprint_.IssueAll();
  touches_.Clear();
  for (CoalescedWalk& walk : walks_) walk.End();
}

// ---- Bounds

std::optional<Space> Accesses::SpaceOf(uintptr_t address) const {
  if (core_.pointers().IsNearUb(address)) return Space::kUb;
  return core_.machine().gm().Near(address) != nullptr ? std::optional(Space::kGm) : std::nullopt;
}

ThreadDetail Accesses::DetailOf(GmAllocation* allocation, ByteRange bytes) const {
  ThreadDetail detail = ThreadDetail::kFootprint;
  for (const auto& observer : core_.observers())
    detail = std::max(detail, observer->DetailOfThreads(allocation, bytes));
  return detail;
}

Accesses::Reach Accesses::ReachOf(const Source& source, ByteRange bytes, Use use) {
  GmAllocation* const allocation = core_.machine().gm().Near(bytes.begin);
  if (allocation == nullptr && !core_.pointers().IsNearUb(bytes.begin)) {
    constexpr uint64_t kHostPage = 4096;
    return {source.key, bytes.begin / kHostPage * kHostPage, kHostPage};
  }
  const uintptr_t ub = allocation == nullptr ? core_.Base(Space::kUb) : 0;
  const ByteRange memory =
      allocation != nullptr ? allocation->range() : ByteRange{ub, ub + core_.plan().soc->Capacity(Space::kUb)};
  if (!isa::Contains(allocation != nullptr ? allocation->with_slack() : memory, bytes))
    FaultOutside(source, allocation, bytes, use);
  // An input is defined, and no correct kernel writes it.
  const bool is_idle = allocation != nullptr && allocation->role() == BufferRole::kInput && Loads(use) &&
                       isa::Contains(memory, bytes) && DetailOf(allocation, memory) == ThreadDetail::kFootprint;
  if (is_idle) return {source.key, memory.begin, memory.size(), allocation};
  CoalescedWalk* const walk = allocation != nullptr ? WalkThrough(*allocation) : nullptr;
  return {source.key, memory.begin, memory.size(), allocation, sources_.NumberOf(source), is_watched_, walk};
}

// A hook cannot keep the kernel from making the access, so the core has to end here.
void Accesses::FaultOutside(const Source& source, const GmAllocation* allocation, ByteRange bytes, Use use) {
  Flush();
  core_.Fault(Code::kOutOfBounds, sources_.SiteOf(sources_.NumberOf(source)), [&](Diagnostic& found) {
    found.text = fmt::format("{} {} {}, which has {} bytes", isa::NameOfThread(schedule_.thread(), schedule_.threads()),
                             Loads(use) ? "reads" : "writes", DescribeBytes(core_, allocation, bytes),
                             allocation != nullptr ? allocation->size() : core_.plan().soc->Capacity(Space::kUb));
    found.help = "limit the index to the tensor; the last block often has more threads than elements";
  });
}

void Accesses::EndSlice(const Source& source, uintptr_t address, Use use) {
  Watchdog& watchdog = core_.machine().watchdog();
  if (watchdog.stopped()) {
    ReportStop(core_, sources_.SiteOf(sources_.NumberOf(source)));
    core_.Leave(CoreEnd::Kind::kFaulted);
  }
  // Threads that wait for ever often wait on bytes that nothing has written, and the checks should get to say so.
  if (schedule_.is_stalled() && !std::exchange(has_shown_stall_, true)) Flush();
  if (Stores(use) && SpaceOf(address) == Space::kGm) watchdog.NoteProgress();
  windows_.slice_left = kSlice;
  // Short threads share a slice, and gain nothing from taking turns.
  const bool is_long = std::exchange(sliced_thread_, schedule_.thread()) == schedule_.thread();
  if (!is_long) return;
  schedule_.EndSlice();
  windows_.slice_left = kSlice;
  sliced_thread_ = schedule_.thread();
}

[[gnu::noinline]] uintptr_t Accesses::NoteFromCode(const void* code, uintptr_t address, size_t bytes, Use use,
                                                   uint32_t hook) {
  return bytes > 0 ? NoteInFull(Source(code), address, bytes, use, hook) : address;
}

uintptr_t Accesses::NoteInFull(const Source& source, uintptr_t address, size_t bytes, Use use, uint32_t hook) {
  if (--windows_.slice_left <= 0) EndSlice(source, address, use);
  if (may_hold_stores_ && use != Use::kLoad && use != Use::kStore) StopHoldingStores();
  const ByteRange range = {address, address + bytes};
  Reach& reach = reaches_[(source.key + (source.key >> 48)) % kReaches];
  if (reach.key == 0) reached_.push_back(&reach);
  if (reach.key != source.key || !isa::Contains({reach.begin, reach.begin + reach.bytes}, range))
    reach = ReachOf(source, range, use);
  if (reach.is_walked()) return Walk(reach, address, bytes, use, hook);
  reach.is_watched ? MarkInFull(reach, range, use) : OpenWindow(reach, hook, use);
  return address;
}

// ---- Touches

[[gnu::always_inline]] inline void Accesses::Compare(const Touch& earlier, const Touch& touch, const Page& page,
                                                     uint32_t offset) {
  if (order_.Precedes(earlier.thread, earlier.time, touch.thread) || !finds_races_) [[likely]] {
    return;
  }
  const uintptr_t cell = page.begin + offset;
  is_unsettled_ |= races_.OnClash(earlier, touch, page.allocation, {cell, cell + (1U << page.cell_shift)});
}

template <Use kUse>
[[gnu::always_inline]] inline void Accesses::MarkCells(Page& page, const Touch& touch, uint32_t first, uint32_t end) {
  page.first = std::min(page.first, first);
  page.end = std::max(page.end, end);
  const uint32_t size = 1U << page.cell_shift;
  for (uint32_t offset = first; offset < end; offset += size) {
    const uint32_t cell = offset >> page.cell_shift;
    const auto compare_with = [&](const SharedTouches* cells) {
      if (cells == nullptr || cells[cell].latest.time == 0) return false;
      Compare(cells[cell].oldest, touch, page, offset);
      if (cells[cell].latest.thread != cells[cell].oldest.thread) Compare(cells[cell].latest, touch, page, offset);
      return true;
    };
    const bool is_stored = page.stores != nullptr && page.stores[cell].time != 0;
    if (is_stored) Compare(page.stores[cell], touch, page, offset);
    if (!Loads(kUse)) compare_with(page.loads);
    const bool is_updated =
        Loads(kUse) || Stores(kUse) ? compare_with(page.atomics) : page.atomics[cell].latest.time != 0;
    if (!Loads(kUse) && !is_stored && !is_updated) {
      const auto* old = reinterpret_cast<const uint8_t*>(page.begin + offset);
      size == 4 ? std::memcpy(page.old_bytes + offset, old, 4) : std::memcpy(page.old_bytes + offset, old, size);
    }
    if (Stores(kUse)) {
      page.stores[cell] = touch;
      continue;
    }
    SharedTouches& shared = (Loads(kUse) ? page.loads : page.atomics)[cell];
    if (shared.exposed.time == 0 && !is_stored) shared.exposed = touch;
    if (order_.Precedes(shared.oldest.thread, shared.oldest.time, touch.thread)) {
      const bool is_last = order_.Precedes(shared.latest.thread, shared.latest.time, touch.thread);
      shared.oldest = is_last ? touch : shared.latest;
    }
    shared.latest = touch;
  }
}

template <Use kUse>
[[gnu::noinline]] void Accesses::Mark(const Reach& reach, uintptr_t address, size_t bytes) {
  Page* const page = touches_.Find(address);
  const uint32_t offset = address % Page::kBytes;
  if (page == nullptr || is_unsettled_ || page->detail != ThreadDetail::kFootprint || !IsReadyFor(*page, kUse) ||
      ((address | bytes) & ((1U << page->cell_shift) - 1)) != 0 || offset + bytes > Page::kBytes) [[unlikely]] {
    return MarkInFull(reach, {address, address + bytes}, kUse);
  }
  MarkCells<kUse>(*page, TouchOf(reach, kUse), offset, offset + bytes);
}

template void Accesses::Mark<Use::kLoad>(const Reach&, uintptr_t, size_t);
template void Accesses::Mark<Use::kStore>(const Reach&, uintptr_t, size_t);

Page& Accesses::PageFor(GmAllocation* allocation, ByteRange piece, Use use) {
  Page* page = touches_.Find(piece.begin);
  if (page == nullptr) {
    const uintptr_t begin = piece.begin / Page::kBytes * Page::kBytes;
    page = &touches_.Add(begin, allocation, DetailOf(allocation, {begin, begin + Page::kBytes}), CellShiftFor(piece));
  }
  if (CellShiftFor(piece) < page->cell_shift) touches_.Refine(*page, CellShiftFor(piece));
  if (IsReadyFor(*page, use)) return *page;
  const size_t cells = Page::kBytes >> page->cell_shift;
  if (Stores(use)) {
    page->stores = touches_.NewArray<Touch>(cells);
  } else {
    (Loads(use) ? page->loads : page->atomics) = touches_.NewArray<SharedTouches>(cells);
  }
  if (!Loads(use) && page->old_bytes == nullptr) page->old_bytes = touches_.NewArray<uint8_t>(Page::kBytes);
  return *page;
}

[[gnu::noinline]] void Accesses::MarkInFull(const Reach& reach, ByteRange bytes, Use use) {
  if (is_unsettled_) Settle();
  if (touches_.is_full()) Flush();
  const Touch touch = TouchOf(reach, use);
  ThreadDetail detail = ThreadDetail::kFootprint;
  ForEachPieceOf(bytes, [&](ByteRange piece) {
    Page& page = PageFor(reach.allocation, piece, use);
    detail = page.detail;
    const uint32_t first = piece.begin - page.begin;
    const uint32_t cell = first >> page.cell_shift;
    const bool is_new = (page.stores == nullptr || page.stores[cell].time == 0) &&
                        (page.loads == nullptr || page.loads[cell].latest.time == 0) &&
                        (page.atomics == nullptr || page.atomics[cell].latest.time == 0);
    if (detail == ThreadDetail::kLoadsAtOnce && is_new && !Stores(use))
      footprint_.IssueOne(Touch{touch.time, touch.source, touch.thread, Use::kLoad}, page.allocation, piece, nullptr);
    if (Loads(use)) {
      MarkCells<Use::kLoad>(page, touch, first, first + piece.size());
    } else if (Stores(use)) {
      MarkCells<Use::kStore>(page, touch, first, first + piece.size());
    } else {
      MarkCells<Use::kAtomic>(page, touch, first, first + piece.size());
    }
  });
  if (detail != ThreadDetail::kEachAccess) return;
  if (Loads(use)) return footprint_.IssueOne(touch, reach.allocation, bytes, nullptr);
  late_store_ = {touch, reach.allocation, bytes};
  replaced_.assign(reinterpret_cast<const uint8_t*>(bytes.begin), reinterpret_cast<const uint8_t*>(bytes.end));
  is_unsettled_ = true;
}

// ---- Walks

CoalescedWalk* Accesses::WalkThrough(GmAllocation& allocation) {
  if (!may_walk_) return nullptr;
  const auto known = std::ranges::find_if(walks_, [&](const auto& walk) { return &walk.allocation() == &allocation; });
  if (known != walks_.end()) return &*known;
  CoalescedWalk& walk = walks_.emplace_back(allocation);
  if (DetailOf(&allocation, allocation.range()) != ThreadDetail::kFootprint) walk.End();
  return &walk;
}

// Where nothing is watched, a walk is only worth holding stores that have a stride. Loads of an input pass no walk.
[[gnu::always_inline]] inline bool Accesses::MayWalk(const Reach& reach, size_t bytes, Use use, uint32_t hook) const {
  if (use == Use::kLoad) return is_watched_ && bytes - 1 < Window::kWidestAccess;
  const CoalescedWalk& walk = *reach.walk;
  return use == Use::kStore && hook != kNoHook && may_hold_stores_ && windows_.sees_all_accesses != 0 &&
         reach.allocation->role() != BufferRole::kInput &&
         (is_watched_ || walk.has_stride() || walk.first().time == 0 || walk.first().thread == schedule_.thread());
}

[[gnu::noinline]] uintptr_t Accesses::Walk(const Reach& reach, uintptr_t address, size_t bytes, Use use,
                                           uint32_t hook) {
  if (is_unsettled_) Settle();
  CoalescedWalk& walk = *reach.walk;
  const uint32_t thread = schedule_.thread();
  const bool may_walk = MayWalk(reach, bytes, use, hook);
  if (may_walk && walk.first().time == 0) walk.Begin(TouchOf(reach, use), address, bytes, schedule_.count());
  if (!may_walk || !walk.Add(order_.now(), reach.source, use, thread, {address, address + bytes})) [[unlikely]] {
    EndWalk(walk);
    if (is_watched_) MarkInFull(reach, {address, address + bytes}, use);
    return address;
  }
  if (hook != kNoHook && walk.has_stride()) {
    const uint32_t index = Windows::IndexOf(hook, Stores(use));
    Window& window = windows_.all[index];
    for (auto other = walks_.begin(); window.end != 0; ++other) {
      if (other->Uses(window)) other->CloseWindow();
    }
    walk.OpenWindow(window, thread, hook);
    windows_.owned |= uint64_t{1} << index;
  }
  return Stores(use) ? walk.PlaceOfStore(thread) : address;
}

// Such a walk ends with its next access.
void Accesses::StopHoldingStores() {
  may_hold_stores_ = false;
  for (CoalescedWalk& walk : walks_) {
    if (Stores(walk.first().use)) walk.Finish(is_watched_);
  }
}

// Its accesses get the marks that they would have had.
[[gnu::noinline]] void Accesses::EndWalk(CoalescedWalk& walk) {
  walk.Finish(is_watched_);
  if (!is_watched_) return walk.End();
  const uint32_t size = walk.element_bytes();
  walk.ForEachRun([&](ByteRange run) {
    Touch touch = *walk.TouchAt(run.begin);
    for (uintptr_t element = run.begin; element < run.end; element += size, ++touch.thread) {
      ForEachPieceOf({element, element + size}, [&](ByteRange piece) {
        Page& page = PageFor(&walk.allocation(), piece, touch.use);
        const uint32_t first = piece.begin - page.begin;
        if (Loads(touch.use)) return MarkCells<Use::kLoad>(page, touch, first, first + piece.size());
        MarkCells<Use::kStore>(page, touch, first, first + piece.size());
        walk.CopyOldBytes(piece, page.old_bytes + first);
      });
    }
  });
  walk.End();
}

}  // namespace ascsim::simt
