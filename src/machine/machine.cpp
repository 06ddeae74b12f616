#include "machine/machine.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cfenv>

#include "ascsim/simd.h"
#include "base/crash_scope.h"
#include "base/fail.h"
#include "base/limits.h"
#include "machine/core.h"
#include "machine/deadlock.h"

namespace ascsim {
namespace {

constexpr uint32_t kMostBlocks = 65535;

uint32_t CubesPerBlock(KernelType type) { return type == KernelType::kVector ? 0 : 1; }
uint32_t VectorsPerBlock(KernelType type) {
  return type == KernelType::kCube ? 0 : type == KernelType::kMix1To2 ? 2 : 1;
}

std::vector<CoreIdentity> ListCores(const LaunchConfig& config) {
  if (config.blocks < 1 || config.blocks > kMostBlocks) {
    Fail("a launch has from 1 to {} blocks, not {}", kMostBlocks, config.blocks);
  }
  std::vector<bool> chosen(config.blocks, config.run.only_blocks.empty());
  for (const uint32_t block : config.run.only_blocks) {
    if (block >= config.blocks)
      Fail("block {} was chosen, but the launch has blocks 0 to {}", block, config.blocks - 1);
    chosen[block] = true;
  }
  const KernelType type = config.kernel_type;
  std::vector<CoreIdentity> cores;
  for (uint32_t block = 0; block < config.blocks; ++block) {
    if (!chosen[block]) continue;
    if (CubesPerBlock(type) > 0)
      cores.push_back({CoreKind::kCube, type, block, config.blocks, 0, 1, config.tiling_key});
    for (uint32_t sub = 0; sub < VectorsPerBlock(type); ++sub) {
      cores.push_back({CoreKind::kVector, type, block, config.blocks, sub, VectorsPerBlock(type), config.tiling_key});
    }
  }
  return cores;
}

uint32_t HostCpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

}  // namespace

Machine::Machine(const LaunchConfig& config, std::vector<std::shared_ptr<Observer>> observers, GmView gm)
    : config_(config),
      observers_(std::move(observers)),
      gm_(std::move(gm)),
      cores_(ListCores(config)),
      watchdog_(config.run),
      findings_(config.run.severities),
      ends_(cores_.size()) {
  if (resident_blocks() == 0) Fail("chip '{}' has no core for this kernel type", config.soc.name);
  SimdTarget();  // A bad ASCSIM_SIMD is reported here, and not from inside the kernel.
}

uint32_t Machine::resident_blocks() const {
  return config_.kernel_type == KernelType::kVector ? config_.soc.vector_cores : config_.soc.cube_cores;
}

std::string Machine::NameOf(uint32_t core) const {
  const CoreIdentity& identity = cores_[core];
  if (identity.kernel_type == KernelType::kVector || identity.kernel_type == KernelType::kCube) {
    return fmt::format("block {}", identity.block);
  }
  return identity.kind == CoreKind::kCube ? fmt::format("block {}, cube core", identity.block)
                                          : fmt::format("block {}, vector core {}", identity.block, identity.sub_block);
}

LaunchResult Machine::Run(const std::function<void()>& kernel) try {
  kernel_ = &kernel;
  const uint32_t per_block = CubesPerBlock(config_.kernel_type) + VectorsPerBlock(config_.kernel_type);
  scheduler_.emplace(cores_.size(), resident_blocks() * per_block,
                     config_.run.threads > 0 ? config_.run.threads : HostCpus(),
                     [&](uint32_t index, LocalMemories& memories) { RunCore(index, memories, kernel); });
  for (const auto& observer : observers_) observer->Rehearse(config_, kernel);
  for (const auto& observer : observers_) observer->OnStart(*this);
  scheduler_->Run(Watchdog::kTick, [this] { Watch(); });
  // Cores that wait for a faulted or cancelled one are no deadlock of their own.
  if (!faulted()) ReportDeadlock(*this);
  result_.cancelled = faulted() && watchdog_.verdict() == Watchdog::Verdict::kCancelled;
  for (const auto& observer : observers_) observer->OnFinish(*this);
  result_.diagnostics = findings_.Sorted();
  return std::move(result_);
} catch (const std::bad_alloc&) {
  Fail("the launch ran out of memory: {}", DescribeFailure(ENOMEM, Resource::kMemory));
}

void Machine::Watch() {
  watchdog_.Tick();
  if (!watchdog_.stopped()) return;
  // A loop that issues no instruction would never notice.
  const std::lock_guard lock(results_mutex_);
  for (const pthread_t thread : threads_) pthread_kill(thread, kNudgeSignal);
}

void Machine::RunCore(uint32_t index, LocalMemories& memories, const std::function<void()>& kernel) {
  if (watchdog_.stopped() && (faulted() || watchdog_.verdict() == Watchdog::Verdict::kCancelled)) {
    faulted_ = true;
    return;
  }
  const CoreIdentity& identity = cores_[index];
  isa::DecodeCache& decode_cache = [&]() -> isa::DecodeCache& {
    const std::lock_guard lock(results_mutex_);
    auto& cache = decode_caches_[{&memories, identity.kind}];
    if (cache == nullptr) cache = std::make_shared<isa::DecodeCache>();
    threads_.push_back(pthread_self());
    return *cache;
  }();
  const bool is_cube = identity.kind == CoreKind::kCube;
  const uint32_t number = identity.block * identity.sub_blocks + identity.sub_block;
  pthread_setname_np(pthread_self(), fmt::format("{} {}", is_cube ? "AIC" : "AIV", number).c_str());
  std::fesetenv(FE_DFL_ENV);

  Core core(*this, index, memories, decode_cache);
  CoreEnd end;
  std::exception_ptr host_failure;
  try {
    end = core.Run(kernel);
  } catch (...) {
    host_failure = std::current_exception();
    end.kind = CoreEnd::Kind::kFaulted;
  }
  if (end.kind == CoreEnd::Kind::kFaulted) faulted_ = true;
  parcels_.OnEnd(core);

  const std::lock_guard lock(results_mutex_);
  std::erase(threads_, pthread_self());
  if (host_failure) std::rethrow_exception(host_failure);
  watchdog_.NoteProgress();
  ends_[index] = std::move(end);
  findings_.Merge(std::move(core.findings()));
  result_.instructions += core.instructions();
  for (const Behaviour* behaviour : core.behaviours()) {
    result_.evidence.emplace(behaviour->name, config_.soc.numerics.LabelOf(*behaviour));
  }
}

}  // namespace ascsim
