#include "observers/trace/explainer.h"

#include <algorithm>
#include <cstring>

#include "base/align.h"
#include "base/text.h"
#include "machine/core.h"
#include "observers/trace/element.h"
#include "observers/trace/steps.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace trace {
namespace {

uint64_t PoisonOf(const Chain::Node& node) {
  return ((kPoisonByte * 0x0101010101010101U) >> (node.position % 8)) & LowBits(node.width);
}

ByteRange BytesAround(uint64_t bit, uint32_t width) { return {bit / 8, DivideUp(bit + width, 8)}; }

uint64_t LoadBits(uint64_t bit, uint32_t width) {
  unsigned __int128 bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(bit / 8), BytesAround(bit, width).size());
  return static_cast<uint64_t>(bits >> (bit % 8)) & LowBits(width);
}

// A stray read gives poison, as it does for the kernel.
uint64_t LoadFromGm(const GmView& gm, const Chain::Node& node) {
  const ByteRange bytes = BytesAround(node.position, node.width);
  const GmAllocation* allocation = gm.Near(bytes.begin);
  const ByteRange reachable = allocation != nullptr ? allocation->with_slack() : gm.ConstantsAt(bytes.begin);
  return isa::Contains(reachable, bytes) ? LoadBits(node.position, node.width) : PoisonOf(node);
}

// GM that is not known to be defined counts as written only where it differs from the poison.
bool IsUnwritten(const GmView& gm, const Chain::Node& node) {
  const uintptr_t address = node.position / 8;
  GmAllocation* allocation = gm.Near(address);
  if (node.bits != PoisonOf(node)) return false;
  if (allocation == nullptr) return gm.ConstantsAt(address).size() == 0;
  const std::lock_guard lock(allocation->shadow().mutex);
  return !allocation->shadow().bytes.IsDefined({address, address + 1});
}

// Names need not be unique in a process. One that the launch wrote comes first, then one that this thread made.
const GmAllocation* AllocationNamed(const std::string& name, const Recording& recording, const GmView& gm) {
  for (const Recording::Written& written : recording.written()) {
    if (written.allocation->name() == name) return written.allocation;
  }
  const GmAllocation* found = nullptr;
  for (const auto& allocation : gm.allocations()) {
    if (allocation->name() != name) continue;
    if (found == nullptr || allocation->creator() == std::this_thread::get_id()) found = allocation.get();
  }
  if (found == nullptr) Fail("no GM allocation is named '{}'", Printable(name));
  return found;
}

}  // namespace

class Explainer::Watcher final : public CoreObserver {
 public:
  Watcher(Explainer& owner, Core& core) : owner_(owner), chain_(owner.recipe_->chain), core_(core) {}

  void Before(const isa::Plan& plan) override {
    first_probe_ = end_probe_ = owner_.probes_left_;
    if (owner_.diverged_ || !Recording::Keeps(plan)) return;
    const auto& entries = owner_.recipe_->recording.entries();
    const size_t entry = owner_.next_entry_++;
    if (entry >= entries.size() || entries[entry].core != core_.index() ||
        entries[entry].number != core_.instructions()) {
      owner_.diverged_ = true;
      return;
    }
    while (first_probe_ > 0 && chain_.probes[first_probe_ - 1].entry == entry) --first_probe_;
    owner_.probes_left_ = first_probe_;
    ReadProbes(false);
  }

  void After(const isa::Plan& /*plan*/) override { ReadProbes(true); }

  ThreadDetail DetailOfThreads(GmAllocation*, ByteRange) override { return ThreadDetail::kEachAccess; }

 private:
  void ReadProbes(bool after) {
    for (size_t i = first_probe_; i < end_probe_; ++i) {
      Chain::Probe& probe = chain_.probes[i];
      if (probe.after != after) continue;
      const Chain::Node& node = chain_.nodes[probe.node];
      const Space space = SpaceAt(node.position);
      probe.bits = space == Space::kGm ? LoadFromGm(core_.machine().gm(), node)
                                       : LoadBits(core_.Base(space) * 8 + LocalBitAt(node.position), node.width);
      if (after) chain_.nodes[probe.node].bits = probe.bits;
    }
  }

