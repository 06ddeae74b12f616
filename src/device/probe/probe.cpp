#include "device/probe/probe.h"

#include <algorithm>
#include <cstring>

#include "ascsim/calibration.h"
#include "device/embedded.h"
#include "device/project.h"

namespace ascsim {
namespace calibration {

GoldenCase Probe::Golden() const {
  const CaseOutput& output = setup.outputs.front();
  Tensor results(output.dtype, output.shape);
  uint8_t* next = results.data();
  for (const Series& row : series) {
    const Tensor predicted = row.predict({});
    next = std::copy_n(predicted.data(), predicted.byte_size(), next);
  }
  return {setup, kernel_type, {{output.name, results}}};
}

Case ProbeCase(const std::string& kernel, const std::vector<Tensor>& inputs, DType result, Shape shape,
               const std::vector<uint64_t>& numbers) {
  Case setup;
  setup.kernel.sources.files = {kernel};
  for (const std::string& file : {kernel, std::string("steps.h")}) {
    setup.kernel.sources.tree[file] = golden::EmbeddedFile("probe/kernels/" + file);
  }
  for (const Tensor& input : inputs) {
    setup.inputs.push_back({std::string(1, static_cast<char>('x' + setup.inputs.size())), input});
    setup.arguments.push_back(Argument::OfTensor(setup.inputs.back().name));
  }
  setup.outputs = {{"results", result, std::move(shape)}};
  setup.arguments.push_back(Argument::OfTensor("results"));
  for (const uint64_t number : numbers) {
    std::vector<uint8_t>& bytes = setup.arguments.emplace_back(Argument::OfScalar(std::to_string(number))).bytes;
    bytes.resize(sizeof(number));
    std::memcpy(bytes.data(), &number, sizeof(number));
  }
  return setup;
}

std::vector<Probe> AllProbes(ProbeSet set) {
  std::vector<Probe> probes = VectorProbes(set);
  for (const DType factor : {DType::kFloat16, DType::kBfloat16, DType::kFloat32}) {
    probes.push_back(MmadProbe(factor, num::Hf32::kOff, set).AsProbe());
  }
  for (const num::Hf32 mode : {num::Hf32::kNearestEven, num::Hf32::kOtherMode}) {
    probes.push_back(MmadProbe(DType::kFloat32, mode, set).AsProbe());
  }
  return probes;
}

std::string ProbePath(const Probe& probe, ProbeSet set) {
  return (set == ProbeSet::kFitted ? "fitted/" : "held_out/") + probe.name;
}

}  // namespace calibration

size_t ExportProbes(const std::filesystem::path& destination, const CompileOptions& options) {
  using calibration::ProbeSet;
  golden::ProjectWriter writer(destination, options);
  size_t count = 0;
  for (const ProbeSet set : {ProbeSet::kFitted, ProbeSet::kHeldOut}) {
    for (const calibration::Probe& probe : AllProbes(set)) {
      writer.Add(ProbePath(probe, set), probe.Golden());
      ++count;
    }
  }
  writer.Commit();
  return count;
}

}  // namespace ascsim
