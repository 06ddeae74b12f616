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

  // Its tensors, attributes and seed, as flags of `ascsim golden`.
  std::string Flags() const;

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
//   {shape}, {shape2}, ...    small shapes of one to four axes
// Braces may also hold a formula of whole numbers, as {2*length+1} does. The variable "seed" needs no placeholder.
struct Sweep {
  // NAME=A,B,C; or NAME=A;B;C where the values hold commas. Throws Error.
  void Vary(std::string_view text);

  OperatorSource source;
  CallText call;  // With no inputs, each that the operator requires is {dtype}:{shape}, in the types that fit.
  std::map<std::string, std::vector<std::string>> variables;
  std::string name;   // The folder of its cases. Empty is the operator's name.
  size_t sample = 0;  // Keeps this many cases, chosen by the seed; 0 keeps all.
};

// Reads a suite: a JSON file of sweeps. Its paths are relative to the file. Throws Error.
std::vector<Sweep> LoadSweepSuite(const std::filesystem::path& file);

struct SweepCase {
  std::string name;  // Such as "dtype-float16_length-17".
  CallText call;
  std::map<std::string, std::string> values;  // Of the variables.
};

// Throws Error for a variable that is unused or has no values, and for more than kMaxSweepCases.
std::vector<SweepCase> Expand(const Sweep& given, const Operator& op);

struct SweepResult {
  std::filesystem::path folder;
  ExitStatus status = ExitStatus::kSuccess;  // As Judge gives it, if the case ran.
  bool written = false;
  std::string report;    // The findings and the verdict, or the reason why there is no case.
  bool refused = false;  // By the operator, which does not take this call. The status is then kBadInput.
  bool guessed = false;  // Whether the sweep named no inputs, so that a refusal is no fault of the user's.
};

// The calls that fail for one cause.
struct SweepFailure {
  std::string op;
  std::string cause;                   // Such as "out-of-bounds at add.cpp:31".
  std::optional<uint64_t> tiling_key;  // Set if it is a part of the cause.
  ExitStatus status = ExitStatus::kSuccess;
  size_t listed_calls = 0;
  size_t searched_calls = 0;

  CallText smallest;
  bool is_shrunk = false;
  bool is_proven = false;        // Whether every call with smaller shapes, and all else equal, was tried.
  std::filesystem::path folder;  // Its case. Empty if the call never reaches the kernel.
  std::string report;            // Its errors, or its verdict.
  std::string element;           // Such as "y[3,17]": a wrong one, or the last before a hole. It may be empty.
};

// A warning or a refusal, with the first of the listed cases that have it.
struct SweepRemark {
  bool is_refusal = false;
  std::string text;
  std::filesystem::path folder;
  size_t cases = 0;
};

// What the cases of one operator reach. Whatever has the count 0 is not reached.
struct OperatorCoverage {
  std::string op;
  std::filesystem::path folder;
  std::map<uint64_t, size_t> tiling_keys;
  std::vector<std::pair<std::string, size_t>> combinations;  // As in OperatorInfo.
  // By file and line, how often each statement there began.
  std::map<std::string, std::map<uint32_t, std::vector<uint64_t>>> lines;
};

struct SweepSearch {
  std::string name;  // Of the sweep.
  size_t tilings = 0;
  size_t launches = 0;
  std::vector<SweepResult> kept;
};

struct SweepReport {
  // The highest of all. A refusal counts unless it is allowed, which needs some case that was written.
  ExitStatus status(bool allow_refusals = false) const;

  std::filesystem::path folder;
  std::vector<SweepResult> cases;  // The listed ones, in the order of expansion.
  std::vector<SweepSearch> searches;
  std::vector<SweepFailure> failures;
  std::vector<SweepRemark> remarks;
  std::vector<OperatorCoverage> coverage;
};

// For a terminal.
std::string Format(const SweepReport& report);

// The lines, as a tracefile of lcov.
std::string LcovReport(const std::vector<OperatorCoverage>& coverage);

struct SweepOptions {
  static constexpr size_t kTilingsPerLaunch = 20;  // A budget allows that many more calls of the host code alone.

  CaseOptions cases = CaseOptions::FromEnvironment();
  uint32_t jobs = 0;  // Cases that run at a time; 0 is one per host CPU. It changes no result.
  // Called by one thread at a time. `step` is "cases", "tilings", "search" or "shrink".
  std::function<void(std::string_view step, size_t done, size_t total)> progress;
  bool coverage = false;
  bool search = false;                    // It implies `coverage`.
  size_t search_budget = 500;             // Launches for each sweep.
  uint64_t max_elements = 1 << 22;        // Of each tensor in a call that the search makes up.
  uint64_t max_host_steps = 100'000'000;  // Blocks of code, after which a search takes host code to be endless.
  size_t shrink_budget = 300;             // Launches for each cause and combination of types.
};

// Writes folder/<sweep>/<case>/, and beside the cases found/ and failures/. Earlier cases in those two go. One case's
// failure does not stop the others. Throws Error, before any case is run, if a sweep or its operator is at fault.
SweepReport RunSweeps(const std::vector<Sweep>& sweeps, const std::filesystem::path& folder,
                      const SweepOptions& options = {});

}  // namespace ascsim
