// The bytes of GM that a launch has used.
#pragma once

#include <mutex>
#include <utility>

#include "host/streams.h"
#include "machine/observer.h"

namespace ascsim::program {

// It reads the logs that the checks keep anyway, as each core returns.
class LaunchFootprint final : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core& core) override;

  std::vector<MemoryUse> Take();

 private:
  class Watcher;

  std::mutex mutex_;
  std::vector<MemoryUse> uses_;
};

}  // namespace ascsim::program
