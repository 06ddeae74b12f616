// Taking cases to an NPU, and bringing its results back. docs/guide/device.md describes the files.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/case_diff.h"
#include "ascsim/operator.h"
#include "ascsim/suite.h"

namespace ascsim {

enum class ExportLayout : uint8_t {
  kProject,  // Kernels, a host program, inputs and a script, for the vendor's toolchain.
  kBin,      // input/ and output/, as the gen_data.py of the vendor's samples writes them.
  kTtk,      // For TTK's --manual-data-dirs.
};

struct ExportOptions {
  ExportLayout layout = ExportLayout::kProject;
  Shard shard;
  ReplayOptions replay;
};

// `source` is a golden case, a folder with cases below it, or a case file. Each case is run as RegressCase runs it, and
// is exported with the sources and the tiling that ran. Returns those verdicts. The export appears whole or not at all,
// and replaces only an earlier one that nothing has changed.
std::vector<CaseDiff> ExportCases(const std::filesystem::path& source, const std::filesystem::path& destination,
                                  const ExportOptions& options = {});

// As DiffCaseWithFiles. Where an exported project's runner left its record in `actual`, a run that hung, crashed or was
// of another version of the case fails, every repeated run is judged, and the notes name the chip. If `today` is given,
// the run must also have been of its sources and tiling.
CaseDiff DiffCaseWithRun(const GoldenCase& golden, const std::filesystem::path& actual,
                         const CaseDiffOptions& options = {}, const GoldenCase* today = nullptr);

// The files that TTK's `--dump` wrote for one case.
struct DeviceDump {
  // `prefix` is the folder and the case's name, such as "dumps/add_01". Throws Error if it has no tiling data.
  static DeviceDump Find(const std::filesystem::path& prefix);

  std::map<size_t, std::filesystem::path> inputs;  // By position. An optional input may be absent.
  std::map<size_t, std::filesystem::path> outputs;
  std::vector<uint8_t> tiling;
};

// The operator's case for the dump's inputs. `call` adds attributes, and the types and shapes of raw files.
Case MakeCaseForDump(const Operator& op, OperatorCall call, const DeviceDump& dump,
                     const CaseOptions& options = CaseOptions::FromEnvironment());

// Gives the case the dump's inputs and tiling bytes, and these blocks. Returns whether its tiling bytes were others
// before, in which case a replay keeps them.
bool ApplyDump(const DeviceDump& dump, Case& setup, std::optional<uint32_t> blocks = std::nullopt);

// The same case with the dump's outputs, and a device as its origin. None if the dump has no outputs.
std::optional<GoldenCase> WithDumpedOutputs(GoldenCase simulated, const DeviceDump& dump);

}  // namespace ascsim
