#pragma once

#include <cstddef>
#include <functional>

namespace ascsim {

// How many jobs run at a time if the user asks for `wanted`, where 0 is one per host CPU.
size_t JobCount(size_t wanted, size_t tasks);

// Calls task(0) to task(count - 1), on this thread and as many others as the host will start, up to `jobs` in all.
// After an exception no further task starts, and it is thrown here.
void ForEachInParallel(size_t count, size_t jobs, const std::function<void(size_t)>& task);

}  // namespace ascsim
