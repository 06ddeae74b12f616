// Cases from the files that TTK dumps on a device.
#include <algorithm>
#include <charconv>
#include <utility>

#include "ascsim/device.h"
#include "base/fail.h"
#include "base/files.h"
#include "base/text.h"
#include "device/slots.h"

namespace ascsim {
namespace golden {
namespace {

constexpr std::string_view kDumpedTiling = "_dyn_tiling_data";

template <class Key>
void NoteFile(const Key& key, const std::filesystem::path& file, std::map<Key, std::filesystem::path>& files) {
  if (const auto [earlier, is_new] = files.emplace(key, file); !is_new) {
    Fail("the dump has both {} and {}; remove one", earlier->second.string(), file.string());
  }
}

// Notes the file if its stem is `start` and a number.
void NoteNumberedFile(const std::filesystem::path& file, const std::string& start,
                      std::map<size_t, std::filesystem::path>& files) {
  const std::string stem = file.stem();
  const char* const end = stem.data() + stem.size();
  size_t position = 0;
  if (!stem.starts_with(start) || stem == start) return;
  if (std::from_chars(stem.data() + start.size(), end, position).ptr != end) return;
  NoteFile(position, file, files);
}

std::vector<uint8_t> ReadDumpedTiling(const std::filesystem::path& file) {
  TensorHint hint;
  if (IsRaw(file)) hint.dtype = DType::kUint8;
  const Tensor tensor = LoadTensor(file, hint);
  return {tensor.data(), tensor.data() + tensor.byte_size()};
}

void CheckDumpPositions(const std::map<size_t, std::filesystem::path>& files, const std::vector<std::string>& slots,
                        std::string_view kind) {
  for (const auto& [position, file] : files) {
    if (position >= slots.size()) Fail("{} has no place: the kernel has {} {}s", file.string(), slots.size(), kind);
  }
  for (size_t i = 0; i < slots.size(); ++i) {
    if (!slots[i].empty() && !files.contains(i)) Fail("the dump lacks {} {} ({})", kind, i, slots[i]);
  }
}

// Gives the operator's tensors, in order, their files. What the call says of them stays.
std::vector<TensorSpec> DumpedInputs(const OperatorInfo& info, std::vector<TensorSpec> given, const DeviceDump& dump) {
  std::vector<TensorSpec> inputs;
  size_t position = 0;
  for (const OperatorParameter& parameter : info.inputs) {
    const size_t first = inputs.size();
    std::ranges::copy_if(given, std::back_inserter(inputs),
                         [&](const auto& spec) { return spec.name == parameter.name; });
    std::erase_if(given, [&](const auto& spec) { return spec.name == parameter.name; });
    if (inputs.size() == first) {
      if (parameter.presence == OperatorParameter::Presence::kList) {
        Fail("{0} is a list; give --input {0}=DTYPE for each of its tensors", parameter.name);
      }
      if (parameter.presence == OperatorParameter::Presence::kOptional && !dump.inputs.contains(position)) {
        ++position;
        continue;
      }
      inputs.push_back({parameter.name});
    }
    for (size_t i = first; i < inputs.size(); ++i, ++position) {
      if (!dump.inputs.contains(position)) Fail("the dump lacks input {} ({})", position, parameter.name);
      inputs[i].file = dump.inputs.at(position);
      inputs[i].generator.clear();
    }
  }
  inputs.insert(inputs.end(), given.begin(), given.end());  // For the operator to refuse by name.
  return inputs;
}

}  // namespace
}  // namespace golden

DeviceDump DeviceDump::Find(const std::filesystem::path& prefix) {
  const std::filesystem::path folder = prefix.has_parent_path() ? prefix.parent_path() : ".";
  if (!is_directory(folder)) Fail("there is no folder {}", folder.string());
  const std::string name = prefix.filename();
  DeviceDump dump;
  std::map<std::string, std::filesystem::path> tilings;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string stem = entry.path().stem();
    if (stem.ends_with(golden::kDumpedTiling))
      golden::NoteFile(stem.substr(0, stem.size() - golden::kDumpedTiling.size()), entry, tilings);
    golden::NoteNumberedFile(entry, name + "_dyn_input_", dump.inputs);
    golden::NoteNumberedFile(entry, name + "_dyn_output_", dump.outputs);
  }
  if (!tilings.contains(name)) {
    std::vector<std::string> others;
    others.reserve(tilings.size());
    for (const auto& tiling : tilings) others.push_back(folder / tiling.first);
    Fail("there is no {}{}.bin or .npy{}", prefix.string(), golden::kDumpedTiling,
         others.empty() ? "" : "; the dumps there are " + ListNames(others));
  }
  dump.tiling = golden::ReadDumpedTiling(tilings.at(name));
  return dump;
}

Case MakeCaseForDump(const Operator& op, OperatorCall call, const DeviceDump& dump, const CaseOptions& options) {
  call.inputs = golden::DumpedInputs(op.info(), std::move(call.inputs), dump);
  return op.MakeCase(call, options);
}

bool ApplyDump(const DeviceDump& dump, Case& setup, std::optional<uint32_t> blocks) {
  const golden::TensorSlots slots(setup);
  golden::CheckDumpPositions(dump.inputs, slots.inputs, "input");
  for (const auto& [position, file] : dump.inputs) {
    const auto input = std::ranges::find(setup.inputs, slots.inputs[position], &CaseInput::name);
    if (input == setup.inputs.end()) Fail("{} has no place: the case passes a null address there", file.string());
    Tensor dumped = LoadTensor(file, {input->tensor.dtype(), input->tensor.shape()});
    if (!std::equal(dumped.data(), dumped.data() + dumped.byte_size(), input->tensor.data())) setup.references.clear();
    *input = {input->name, std::move(dumped)};
  }
  const auto is_struct = [](const Argument& argument) { return argument.kind == Argument::Kind::kStruct; };
  const auto tiling = std::find_if(setup.arguments.rbegin(), setup.arguments.rend(), is_struct);
  if (tiling == setup.arguments.rend()) Fail("the case has no tiling argument for the dump's bytes");
  const bool differs = std::exchange(*tiling, Argument::OfBytes(dump.tiling)).bytes != dump.tiling;
  const bool has_other_blocks = blocks && std::exchange(setup.blocks, *blocks) != *blocks;
  if ((differs || has_other_blocks) && setup.op && setup.op->call) setup.op->call->keeps_tiling = true;
  return differs;
}

std::optional<GoldenCase> WithDumpedOutputs(GoldenCase simulated, const DeviceDump& dump) {
  if (dump.outputs.empty()) return std::nullopt;
  const golden::TensorSlots slots(simulated.setup);
  golden::CheckDumpPositions(dump.outputs, slots.outputs, "output");
  for (const auto& [position, file] : dump.outputs) {
    if (slots.outputs[position].empty()) continue;
    Tensor& output = simulated.outputs.at(slots.outputs[position]);
    output = LoadTensor(file, {output.dtype(), output.shape()});
  }
  simulated.ranges.clear();
  simulated.origin = {.device = true, .details = {{"dump", dump.outputs.begin()->second.filename()}}};
  return simulated;
}

}  // namespace ascsim
