// Reports mutexes whose Lock and Unlock do not pair up.
#pragma once

#include <array>
#include <optional>

#include "isa/control.h"

namespace ascsim {
class Core;
}  // namespace ascsim

namespace ascsim::check {

// One core's.
class Mutexes {
 public:
  void OnCall(Core& core, const ControlInstruction& call);
  void OnReturn(Core& core) const;

 private:
  std::array<std::optional<ControlInstruction>, isa::kMutexCount> locks_;  // That are held, by id.
};

}  // namespace ascsim::check
