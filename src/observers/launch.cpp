// A launch with the observers that its options ask for.
#include "ascsim/launch.h"

#include "machine/machine.h"

namespace ascsim {

LaunchResult Launch(const LaunchConfig& config, const std::function<void()>& kernel) {
  return Machine(config, config.run.observers).Run(kernel);
}

}  // namespace ascsim
