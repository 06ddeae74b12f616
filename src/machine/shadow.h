// Which bytes of a memory hold defined values.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "ascsim/diagnostic.h"
#include "base/byte_set.h"

namespace ascsim {

// A byte is defined, or tainted by a value that rests on undefined ones, or not yet written. Ranges are host addresses,
// and what lies outside the memory counts as defined.
class Shadow {
 public:
  explicit Shadow(ByteRange memory = {}) : memory_(memory) {}

  void Define(ByteRange range) {
    defined_.Add(Offsets(range));
    tainted_.Remove(Offsets(range));
  }
  void Taint(ByteRange range) {
    defined_.Remove(Offsets(range));
    tainted_.Add(Offsets(range));
  }

  uint64_t defined_bytes() const { return defined_.size(); }
  bool IsDefined(ByteRange range) const { return defined_.Contains(Offsets(range)); }
  // Or else the end of the range, which lies in the memory.
  uint64_t FirstUndefined(ByteRange range) const { return memory_.begin + defined_.Find(Offsets(range), false); }
  bool IsTaintedAt(uint64_t address) const { return tainted_.Touches(Offsets({address, address + 1})); }

  // Defines the unwritten bytes that differ from the poison, as code that ascsim did not compile wrote them.
  void AdoptRawWrites(ByteRange range);

  // These append in ascending order. The first two adopt raw writes as they find them.
  void AppendUndefined(ByteRange range, std::vector<ByteRange>& runs);
  void AppendUnwritten(ByteRange range, std::vector<ByteRange>& runs);
  void AppendUntouched(ByteRange range, std::vector<ByteRange>& runs) const;  // By any instruction.
  void AppendUndefinedAsIs(ByteRange range, std::vector<ByteRange>& runs) const;
  void AppendTainted(ByteRange range, std::vector<ByteRange>& runs) const;
  void AppendDefined(ByteRange range, std::vector<ByteRange>& runs) const;

 private:
  ByteRange Offsets(ByteRange range) const {
    const auto offset = [&](uint64_t address) {
      return (address < memory_.begin ? memory_.begin : address > memory_.end ? memory_.end : address) - memory_.begin;
    };
    return {offset(range.begin), offset(range.end)};
  }
  void AdoptWithin(ByteRange unwritten);
  void Append(const ByteSet& set, bool member, ByteRange offsets, std::vector<ByteRange>& runs) const;

  ByteRange memory_;
  ByteSet defined_;
  ByteSet tainted_;
};

// The shadow of a GM allocation, which all cores share and which outlasts launches.
struct GmShadow {
  // A line that has stored undefined values here.
  struct TaintingWrite {
    SourceLine where;
    std::string_view call;
    Note origin;     // Where those values came from.
    ByteRange hull;  // Host addresses.
    bool reported = false;
  };

  GmShadow(ByteRange range, ByteRange with_slack) : range(range), bytes(with_slack) {}

  // To follow each change of `bytes`.
  void Refresh() {
    complete.store(bytes.defined_bytes() >= range.size() && bytes.IsDefined(range), std::memory_order_relaxed);
  }

  const ByteRange range;
  std::atomic<bool> complete = false;  // All of the range is defined.
  std::mutex mutex;                    // Guards the rest.
  Shadow bytes;
  std::vector<TaintingWrite> tainting_writes;
  bool tainted_bytes_were_read = false;  // By a kernel, as those of a workspace are.
  uint64_t furthest_write = 0;           // With its line, which is the suspect if a tail stays unwritten.
  SourceLine furthest_writer;
};

}  // namespace ascsim
