#include "host/launch_record.h"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstring>
#include <mutex>
#include <utility>

#include "base/demangle.h"
#include "base/fail.h"
#include "base/text.h"
#include "host/framework.h"
#include "host/program.h"
#include "machine/gm_allocation.h"
#include "observers/check/outputs.h"

namespace ascsim::program {
namespace {

std::atomic<bool> is_recording = false;

struct KeptRecords {
  std::mutex mutex;
  std::vector<LaunchRecord> list;
};

KeptRecords& TheRecords() {
  static auto* records = new KeptRecords;
  return *records;
}

// Such as "ns::add<half, 2>", from "void ns::add<half, 2>(half*)".
std::string EntrySpelling(const std::string& symbol) {
  std::string name = symbol.starts_with("_Z") ? Demangled(symbol) : symbol;
  ReplaceAll(name, "(anonymous namespace)::", "");
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    depth += name[i] == '<' ? 1 : name[i] == '>' ? -1 : 0;
    if (name[i] == '(' && depth == 0) name.resize(i);
  }
  return name.starts_with("void ") ? name.substr(5) : name;
}

// A case leaves out the binding's code, and so it needs none of these folders.
bool HoldsFrameworkHeaders(const std::filesystem::path& folder) {
  return std::ranges::any_of(std::array{"ATen", "torch/torch.h", "torch_npu", "pybind11", "Python.h", "ascsim/kernel"},
                             [&](const char* mark) { return std::filesystem::exists(folder / mark); });
}

void AddOrigin(std::span<const char* const> origin, Case& setup) {
  Sources& sources = setup.kernel.sources;
  sources.files = {origin.front()};
  sources.defines = {std::string(kKernelsOnlyMacro)};
  for (const std::string_view word : origin.subspan(1)) {
    const std::string value(word.substr(2));
    if (word.starts_with("-D")) sources.defines.push_back(value);
    if (word.starts_with("-I") && !HoldsFrameworkHeaders(value)) sources.include_dirs.emplace_back(value);
    if (word.starts_with("-i")) sources.prelude += fmt::format("#include \"{}\"\n", value);
    if (word.starts_with("-k")) setup.kernel_type = ParseKernelType(value);
  }
}

bool NamesWorkspace(std::string name) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name.find("workspace") != std::string::npos;
}

// Counted from `offset`.
std::vector<ByteRange> RunsFrom(const std::vector<ByteRange>& runs, uint64_t offset) {
  std::vector<ByteRange> later;
  for (const ByteRange run : runs) {
    if (run.end > offset) later.push_back({std::max(run.begin, offset) - offset, run.end - offset});
  }
  return later;
}

std::vector<ByteRange> UnwrittenOffsetsOf(GmAllocation& allocation) {
  const std::lock_guard lock(allocation.shadow().mutex);
  std::vector<ByteRange> runs;
  allocation.shadow().bytes.AppendUnwritten(allocation.range(), runs);
  return RunsFrom(runs, allocation.range().begin);
}

}  // namespace

void SetRecording(bool on) { is_recording = on; }
bool IsRecording() { return is_recording; }

void Keep(LaunchRecord record) {
  const std::lock_guard lock(TheRecords().mutex);
  TheRecords().list.push_back(std::move(record));
}

std::vector<LaunchRecord> TakeRecords() {
  const std::lock_guard lock(TheRecords().mutex);
  return std::exchange(TheRecords().list, {});
}

struct KernelRecorder::Facts {
  // An allocation that an argument points into.
  struct RecordedMemory {
    std::optional<framework::TensorForm> form;
    std::vector<uint8_t> before;
    std::vector<uint8_t> after;  // Empty unless the launch wrote to it.
    std::vector<ByteRange> undefined_before;
    std::vector<ByteRange> undefined_after;
    std::vector<ByteRange> unwritten_after;  // Those of the undefined bytes that no kernel has stored.
  };

  struct RecordedArgument {
    ParameterInfo type;
    std::vector<uint8_t> value;
  };

  GoldenCase Run(const CaseOptions& options) const;
  Argument AddTensor(uintptr_t address, const std::string& tensor, Case& made) const;
  void CompareWithLaunch(const GoldenCase& golden, const std::map<uintptr_t, Argument>& placed) const;

