#include "machine/worker.h"

#include <pthread.h>

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "base/crash_scope.h"
#include "base/fail.h"
#include "base/limits.h"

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
  size_t workers = 0;
};

// Never destroyed, as its threads run until the process ends. A forked child has none of them, and starts anew.
WorkerPool& Pool() {
  static WorkerPool* pool = [] {
    pthread_atfork(nullptr, nullptr, [] { pool = new WorkerPool; });
    return new WorkerPool;
  }();
  return *pool;
}

void NoteOwnStack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  pthread_attr_getstack(&attributes, &workers_stack.begin, &workers_stack.bytes);
  pthread_attr_destroy(&attributes);
}

void* Serve(void* argument) {
  auto* worker = static_cast<Worker*>(argument);
  CrashScope::KeepGuardOfThisThread();
  NoteOwnStack();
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

// With a stack of a fixed size, so that `ulimit -s` changes no verdict.
void StartThread(Worker* worker) {
  constexpr size_t kStackBytes = 8 << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, Serve, worker);
  pthread_attr_destroy(&attributes);
  if (error != 0) Fail("cannot start a thread for a core: {}", DescribeFailure(error, Resource::kThread));
}

}  // namespace

__attribute__((tls_model("initial-exec"))) constinit thread_local WorkersStack workers_stack;

uintptr_t LocalMemories::Poisoned(Space space, uint32_t bytes) {
  constexpr size_t kAlignment = size_t{1} << 32;
  constexpr size_t kGuardBytes = 64 << 20;
  auto& mapping = mappings_[static_cast<size_t>(space)];
  if (mapping == nullptr || mapping->size() < bytes)
    mapping = std::make_unique<Mapping>(bytes, kAlignment, kGuardBytes);
  // The library writes its scratch before it reads it, and a register is poisoned when it is first read.
  if (!IsPrivate(space)) std::memset(mapping->data(), kPoisonByte, bytes);
  return reinterpret_cast<uintptr_t>(mapping->data());
}

void RunOnWorker(std::function<void(LocalMemories&)> job, std::function<void()> done) {
  WorkerPool& pool = Pool();
  const std::lock_guard lock(pool.mutex);
  if (pool.idle.empty()) {
    auto worker = std::make_unique<Worker>();
    pool.idle.reserve(++pool.workers);  // So that a worker needs no memory to return to the list.
    StartThread(worker.get());
    pool.idle.push_back(worker.release());
  }
  Worker* worker = pool.idle.back();
  pool.idle.pop_back();
  worker->job = std::move(job);
  worker->done = std::move(done);
  worker->wake.notify_one();
}

}  // namespace ascsim
