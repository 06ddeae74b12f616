#include "device/probe/observations.h"

#include <algorithm>

#include "base/fail.h"
#include "device/launch_file.h"
#include "device/run_record.h"

namespace ascsim::calibration {
namespace {

Tensor ReadProbeResults(const Probe& probe, const golden::RunRecord& record) {
  if (record.fingerprint != golden::LaunchFingerprint({probe.setup, probe.kernel_type})) {
    Fail("it was exported by an ascsim with other probes; export them again");
  }
  const CaseOutput& output = probe.setup.outputs.front();
  std::vector<Tensor> runs;
  for (const golden::RunRecord::Run& run : record.runs) {
    if (!run.trouble.empty()) Fail("the run {}; see {}", run.trouble, (run.folder / "log.txt").string());
    const Tensor& results =
        runs.emplace_back(LoadTensor(run.folder / (output.name + ".bin"), {output.dtype, output.shape}));
    if (!std::equal(results.data(), results.data() + results.byte_size(), runs.front().data())) {
      Fail("repeated runs gave different results");
    }
  }
  return runs.front();
}

}  // namespace

Observations ReadObservations(const std::filesystem::path& results, ProbeSet set, Calibration& calibration) {
  Observations observations;
  for (const Probe& probe : AllProbes(set)) {
    const std::string path = ProbePath(probe, set);
    try {
      const std::optional<golden::RunRecord> record = golden::RunRecord::Read(results / path);
      if (!record) Fail("there is no {}", (results / path / "run.txt").string());
      const Tensor all = ReadProbeResults(probe, *record);
      std::map<std::string, std::string>& device = calibration.profile.device;
      if (device.empty()) {
        device = record->device;
        calibration.device = record->DescribeDevice();
      }
      if (device != record->device) Fail("it ran on {}, unlike the others", record->DescribeDevice());
      for (size_t row = 0; row < probe.series.size(); ++row) {
        Tensor line(all.dtype(), {all.shape()[1]});
        std::copy_n(all.data() + row * line.byte_size(), line.byte_size(), line.data());
        observations.push_back({probe.name, probe.series[row], line});
      }
    } catch (const Error& error) {
      calibration.lost[path] = error.what();
      for (const Series& series : probe.series) calibration.unprobed.emplace(series.behaviour);
    }
  }
  return observations;
}

}  // namespace ascsim::calibration
