#include <algorithm>
#include <cstring>

#include "ascsim/version.h"
#include "base/fail.h"
#include "golden/binding.h"
#include "golden/case_rules.h"

namespace ascsim {
namespace golden {
namespace {

// A case in the simulated GM, ready for one launch.
class PlacedCase {
 public:
  PlacedCase(const Case& setup, const EntryInfo& entry) : setup_(setup), addresses_(setup.arguments.size()) {
    for (const CaseInput& input : setup.inputs) {
      const bool is_written = std::ranges::count(setup.outputs, input.name, &CaseOutput::in_place) > 0;
      tensors_.emplace(input.name, Filled(input.name, input.tensor.data(), input.tensor.byte_size(),
                                          is_written ? BufferRole::kOutput : BufferRole::kInput));
    }
    for (const CaseOutput& output : setup.outputs) {
      tensors_.emplace(output.name,
                       output.in_place.empty()
                           ? GlobalBuffer(output.name, BytesOfShape(output.dtype, output.shape), BufferRole::kOutput)
                           : tensors_.at(output.in_place));
    }
    for (size_t i = 0; i < setup.arguments.size(); ++i) {
      const Argument& argument = setup.arguments[i];
      if (entry.signature.parameters[i].kind == ParameterInfo::kPointer) {
        addresses_[i] = Place(argument);
        values_.push_back(&addresses_[i]);
      } else {
        values_.push_back(copies_.emplace_back(argument.bytes).data());
      }
    }
  }

  void* const* values() const { return values_.data(); }
  uint8_t* workspace() const { return workspace_; }

  // Copies, because a later kernel's stray write could reach whatever stays in GM.
  std::map<std::string, Tensor> TakeOutputs() {
    others_.clear();
    std::erase_if(tensors_, [&](const auto& tensor) { return setup_.FindOutput(tensor.first) == nullptr; });
    std::map<std::string, Tensor> outputs;
    for (const CaseOutput& output : setup_.outputs) {
      Tensor tensor(output.dtype, output.shape);
      std::copy_n(tensors_.extract(output.name).mapped().data(), tensor.byte_size(), tensor.data());
      // The half byte after an odd number of int4 elements is no part of the tensor, and .npy does not keep it.
      if (output.dtype == DType::kInt4 && tensor.size() % 2 == 1) tensor.data()[tensor.byte_size() - 1] &= 0xF;
      outputs.emplace(output.name, std::move(tensor));
    }
    return outputs;
  }

 private:
  static GlobalBuffer Filled(const std::string& name, const void* bytes, size_t size, BufferRole role) {
    GlobalBuffer buffer(name, size, role);
    if (size > 0) buffer.Write(0, bytes, size);
    return buffer;
  }

  // What ListTensorDesc reads: the offset of the addresses, each member's rank and sizes, and then the addresses.
  std::vector<uint64_t> DescribeList(const std::vector<std::string>& members) const {
    if (members.empty()) return {24, 0, 0xFFFFFFFF};
    std::vector<uint64_t> words = {0};
    for (const std::string& name : members) {
      const CaseOutput* output = setup_.FindOutput(name);
      Shape shape = output != nullptr ? output->shape : setup_.FindInput(name)->tensor.shape();
      if (shape.empty()) shape = {1};
      words.push_back(shape.size() | members.size() << 32);
      words.insert(words.end(), shape.begin(), shape.end());
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const std::string& name : members) words.push_back(reinterpret_cast<uintptr_t>(tensors_.at(name).data()));
    return words;
  }

  uint8_t* Place(const Argument& argument) {
    switch (argument.kind) {
      case Argument::Kind::kTensor: return tensors_.at(argument.tensors[0]).data();
      case Argument::Kind::kTensorList: {
        const std::vector<uint64_t> words = DescribeList(argument.tensors);
        return others_
            .emplace_back(Filled("tensor list", words.data(), words.size() * sizeof(uint64_t), BufferRole::kTiling))
            .data();
      }
      case Argument::Kind::kStruct:
        return others_.emplace_back(Filled("tiling", argument.bytes.data(), argument.bytes.size(), BufferRole::kTiling))
            .data();
      case Argument::Kind::kWorkspace:
        workspace_ = others_.emplace_back("workspace", argument.workspace_size, BufferRole::kWorkspace).data();
        return workspace_ + argument.workspace_offset;
      default: return nullptr;
    }
  }

