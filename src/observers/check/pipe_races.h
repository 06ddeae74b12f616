// Reports what the order of a core's pipes shows: races between pipes and within one, and flags that do not pair up.
#pragma once

#include "machine/pipe_order.h"
#include "observers/check/overwrites.h"

namespace ascsim::check {

class PipeRaces {
 public:
  PipeRaces(Core& core, const PipeClocks& clocks, Overwrites& overwrites)
      : core_(core), clocks_(clocks), overwrites_(overwrites) {}

  // While this holds, every instruction has to come to OnAccesses, before its hazards.
  bool has_mixed_bytes() const { return !mixed_.empty(); }
  void OnAccesses(const isa::Plan& plan, bool has_hazards);

  void OnHazard(const PipeOrder::Hazard& hazard);

  // `flag` is a set or a wait.
  void OnUnpairedFlag(const ControlInstruction& flag, Site last_set);

  void OnReturn();

 private:
  // Local bytes that two unordered copies from GM have written. Kernels do that to warm the L2 cache, and it does harm
  // only if something reads them.
  struct MixedBytes {
    ByteRange bytes;
    Site site;
    Site earlier;
    Diagnostic race;
  };

  // A set of a flag that was still up.
  struct SecondSet {
    ControlInstruction set;
    Site first;
  };

  void DescribeRace(const PipeOrder::Hazard& hazard, bool same_values, Diagnostic& found) const;
  bool Defers(const PipeOrder::Hazard& hazard);
  void OnAccess(const isa::Access& access);
  void Report(const MixedBytes& mixed, const isa::Access* read);
  void Report(const SecondSet& second, Severity severity);

  Core& core_;
  const PipeClocks& clocks_;
  Overwrites& overwrites_;
  std::vector<MixedBytes> mixed_;
  std::vector<SecondSet> second_sets_;  // The latest of each flag.
};

}  // namespace ascsim::check
