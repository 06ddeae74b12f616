// Happens-before, the obvious way: a graph with a node for each instruction, and every pair of accesses compared.
#pragma once

#include <bitset>
#include <vector>

#include "machine/core.h"

namespace ascsim::test {

// An instruction, or the part of one that meets other cores.
struct Step {
  // A test adds kFlagWrite and kPolled itself, since it knows where its kernel polls.
  enum class Kind : uint8_t { kWork, kSet, kWait, kBarrier, kSignal, kWaited, kFlagWrite, kPolled };
  struct Bytes {
    isa::AccessKind kind;
    Space space;
    ByteRange range;
  };

  Kind kind;
  uint32_t core;
  uint64_t instruction;
  Site site;
  Pipe pipe;
  bool auto_sync;
  SyncToken name;  // What a set and its wait have in common.
  std::vector<Bytes> bytes;
};

// Lists the steps of a launch on one thread.
class Recorder : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core& core) override;

  std::vector<Step> steps;
};

class NaiveModel {
 public:
  struct Verdict {
    bool pipe_race = false;
    bool core_race = false;
  };

  // Whether the step races with an earlier one.
  Verdict Add(const Step& step);

 private:
  using Ancestors = std::bitset<4096>;

  static bool HasEdge(const Step& from, const Step& to);
  Ancestors AncestorsOf(const Step& step) const;
  void Append(const Step& step);

  std::vector<Step> steps_;
  std::vector<Ancestors> ancestors_;
};

}  // namespace ascsim::test
