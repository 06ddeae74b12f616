#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

namespace ascsim {

size_t JobCount(size_t wanted, size_t tasks) {
  return std::min<size_t>(wanted != 0 ? wanted : std::max(1U, std::thread::hardware_concurrency()), tasks);
}

void ForEachInParallel(size_t count, size_t jobs, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t i = next++; i < count; i = next++) task(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  try {
    while (others.size() + 1 < jobs) others.push_back(std::async(std::launch::async, work));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
  }
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace ascsim
