// Loads and stores that a kernel makes through raw pointers into GM and UB.
//
// An instruction for each would cost too much. So they are marked byte by byte, and are issued as runs of bytes before
// the core's next instruction. Until then nothing can order them with another pipe or core.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/kernel/types.h"

namespace ascsim {

class Core;

// Other accesses that are issued late: those of a vector function.
class DeferredAccesses {
 public:
  virtual void Settle() = 0;

 protected:
  ~DeferredAccesses() = default;
};

class PointerAccesses {
 public:
  explicit PointerAccesses(Core& core) : core_(core) {}

  // Before the access. `code` is the address after the kernel's call. Other memories than GM and UB are ignored.
  void Note(uintptr_t code, uintptr_t address, size_t bytes, bool is_store);

  // Issues what was noted.
  void Settle() {
    if (is_active_ || deferred_ != nullptr) IssueAll();
  }

  // The next Settle also settles these, unless it comes from their own `work`.
  void Defer(DeferredAccesses* accesses) { deferred_ = accesses; }

  template <typename Work>
  void WhileDeferring(Work&& work) {
    DeferredAccesses* const deferred = std::exchange(deferred_, nullptr);
    work();
    deferred_ = deferred;
  }

  // The kernel has taken the address of this buffer in UB. Its pointers have to stay within such buffers, unless it has
  // also made an address from an offset, which an `owner` of 0 stands for.
  void Expose(uint64_t owner);

  // The exposed buffer that holds the address, or else the nearest one, whose bounds an access there then breaks.
  uint64_t OwnerInUb(uintptr_t address) const;

  // From now on each load is issued before it happens, so that an observer can decide what it sees.
  void IssueLoadsAtOnce() { defers_loads_ = false; }

  // The line of the call that returns to `code`. Without a line table, it is that of the last instruction.
  Site SiteOf(uintptr_t code);

  // Whether an address is in UB, or so near it that it can only be meant for it.
  bool IsNearUb(uintptr_t address) const;

 private:
  static constexpr uint32_t kPageBytes = 4096;
  static constexpr size_t kFewPages = 32;
  static constexpr size_t kUsualPages = 1024;
  static constexpr size_t kMostPages = 32768;

  using Source = uint8_t;  // One more than an index into `sources_`, or 0 for none.

  struct Page {
    ByteRange range;  // The part that the kernel may touch.
    Space space = Space::kGm;
    uint32_t first = kPageBytes;  // These two hold all the marks.
    uint32_t end = 0;
    // Marks are read 8 at a time, so these have room to spare.
    std::array<Source, kPageBytes + 8> loads{};   // The first of each byte, unless a store came before it.
    std::array<Source, kPageBytes + 8> stores{};  // The last.
    std::array<uint8_t, kPageBytes> old_bytes{};
  };

  struct RecentPage {
    uintptr_t number = UINTPTR_MAX;
    Page* page = nullptr;  // Null for the host's own memory, and for an input that has only been read.
    bool is_input = false;
  };

  struct RecentSource {
    uintptr_t code = 0;
    Source source = 0;
    uintptr_t address = 0;  // Of its last access, while there are more than the usual pages.
  };

  // Runs of one length at even distances, which one line has touched.
  struct Runs {
    uint32_t begin = 0;
    uint32_t bytes = 0;
    uint32_t count = 0;
    uint32_t stride = 0;
  };

  void NoteInFull(uintptr_t code, uintptr_t address, size_t bytes, bool is_store);
  void Mark(Page& page, Source source, uint32_t offset, uint32_t bytes, bool is_store);
  void LookAhead(uintptr_t address, uintptr_t step, bool is_store);
  void NoteInSharedBuffer(uintptr_t code, uintptr_t address, size_t bytes, bool is_store);
  Source SourceOf(uintptr_t code);
  Page* PageOf(uintptr_t address, bool is_store);
  void ResetRecentPages(size_t count);
  void MakeRoomFor(uintptr_t number);
  [[noreturn]] void FaultOutside(uintptr_t code, uintptr_t address, size_t bytes, bool is_store);

  void IssueAll();
  void IssueRuns(Page& page, bool of_stores);
  void Issue(uintptr_t code, const Page& page, Runs runs, bool is_store);

  RecentPage& Recent(uintptr_t address) {
    return recent_pages_[(address / kPageBytes * 0x9E3779B97F4A7C15) >> recent_shift_];
  }

  Core& core_;
  bool is_active_ = false;  // Whether there was an access since the last instruction.
  DeferredAccesses* deferred_ = nullptr;
  uint32_t idle_notes_ = 0;  // Accesses in a row that marked nothing new.
  uint32_t shared_loads_ = 0;
  bool defers_loads_ = true;
  size_t page_limit_ = kUsualPages;
  std::unordered_set<uintptr_t> dropped_;  // The first page of each batch that was issued for lack of room.
  std::vector<RecentPage> recent_pages_;
  int recent_shift_ = 0;
  uint64_t page_searches_ = 0;
  std::array<RecentSource, 64> recent_sources_{};
  std::unordered_map<uintptr_t, Page*> pages_by_number_;
  std::vector<std::unique_ptr<Page>> pages_;  // As many are in use as `pages_by_number_` has, from the front.
  std::vector<Page*> marked_;                 // In the order of their first access.
  std::vector<uintptr_t> sources_;
  std::vector<Runs> open_runs_;  // By source, while a page is issued.
  std::unordered_map<uintptr_t, Site> sites_;
  std::vector<uint64_t> exposed_;  // The latest handle of each buffer.
  bool has_bare_address_ = false;
};

// What the hooks of the compiler do, for code that has other hooks too.
void NoteScalarAccess(void* code, const void* address, size_t bytes, bool is_store);

}  // namespace ascsim
