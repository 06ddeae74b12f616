#include "ascsim/simd.h"

#include "numerics/simd_targets.h"

#include <hwy/targets.h>
#include <strings.h>

#include <cstdlib>
#include <map>
#include <mutex>

#include "ascsim/settings.h"
#include "base/fail.h"
#include "numerics/kernels.h"

namespace ascsim {
namespace {

constexpr int64_t kNoSimd = 0;

// Guards the choice of target, which Highway keeps in a global of its own.
std::mutex target_mutex;
std::atomic<int64_t> active_target = kNoSimd;

const std::vector<int64_t>& RunnableTargets() {
  static const std::vector<int64_t> targets = [] {
    std::vector<int64_t> found;
    for (int64_t rest = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS; rest != 0; rest &= rest - 1) {
      found.push_back(rest & -rest);
    }
    found.push_back(kNoSimd);
    return found;
  }();
  return targets;
}

const char* NameOfTarget(int64_t target) {
  if (target == HWY_EMU128) return "EMU128";  // Highway's spelling differs between releases.
  return target == kNoSimd ? "scalar" : hwy::TargetName(target);
}

int64_t FindTarget(const std::string& name, std::string_view origin) {
  for (const int64_t target : RunnableTargets()) {
    if (strcasecmp(name.c_str(), NameOfTarget(target)) == 0) return target;
  }
  Fail("{} '{}' is not available on this host; choose one of {}", origin, name, fmt::join(SimdTargets(), ", "));
}

void Activate(int64_t target) {
  // Never freed: another thread may still be running the loops of an earlier choice, even at exit.
  static auto* const built = new std::map<int64_t, num::Kernels>;
  const auto [entry, is_new] = built->try_emplace(target);
  if (target != kNoSimd) {
    hwy::DisableTargets(target - 1);  // Better targets have lower bits.
    if (is_new) {
      num::AddArithmeticKernels(entry->second);
      num::AddConversionKernels(entry->second);
      num::AddElementaryKernels(entry->second);
      num::AddFlushingKernels(entry->second);
      num::AddFusedKernels(entry->second);
      num::AddIntegerKernels(entry->second);
      num::AddInterpolationKernels(entry->second);  // These fall back on the elementary ones.
    }
  }
  active_target = target;
  num::active_kernels = &entry->second;
}

}  // namespace

std::atomic<const num::Kernels*> num::active_kernels = nullptr;

const num::Kernels& num::ChooseKernels() {
  const std::lock_guard lock(target_mutex);
  if (active_kernels == nullptr) {
    const std::string name = Settings::FromEnvironment().Text("simd");
    Activate(name.empty() ? RunnableTargets().front() : FindTarget(name, "ASCSIM_SIMD target"));
  }
  return *active_kernels;
}

bool num::SimdEnabled() {
  ActiveKernels();
  return active_target != kNoSimd;
}

std::vector<std::string> SimdTargets() {
  std::vector<std::string> names;
  for (const int64_t target : RunnableTargets()) names.emplace_back(NameOfTarget(target));
  return names;
}

std::string SimdTarget() {
  num::ActiveKernels();
  return NameOfTarget(active_target);
}

void SetSimdTarget(std::string_view name) {
  const std::lock_guard lock(target_mutex);
  Activate(FindTarget(std::string(name), "SIMD target"));
}

}  // namespace ascsim
