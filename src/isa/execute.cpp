#include "isa/execute.h"

#include <vector>

#include "isa/copy/transfer.h"
#include "isa/element.h"

namespace ascsim::isa {
namespace {

// The slow, obvious way: one lane at a time, through the scalar definition.
class LaneExecutor final : public LaneVisitor {
 public:
  explicit LaneExecutor(const Plan& plan) : plan_(plan) {}

  void Visit(const Lane& lane) override {
    if (lane.group != group_) WriteGroup();
    group_ = lane.group;
    LoadSources(plan_, lane, values_);
    results_.emplace_back(lane.result, plan_.definition->evaluate(plan_, lane, values_));
  }

  void WriteGroup() {
    for (const auto& [element, bits] : results_) StoreElement(plan_, element, bits);
    results_.clear();
  }

 private:
  const Plan& plan_;
  uint64_t group_ = 0;
  std::vector<uint64_t> values_;
  std::vector<std::pair<Elements, uint64_t>> results_;
};

}  // namespace

void Execute(const Plan& plan, bool fast_paths) {
  if (plan.accesses.empty()) return;
  const auto fast_path = plan.definition->run_fast;
  if (fast_paths && fast_path != nullptr && !plan.stray && fast_path(plan)) return;
  for (const Transfer& transfer : plan.transfers) RunTransfer(plan, transfer);
  if (plan.definition->lanes != nullptr) {
    LaneExecutor executor(plan);
    plan.definition->lanes(plan, executor);
    executor.WriteGroup();
  }
}

}  // namespace ascsim::isa