  const Case& setup_;
  std::map<std::string, GlobalBuffer> tensors_;
  std::vector<GlobalBuffer> others_;
  std::vector<uint8_t*> addresses_;
  std::vector<std::vector<uint8_t>> copies_;
  std::vector<void*> values_;
  uint8_t* workspace_ = nullptr;
};

uint64_t BytesInGm(const Case& setup) {
  uint64_t bytes = 0;
  for (const CaseInput& input : setup.inputs) bytes = AddSizes(bytes, input.tensor.byte_size());
  for (const CaseOutput& output : setup.outputs) {
    if (output.in_place.empty()) bytes = AddSizes(bytes, BytesOfShape(output.dtype, output.shape));
  }
  for (const Argument& argument : setup.arguments) bytes = AddSizes(bytes, argument.workspace_size);
  return bytes;
}

Kernel BuildKernelOf(const Case& setup, const Soc& soc, const CompileOptions& options) {
  try {
    return Kernel::Build(setup.kernel, soc, StructQueries(setup), options);
  } catch (const CompileError& error) {
    // Fields that are on the wrong parameter also fail to compile. The signature explains that better.
    if (std::string_view(error.what()).find("\n<argument ") != std::string_view::npos) {
      CheckSignature(setup, Kernel::Build(setup.kernel, soc, {}, options).entry());
    }
    throw;
  }
}

void LaunchCase(GoldenCase& golden, const EntryInfo& entry, LaunchConfig config) {
  PlacedCase placed(golden.setup, entry);
  config.workspace = placed.workspace();
  LaunchResult result = Launch(config, [&] { entry.signature.call(placed.values()); });
  if (result.cancelled) Fail("the run was cancelled");
  if (!result.completed()) throw KernelFault(std::move(result.diagnostics));
  golden.outputs = placed.TakeOutputs();
  golden.findings = std::move(result.diagnostics);
  golden.evidence = std::move(result.evidence);
  golden.evidence.insert(golden.setup.evidence.begin(), golden.setup.evidence.end());
  golden.reference_schedule = std::ranges::count(golden.findings, Code::kCoreRace, &Diagnostic::code) > 0;
}

}  // namespace
}  // namespace golden

GoldenCase RunCase(const Case& setup, const CaseOptions& options) {
  golden::CheckConsistent(setup);
  CheckSizeLimit("the case", golden::BytesInGm(setup), options);
  GoldenCase result{setup};
  for (Argument& argument : result.setup.arguments) {
    // One order gives one hash and one compilation, however the fields were listed.
    if (argument.fields) std::ranges::stable_sort(*argument.fields, {}, &StructField::path);
  }
  const Soc& soc = FindSoc(setup.soc);
  const Kernel kernel = golden::BuildKernelOf(result.setup, soc, options.compile);
  golden::CheckSignature(result.setup, kernel.entry());
  golden::EncodeArguments(result.setup, kernel.entry());
  result.setup.soc = soc.name;
  result.setup.kernel.sources = kernel.image().snapshot().sources;
  result.source_root = kernel.image().snapshot().root;
  result.source_dir = kernel.image().source_dir();
  result.kernel_type = setup.kernel_type.value_or(kernel.Type(setup.tiling_key));
  result.origin.details["ascsim"] = Version();

  LaunchConfig config{.soc = soc,
                      .kernel_type = result.kernel_type,
                      .blocks = setup.blocks,
                      .tiling_key = setup.tiling_key,
                      .auto_sync = setup.auto_sync,
                      .image = &kernel.entry(),
                      .run = options.run};
  golden::LaunchCase(result, kernel.entry(), config);
  if (result.reference_schedule && config.run.threads != 1) {
    config.run.threads = 1;
    golden::LaunchCase(result, kernel.entry(), config);
  }
  return result;
}

}  // namespace ascsim
