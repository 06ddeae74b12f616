// The instructions of one launch, kept without their data, so that each can be decoded again afterwards.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "ascsim/launch.h"
#include "isa/definition.h"
#include "machine/worker.h"

namespace ascsim::trace {

// One bit of GM or of a core's local memory, the same in every run of a launch. Those in GM are eight times the
// address.
using Position = uint64_t;

inline constexpr Position kFirstLocalPosition = Position{1} << 63;

// `bit` is eight times a host address, as in isa::Elements.
inline Position PositionOf(const isa::Plan& plan, uint32_t core, Space space, uint64_t bit) {
  if (space == Space::kGm) return bit % kFirstLocalPosition;
  if (plan.receiver != 0 && space == plan.accesses.back().space) core += plan.receiver;
  const auto memory = static_cast<size_t>(space);
  return kFirstLocalPosition | (core * kSpaceCount + memory) << 32 |
         static_cast<uint32_t>(bit - plan.bases[memory] * 8);
}

inline Space SpaceAt(Position position) {
  return position < kFirstLocalPosition ? Space::kGm
                                        : static_cast<Space>(((position - kFirstLocalPosition) >> 32) % kSpaceCount);
}

inline uint64_t LocalBitAt(Position position) { return static_cast<uint32_t>(position); }

// Whether the kernel's own C++ gets a value from this instruction. Tiling data does not count.
bool IsScalarRead(const isa::Plan& plan);

class Recording {
 public:
  struct Entry {
    uint64_t number;
    ByteRange writes;  // Positions that span all it writes. Empty for a scalar read.
    uint64_t first_word;
    uint32_t core;
    uint32_t context;
  };

  // An allocation that the launch changed, and the type of the last instruction that wrote it.
  struct Written {
    const GmAllocation* allocation;
    DType type;
  };

  // Runs the kernel unchecked on the serial schedule, and puts GM back as it was. Returns whether every core ran to
  // its end. Throws Error for a launch that is too long to keep.
  bool Record(LaunchConfig config, const std::function<void()>& kernel);

  // Whether a recording has an entry for this instruction.
  static bool Keeps(const isa::Plan& plan);

  const std::deque<Entry>& entries() const { return entries_; }
  const std::vector<Written>& written() const { return written_; }  // In the order of their first writes.

  // The plan holds until the next call. Its addresses mean something only to PositionOf.
  isa::Plan& Decode(size_t entry);

 private:
  friend class Recorder;

  struct Context {
    isa::Registers registers;
    std::array<uintptr_t, kSpaceCount> bases;
    int8_t receiver;
  };

  // Bytes that the decoder read.
  struct Steering {
    size_t entry;
    Space space;
    uint64_t offset;
    const std::string* bytes;
  };

  void Add(const isa::Plan& plan, uint32_t core, uint64_t number);
  uint64_t bytes() const;
  void MoveToOwnMemory(Space space);

  Soc soc_;
  std::deque<Entry> entries_;
  std::deque<uint64_t> words_;  // The instructions themselves.
  std::deque<Context> contexts_;
  std::deque<Steering> steerings_;
  std::unordered_set<std::string> tables_;  // Most kernels use the same offsets again and again.
  uint64_t table_bytes_ = 0;
  std::vector<Written> written_;

  size_t decoded_ = SIZE_MAX;
  std::vector<uint64_t> instruction_;
  isa::Plan plan_;
  LocalMemories own_memories_;
  std::array<uintptr_t, kSpaceCount> own_bases_{};
};

}  // namespace ascsim::trace