  Explainer& owner_;
  Chain& chain_;
  Core& core_;
  size_t first_probe_ = 0;
  size_t end_probe_ = 0;
};

Explainer::Explainer(Chooser choose, std::vector<TensorLayout> tensors, ExplainOptions options)
    : choose_(std::move(choose)), tensors_(std::move(tensors)), options_(options) {}

std::shared_ptr<Explainer> Explainer::ForElement(std::string_view element, std::vector<TensorLayout> tensors,
                                                 ExplainOptions options) {
  const ElementName name = ElementName::Parse(element);
  const TensorLayout& tensor = name.FindIn(tensors);
  const uint64_t index = name.PositionIn(tensor.shape);
  const auto choose = [tensor, index](const Recording& recording, const GmView& gm) {
    const GmAllocation* allocation = AllocationNamed(AllocationOf(tensor), recording, gm);
    const std::string place = Printable(tensor.name) + FormatIndex(tensor.shape, index);
    if (ByteSize(tensor.dtype, index + 1) > allocation->size()) Fail("{} is beyond its allocation", place);
    return ChosenElement{allocation, tensor.dtype, index, place};
  };
  return std::make_shared<Explainer>(choose, std::move(tensors), options);
}

void Explainer::Rehearse(const LaunchConfig& config, const std::function<void()>& kernel) {
  recipe_ = std::make_shared<Recipe>();
  element_.reset();
  if (!recipe_->recording.Record(config, kernel)) return;
  element_ = choose_(recipe_->recording, GmView(config.image));
  if (!element_) return;
  const Position position = element_->allocation->range().begin * 8 + element_->index * BitWidth(element_->type);
  recipe_->chain = FindChain(recipe_->recording, position, element_->type, options_);
  next_entry_ = 0;
  probes_left_ = recipe_->chain.probes.size();
  diverged_ = false;
}

void Explainer::OnStart(Machine& machine) {
  for (Chain::Node& node : recipe_->chain.nodes) {
    if (node.kind == ChainStep::Kind::kUndefined && node.entry == kNone) node.bits = PoisonOf(node);
    if (node.kind != ChainStep::Kind::kInput) continue;
    node.bits = LoadFromGm(machine.gm(), node);
    if (IsUnwritten(machine.gm(), node)) node.kind = ChainStep::Kind::kUndefined;
  }
}

std::unique_ptr<CoreObserver> Explainer::Watch(Core& core) {
  return element_ ? std::make_unique<Watcher>(*this, core) : nullptr;
}

void Explainer::OnFinish(Machine& machine) {
  if (!element_) return;
  diverged_ |= next_entry_ != recipe_->recording.entries().size();
  if (diverged_) return;
  explanation_ = MakeSteps(recipe_, LoadFromGm(machine.gm(), recipe_->chain.nodes[0]), machine, tensors_);
  explanation_.steps[0].place = element_->name;
}

Explanation Explainer::TakeExplanation() {
  if (diverged_ || !element_) {
    Fail("the kernel did not do the same in two runs, so it cannot be explained; it may keep state outside GM");
  }
  const ChainStep& element = explanation_.steps[0];
  if (element.kind == ChainStep::Kind::kInput) {
    Fail("nothing wrote {}: it keeps the value that it had before the launch, {}", element.place,
         Describe(element.value));
  }
  if (element.kind == ChainStep::Kind::kUndefined && !element.instruction) Fail("nothing wrote {}", element.place);
  return std::move(explanation_);
}

}  // namespace trace

Explanation ExplainLaunch(LaunchConfig config, const std::function<void()>& kernel, std::vector<TensorLayout> tensors,
                          std::string_view element, const ExplainOptions& options) {
  const auto explainer = trace::Explainer::ForElement(element, std::move(tensors), options);
  config.run.threads = 1;
  config.run.observers.push_back(explainer);
  LaunchResult result = Launch(config, kernel);
  if (result.cancelled) Fail("the run was cancelled");
  if (!result.completed()) throw KernelFault(std::move(result.diagnostics));
  return explainer->TakeExplanation();
}

}  // namespace ascsim
