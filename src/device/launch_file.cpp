#include "device/launch_file.h"

#include "base/fail.h"
#include "base/hash.h"
#include "case/case_rules.h"

namespace ascsim::golden {
namespace {

using BufferNumbers = std::map<std::string, size_t>;

std::string ArgumentLine(const Case& setup, const Argument& argument, const BufferNumbers& buffers) {
  std::vector<size_t> members;
  members.reserve(argument.tensors.size());
  for (const std::string& name : argument.tensors) members.push_back(buffers.at(name));
  switch (argument.kind) {
    case Argument::Kind::kNull: return "null";
    case Argument::Kind::kTensor: return fmt::format("tensor {}", members.front());
    case Argument::Kind::kTensorList: {
      const std::vector<uint64_t> header = TensorListHeader(setup, argument.tensors);
      return fmt::format("list {} {} {}", header.size(), fmt::join(header, " "), fmt::join(members, " "));
    }
    case Argument::Kind::kWorkspace:
      return fmt::format("workspace {} {}", argument.workspace_size,
                         argument.workspace_size >= kSystemWorkspaceBytes ? kSystemWorkspaceBytes : 0);
    default: return fmt::format("bytes {}", fmt::join(argument.bytes, " "));
  }
}

std::string LaunchLines(const Case& setup) {
  std::string lines = fmt::format("blocks {}\n", setup.blocks);
  BufferNumbers buffers;
  size_t count = 0;
  for (const CaseInput& input : setup.inputs) {
    lines += fmt::format("input {} {}\n", input.tensor.byte_size(), input.name);
    buffers[input.name] = count++;
  }
  for (const CaseOutput& output : setup.outputs) {
    const uint64_t bytes = BytesOfShape(output.dtype, output.shape);
    if (output.in_place.empty()) lines += fmt::format("unwritten {}\n", bytes);
    const size_t buffer = output.in_place.empty() ? count++ : buffers.at(output.in_place);
    buffers[output.name] = buffer;
    lines += fmt::format("output {} {} {}\n", buffer, bytes, output.name);
  }
  for (const Argument& argument : setup.arguments) lines += ArgumentLine(setup, argument, buffers) + '\n';
  return lines;
}

}  // namespace

std::string LaunchFingerprint(const GoldenCase& golden) {
  const Case& setup = golden.setup;
  const Sources& sources = setup.kernel.sources;
  Hasher hasher;
  hasher.AddField(LaunchLines(setup));
  hasher.AddField(
      fmt::format("{} {} {} {}", setup.kernel.entry, setup.tiling_key, Name(golden.kernel_type), setup.auto_sync));
  if (const auto& grid = setup.grid)
    hasher.AddField(
        fmt::format("{} {} {}", fmt::join(grid->blocks, " "), fmt::join(grid->threads, " "), grid->dynamic_ub_bytes));
  hasher.AddField(sources.builtin).AddField(sources.prelude).AddField(sources.epilogue);
  for (const std::string& define : sources.defines) hasher.AddField(define);
  for (const auto& [name, content] : sources.tree) hasher.AddField(name).AddField(content);
  for (const CaseInput& input : setup.inputs) hasher.Add(input.tensor.data(), input.tensor.byte_size());
  return hasher.Hex();
}

std::string LaunchFile(const GoldenCase& golden, const GoldenCase& stored) {
  return fmt::format("fingerprint {} {}\n{}", LaunchFingerprint(golden), LaunchFingerprint(stored),
                     LaunchLines(golden.setup));
}

}  // namespace ascsim::golden
