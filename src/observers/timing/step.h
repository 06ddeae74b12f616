// What the timing model keeps of an instruction. It names costs and holds none, so it can be replayed under others.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "ascsim/kernel/types.h"
#include "chips/costs.h"

namespace ascsim::timing {

using chips::Cost;

// GM is reached in whole lines of L2.
inline constexpr uint32_t kLineBytes = 512;

constexpr size_t IndexOf(Pipe pipe) { return static_cast<size_t>(pipe); }

enum class Action : uint8_t {
  kWork,      // Holds its pipe for `head`, `amount` and `stall`. Its results come `latency` later.
  kTransfer,  // To or from the allocation `id`, at the offset `value`.
  kSet,       // The flag `id`.
  kWait,
  kBarrier,  // On the scalar pipe, it waits for all.
  kSignal,   // The meeting number `value` on the channel `id`.
  kMeet,
  // A vector core's Matmul calls, which its cube core serves.
  kRequest,
  kEndOfRequest,
  kReply,
  kAwait,  // The reply number `value`, from 1.
};

struct Step {
  enum Mark : uint8_t {
    kWrites = 1,
    kBypassesL2 = 2,
    kIntoL1 = 4,
    kReusesBuffer = 8,  // The wait is for the buffer that the last round used. `value` is its turn on the line.
    kByUnitFlag = 16,   // The pipe may start with the other's last work, but not end before it.
    kOnElements = 32,   // GetValue and SetValue.
    kSetsMask = 64,     // A call with a count, which sets the mask and its mode, and then resets both.
  };

  static constexpr uint32_t kAlwaysInL2 = UINT32_MAX;  // In place of an allocation.

  bool Has(Mark mark) const { return (marks & mark) != 0; }
  bool HasValue() const {
    return action == Action::kTransfer || action == Action::kSignal || action == Action::kMeet ||
           action == Action::kAwait || Has(kReusesBuffer);
  }
  uint64_t BytesMoved() const { return uint64_t{bytes} * runs[0] * runs[1]; }

  uint32_t line = 0;  // In the recording's table.
  Action action = Action::kWork;
  Pipe pipe = Pipe::kScalar;
  Cost issue = Cost::kNone;  // The scalar pipe pays it `calls` times.
  uint8_t marks = 0;
  Cost head = Cost::kNone;
  Cost rate = Cost::kNone;  // With one, `amount` is bytes, and otherwise cycles.
  Cost latency = Cost::kNone;
  uint8_t unused = 0;
  uint32_t calls = 1;
  float amount = 0;
  float stall = 0;  // Cycles that bank conflicts add.
  uint32_t id = 0;
  uint32_t bytes = 0;  // Of each run.
  std::array<uint32_t, 2> runs = {1, 1};
  std::array<int64_t, 2> strides{};
  uint64_t value = 0;  // Last, because it alone changes from one round of a loop to the next.
};
static_assert(sizeof(Step) == 64 && std::is_trivially_copyable_v<Step>);

}  // namespace ascsim::timing
