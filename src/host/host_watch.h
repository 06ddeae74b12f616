// Host bytes that belong to a pending copy, and that the program must leave alone.
#pragma once

#include <string>
#include <vector>

#include "ascsim/global_memory.h"

namespace ascsim::program {

uint64_t PageBytes();

// The copy itself is made at once. A source is then compared when the copy counts as complete. A destination holds
// poison until then, so that an early read is never right by luck, and its whole pages fault when they are touched.
class HostWatch {
 public:
  enum class Outcome : uint8_t { kIntact, kChanged, kGone };

  static HostWatch OfSource(ByteRange bytes);

  // Nothing else lies between the end of the bytes and `own_end`.
  static HostWatch OfDestination(ByteRange bytes, uint64_t own_end);

  ByteRange bytes() const { return bytes_; }
  bool is_destination() const { return !copied_.empty(); }
  ByteRange guarded() const { return guarded_; }  // The pages that fault.

  // Gives an intact destination its bytes.
  Outcome End();

  // Ends it without touching the bytes.
  void Abandon();

 private:
  explicit HostWatch(ByteRange bytes) : bytes_(bytes) {}

  uint8_t* data() const { return reinterpret_cast<uint8_t*>(bytes_.begin); }

  ByteRange bytes_;
  ByteRange guarded_;
  std::string hash_;
  std::vector<uint8_t> copied_;
};

}  // namespace ascsim::program
