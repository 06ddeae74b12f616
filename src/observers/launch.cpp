// A launch with the observers that its options ask for.
#include "ascsim/launch.h"

#include "machine/machine.h"
#include "observers/check/checks.h"

namespace ascsim {

LaunchResult Launch(const LaunchConfig& config, const std::function<void()>& kernel) {
  std::vector<std::shared_ptr<Observer>> observers = config.run.observers;
  if (config.run.check) observers.insert(observers.begin(), check::MakeChecks());
  return Machine(config, std::move(observers)).Run(kernel);
}

}  // namespace ascsim
