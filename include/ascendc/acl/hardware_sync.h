// The address that a host program passes to a mixed kernel, for SetSyncBaseAddr.
#pragma once

#include "acl/acl.h"

// A device keeps the flags between cores there. Ours are in the simulator, so nothing reads these bytes.
inline aclError aclrtGetHardwareSyncAddr(void** addr) {
  static uint64_t flags = 0;
  if (addr == nullptr) return ACL_ERROR_INVALID_PARAM;
  *addr = &flags;
  return ACL_SUCCESS;
}
