#include "machine/prefetcher.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "machine/gm_allocation.h"

namespace ascsim {
namespace {

constexpr uint64_t kLineBytes = 64;
constexpr uint64_t kLeastAllocation = 4 << 20;  // A smaller one stays in the host's caches.
constexpr uint64_t kLongestCopy = 256 << 10;

// More than the host can have under way would only make it wait.
constexpr uint64_t kMostLines = 64;
constexpr uint64_t kWorkBytesPerLine = 128;

}  // namespace

void Prefetcher::OnCopy(const isa::Access& access) {
  const isa::Region& region = access.region;
  const isa::Axis runs = region.rank > 0 ? region.axes[0] : isa::Axis{1, 0};
  if (access.allocation->size() < kLeastAllocation || region.rank > 1 || region.bytes * runs.count > kLongestCopy)
    return;
  auto* stream = std::ranges::find(streams_, access.allocation, &Stream::allocation);
  if (stream == streams_.end()) {
    stream = &streams_[next_free_++ % streams_.size()];
    *stream = {access.allocation, region.address};
  }
  const uintptr_t next = 2 * region.address - std::exchange(stream->last, region.address);
  if (next == region.address) return;
  stream->rest = {next, next + region.bytes};
  stream->run_bytes = region.bytes;
  stream->runs = {runs.count - 1, runs.stride};
  pending_ |= 1U << (stream - streams_.data());
}

void Prefetcher::Fetch(uint64_t work_bytes) {
  for (uint64_t lines = std::min(kMostLines, work_bytes / kWorkBytesPerLine); lines > 0 && pending_ != 0;) {
    Stream& stream = streams_[std::countr_zero(pending_)];
    uintptr_t address = stream.rest.begin;
    for (const uintptr_t end = stream.rest.end; lines > 0 && address < end; --lines, address += kLineBytes)
      __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
    stream.rest.begin = address;
    if (address < stream.rest.end) return;
    if (stream.runs.count-- == 0) pending_ &= pending_ - 1;
    stream.rest.end += stream.runs.stride;
    stream.rest.begin = stream.rest.end - stream.run_bytes;
  }
}

}  // namespace ascsim
