#include "units/execute.h"

#include <vector>

#include "units/copy/transfer.h"
#include "units/element.h"
#include "units/fast_paths.h"

namespace ascsim::units {
namespace {

constexpr std::array kFastPathTables = {
    // The vector unit
    ElementwiseFastPaths,
    CompareFastPaths,
    ReduceFastPaths,
    CompoundFastPaths,
    RearrangeFastPaths,
    // The Cube
    CubeFastPaths,
};

const auto kFastPathByOpcode = [] {
  std::array<bool (*)(const isa::Plan&), static_cast<size_t>(Opcode::kCount)> table{};
  for (const auto paths : kFastPathTables) {
    for (const FastPath& path : paths()) table[static_cast<size_t>(path.opcode)] = path.run;
  }
  return table;
}();

// The slow, obvious way: one lane at a time, through the scalar definition.
class LaneExecutor final : public isa::LaneVisitor {
 public:
  explicit LaneExecutor(const isa::Plan& plan) : plan_(plan) {}

  void Visit(const isa::Lane& lane) override {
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
  const isa::Plan& plan_;
  uint64_t group_ = 0;
  std::vector<uint64_t> values_;
  std::vector<std::pair<isa::Elements, uint64_t>> results_;
};

}  // namespace

void Execute(const isa::Plan& plan, bool fast_paths) {
  if (plan.accesses.empty()) return;
  const auto fast_path = kFastPathByOpcode[static_cast<size_t>(plan.instruction->opcode)];
  if (fast_paths && fast_path != nullptr && !plan.stray && fast_path(plan)) return;
  for (const isa::Transfer& transfer : plan.transfers) RunTransfer(plan, transfer);
  if (plan.definition->lanes != nullptr) {
    LaneExecutor executor(plan);
    plan.definition->lanes(plan, executor);
    executor.WriteGroup();
  }
}

}  // namespace ascsim::units
