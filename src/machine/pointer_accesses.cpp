#include "machine/pointer_accesses.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "base/line_table.h"
#include "base/names.h"
#include "isa/scalar.h"
#include "machine/core.h"
#include "machine/simt/block.h"
#include "machine/worker.h"

namespace ascsim {
namespace {

// After so many accesses that bring nothing new, the loop may be waiting for another core, which has to get its turn.
constexpr uint32_t kIdleNotesThatMakeAPoll = 1 << 14;

// Other mappings may share the rest of a local memory's 4 GiB.
constexpr uint64_t kReachAroundUb = 32 << 20;

// Up to 8 marks, the first in the low byte.
uint64_t WordOf(const uint8_t* marks, uint32_t count) {
  uint64_t word = 0;
  std::memcpy(&word, marks, count);
  return word;
}

// The first mark from `at` on that differs from the one a `period` before it. It reads up to 7 marks past `limit`.
uint32_t EndOfPattern(const uint8_t* marks, uint32_t at, uint32_t period, uint32_t limit) {
  for (; at < limit; at += 8) {
    if (const uint64_t other = WordOf(marks + at, 8) ^ WordOf(marks + at - period, 8))
      return std::min(limit, at + std::countr_zero(other) / 8);
  }
  return limit;
}

}  // namespace

[[gnu::always_inline]] inline void PointerAccesses::Mark(Page& page, Source source, uint32_t offset, uint32_t bytes,
                                                         bool is_store) {
  const auto* memory = reinterpret_cast<const uint8_t*>(page.range.begin);
  const bool is_fresh =
      bytes <= 8 && (WordOf(&page.stores[offset], bytes) | (is_store ? 0 : WordOf(&page.loads[offset], bytes))) == 0;
  if (is_fresh && is_store) std::memcpy(&page.old_bytes[offset], memory + offset, bytes);
  if (is_fresh) std::memset(&(is_store ? page.stores : page.loads)[offset], source, bytes);
  bool is_new = is_fresh;
  for (uint32_t i = offset; !is_fresh && i < offset + bytes; ++i) {
    const bool is_first = page.stores[i] == 0 && (is_store || page.loads[i] == 0);
    if (is_first && is_store) page.old_bytes[i] = memory[i];
    if (is_store) {
      page.stores[i] = source;
    } else if (is_first) {
      page.loads[i] = source;
    }
    is_new |= is_first;
  }
  if (page.end == 0) marked_.push_back(&page);
  page.first = std::min(page.first, offset);
  page.end = std::max(page.end, offset + bytes);
  idle_notes_ = is_new ? 0 : idle_notes_ + 1;
}

// The marks of many pages do not fit the host's caches, so those that an even walk will need soon are fetched early.
[[gnu::always_inline]] inline void PointerAccesses::LookAhead(uintptr_t address, uintptr_t step, bool is_store) {
  __builtin_prefetch(&Recent(address + 8 * step));
  const uintptr_t soon = address + 4 * step;
  const Page* page = Recent(soon).page;
  if (page == nullptr) return;
  __builtin_prefetch(page);
  __builtin_prefetch(&page->stores[soon % kPageBytes]);
  __builtin_prefetch(&(is_store ? page->old_bytes.data() : page->loads.data())[soon % kPageBytes]);
}

[[gnu::always_inline]] inline void PointerAccesses::Note(uintptr_t code, uintptr_t address, size_t bytes,
                                                         bool is_store) {
  if (!recent_pages_.empty()) [[likely]] {
    const auto& [number, page, is_input] = Recent(address);
    if (number == address / kPageBytes && !(is_input && is_store)) {
      if (page == nullptr) return;
      RecentSource& known = recent_sources_[code % recent_sources_.size()];
      if (page_limit_ > kUsualPages) [[unlikely]]
        LookAhead(address, address - std::exchange(known.address, address), is_store);
      if (is_active_ && known.code == code && address + bytes <= page->range.end &&
          idle_notes_ < kIdleNotesThatMakeAPoll && (is_store || defers_loads_)) {
        return Mark(*page, known.source, address % kPageBytes, bytes, is_store);
      }
    }
  }
  NoteInFull(code, address, bytes, is_store);
}

[[gnu::noinline]] void PointerAccesses::NoteInFull(uintptr_t code, uintptr_t address, size_t bytes, bool is_store) {
  if (core_.machine().shared_buffers().IsNear(address)) return NoteInSharedBuffer(code, address, bytes, is_store);
  if (idle_notes_ >= kIdleNotesThatMakeAPoll || !(is_store || defers_loads_)) Settle();
  const uintptr_t end = address + bytes;
  for (uintptr_t at = address; at < end;) {
    const Source source = SourceOf(code);
    Page* page = PageOf(at, is_store);
    if (page == nullptr) {
      at += kPageBytes - at % kPageBytes;
      continue;
    }
    // The linker may have given threads another source's copy of an inline function.
    if (simt::Block* block = simt::Block::CurrentOrNull()) block->accesses().StopHoldingStores();
    const ByteRange piece = {at, std::min(end, page->range.end)};
    if (at >= page->range.end) FaultOutside(code, address, bytes, is_store);
    at = piece.end;
    if (is_active_ || is_store) {
      Mark(*page, source, piece.begin % kPageBytes, piece.size(), is_store);
    } else {
      // This may be a poll, and the checks decide what a poll sees before it looks.
      Issue(code, *page, {static_cast<uint32_t>(piece.begin % kPageBytes), static_cast<uint32_t>(piece.size()), 1},
            false);
    }
    is_active_ = true;
  }
}

// No observer sees these. A long row of loads may be a poll.
void PointerAccesses::NoteInSharedBuffer(uintptr_t code, uintptr_t address, size_t bytes, bool is_store) {
  const ByteRange own = core_.machine().shared_buffers().Of(core_);
  if (!isa::Contains(own, {address, address + bytes})) {
    Settle();
    core_.Fault(Code::kOutOfBounds, SiteOf(code), [&](Diagnostic& found) {
      const auto first = static_cast<int64_t>(address - own.begin);
      found.text = fmt::format("{} bytes [{}, {}) of SSBuf, which has {} bytes",
                               is_store ? "PointerStore writes" : "PointerLoad reads", first,
                               first + static_cast<int64_t>(bytes), own.size());
    });
  }
  if (is_store || ++shared_loads_ % kIdleNotesThatMakeAPoll != 0) return;
  Settle();
  core_.GiveWayToOthers();
}

PointerAccesses::Source PointerAccesses::SourceOf(uintptr_t code) {
  RecentSource& recent = recent_sources_[code % recent_sources_.size()];
  if (recent.code == code) return recent.source;
  auto known = std::ranges::find(sources_, code);
  if (known == sources_.end()) {
    if (sources_.size() == std::numeric_limits<Source>::max()) {
      Settle();
      sources_.clear();
      recent_sources_.fill({});
    }
    known = sources_.insert(sources_.end(), code);
  }
  recent = {code, static_cast<Source>(known - sources_.begin() + 1)};
  return recent.source;
}

// A page that is near a memory, but outside it, has an empty range.
PointerAccesses::Page* PointerAccesses::PageOf(uintptr_t address, bool is_store) {
  // Many kernels reach only a few pages, which would not repay clearing the whole table on each core.
  if (page_searches_ == 0) ResetRecentPages(4 * kFewPages);
  if (++page_searches_ == kFewPages) ResetRecentPages(4 * page_limit_);
  const uintptr_t number = address / kPageBytes;
  if (const auto known = pages_by_number_.find(number); known != pages_by_number_.end()) {
    return (Recent(address) = {number, known->second}).page;
  }
  const uintptr_t begin = number * kPageBytes;
  ByteRange memory;
  Space space = Space::kGm;
  const uintptr_t ub = core_.plan().bases[static_cast<size_t>(Space::kUb)];
  if (const GmAllocation* allocation = core_.machine().gm().Near(address)) {
    memory = allocation->with_slack();
    // An input is defined, and no correct kernel writes it. So only the page at its end needs watching.
    const bool is_within = isa::Contains(allocation->range(), {begin, begin + kPageBytes + 1});
    if (!is_store && is_within && allocation->role() == BufferRole::kInput)
      return (Recent(address) = {number, nullptr, true}).page;
  } else if (IsNearUb(address)) {
    space = Space::kUb;
    memory = {ub, ub + core_.plan().soc->Capacity(space)};
  } else {
    return (Recent(address) = {number, nullptr}).page;
  }
  MakeRoomFor(number);
  if (pages_.size() == pages_by_number_.size()) pages_.push_back(std::make_unique<Page>());
  Page& page = *pages_[pages_by_number_.size()];
  page.range = {begin, begin < memory.begin ? begin : std::clamp(memory.end, begin, begin + kPageBytes)};
  page.space = space;
  pages_by_number_.emplace(number, &page);
  return (Recent(address) = {number, &page}).page;
}

bool PointerAccesses::IsNearUb(uintptr_t address) const {
  const uintptr_t ub = core_.plan().bases[static_cast<size_t>(Space::kUb)];
  return ub != 0 && address + kReachAroundUb - ub < 2 * kReachAroundUb;
}

void PointerAccesses::ResetRecentPages(size_t count) {
  recent_pages_.assign(count, {});
  recent_shift_ = std::countl_zero(count - 1);
}

// A loop that comes back to a page that was dropped, as down the columns of a matrix, gets room for more pages.
void PointerAccesses::MakeRoomFor(uintptr_t number) {
  if (dropped_.erase(number) > 0 && page_limit_ < kMostPages) {
    page_limit_ *= 2;
    ResetRecentPages(4 * page_limit_);
  }
  if (pages_by_number_.size() < page_limit_) return;
  Settle();
  dropped_.insert(pages_.front()->range.begin / kPageBytes);
  pages_by_number_.clear();
  std::ranges::fill(recent_pages_, RecentPage());
}

Site PointerAccesses::SiteOf(uintptr_t code) {
  const auto [known, is_new] = sites_.try_emplace(code);
  if (is_new) known->second = LineOfCall(code);
  return known->second.line() != 0 ? known->second : core_.last().site;
}

// A hook cannot keep the kernel from making the access, so the core has to end here.
void PointerAccesses::FaultOutside(uintptr_t code, uintptr_t address, size_t bytes, bool is_store) {
  Settle();
  const GmAllocation* allocation = core_.machine().gm().Near(address);
  const uintptr_t base = allocation != nullptr ? allocation->range().begin : core_.Base(Space::kUb);
  core_.Fault(Code::kOutOfBounds, SiteOf(code), [&](Diagnostic& found) {
    const auto first = static_cast<int64_t>(address - base);
    found.text =
        fmt::format("{} bytes [{}, {}) of {}, which has {} bytes",
                    is_store ? "PointerStore writes" : "PointerLoad reads", first, first + static_cast<int64_t>(bytes),
                    allocation != nullptr ? "'" + allocation->name() + "'" : std::string(Name(Space::kUb)),
                    allocation != nullptr ? allocation->size() : core_.plan().soc->Capacity(Space::kUb));
    found.help = "limit the index to the tensor";
  });
}

void PointerAccesses::IssueAll() {
  is_active_ = false;
  idle_notes_ = 0;
  if (DeferredAccesses* deferred = std::exchange(deferred_, nullptr)) deferred->Settle();
  for (Page* page : marked_) IssueRuns(*page, false);
  for (Page* page : marked_) {
    IssueRuns(*page, true);
    page->first = kPageBytes;
    page->end = 0;
  }
  marked_.clear();
}

void PointerAccesses::IssueRuns(Page& page, bool of_stores) {
  Source* const marks = (of_stores ? page.stores : page.loads).data();
  open_runs_.assign(sources_.size(), {});
  for (uint32_t begin = page.first, end = 0, last_source = 0; begin < page.end; begin = end) {
    const Source source = marks[begin];
    end = EndOfPattern(marks, begin + 1, 1, page.end);
    if (source == 0) continue;
    Runs& open = open_runs_[source - 1];
    if (open.count == 1) open.stride = begin - open.begin;
    if (open.bytes == end - begin && begin == open.begin + open.count * open.stride) {
      // With no other line's marks in the gap, the whole pattern is this line's.
      const bool may_repeat = source == last_source && end < page.end;
      const uint32_t repeated = may_repeat ? EndOfPattern(marks, end, open.stride, page.end) - end : 0;
      const uint32_t more = repeated > 0 ? (repeated - 1) / open.stride : 0;
      open.count += 1 + more;
      end += more * open.stride;
    } else {
      Issue(sources_[source - 1], page, std::exchange(open, {begin, end - begin, 1}), of_stores);
    }
    last_source = source;
  }
  for (size_t i = 0; i < open_runs_.size(); ++i) Issue(sources_[i], page, open_runs_[i], of_stores);
  std::fill(marks + page.first, marks + page.end, 0);
}

void PointerAccesses::Issue(uintptr_t code, const Page& page, Runs runs, bool is_store) {
  if (runs.count == 0) return;
  const uintptr_t address = page.range.begin + runs.begin;
  const uint64_t owner = page.space == Space::kGm ? address : OwnerInUb(address);
  const Buffer* buffer = page.space == Space::kGm ? nullptr : core_.buffers().Find(owner);
  // What lies past the end of a buffer may belong to the next.
  const uint64_t room = buffer != nullptr && address < buffer->range.end ? buffer->range.end - address : kPageBytes;
  if (room < uint64_t{runs.count - 1} * runs.stride + runs.bytes) {
    const uint32_t head = runs.count > 1 ? runs.count / 2 : static_cast<uint32_t>(room);
    Runs rest = runs;
    rest.begin += runs.count > 1 ? head * runs.stride : head;
    (runs.count > 1 ? rest.count : rest.bytes) -= head;
    (runs.count > 1 ? runs.count : runs.bytes) = head;
    Issue(code, page, runs, is_store);
    return Issue(code, page, rest, is_store);
  }
  const isa::PointerInstruction access = {{{is_store ? Opcode::kPointerStore : Opcode::kPointerLoad, SiteOf(code)},
                                           {address, owner, DType::kUint8, page.space},
                                           runs.bytes},
                                          {runs.count, runs.stride},
                                          &page.old_bytes[runs.begin]};
  core_.IssueScalar(access, nullptr);
}

uint64_t PointerAccesses::OwnerInUb(uintptr_t address) const {
  const auto distance = [&](uint64_t owner) {
    const Buffer& buffer = *core_.buffers().Find(owner);
    const uint64_t bytes = address < buffer.range.begin  ? buffer.range.begin - address
                           : address >= buffer.range.end ? address - buffer.range.end + 1
                                                         : 0;
    return std::pair(bytes, Buffers::IsStale(owner, buffer));
  };
  const auto nearest = std::ranges::min_element(exposed_, {}, distance);
  if (nearest == exposed_.end() || (has_bare_address_ && distance(*nearest) != std::pair(uint64_t{0}, false))) return 0;
  return *nearest;
}

void PointerAccesses::Expose(uint64_t owner) {
  owner = core_.buffers().WholeOf(owner);
  const Buffer* buffer = core_.buffers().Find(owner);
  has_bare_address_ |= buffer == nullptr;
  if (buffer == nullptr || buffer->space != Space::kUb) return;
  const auto same = std::ranges::find(exposed_, Buffers::IndexOf(owner), Buffers::IndexOf);
  if (same == exposed_.end()) {
    exposed_.push_back(owner);
  } else {
    *same = owner;
  }
}

namespace {

[[gnu::always_inline]] inline void NoteAccess(void* code, const void* address, size_t bytes, bool is_store) {
  if (Core* core = Core::CurrentOrNull()) {
    core->pointers().Note(reinterpret_cast<uintptr_t>(code), reinterpret_cast<uintptr_t>(address), bytes, is_store);
  }
}

template <size_t kBytes, bool kIsStore>
[[gnu::noinline]] void NoteSized(const void* address, void* code) {
  NoteAccess(code, address, kBytes, kIsStore);
}

// Most accesses are to the members of the kernel's own objects. For those the hook does not even save a register.
template <size_t kBytes, bool kIsStore>
[[gnu::always_inline]] inline void Hook(const void* address, void* code) {
  if (!IsOnWorkersStack(address)) NoteSized<kBytes, kIsStore>(address, code);
}

[[gnu::noinline]] void NoteRun(const void* address, size_t bytes, bool is_store, void* code) {
  NoteAccess(code, address, bytes, is_store);
}

[[gnu::always_inline]] inline void HookOfRun(const void* address, size_t bytes, bool is_store, void* code) {
  if (!IsOnWorkersStack(address)) NoteRun(address, bytes, is_store, code);
}

}  // namespace

[[gnu::noinline]] void NoteScalarAccess(void* code, const void* address, size_t bytes, bool is_store) {
  HookOfRun(address, bytes, is_store, code);
}

}  // namespace ascsim

