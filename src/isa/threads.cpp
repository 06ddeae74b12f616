#include "isa/threads.h"

namespace ascsim::isa {

std::string NameOfThread(uint32_t thread, const std::array<uint16_t, 3>& threads) {
  if (threads[1] == 1 && threads[2] == 1) return fmt::format("thread {}", thread);
  const uint32_t row = thread / threads[0];
  return fmt::format("thread ({}, {}, {})", thread % threads[0], row % threads[1], row / threads[1]);
}

}  // namespace ascsim::isa
