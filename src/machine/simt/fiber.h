// Stacks on which SIMT threads can wait, all within the host thread of their core.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim::simt {

// The dialect allows no recursion and 32 KiB in a frame. The rest is for the runtime, which threads call.
inline constexpr size_t kFiberStackBytes = 256 << 10;

class Fiber {
 public:
  // The stack that the host thread is on.
  Fiber();

  // Calls `entry` when it is first switched to. That must never return. A host thread keeps the stack of each `number`
  // for its later fibers.
  Fiber(uint32_t number, void (*entry)(void*), void* argument);

  // It does not unwind what waits on it.
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Called on this fiber. Returns when another switches back.
  void SwitchTo(Fiber& next);

 private:
  void Arrive(Fiber& from, void* its_context);

  void* context_ = nullptr;
  Fiber* next_ = nullptr;
  void (*entry_)(void*) = nullptr;
  void* argument_ = nullptr;

  // For the sanitizers.
  const void* bottom_ = nullptr;
  size_t bytes_ = 0;
  [[maybe_unused]] void* sanitizer_state_ = nullptr;
};

}  // namespace ascsim::simt
