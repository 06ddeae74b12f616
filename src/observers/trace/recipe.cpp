#include "observers/trace/recipe.h"

#include <cmath>
#include <map>

#include "base/align.h"
#include "isa/element.h"
#include "numerics/elements.h"
#include "observers/trace/loss.h"

namespace ascsim {
namespace trace {
namespace {

// How far the results inside a step are from exact arithmetic on the step's operands. An operand is taken to be an
// earlier result if it has that result's bits. Mistaking equal terms of a sum for each other leaves the total as it is.
class CarriedErrors {
 public:
  std::optional<double> Add(const num::Operation& operation, std::optional<double> own) {
    const std::array<double, 3> seen = OperandValues(operation);
    std::array<double, 3> exact = seen;
    for (size_t i = 0; i < exact.size(); ++i) {
      const auto earlier = unused_.find({operation.operands[i].type, operation.operands[i].bits});
      if (earlier == unused_.end()) continue;
      exact[i] -= earlier->second;
      unused_.erase(earlier);
    }
    if (!own) return std::nullopt;
    const double carried =
        exact == seen ? 0 : ExactResult(operation, seen).value_or(0) - ExactResult(operation, exact).value_or(0);
    const double error = *own + (std::isfinite(carried) ? carried : 0);
    if (error != 0) unused_.emplace(std::pair(operation.result.type, operation.result.bits), error);
    return error;
  }

 private:
  std::multimap<std::pair<DType, uint64_t>, double> unused_;
};

// The mode that decides the last bit, or nothing for an operation that never rounds.
std::optional<Rounding> RoundingOf(const num::Operation& operation) {
  if (operation.kind == num::Operation::Kind::kConvert) return operation.rounding;
  const bool may_round = IsFloat(operation.result.type) && ExactResult(operation, {}).has_value();
  const bool is_selection = operation.function != nullptr && operation.function->selects;
  return may_round && !is_selection ? std::optional(Rounding::kNearestEven) : std::nullopt;
}

}  // namespace

uint64_t Recipe::Compute(const Chain::Node& node, std::span<const uint64_t> node_bits) {
  operations_.clear();
  if (node.kind == ChainStep::Kind::kCopied) return node_bits[node.operands[0].node];
  if (node.kind == ChainStep::Kind::kReinterpreted) {
    uint64_t joined = 0;
    for (const Chain::Edge& part : node.operands)
      joined |= ((node_bits[part.node] >> part.from) & LowBits(part.width)) << part.to;
    return joined;
  }
  values_.clear();
  for (const Chain::Edge& operand : node.operands) values_.push_back(node_bits[operand.node]);
  isa::Plan& plan = recording.Decode(node.entry);
  plan.listener = this;
  if (node.lane == kNone)
    return num::Apply(isa::AtomicArithmetic(plan), node.type, values_[0], values_[1], plan.rules());
  const Chain::Lane& lane = chain.lanes[node.lane];
  const std::span<const isa::Elements> sources(chain.sources.data() + lane.first_source, lane.sources);
  return plan.definition->evaluate(plan, {lane.result, sources, lane.group, lane.index}, values_) & LowBits(node.width);
}

void Recipe::AssessStep(const Chain::Node& node, ChainStep& step) {
  step.operations = operations_.size();
  CarriedErrors errors;
  for (const num::Operation& operation : operations_) {
    const Assessment found = Assess(operation, recording.Decode(node.entry).scalar);
    step.losses.Add(found.losses);
    if (const auto rounding = RoundingOf(operation)) step.rounding = rounding;
    const std::optional<double> error = operations_.size() == 1 ? found.error : errors.Add(operation, found.error);
    if (operation.result.type != node.type || operation.result.bits != step.value.bits) continue;
    step.error_ulps = error ? std::optional(InUlps(operation.result, *error)) : std::nullopt;
  }
}

}  // namespace trace

std::vector<InnerOperation> Explanation::OperationsOf(size_t step) const {
  std::vector<InnerOperation> operations;
  if (steps.at(step).kind != ChainStep::Kind::kComputed) return operations;
  const std::lock_guard lock(recipe->mutex);
  const trace::Chain::Node& node = recipe->chain.nodes[recipe->node_of_step[step]];
  recipe->Compute(node, recipe->bits);
  for (const num::Operation& operation : recipe->operations()) {
    operations.push_back(
        trace::Summarise(operation, trace::Assess(operation, recipe->recording.Decode(node.entry).scalar)));
  }
  return operations;
}

uint64_t Explanation::Evaluate(const std::function<uint64_t(const ChainStep&)>& leaf) const {
  const std::lock_guard lock(recipe->mutex);
  std::vector<uint64_t> bits(recipe->chain.nodes.size());
  for (size_t left = steps.size(); left > 0; --left) {
    const ChainStep& step = steps[left - 1];
    const uint32_t node = recipe->node_of_step[left - 1];
    bits[node] = trace::IsLeaf(step.kind) ? leaf(step) : recipe->Compute(recipe->chain.nodes[node], bits);
  }
  return bits[recipe->node_of_step.at(0)];
}

}  // namespace ascsim
