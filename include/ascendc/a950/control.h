// The Ascend950's mutexes, and its further fields of CTRL.
#pragma once

#include "ascsim/kernel/mutex.h"
#include "basic/registers.h"
#include "basic/sync.h"

namespace ascsim::facade {

inline void IssueMutexIntrinsic(Opcode opcode, Site site, pipe_t pipe, uint64_t id, bool mode) {
  if (mode) FailUnsupported("get_buf or rls_buf with a mode of 1", site);
  IssueMutex(opcode, site, static_cast<Pipe>(pipe), id, MutexUser::kIntrinsic);
}

// By the code that CTRL holds.
constexpr AscendC::CacheMode kScalarCacheModes[] = {
    AscendC::CacheMode::CACHE_MODE_NORMAL, AscendC::CacheMode::CACHE_MODE_LAST,
    AscendC::CacheMode::CACHE_MODE_PERSISTENT, AscendC::CacheMode::CACHE_MODE_NORMAL,
    AscendC::CacheMode::CACHE_MODE_DISABLE};

template <AscendC::CacheRwMode access>
constexpr int8_t FirstCacheModeBit() {
  static_assert(access != AscendC::CacheRwMode::RW, "the scalar cache has one mode for READ and one for WRITE");
  return access == AscendC::CacheRwMode::READ ? 16 : 20;
}

}  // namespace ascsim::facade

inline void get_buf(pipe_t pipe, uint64_t id, bool mode, ASCSIM_SITE) {
  ascsim::facade::IssueMutexIntrinsic(ascsim::Opcode::kLock, site, pipe, id, mode);
}
inline void rls_buf(pipe_t pipe, uint64_t id, bool mode, ASCSIM_SITE) {
  ascsim::facade::IssueMutexIntrinsic(ascsim::Opcode::kUnlock, site, pipe, id, mode);
}

namespace AscendC {

using MutexID = uint8_t;
constexpr MutexID MAX_MUTEXID = ascsim::kLastFreeMutex;

class Mutex {
 public:
  template <pipe_t pipe>
  static void Lock(MutexID id, ASCSIM_SITE) {
    ascsim::IssueMutex(ascsim::Opcode::kLock, site, static_cast<ascsim::Pipe>(pipe), id, ascsim::MutexUser::kMutexCall);
  }
  template <pipe_t pipe>
  static void Unlock(MutexID id, ASCSIM_SITE) {
    ascsim::IssueMutex(ascsim::Opcode::kUnlock, site, static_cast<ascsim::Pipe>(pipe), id,
                       ascsim::MutexUser::kMutexCall);
  }
};

inline MutexID AllocMutexID(ASCSIM_SITE) { return ascsim::ReserveMutexId(site); }
inline void ReleaseMutexID(MutexID id, ASCSIM_SITE) { ascsim::ReleaseMutexId(id, site); }

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

// The model meets on all pipes, whichever the config names.
template <bool isAIVOnly, const SyncAllConfig& config>
void SyncAll(ASCSIM_SITE) {
  SyncAll<isAIVOnly>(site);
}

// The vendor's default has bit 48 clear, unlike CTRL at launch.
template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr(ASCSIM_SITE) {
  constexpr int64_t kDefault = int64_t{1} << 60 | int64_t{1} << 3;
  SetCtrlSpr<startBit, endBit>(kDefault >> startBit, site);
}

// Whether a register's Cast saturates by its own trait, or by CTRL.
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
void SetSaturationStrategy(ASCSIM_SITE) {
  SetCtrlSpr<60, 60>(static_cast<int64_t>(strategy), site);
}
inline OverrideStrategy GetSaturationStrategy() { return static_cast<OverrideStrategy>(GetCtrlSpr<60, 60>()); }

// These change timing only.
template <CacheRwMode access, CacheMode mode>
void SetScalarCacheMode(ASCSIM_SITE) {
  constexpr int8_t kFirst = ascsim::facade::FirstCacheModeBit<access>();
  int64_t code = 0;
  while (ascsim::facade::kScalarCacheModes[code] != mode) ++code;
  SetCtrlSpr<kFirst, kFirst + 3>(code, site);
}

template <CacheRwMode access>
CacheMode GetScalarCacheMode() {
  constexpr int8_t kFirst = ascsim::facade::FirstCacheModeBit<access>();
  const int64_t code = GetCtrlSpr<kFirst, kFirst + 3>();
  return ascsim::facade::kScalarCacheModes[code <= 4 ? code : 0];
}

}  // namespace AscendC
