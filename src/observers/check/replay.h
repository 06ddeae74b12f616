// Runs a finished launch again, to find out what one run cannot show. A replay runs on the serial schedule, prints and
// reports nothing, and leaves GM as the launch itself left it.
#pragma once

#include <string>

#include "machine/machine.h"
#include "machine/observer.h"
#include "observers/check/overwrites.h"

namespace ascsim::check {

class Replay {
 public:
  // All cores of the machine must have returned.
  Replay(Machine& machine, const Overwrites& overwrites);
  ~Replay();
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  // Returns whether all cores returned. One that takes far longer than the launch did is stopped.
  bool Run(std::shared_ptr<Observer> observer);

  // For that observer: the replay has a reason to be longer, and gets its allowance anew.
  void ExtendAllowance() { instructions_left_ = allowance_; }

  // Must precede a change that is made by no instruction. The range is host addresses.
  void Protect(GmAllocation& allocation, ByteRange range,
               const uint8_t* bytes = nullptr);  // Null: those that are there.

  // After Run: a hash of what it left in the bytes of outputs that the launch left defined.
  std::string HashOfOutputs() const;

 private:
  class Supervisor;

  void RestoreFinal() const;

  Machine& machine_;
  const Overwrites& overwrites_;
  const uint64_t allowance_;
  uint64_t instructions_left_ = 0;
  std::map<GmAllocation*, SavedBytes> final_;
};

}  // namespace ascsim::check
