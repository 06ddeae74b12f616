#include "observers/trace/steps.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "isa/threads.h"
#include "numerics/elements.h"
#include "observers/trace/words.h"

namespace ascsim::trace {
namespace {

class StepMaker {
 public:
  StepMaker(Recipe& recipe, const Machine& machine, std::span<const TensorLayout> tensors)
      : recipe_(recipe), chain_(recipe.chain), machine_(machine), tensors_(tensors) {}

  Explanation Run(uint64_t element_bits) {
    ComputeValues();
    NumberSteps(Reconcile(0, element_bits));
    explanation_.steps.reserve(recipe_.node_of_step.size());
    for (const uint32_t node : recipe_.node_of_step) explanation_.steps.push_back(StepOf(node));
    return std::move(explanation_);
  }

 private:
  using Kind = ChainStep::Kind;

  // The node for a value that was really seen. If that is not what the last instruction left, the kernel's own C++ has
  // changed it.
  uint32_t Reconcile(uint32_t node, uint64_t seen) {
    if (recipe_.bits[node] == seen) return node;
    const Chain::Node stale = {chain_.nodes[node].position, chain_.nodes[node].type, chain_.nodes[node].width};
    const bool is_scratch = IsPrivate(SpaceAt(stale.position));  // It starts out with any bytes.
    chain_.nodes.push_back(
        {stale.position, stale.type, stale.width, is_scratch ? Kind::kUndefined : Kind::kPointerWrite});
    recipe_.bits.push_back(seen);
    chain_.order.push_back(chain_.nodes.size() - 1);
    return chain_.order.back();
  }

  void ComputeValues() {
    for (const Chain::Probe& probe : chain_.probes) {
      if (chain_.nodes[probe.node].kind == Kind::kNotFollowed) chain_.nodes[probe.node].bits = probe.bits;
    }
    recipe_.bits.reserve(chain_.nodes.size());
    for (const Chain::Node& node : chain_.nodes) recipe_.bits.push_back(node.bits);
    for (size_t left = chain_.order.size(); left > 0; --left) {
      const uint32_t node = chain_.order[left - 1];
      if (IsLeaf(chain_.nodes[node].kind)) continue;
      for (size_t i = 0; i < chain_.nodes[node].operands.size(); ++i) {
        const Chain::Edge edge = chain_.nodes[node].operands[i];
        // A probe comes too early to see what the same instruction wrote.
        if (edge.probe == kNone || chain_.nodes[edge.node].entry == chain_.nodes[node].entry) continue;
        const uint32_t operand = Reconcile(edge.node, chain_.probes[edge.probe].bits);
        chain_.nodes[node].operands[i].node = operand;
      }
      recipe_.bits[node] = recipe_.Compute(chain_.nodes[node], recipe_.bits);
    }
    for (const auto& [entry, probes] : chain_.reads) {
      for (const uint32_t probe : probes)
        chain_.probes[probe].node = Reconcile(chain_.probes[probe].node, chain_.probes[probe].bits);
    }
  }

  // The probes of the reads before a node's instruction, if that takes a scalar.
  const std::vector<uint32_t>* ReadsBefore(const Chain::Node& node) const {
    const auto reads = chain_.reads.find(node.entry);
    return node.kind == Kind::kReinterpreted || reads == chain_.reads.end() ? nullptr : &reads->second;
  }

  // Leaves out what fed only values that were then overwritten.
  void NumberSteps(uint32_t root) {
    std::vector<bool> reached(chain_.nodes.size());
    reached[root] = true;
    step_of_node_.assign(chain_.nodes.size(), kNone);
    for (const uint32_t node : chain_.order) {
      if (!reached[node]) continue;
      step_of_node_[node] = recipe_.node_of_step.size();
      recipe_.node_of_step.push_back(node);
      for (const Chain::Edge& edge : chain_.nodes[node].operands) reached[edge.node] = true;
      if (const auto* reads = ReadsBefore(chain_.nodes[node])) {
        for (const uint32_t probe : *reads) reached[chain_.probes[probe].node] = true;
      }
    }
  }

  ChainStep StepOf(uint32_t index) {
    const Chain::Node& node = chain_.nodes[index];
    ChainStep step{node.kind, node.width, {node.type, recipe_.bits[index]}};
    Place(node, step);
    step.operands.reserve(node.operands.size());
    for (const Chain::Edge& edge : node.operands) step.operands.push_back(step_of_node_[edge.node]);
    if (node.entry != kNone && node.kind != Kind::kReinterpreted && node.kind != Kind::kNotFollowed) {
      step.instruction = InstructionOf(node, step);
    }
    if (node.kind == Kind::kComputed) {
      recipe_.Compute(node, recipe_.bits);
      recipe_.AssessStep(node, step);
    }
    return step;
  }

