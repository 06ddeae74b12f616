// Explains one element in two runs. A rehearsal records the instructions, which tell where the element's values are;
// the launch itself, which must be on the serial schedule, then reads only those.
#pragma once

#include <optional>

#include "machine/gm_allocation.h"
#include "machine/observer.h"
#include "observers/trace/recipe.h"

namespace ascsim::trace {

struct ChosenElement {
  const GmAllocation* allocation;
  DType type;
  uint64_t index;
  std::string name;  // Such as "y[3,17]".
};

class Explainer final : public Observer {
 public:
  // Picks the element once the rehearsal has shown what the kernel writes. It may throw Error, or decline.
  using Chooser = std::function<std::optional<ChosenElement>(const Recording& recording, const GmView& gm)>;

  Explainer(Chooser choose, std::vector<TensorLayout> tensors, ExplainOptions options);

  // For an element such as "y[3,17]". Throws Error for a bad name or index.
  static std::shared_ptr<Explainer> ForElement(std::string_view element, std::vector<TensorLayout> tensors,
                                               ExplainOptions options);

  // After a launch that completed. Throws Error if nothing wrote the element.
  Explanation TakeExplanation();
  bool has_chosen() const { return element_.has_value(); }

  void Rehearse(const LaunchConfig& config, const std::function<void()>& kernel) override;
  void OnStart(Machine& machine) override;
  std::unique_ptr<CoreObserver> Watch(Core& core) override;
  void OnFinish(Machine& machine) override;

 private:
  class Watcher;

  const Chooser choose_;
  const std::vector<TensorLayout> tensors_;
  const ExplainOptions options_;

  std::shared_ptr<Recipe> recipe_;
  std::optional<ChosenElement> element_;
  size_t next_entry_ = 0;
  size_t probes_left_ = 0;
  bool diverged_ = false;
  Explanation explanation_;
};

}  // namespace ascsim::trace