  std::string name;
  std::string obstacle;  // Why no case can stand for the launch.
  Case setup;
  std::vector<RecordedArgument> arguments;
  std::map<uintptr_t, RecordedMemory> memories;  // By their first address.
};

// A case's tensor runs from the address to the end of its allocation.
Argument KernelRecorder::Facts::AddTensor(uintptr_t address, const std::string& tensor, Case& made) const {
  const auto& [start, memory] = *std::prev(memories.upper_bound(address));
  const uint64_t offset = address - start;
  const uint64_t bytes = memory.before.size() - offset;
  const bool was_undefined = RunsFrom(memory.undefined_before, offset) == std::vector<ByteRange>{{0, bytes}};
  const bool has_workspace = std::ranges::count(made.arguments, Argument::Kind::kWorkspace, &Argument::kind) > 0;
  if (was_undefined && !has_workspace && NamesWorkspace(tensor)) return Argument::OfWorkspace(offset + bytes, offset);

  framework::TensorForm form = memory.form.value_or(framework::TensorForm{DType::kUint8});
  if (bytes % ByteSize(form.dtype, 1) != 0 || BitWidth(form.dtype) < 8) form.dtype = DType::kUint8;
  if (!memory.form || offset > 0) form.shape = {static_cast<int64_t>(bytes / ByteSize(form.dtype, 1))};
  if (!was_undefined) {
    Tensor contents(form.dtype, form.shape);
    std::memcpy(contents.data(), memory.before.data() + offset, bytes);
    made.inputs.push_back({tensor, contents});
  }
  if (was_undefined || !memory.after.empty()) {
    made.outputs.push_back({tensor, form.dtype, form.shape, was_undefined ? "" : tensor,
                            RunsFrom(memory.after.empty() ? memory.undefined_before : memory.unwritten_after, offset)});
  }
  return Argument::OfTensor(tensor);
}

// Arguments that point into one allocation get a copy each, so a byte that changed has to be right in one of them.
void KernelRecorder::Facts::CompareWithLaunch(const GoldenCase& golden,
                                              const std::map<uintptr_t, Argument>& placed) const {
  for (const auto& [start, memory] : memories) {
    std::vector<uint8_t> merged = memory.before;
    bool is_compared = false;
    for (auto at = placed.lower_bound(start); at != placed.lower_bound(start + memory.after.size()); ++at) {
      if (at->second.kind != Argument::Kind::kTensor) continue;
      is_compared = true;
      const uint64_t offset = at->first - start;
      const uint8_t* result = golden.outputs.at(at->second.tensors.front()).data();
      for (uint64_t i = offset; i < merged.size(); ++i) {
        if (result[i - offset] != memory.before[i]) merged[i] = result[i - offset];
      }
    }
    for (const ByteRange run : memory.undefined_after)
      std::copy_n(memory.after.data() + run.begin, run.size(), merged.data() + run.begin);
    if (is_compared && merged != memory.after && !Reaches(golden.findings, Severity::kError)) {
      Fail(
          "the case of {} gives other bytes than its launch did; either its sources were edited after the build, or "
          "one argument reads what another writes",
          name);
    }
  }
}

