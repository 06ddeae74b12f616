#include "case/placed_case.h"

#include <algorithm>

#include "ascsim/kernel/simt.h"
#include "case/case_rules.h"
#include "case/packed_arguments.h"
#include "library/pointers/packed_arguments.h"
#include "machine/gm_allocation.h"
#include "machine/observer.h"

namespace ascsim::golden {
namespace {

// Undoes what the rehearsal of another observer did to the kernel's variables.
class Restarter : public Observer {
 public:
  explicit Restarter(Instance& instance) : instance_(instance) {}
  void OnStart(Machine& /*machine*/) override { instance_.Restart(); }
  std::unique_ptr<CoreObserver> Watch(Core& /*core*/) override { return nullptr; }

 private:
  Instance& instance_;
};

}  // namespace

PlacedCase::PlacedCase(const Case& setup, const Kernel& kernel)
    : setup_(setup), kernel_(kernel), addresses_(setup.arguments.size()) {
  for (const CaseInput& input : setup.inputs) {
    const bool is_written = std::ranges::count(setup.outputs, input.name, &CaseOutput::in_place) > 0;
    tensors_.emplace(input.name, GlobalBuffer::Holding(input.name, input.tensor.data(), input.tensor.byte_size(),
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
    if (kernel.entry().signature.parameters[i].kind == ParameterInfo::kPointer) {
      addresses_[i] = Place(argument);
      values_.push_back(&addresses_[i]);
    } else {
      values_.push_back(copies_.emplace_back(argument.bytes).data());
    }
  }
}

LaunchResult PlacedCase::Launch(LaunchConfig config) const {
  config.workspace = workspace_;
  const std::vector<uint64_t> packed = PackArguments(setup_, addresses_);
  Instance instance(kernel_.image());
  const EntryInfo& entry = kernel_.EntryIn(instance);
  config.image = &entry;
  if (instance.has_state() && !config.run.observers.empty())
    config.run.observers.push_back(std::make_shared<Restarter>(instance));
  return ascsim::Launch(config, [&] {
    pointers::ShowPackedArguments(packed);
    instance.RunAsNewThread([&] {
      auto call = [&] { entry.signature.call(values_.data()); };
      if (!setup_.grid) return call();
      const auto& [blocks, threads, ub_bytes] = *setup_.grid;
      simt::DeclareGrid({blocks[0], blocks[1], blocks[2]}, {threads[0], threads[1], threads[2]}, Site());
      DeclareDynamicUb(ub_bytes);
      simt::RunBlockOfGrid([](void* thread) { (*static_cast<decltype(call)*>(thread))(); }, &call);
    });
  });
}

std::vector<ByteRange> PlacedCase::PaddingOf(const CaseOutput& output) const {
  return golden::PaddingOf(output, output.shape_row ? Buffer(kReportedShapes).data() : nullptr);
}

// Copies, because a later kernel's stray write could reach whatever stays in GM.
std::map<std::string, Tensor> PlacedCase::TakeOutputs() {
  others_.clear();
  std::erase_if(tensors_, [&](const auto& tensor) { return setup_.FindOutput(tensor.first) == nullptr; });
  std::map<std::string, Tensor> outputs;
  for (const CaseOutput& output : setup_.outputs) {
    Tensor tensor(output.dtype, output.shape);
    const GlobalBuffer buffer = tensors_.extract(output.name).mapped();
    if (output.in_place.empty()) {
      buffer.allocation().Drain(tensor.data());
    } else {  // It may be a part of the input, and another output may share it.
      std::copy_n(buffer.data(), tensor.byte_size(), tensor.data());
    }
    // The half byte after an odd number of int4 elements is no part of the tensor, and .npy does not keep it.
    if (BitWidth(output.dtype) < 8 && tensor.size() % 2 == 1) tensor.data()[tensor.byte_size() - 1] &= 0xF;
    outputs.emplace(output.name, std::move(tensor));
  }
  return outputs;
}

std::vector<uint64_t> PlacedCase::DescribeList(const std::vector<std::string>& members) const {
  std::vector<uint64_t> words = TensorListHeader(setup_, members);
  for (const std::string& name : members) words.push_back(reinterpret_cast<uintptr_t>(tensors_.at(name).data()));
  return words;
}

uint8_t* PlacedCase::Place(const Argument& argument) {
  switch (argument.kind) {
    case Argument::Kind::kTensor: return tensors_.at(argument.tensors[0]).data();
    case Argument::Kind::kTensorList: {
      const std::vector<uint64_t> words = DescribeList(argument.tensors);
      return others_
          .emplace_back(
              GlobalBuffer::Holding("tensor list", words.data(), words.size() * sizeof(uint64_t), BufferRole::kTiling))
          .data();
    }
    case Argument::Kind::kStruct:
      return others_
          .emplace_back(
              GlobalBuffer::Holding("tiling", argument.bytes.data(), argument.bytes.size(), BufferRole::kTiling))
          .data();
    case Argument::Kind::kWorkspace:
      workspace_ = others_.emplace_back("workspace", argument.workspace_size, BufferRole::kWorkspace).data();
      return workspace_ + argument.workspace_offset;
    default: return nullptr;
  }
}

}  // namespace ascsim::golden
