// The general way of each call that also has a shortcut. These stay out of line, so that the shortcuts have small
// frames. They take the site by reference, since copying one that the kernel has just pushed stalls the processor.
#pragma once

#include "ascsim/kernel/vector_registers.h"

namespace ascsim::reg::in_steps {

[[gnu::noinline]] void Compute(Call call, Value dst, Value x, Value y, uint64_t scalar, const Site& site);
[[gnu::noinline]] void Reduce(Call call, Value dst, Value x, const Site& site);
[[gnu::noinline]] void Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site);
[[gnu::noinline]] void Arange(Value dst, uint64_t first, bool descends, const Site& site);
[[gnu::noinline]] void Select(Value dst, Value x, Value y, Slot mask, const Site& site);
[[gnu::noinline]] void Broadcast(Call call, Value dst, Value x, bool last_lane, const Site& site);
[[gnu::noinline]] void Load(Value dst, uintptr_t pointer, Distribution form, const Site& site);
[[gnu::noinline]] void Store(uintptr_t pointer, Value src, Slot mask, Distribution form, const Site& site);
[[gnu::noinline]] void Gather(Value dst, uintptr_t pointer, DType element, Value indices, Slot mask, bool by_blocks,
                              const Site& site);

}  // namespace ascsim::reg::in_steps
