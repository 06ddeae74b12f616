#include "machine/worker.h"

#include <pthread.h>

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace ascsim {
namespace {

struct Worker {
  std::condition_variable wake;
  std::function<void(LocalMemories&)> job;
  std::function<void()> done;
  LocalMemories memories;
};

struct WorkerPool {
  std::mutex mutex;
  std::vector<Worker*> idle;  // The last one to finish has the warmest cache, and is taken first.
};

// Never destroyed, as its threads run until the process ends. A forked child has none of them, and starts anew.
WorkerPool& Pool() {
  static WorkerPool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] { pool = new WorkerPool; });
    return new WorkerPool;
  }();
  return *pool;
}

[[noreturn]] void Serve(Worker* worker) {
  WorkerPool& pool = Pool();
  for (;;) {
    std::unique_lock lock(pool.mutex);
    worker->wake.wait(lock, [&] { return worker->job != nullptr; });
    const auto job = std::exchange(worker->job, nullptr);
    const auto done = std::exchange(worker->done, nullptr);
    lock.unlock();
    job(worker->memories);
    lock.lock();
    pool.idle.push_back(worker);
    lock.unlock();
    done();
  }
}

}  // namespace

uintptr_t LocalMemories::Poisoned(Space space, uint32_t bytes) {
  constexpr size_t kAlignment = size_t{1} << 32;
  constexpr size_t kGuardBytes = 64 << 20;
  auto& mapping = mappings_[static_cast<size_t>(space)];
  if (mapping == nullptr || mapping->size() < bytes)
    mapping = std::make_unique<Mapping>(bytes, kAlignment, kGuardBytes);
  // The library writes its scratch before it reads it.
  if (space != Space::kScratch) std::memset(mapping->data(), kPoisonByte, bytes);
  return reinterpret_cast<uintptr_t>(mapping->data());
}

void RunOnWorker(std::function<void(LocalMemories&)> job, std::function<void()> done) {
  WorkerPool& pool = Pool();
  const std::lock_guard lock(pool.mutex);
  if (pool.idle.empty()) {
    auto worker = std::make_unique<Worker>();
    std::thread(Serve, worker.get()).detach();
    pool.idle.push_back(worker.release());
  }
  Worker* worker = pool.idle.back();
  pool.idle.pop_back();
  worker->job = std::move(job);
  worker->done = std::move(done);
  worker->wake.notify_one();
}

}  // namespace ascsim
