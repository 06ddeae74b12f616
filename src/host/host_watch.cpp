#include "host/host_watch.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/align.h"
#include "base/hash.h"
#include "isa/region.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): AddressSanitizer chose it.
extern "C" [[gnu::weak]] void* __asan_region_is_poisoned(void* begin, size_t bytes);

namespace ascsim::program {
namespace {

ByteRange StackOfThisThread() {
  thread_local const ByteRange stack = [] {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return ByteRange{};
    void* lowest = nullptr;
    size_t bytes = 0;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return ByteRange{reinterpret_cast<uintptr_t>(lowest), reinterpret_cast<uintptr_t>(lowest) + bytes};
  }();
  return stack;
}

// Whether the bytes were released in a way that no wrapped call showed: by a return, by munmap, or inside a library.
bool IsGone(ByteRange bytes) {
  const ByteRange stack = StackOfThisThread();
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (stack.begin <= bytes.begin && bytes.begin < frame && frame < stack.end) return true;
  const uint64_t first_page = bytes.begin / PageBytes() * PageBytes();
  if (msync(reinterpret_cast<void*>(first_page), bytes.end - first_page, MS_ASYNC) != 0 && errno == ENOMEM) return true;
  return __asan_region_is_poisoned != nullptr &&
         __asan_region_is_poisoned(reinterpret_cast<void*>(bytes.begin), bytes.size()) != nullptr;
}

}  // namespace

uint64_t PageBytes() {
  static const auto bytes = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

HostWatch HostWatch::OfSource(ByteRange bytes) {
  HostWatch watch(bytes);
  watch.hash_ = Hash(watch.data(), bytes.size());
  return watch;
}

HostWatch HostWatch::OfDestination(ByteRange bytes, uint64_t own_end) {
  HostWatch watch(bytes);
  watch.copied_.assign(watch.data(), watch.data() + bytes.size());
  std::memset(watch.data(), kPoisonByte, bytes.size());
  const ByteRange pages = {RoundUp(bytes.begin, PageBytes()), own_end / PageBytes() * PageBytes()};
  // After a return, the signal handler itself would need those pages of the stack.
  if (pages.begin < pages.end && !isa::Overlap(pages, StackOfThisThread()) &&
      mprotect(reinterpret_cast<void*>(pages.begin), pages.size(), PROT_NONE) == 0) {
    watch.guarded_ = pages;
  }
  return watch;
}

HostWatch::Outcome HostWatch::End() {
  Abandon();
  if (IsGone(bytes_)) return Outcome::kGone;
  if (!is_destination()) return Hash(data(), bytes_.size()) == hash_ ? Outcome::kIntact : Outcome::kChanged;
  if (data()[0] != kPoisonByte || std::memcmp(data(), data() + 1, bytes_.size() - 1) != 0) return Outcome::kChanged;
  std::ranges::copy(copied_, data());
  return Outcome::kIntact;
}

void HostWatch::Abandon() {
  if (guarded_.size() > 0) mprotect(reinterpret_cast<void*>(guarded_.begin), guarded_.size(), PROT_READ | PROT_WRITE);
  guarded_ = {};
}

}  // namespace ascsim::program