GoldenCase KernelRecorder::Facts::Run(const CaseOptions& options) const {
  if (!obstacle.empty()) Fail("the launch of {} cannot be a golden case: {}", name, obstacle);
  const Kernel kernel = Kernel::Build(setup.kernel, FindSoc(setup.soc), {}, options.compile, setup.kernel_type);
  const EntryInfo& entry = kernel.entry();
  if (entry.signature.count != arguments.size())
    Fail("{} takes {} arguments, and its launch gave {}", name, entry.signature.count, arguments.size());
  Case made = setup;
  std::map<uintptr_t, Argument> placed;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const ParameterInfo& parameter = entry.signature.parameters[i];
    uint64_t word = 0;
    const auto* value =
        static_cast<const uint8_t*>(BindErased({arguments[i].type, arguments[i].value.data()}, parameter, word));
    if (parameter.kind == ParameterInfo::kStruct) {
      made.arguments.push_back(Argument::OfBytes({value, value + parameter.size}));
      continue;
    }
    uint64_t bits = 0;
    std::memcpy(&bits, value, parameter.size);
    if (parameter.kind == ParameterInfo::kScalar) {
      made.arguments.push_back(Argument::OfScalar(fmt::format("bits:{:#x}", bits)));
      continue;
    }
    const auto after = memories.upper_bound(bits);
    const bool is_in_gm =
        after != memories.begin() && bits < std::prev(after)->first + std::prev(after)->second.before.size();
    // The launch did not use any other address, or it would have an obstacle or a fault.
    if (is_in_gm && !placed.contains(bits)) {
      const auto& names = entry.declaration.parameter_names;
      const std::string own = i < names.size() ? std::data(names)[i] : "";
      placed[bits] = AddTensor(bits, own.empty() ? fmt::format("argument{}", i + 1) : own, made);
    }
    made.arguments.push_back(is_in_gm ? placed[bits] : Argument());
  }
  GoldenCase golden = RunCase(made, options);
  CompareWithLaunch(golden, placed);
  return golden;
}

KernelRecorder::KernelRecorder(const LaunchCall& call, const LaunchConfig& config, const CompiledKernel* kernel,
                               std::span<const char* const> origin)
    : facts_(std::make_shared<Facts>()) {
  facts_->name = kernel != nullptr ? kernel->declaration.name : call.name;
  if (kernel == nullptr || origin.empty()) {
    facts_->obstacle = "its kernel was not built by ascsim cc";
    return;
  }
  Case& setup = facts_->setup;
  setup = {
      .soc = config.soc.name, .blocks = config.blocks, .auto_sync = config.auto_sync, .tiling_key = config.tiling_key};
  setup.kernel.entry = EntrySpelling(kernel->symbol);
  AddOrigin(origin, setup);
  if (const uint32_t* sizes = call.grid) {
    setup.SetGrid(
        {{sizes[0], sizes[1], sizes[2]}, {sizes[3], sizes[4], sizes[5]}, static_cast<uint32_t>(call.ub_bytes)});
  } else if (call.ub_bytes > 0) {
    facts_->obstacle = "a case has dynamic UB only for a pure SIMT kernel";
  }
  for (const ErasedArgument& argument : std::span(call.arguments, call.argument_count)) {
    const auto* value = static_cast<const uint8_t*>(argument.value);
    facts_->arguments.push_back({argument.type, {value, value + argument.type.size}});
    if (argument.type.kind != ParameterInfo::kPointer) continue;
    const std::optional<GlobalBuffer> buffer = FindAllocation(*static_cast<void* const*>(argument.value));
    if (!buffer) continue;
    facts_->memories[buffer->allocation().range().begin] = {
        .form = framework::FormOf(buffer->data()),
        .before = {buffer->data(), buffer->data() + buffer->size()},
        .undefined_before = check::UndefinedBytes(*buffer, {0, buffer->size()})};
  }
}

void KernelRecorder::Finish(const std::vector<MemoryUse>& uses) {
  for (const MemoryUse& use : uses) {
    const std::optional<GlobalBuffer> buffer = FindAllocation(reinterpret_cast<const void*>(use.bytes.begin));
    if (!buffer || !facts_->obstacle.empty()) continue;
    const auto memory = facts_->memories.find(buffer->allocation().range().begin);
    if (memory == facts_->memories.end()) {
      facts_->obstacle =
          fmt::format("it reaches {} through an address that is not one of its arguments", buffer->name());
    } else if (use.kind != isa::AccessKind::kRead && memory->second.after.empty()) {
      memory->second.after.assign(buffer->data(), buffer->data() + buffer->size());
      memory->second.undefined_after = check::UndefinedBytes(*buffer, {0, buffer->size()});
      memory->second.unwritten_after = UnwrittenOffsetsOf(buffer->allocation());
    }
  }
  Keep({facts_->name, [facts = facts_](const CaseOptions& options) { return facts->Run(options); }});
}

}  // namespace ascsim::program
