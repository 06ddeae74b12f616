// The pieces into which a kernel has cut its local memories. Operands name theirs by a handle.
#pragma once

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/kernel/instruction.h"
#include "base/align.h"

namespace ascsim {

struct Buffer {
  enum class State : uint8_t { kUnqueued, kFree, kAllocated, kEnqueued };  // kUnqueued: it belongs to no queue.

  Space space;
  ByteRange range;  // Host addresses.
  Site sized_at;
  State state = State::kUnqueued;
  uint32_t generation = 0;   // How often it was freed.
  Site changed_at = Site();  // The last change of state.
  Site freed_at = Site();

  // A tensor that was taken from a TBuf with a size has a copy of the TBuf's entry, with these three set.
  uint64_t whole = 0;  // The TBuf's handle.
  uint64_t part_begin = 0;
  Site part_sized_at = Site();
};

class Buffers {
 public:
  // The buffer's index. A line that cuts the same piece again gets the same index, so loops do not grow the table.
  uint32_t Add(Space space, ByteRange range, Site sized_at, uint32_t ordinal = 0) {
    const auto [entry, is_new] =
        indices_.try_emplace({range.begin, range.end, sized_at.file(), sized_at.line(), ordinal}, all_.size());
    if (is_new) all_.push_back({space, range, sized_at});
    return entry->second;
  }

  // A part's handle holds its size in the place of a generation, since a TBuf is never freed. So the table does not
  // grow with the sizes that a loop asks for. A part takes whole blocks, as a buffer does.
  uint64_t AddPart(uint64_t whole, uint32_t offset, uint32_t bytes, Site site) {
    const Buffer* buffer = Find(whole);
    if (buffer == nullptr || offset >= buffer->range.size()) return whole;
    const uint64_t begin = offset / kBlockBytes * kBlockBytes;
    const uint64_t end = std::min(RoundUp(uint64_t{offset} + bytes, kBlockBytes), buffer->range.size());
    if (end - begin == buffer->range.size()) return whole;
    const auto [entry, is_new] = parts_.try_emplace({site.line(), begin, whole, site.file()}, all_.size());
    if (is_new) {
      Buffer part = *buffer;
      part.whole = whole;
      part.part_begin = buffer->range.begin + begin;
      part.part_sized_at = site;
      all_.push_back(part);
    }
    return ((end - begin) << 32) | (entry->second + 1);
  }

  // A part's handle, made to reach the address `end` within its TBuf. Any other handle stays as it is.
  uint64_t Widened(uint64_t handle, uint64_t end) const {
    const Buffer* buffer = Find(handle);
    if (buffer == nullptr || buffer->whole == 0) return handle;
    end = std::max(std::min(RoundUp(end, kBlockBytes), buffer->range.end), BoundOf(handle, *buffer).end);
    return ((end - buffer->part_begin) << 32) | static_cast<uint32_t>(handle);
  }

  Buffer& operator[](uint32_t index) { return all_[index]; }
  const std::vector<Buffer>& all() const { return all_; }

  uint64_t HandleOf(uint32_t index) const { return (uint64_t{all_[index].generation} << 32) | (index + 1); }
  static uint32_t IndexOf(uint64_t handle) { return static_cast<uint32_t>(handle) - 1; }

  // Null if the handle names no buffer.
  const Buffer* Find(uint64_t handle) const { return IndexOf(handle) < all_.size() ? &all_[IndexOf(handle)] : nullptr; }

  // The TBuf's handle for that of a part, and any other as it is.
  uint64_t WholeOf(uint64_t handle) const {
    const Buffer* buffer = Find(handle);
    return buffer != nullptr && buffer->whole != 0 ? buffer->whole : handle;
  }

  // Whether the buffer was freed after the handle was made.
  static bool IsStale(uint64_t handle, const Buffer& buffer) {
    return handle >> 32 != buffer.generation && buffer.whole == 0;
  }

  // The bytes that may be touched through the handle.
  static ByteRange BoundOf(uint64_t handle, const Buffer& buffer) {
    if (buffer.whole != 0) return {buffer.part_begin, buffer.part_begin + (handle >> 32)};
    return handle >> 32 == buffer.generation ? buffer.range : ByteRange{};
  }

 private:
  std::vector<Buffer> all_;
  std::map<std::tuple<uint64_t, uint64_t, const char*, uint32_t, uint32_t>, uint32_t> indices_;
  std::map<std::tuple<uint32_t, uint64_t, uint64_t, const char*>, uint32_t> parts_;
};

}  // namespace ascsim
