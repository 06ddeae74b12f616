#include "machine/simt/fiber.h"

#include <boost/context/detail/fcontext.hpp>
#include <memory>
#include <vector>

#include "machine/mapping.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace ascsim::simt {
namespace {

// boost::context::fiber would unwind a waiting thread when it is destroyed, and a kernel's frames must not be unwound.
namespace context = boost::context::detail;

// With guard pages around each stack, 64 cores would pass Linux's limit on mappings.
constexpr uint32_t kStacksInMapping = 32;

uint8_t* StackOf(uint32_t number) {
  thread_local std::vector<std::unique_ptr<Mapping>> mappings;
  while (mappings.size() <= number / kStacksInMapping)
    mappings.push_back(std::make_unique<Mapping>(kStacksInMapping * kFiberStackBytes, 4096, kFiberStackBytes));
  return mappings[number / kStacksInMapping]->data() + number % kStacksInMapping * kFiberStackBytes;
}

}  // namespace

Fiber::Fiber() {  // NOLINT(modernize-use-equals-default): it has work under TSan.
#ifdef __SANITIZE_THREAD__
  sanitizer_state_ = __tsan_get_current_fiber();
#endif
}

Fiber::Fiber(uint32_t number, void (*entry)(void*), void* argument) : entry_(entry), argument_(argument) {
  uint8_t* const bottom = StackOf(number);
  bottom_ = bottom;
  // Tops at one offset would all compete for a few sets of the host's caches and of its TLB.
  bytes_ = kFiberStackBytes - size_t{number % 17} * 4096 - size_t{number % 7} * 448;
#ifdef __SANITIZE_ADDRESS__
  __asan_unpoison_memory_region(bottom_, bytes_);
#endif
#ifdef __SANITIZE_THREAD__
  sanitizer_state_ = __tsan_create_fiber(0);
#endif
  context_ = context::make_fcontext(bottom + bytes_, bytes_, [](context::transfer_t transfer) {
    auto& from = *static_cast<Fiber*>(transfer.data);
    Fiber& self = *from.next_;
    self.Arrive(from, transfer.fctx);
    self.entry_(self.argument_);
  });
}

Fiber::~Fiber() {  // NOLINT(modernize-use-equals-default): it has work under TSan.
#ifdef __SANITIZE_THREAD__
  if (entry_ != nullptr) __tsan_destroy_fiber(sanitizer_state_);
#endif
}

void Fiber::SwitchTo(Fiber& next) {
  next_ = &next;
  void* const target = next.context_;
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&sanitizer_state_, next.bottom_, next.bytes_);
#endif
#ifdef __SANITIZE_THREAD__
  __tsan_switch_to_fiber(next.sanitizer_state_, 0);
#endif
  const context::transfer_t back = context::jump_fcontext(target, this);
  Arrive(*static_cast<Fiber*>(back.data), back.fctx);
}

inline void Fiber::Arrive(Fiber& from, void* its_context) {  // NOLINT(readability-convert-member-functions-to-static)
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(sanitizer_state_, &from.bottom_, &from.bytes_);
#endif
  from.context_ = its_context;
}

}  // namespace ascsim::simt
