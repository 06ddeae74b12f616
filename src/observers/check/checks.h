// All the checks of one launch, as one observer.
#pragma once

#include <memory>

#include "machine/observer.h"

namespace ascsim::check {

std::shared_ptr<Observer> MakeChecks();

}  // namespace ascsim::check
