// The pieces into which a kernel has cut its local memories. Operands name theirs by a handle.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/kernel/types.h"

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

  Buffer& operator[](uint32_t index) { return all_[index]; }
  const std::vector<Buffer>& all() const { return all_; }

  uint64_t HandleOf(uint32_t index) const { return (uint64_t{all_[index].generation} << 32) | (index + 1); }
  static uint32_t IndexOf(uint64_t handle) { return static_cast<uint32_t>(handle) - 1; }

  // Null if the handle names no buffer.
  const Buffer* Find(uint64_t handle) const { return IndexOf(handle) < all_.size() ? &all_[IndexOf(handle)] : nullptr; }

  // Whether the buffer was freed after the handle was made.
  static bool IsStale(uint64_t handle, const Buffer& buffer) { return handle >> 32 != buffer.generation; }

 private:
  std::vector<Buffer> all_;
  std::map<std::tuple<uint64_t, uint64_t, const char*, uint32_t, uint32_t>, uint32_t> indices_;
};

}  // namespace ascsim
