// The calls of ACL that have nothing to act on here: the profiler's marks, and virtual memory.
#include <functional>

#include "acl/acl_prof.h"
#include "base/fail.h"
#include "host/program.h"

namespace {

aclError RefuseVirtualMemory(const char* call = __builtin_FUNCTION()) {
  return ascsim::program::Reject(
      ACL_ERROR_FEATURE_UNSUPPORTED, ascsim::Site(),
      fmt::format("{} is not modelled: ascsim has no virtual memory; use aclrtMalloc", call));
}

}  // namespace

uint64_t aclprofStr2Id(const char* message) {
  return message == nullptr ? UINT64_MAX : std::hash<std::string_view>()(message);
}

aclError aclprofRangePushEx(aclprofEventAttributes* attr) {
  return attr == nullptr ? ACL_ERROR_INVALID_PARAM : ACL_SUCCESS;
}

aclError aclprofRangePop() { return ACL_SUCCESS; }

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp*, aclrtMemGranularityOptions, size_t*) {
  return RefuseVirtualMemory();
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle*, size_t, const aclrtPhysicalMemProp*, uint64_t) {
  return RefuseVirtualMemory();
}

aclError aclrtReserveMemAddress(void**, size_t, size_t, void*, uint64_t) { return RefuseVirtualMemory(); }
aclError aclrtReleaseMemAddress(void*) { return RefuseVirtualMemory(); }
aclError aclrtFreePhysical(aclrtDrvMemHandle) { return RefuseVirtualMemory(); }
aclError aclrtMapMem(void*, size_t, size_t, aclrtDrvMemHandle, uint64_t) { return RefuseVirtualMemory(); }
aclError aclrtUnmapMem(void*) { return RefuseVirtualMemory(); }
