// All the checks of one launch, as one observer.
#pragma once

#include <memory>

#include "machine/observer.h"

namespace ascsim {
class PipeOrder;
}

namespace ascsim::check {

class Checks : public Observer {
 public:
  // As Watch, but with an order of the caller's in the place of the core's own.
  virtual std::unique_ptr<CoreObserver> WatchWith(Core& core, const PipeOrder& order) = 0;
};

std::shared_ptr<Checks> MakeChecks();

}  // namespace ascsim::check
