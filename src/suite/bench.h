// Trying calls of one operator: by its host code alone, which is cheap, or in full.
#pragma once

#include <list>
#include <mutex>

#include "operator/loaded_operator.h"
#include "suite/call_space.h"
#include "suite/recorder.h"

namespace ascsim::sweeps {

// What the host code makes of a call.
struct Probe {
  enum class Kind : uint8_t {
    kTaken,
    kRefused,
    kUnfit,   // Too large, or no call at all. The operator is not to blame.
    kBroken,  // The host code failed, and `error` says how.
  };

  bool may_run() const { return kind == Kind::kTaken || kind == Kind::kBroken; }

  bool is_endless() const { return error.find(kEndlessHostCode) != std::string::npos; }
  size_t cost() const { return is_endless() ? 1000 : 1; }  // In tilings.
  bool LaunchesAs(const Probe& other) const {
    return key == other.key && blocks == other.blocks && words == other.words;
  }

  Kind kind = Kind::kUnfit;
  std::string error;
  std::string types;  // As in OperatorInfo::combinations.
  uint32_t element_bits = 0;
  uint64_t elements = 0;  // Of all tensors.
  uint64_t key = 0;
  uint32_t blocks = 0;
  std::vector<int64_t> words;  // The start of the tiling data, in 32 bits each.
  HostRecord record;           // Empty unless the bench follows the host code.
};

struct Cause {
  bool operator==(const Cause& other) const { return text == other.text && key == other.key; }

  std::string text;
  std::optional<uint64_t> key;  // Where no line tells the faults of two branches apart.
  std::string report;
};

struct Outcome {
  // That of one of its causes, which then names the others.
  std::string ReportOf(const Cause& cause) const;
  SweepResult result;
  std::vector<Cause> causes;                                  // The first is the main one. A refusal has one too.
  std::vector<std::pair<std::string, std::string>> warnings;  // What each is about, and its report.

  std::string element;
  size_t cost = 1;  // In launches. One that runs into a limit of time counts as many.
  KernelRecord record;
};

// Any number of threads may use one.
class Bench {
 public:
  // It follows the host code if the options ask for a search.
  Bench(const OperatorSource& source, const SweepOptions& options);

  const Operator& op() const { return op_; }

  // Loaded when it is first asked for.
  const operators::LoadedOperator& host() const;

  // A tensor of more than `max_elements` makes the call unfit.
  Probe Tile(const CallText& call, uint64_t max_elements = UINT64_MAX) const;
  Probe Tile(const Point& point, uint64_t max_elements = UINT64_MAX) const;

  enum class Purpose : uint8_t {
    kVerdict,
    kRecord,       // Runs the kernel's copy that has the hooks, from which no case is ever written.
    kCase,         // Writes it, unless a fault is fatal.
    kFailingCase,  // Writes it even then, with undefined outputs.
  };

  // These throw only if the sweep is cancelled.
  Outcome Run(const CallText& call, Purpose purpose, const std::filesystem::path& folder = {}) const;
  Outcome Run(const Point& point, const Probe& probe, Purpose purpose) const;

 private:
  Outcome Launch(Case setup, Purpose purpose, const std::filesystem::path& folder) const;
  GoldenCase RunOnce(const Case& setup, const CaseOptions& options) const;
  bool LoadFunction(const std::string& symbol, const operators::LoadedOperator& without) const;
  void ThrowIfCancelled() const;

  OperatorSource source_;
  CaseOptions options_;
  Operator op_;
  uint64_t max_host_steps_;
  mutable std::mutex mutex_;
  mutable std::list<operators::LoadedOperator> hosts_;  // The last has every function that was found to be called.
  mutable std::vector<std::string> called_;
  mutable std::map<std::string, std::exception_ptr> compile_errors_;  // So that no kernel fails to compile twice.
};

}  // namespace ascsim::sweeps