// The compiler calls these before each access. compile/device_pass.cpp gives its calls these names.
// NOLINTBEGIN(readability-identifier-naming)
#define ASCSIM_HOOKS(size)                                           \
  extern "C" void ascsim_load##size(const void* address) {           \
    ascsim::Hook<size, false>(address, __builtin_return_address(0)); \
  }                                                                  \
  extern "C" void ascsim_store##size(const void* address) {          \
    ascsim::Hook<size, true>(address, __builtin_return_address(0));  \
  }
ASCSIM_HOOKS(1)
ASCSIM_HOOKS(2)
ASCSIM_HOOKS(4)
ASCSIM_HOOKS(8)
ASCSIM_HOOKS(16)
#undef ASCSIM_HOOKS

extern "C" void ascsim_loadN(const void* address, size_t bytes) {
  ascsim::HookOfRun(address, bytes, false, __builtin_return_address(0));
}

extern "C" void ascsim_storeN(const void* address, size_t bytes) {
  ascsim::HookOfRun(address, bytes, true, __builtin_return_address(0));
}

extern "C" void* ascsim_memmove(void* to, const void* from, size_t bytes) {
  ascsim::HookOfRun(from, bytes, false, __builtin_return_address(0));
  ascsim::HookOfRun(to, bytes, true, __builtin_return_address(0));
  return std::memmove(to, from, bytes);
}

extern "C" void* ascsim_memset(void* to, int value, size_t bytes) {
  ascsim::HookOfRun(to, bytes, true, __builtin_return_address(0));
  return std::memset(to, value, bytes);
}

extern "C" void ascsim_handle_no_return() {}
// NOLINTEND(readability-identifier-naming)