  size_t InstructionOf(const Chain::Node& node, const ChainStep& step) {
    const auto [known, is_new] = instruction_of_entry_.try_emplace(node.entry, explanation_.instructions.size());
    if (is_new) {
      const Recording::Entry& entry = recipe_.recording.entries()[node.entry];
      const isa::Plan& plan = recipe_.recording.Decode(node.entry);
      ChainInstruction made{std::string(plan.name()), LineOf(plan.instruction->site), machine_.NameOf(entry.core),
                            entry.number};
      if (const isa::ThreadInstruction* access = isa::ThreadBehind(plan))
        made.core += ", " + isa::NameOfThread(access->thread, access->threads);
      if (plan.behaviour != nullptr) {
        made.behaviour = plan.behaviour->name;
        made.evidence = plan.soc->numerics.LabelOf(*plan.behaviour);
      }
      if (plan.scalar.type != DType::kOpaque)
        made.scalar = {plan.scalar.type, plan.scalar.bits & num::AllBits(plan.scalar.type)};
      if (const auto* reads = ReadsBefore(node)) {
        for (const uint32_t probe : *reads) made.reads.push_back(ReadOf(chain_.probes[probe]));
      }
      explanation_.instructions.push_back(std::move(made));
    }
    std::optional<TypedBits>& scalar = explanation_.instructions[known->second].scalar;
    if (node.kind == Kind::kScalar && !scalar) scalar = step.value;
    return known->second;
  }

  ScalarRead ReadOf(const Chain::Probe& probe) {
    const isa::Plan& plan = recipe_.recording.Decode(probe.entry);
    return {LineOf(plan.instruction->site), std::string(plan.name()), recipe_.recording.entries()[probe.entry].number,
            step_of_node_[probe.node]};
  }

  void Place(const Chain::Node& node, ChainStep& step) const {
    const GmAllocation* allocation = nullptr;
    if (const Space space = SpaceAt(node.position); space != Space::kGm) {
      step.memory = MemoryWord(space);
      step.offset = LocalBitAt(node.position);
    } else if (allocation = machine_.gm().Near(node.position / 8); allocation != nullptr) {
      step.memory = allocation->name();
      step.offset = node.position - allocation->range().begin * 8;
    } else {
      step.memory = "GM";
      step.place = node.kind == Kind::kInput ? "a constant" : "GM outside any allocation";
      return;
    }
    if (allocation != nullptr && PlaceInTensor(step)) return;
    const auto offset = static_cast<int64_t>(step.offset);
    step.place = fmt::format("{}{:+}", Printable(step.memory), offset >> 3);
    if (step.width < 8) step.place += fmt::format(".{}", offset & 7);
  }

  // Memory that is used in place has an input's name before the launch, and then an output's.
  bool PlaceInTensor(ChainStep& step) const {
    const TensorLayout* tensor = nullptr;
    for (const TensorLayout& known : tensors_) {
      if (AllocationOf(known) == step.memory && (tensor == nullptr || step.kind != Kind::kInput)) tensor = &known;
    }
    // An access through a pointer has no type of its own.
    if (step.value.type == DType::kOpaque && tensor != nullptr && BitWidth(tensor->dtype) == step.width)
      step.value.type = tensor->dtype;
    if (step.value.type == DType::kOpaque || step.width == 1 || step.offset % step.width != 0) return false;
    const uint64_t index = step.offset / step.width;
    if (tensors_.empty() && static_cast<int64_t>(step.offset) >= 0) {
      step.place = fmt::format("{}[{}]", Printable(AllocationWord(step.memory)), index);
      return true;
    }
    if (tensor == nullptr || BitWidth(tensor->dtype) != step.width || index >= ElementCount(tensor->shape))
      return false;
    step.place = Printable(tensor->name) + FormatIndex(tensor->shape, index);
    return true;
  }

  Recipe& recipe_;
  Chain& chain_;
  const Machine& machine_;
  const std::span<const TensorLayout> tensors_;
  std::vector<uint32_t> step_of_node_;
  std::map<uint32_t, size_t> instruction_of_entry_;
  Explanation explanation_;
};

}  // namespace

Explanation MakeSteps(const std::shared_ptr<Recipe>& recipe, uint64_t element_bits, const Machine& machine,
                      std::span<const TensorLayout> tensors) {
  Explanation explanation = StepMaker(*recipe, machine, tensors).Run(element_bits);
  explanation.recipe = recipe;
  return explanation;
}

}  // namespace ascsim::trace
