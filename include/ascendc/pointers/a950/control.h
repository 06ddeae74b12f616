// The C API's mutexes, flags and scalar accesses that only the Ascend950 has.
#pragma once

#include "a950/control.h"
#include "pointers/api_scalar.h"
#include "simt/memory.h"

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

#define ASCSIM_MUTEX_CALL(name, intrinsic)                                                            \
  inline void name(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, ASCSIM_SITE) { \
    if (mode != ASC_LOCK_BLOCK) ascsim::FailUnsupported(#name " with ASC_LOCK_NON_BLOCK", site);      \
    intrinsic(pipe, id, false, site);                                                                 \
  }
ASCSIM_MUTEX_CALL(asc_lock, get_buf)
ASCSIM_MUTEX_CALL(asc_unlock, rls_buf)
#undef ASCSIM_MUTEX_CALL

// Between the cube core and one vector core.
#define ASCSIM_INTRA_FLAG(name, opcode)                                                   \
  inline void name(pipe_t pipe, uint64_t flag, ASCSIM_SITE) {                             \
    ascsim::IssueControl(ascsim::Opcode::opcode, site, flag,                              \
                         static_cast<uint64_t>(ascsim::CrossCoreMode::kCubeAndOneVector), \
                         static_cast<ascsim::Pipe>(pipe));                                \
  }
ASCSIM_INTRA_FLAG(asc_sync_intra_arrive, kCrossCoreSet)
ASCSIM_INTRA_FLAG(asc_sync_intra_wait, kCrossCoreWait)
#undef ASCSIM_INTRA_FLAG

template <typename T>
void asc_store_dev(__gm__ T* address, std::remove_cv_t<T> value, ASCSIM_SITE) {
  AscendC::WriteGmByPassDCache(address, value, site);
}

// The first drops what the scalar cache has not written back, and the second makes scalar stores atomic.
ASCSIM_NOT_MODELLED(void, asc_dci, ASCSIM_SITE)
ASCSIM_NOT_MODELLED(void, asc_set_store_atomic_config_v2, uint16_t, uint16_t, ASCSIM_SITE)
