// What an operator has, and which of that its cases reach.
#pragma once

#include "suite/bench.h"

namespace ascsim::sweeps {

class Coverage {
 public:
  // How many keys, combinations of types and statements the run would add.
  size_t Gain(const Probe& probe, const KernelRecord& record) const;
  void Add(const Probe& probe, const KernelRecord& record);

  // Reads the kernel's sources for all that there is, whether or not it was ever compiled.
  OperatorCoverage Report(const Bench& bench, uint32_t jobs) const;

 private:
  std::map<uint64_t, size_t> keys_;
  std::map<std::string, size_t> types_;
  std::set<std::pair<std::string, uint64_t>> kernels_;  // Types with a key.
  std::map<StatementId, uint64_t> statements_;
};

}  // namespace ascsim::sweeps
