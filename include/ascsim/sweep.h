// Many golden cases of an operator, from one description.
#pragma once

#include <functional>

#include "ascsim/operator.h"

namespace ascsim {

inline constexpr size_t kMaxSweepCases = 100000;

// An operator call as the command line spells it.
struct CallText {
  // Reads the files that it names as references. Throws Error.
  OperatorCall Parse() const;

  std::vector<std::string> inputs;  // See TensorSpec::Parse.
  std::vector<std::string> outputs;
  std::vector<std::string> attributes;  // These four are NAME=VALUE.
  std::vector<std::string> formats;
  std::vector<std::string> in_place;
  std::vector<std::string> references;
  bool infer_shapes = true;
  bool own_reference = true;
  std::string rule;
  uint64_t seed = 0;
  std::filesystem::path base;  // Where relative paths start. Empty is the working directory.
  std::string accuracy;
  std::vector<std::string> padding;  // Such as "y=96-128,224-256", in bytes.
};

// Each {name} in the call's text takes every value of that variable. Some names need no values:
//   {dtype}, {dtype2}, ...    every type; combinations that the operator lacks are left out
//   {length}, {length2}, ...  1, one block less and plus an element, two primes, and more than UB holds
//   {rows}, {rows2}, ...      1, fewer than there are cores, and a few more than that
// The variable "seed" needs no placeholder.
struct Sweep {
  // NAME=A,B,C; or NAME=A;B;C where the values hold commas. Throws Error.
  void Vary(std::string_view text);

  OperatorSource source;
  CallText call;
  std::map<std::string, std::vector<std::string>> variables;
  std::string name;   // The folder of its cases. Empty is the operator's name.
  size_t sample = 0;  // Keeps this many cases, chosen by the seed; 0 keeps all.
};

// Reads a suite: a JSON file of sweeps. Its paths are relative to the file. Throws Error.
std::vector<Sweep> LoadSweepSuite(const std::filesystem::path& file);

struct SweepCase {
  std::string name;  // Such as "dtype-float16_length-17".
  CallText call;
};

// Throws Error for a variable that is unused or has no values, and for more than kMaxSweepCases.
std::vector<SweepCase> Expand(const Sweep& sweep, const Operator& op);

struct SweepResult {
  std::filesystem::path folder;
  ExitStatus status = ExitStatus::kSuccess;  // As Judge gives it, if the case ran.
  bool written = false;
  std::string report;    // The findings and the verdict, or the reason why there is no case.
  bool refused = false;  // By the operator, which does not take this call. The status is then kBadInput.
};

struct SweepOptions {
  CaseOptions cases = CaseOptions::FromEnvironment();
  uint32_t jobs = 0;  // Cases that run at a time; 0 is one per host CPU.
  // Called for one finished case at a time.
  std::function<void(const SweepResult& result, size_t done, size_t total)> progress;
};

// Writes folder/<sweep>/<case>/. One case's failure does not stop the others. The results are in the order of
// expansion. Throws Error, before any case is run, if a sweep or its operator is at fault.
std::vector<SweepResult> RunSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                                   const SweepOptions& options = {});

}  // namespace ascsim
