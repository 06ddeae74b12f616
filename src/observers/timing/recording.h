// All that the timing model keeps of one launch.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "ascsim/kernel/runtime.h"
#include "ascsim/timing.h"
#include "observers/timing/spool.h"

namespace ascsim::timing {

// What one source line does on one pipe.
struct Line {
  SourceLine where;
  std::string name;  // Such as "DataCopy" or "WaitFlag<V_MTE2>".
  Pipe pipe = Pipe::kScalar;

  bool is_barrier = false;
  bool orders_something = false;
  // Of a wait: whether it only keeps a buffer from being overwritten, and where that buffer got its size.
  std::optional<bool> guards_buffer;
  std::vector<SourceLine> buffers;
};

struct RecordedCore {
  CoreIdentity identity;
  std::string name;
  Stream own;
  Stream served;  // What its cube core does for it.
  double cube_operations = 0;
  double vector_operations = 0;
};

struct Channel {
  uint32_t senders = 1;
  uint32_t receivers = 1;
};

struct Recording {
  // Cores change what follows only under this.
  std::mutex mutex;

  Spool spool;
  Soc soc;
  uint32_t resident_blocks = 1;
  std::vector<RecordedCore> cores;
  std::vector<std::pair<std::string, uint64_t>> allocations;  // Names and sizes.
  std::vector<Line> lines = {{{}, "the start of the core"}};
  std::map<std::tuple<std::string, uint32_t, std::string, Pipe>, uint32_t> line_numbers;
  std::vector<Channel> channels;
  std::map<uint64_t, uint32_t> channel_numbers;
  std::vector<MappedBuffer> buffers;  // Those of the first block.
  std::optional<SourceLine> polls_at;
  std::optional<SourceLine> threads_at;
  bool is_complete = false;

  uint32_t CoresOfABlock() const {
    uint32_t count = 0;
    while (count < cores.size() && cores[count].identity.block == cores[0].identity.block) ++count;
    return count;
  }
};

// For a line of the recording that stands for no call.
inline constexpr uint32_t kStartOfCore = 0;

}  // namespace ascsim::timing
