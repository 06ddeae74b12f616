// The vendor's CPU test mode.
#pragma once

// Tests count on the vendor's header to bring these in.
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include "ascsim/kernel/program.h"
#include "kernel_operator.h"
#include "securec.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

constexpr int32_t MIX_TYPE = MIX;
constexpr int32_t AIC_TYPE = AIC;
constexpr int32_t AIV_TYPE = AIV;

// As in the vendor's mode, the memory starts as zeros, and the host may use it directly.
inline void* GmAllocAtSite(size_t size, ascsim::Site site = ascsim::Site::Here()) {
  return ascsim::program::AllocateZeroed(size, site);
}

inline void GmFreeAtSite(void* address, ascsim::Site site = ascsim::Site::Here()) {
  ascsim::program::Free(address, site);
}

// As for the calls of ACL: these have the vendor's types, and the macros keep the caller's line.
inline void* GmAlloc(size_t size) { return GmAllocAtSite(size); }
inline void GmFree(void* address) { GmFreeAtSite(address); }
#define GmAlloc(...) GmAllocAtSite(__VA_ARGS__)
#define GmFree(...) GmFreeAtSite(__VA_ARGS__)

inline void SetKernelMode(KernelMode mode) {
  constexpr ascsim::KernelType kTypes[] = {ascsim::KernelType::kMix1To2, ascsim::KernelType::kCube,
                                           ascsim::KernelType::kVector, ascsim::KernelType::kMix1To1};
  ascsim::program::SetKernelType(kTypes[static_cast<int>(mode)]);
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::ascsim::program::SetTilingKey(key)

#define ICPU_RUN_KF(kernel, blocks, ...)                                                                \
  ::ascsim::program::Chevrons(                                                                          \
      #kernel, ::ascsim::Site::Here(), [&](auto&... ascsim_arguments) { kernel(ascsim_arguments...); }, \
      true)(blocks)(__VA_ARGS__)
