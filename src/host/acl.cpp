#include "acl/acl.h"

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "base/align.h"
#include "base/fail.h"
#include "host/host_watch.h"
#include "host/program.h"
#include "host/streams.h"
#include "observers/check/outputs.h"
#include "version/toolkit_version.h"

namespace ascsim::program {
namespace {

ByteRange RangeOf(const void* address, size_t bytes) {
  return {reinterpret_cast<uintptr_t>(address), reinterpret_cast<uintptr_t>(address) + bytes};
}

// Live streams, events, contexts and host buffers, so that a stale one is refused.
class HandleSet {
 public:
  aclError Create(void** handle, size_t bytes = 1, size_t alignment = sizeof(void*)) {
    if (handle == nullptr) return ACL_ERROR_INVALID_PARAM;
    if (bytes > PTRDIFF_MAX || posix_memalign(handle, alignment, RoundUp(bytes, alignment)) != 0)
      return ACL_ERROR_BAD_ALLOC;
    const std::lock_guard lock(mutex_);
    live_.emplace(*handle, bytes);
    return ACL_SUCCESS;
  }

  aclError Check(void* handle) {
    const std::lock_guard lock(mutex_);
    return live_.contains(handle) ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
  }

  // The block that holds the address, or an empty range.
  ByteRange BlockAt(const void* address) {
    const std::lock_guard lock(mutex_);
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return {};
    const ByteRange block = RangeOf(std::prev(after)->first, std::prev(after)->second);
    return reinterpret_cast<uintptr_t>(address) < block.end ? block : ByteRange{};
  }

  aclError Destroy(void* handle) {
    const std::lock_guard lock(mutex_);
    if (live_.erase(handle) == 0) return ACL_ERROR_INVALID_PARAM;
    std::free(handle);
    return ACL_SUCCESS;
  }

 private:
  std::mutex mutex_;
  std::map<const void*, size_t> live_;
};

struct AclHandles {
  HandleSet contexts;
  HandleSet streams;
  HandleSet events;
  HandleSet host_buffers;
};

AclHandles& Handles() {
  static auto* handles = new AclHandles;
  return *handles;
}

thread_local aclrtContext current_context = nullptr;

// Programs pick a device by habit, so every number of a usual server stands for the one simulated chip.
aclError CheckDevice(int64_t device) {
  return device >= 0 && device < 16 ? ACL_SUCCESS : ACL_ERROR_RT_INVALID_DEVICEID;
}

// Null is the default stream.
aclError CheckStream(aclrtStream stream) { return stream == nullptr ? ACL_SUCCESS : Handles().streams.Check(stream); }

// For a call that would otherwise leave its work undone in silence.
aclError RequireStream(const char* call, aclrtStream stream, Site site) {
  const aclError status = CheckStream(stream);
  if (status == ACL_SUCCESS) return status;
  return Reject(status, site, fmt::format("{} got a stream that is not from aclrtCreateStream, or is destroyed", call));
}

template <class T>
aclError Answer(T* place, T value) {
  if (place == nullptr) return ACL_ERROR_INVALID_PARAM;
  *place = value;
  return ACL_SUCCESS;
}

// The allocation that holds these bytes, if they are on the device. Throws Error if they only begin in one.
std::optional<GlobalBuffer> DeviceSide(const void* address, size_t bytes, bool must_be, std::string_view role) {
  if (address == nullptr) Fail("the {} is null", role);
  std::optional<GlobalBuffer> buffer = FindAllocation(address);
  if (!buffer && must_be) Fail("the {} is not device memory", role);
  const size_t room = buffer ? buffer->data() + buffer->size() - static_cast<const uint8_t*>(address) : bytes;
  if (buffer && bytes > room)
    Fail("the {} has {} bytes left in {}, and the call needs {}", role, room, buffer->name(), bytes);
  return buffer;
}

// A copy to the host warns of undefined bytes. One within the device returns where they land, to carry them along.
std::vector<ByteRange> ReviewCopy(const GlobalBuffer& source, const void* from, size_t count, const void* to,
                                  Site site) {
  const RunOptions options = RunOptions::FromEnvironment();
  const uint64_t offset = static_cast<const uint8_t*>(from) - source.data();
  const std::optional<GlobalBuffer> destination = FindAllocation(to);
  if (!destination) {
    check::OutputReview review(options);
    review.OfCopyToHost(source, {offset, offset + count}, "aclrtMemcpy", site);
    ReportFindings(review.diagnostics());
  }
  if (!destination || !options.check) return {};
  std::vector<ByteRange> undefined = check::UndefinedBytes(source, {offset, offset + count});
  const uint64_t shift = static_cast<const uint8_t*>(to) - destination->data() - offset;
  for (ByteRange& run : undefined) run = {run.begin + shift, run.end + shift};
  return undefined;
}

// `write` fills `count` bytes at `destination`.
template <class Write>
aclError WriteBytes(const char* call, void* destination, size_t capacity, size_t count, bool on_device, Site site,
                    Write write) {
  if (count == 0) return ACL_SUCCESS;
  try {
    if (count > capacity) Fail("{} bytes do not fit a destination of {}", count, capacity);
    std::optional<GlobalBuffer> buffer = DeviceSide(destination, count, on_device, "destination");
    write();
    if (buffer) {
      const auto offset = static_cast<uint64_t>(static_cast<uint8_t*>(destination) - buffer->data());
      buffer->MarkDefined({offset, offset + count});
    }
    return ACL_SUCCESS;
  } catch (const Error& error) {
    return Reject(ACL_ERROR_INVALID_PARAM, site, fmt::format("{}: {}", call, error.what()));
  }
}

MemoryUse UseOf(const void* address, size_t bytes, isa::AccessKind kind) {
  const ByteRange range = RangeOf(address, bytes);
  // The rest of the last page of a buffer from aclrtMallocHost is its own.
  const bool ends_buffer = Handles().host_buffers.BlockAt(address).end == range.end;
  return {StridedSet(range), kind, !FindAllocation(address), ends_buffer ? RoundUp(range.end, PageBytes()) : range.end};
}

// With no stream, these two are the blocking calls.
aclError CopyBytes(const char* call, void* dst, size_t capacity, const void* src, size_t count, aclrtMemcpyKind kind,
                   std::optional<Stream> stream, Site site) {
  const bool to_device = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  const bool from_device = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
  std::vector<ByteRange> undefined;
  const aclError status = WriteBytes(call, dst, capacity, count, to_device, site, [&] {
    if (const auto source = DeviceSide(src, count, from_device, "source")) {
      undefined = ReviewCopy(*source, src, count, dst, site);
    }
    Submit({call,
            {site.file(), site.line()},
            stream,
            {UseOf(src, count, isa::AccessKind::kRead), UseOf(dst, count, isa::AccessKind::kWrite)}},
           [&] { std::memmove(dst, src, count); });
  });
  for (const ByteRange offsets : undefined) check::MarkUndefined(*FindAllocation(dst), offsets);
  return status;
}

aclError SetBytes(const char* call, void* dst, size_t capacity, int32_t value, size_t count,
                  std::optional<Stream> stream, Site site) {
  return WriteBytes(call, dst, capacity, count, false, site, [&] {
    Submit({call, {site.file(), site.line()}, stream, {UseOf(dst, count, isa::AccessKind::kWrite)}},
           [&] { std::memset(dst, value, count); });
  });
}

aclError DestroyStream(const char* call, aclrtStream stream, bool waits) {
  if (const aclError status = Handles().streams.Check(stream)) return status;
  EndStreams(call, stream, waits);
  return Handles().streams.Destroy(stream);
}

aclError TakeKernelFault() {
  return std::exchange(ThreadTrouble().kernel_faulted, false) ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_SUCCESS;
}

aclError CheckEventAndStream(aclrtEvent event, aclrtStream stream) {
  const aclError status = CheckStream(stream);
  return status != ACL_SUCCESS ? status : Handles().events.Check(event);
}

}  // namespace
}  // namespace ascsim::program

namespace device = ascsim::program;

aclError aclInit(const char* /*configPath*/) { return ACL_SUCCESS; }

aclError aclFinalize() {
  device::EndStreams("aclFinalize", std::nullopt);
  return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() {
  thread_local std::string shown;
  shown = std::exchange(device::ThreadTrouble().message, "");
  return shown.empty() ? nullptr : shown.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(device::ThreadTrouble().status, 0); }

aclError aclrtSetDevice(int32_t deviceId) { return device::CheckDevice(deviceId); }
aclError aclrtGetDevice(int32_t* deviceId) { return device::Answer(deviceId, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return device::Answer(count, 1U); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return device::Answer(mode, ACL_HOST); }

aclError aclsysGetVersionNum(char* package, int32_t* version) {
  if (package == nullptr || version == nullptr) return ACL_ERROR_INVALID_PARAM;
  *version = ASCSIM_TOOLKIT_VERSION_NUM;
  return ACL_SUCCESS;
}

const char* aclrtGetSocName() { return device::ProgramSoc().name.c_str(); }

aclError aclrtResetDevice(int32_t deviceId) {
  if (const aclError status = device::CheckDevice(deviceId)) return status;
  device::EndStreams("aclrtResetDevice", std::nullopt);
  return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  if (const aclError status = device::CheckDevice(deviceId)) return status;
  const ascsim::Soc& soc = device::ProgramSoc();
  return device::Answer<int64_t>(value, attr == ACL_DEV_ATTR_VECTOR_CORE_NUM ? soc.vector_cores : soc.cube_cores);
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  if (const aclError status = device::CheckDevice(deviceId)) return status;
  const ascsim::Soc& soc = device::ProgramSoc();
  const uint64_t answers[] = {soc.cube_cores, soc.vector_cores, soc.l2_bytes};
  return deviceInfo < std::size(answers) ? device::Answer<int64_t>(value, answers[deviceInfo])
                                         : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  if (const aclError status = device::CheckDevice(deviceId)) return status;
  const aclError status = device::Handles().contexts.Create(context);
  return status != ACL_SUCCESS ? status : aclrtSetCurrentContext(*context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  const aclError status = device::Handles().contexts.Check(context);
  if (status == ACL_SUCCESS) device::current_context = context;
  return status;
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  // A thread that has chosen none has its device's own.
  if (device::Handles().contexts.Check(device::current_context) != ACL_SUCCESS)
    device::Handles().contexts.Create(&device::current_context);
  return device::Answer(context, device::current_context);
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t /*value*/) {
  return opt == ACL_OPT_DETERMINISTIC ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtDestroyContext(aclrtContext context) {
  if (const aclError status = device::Handles().contexts.Destroy(context)) return status;
  device::EndStreams("aclrtDestroyContext", std::nullopt);
  return ACL_SUCCESS;
}

aclError aclrtCreateStream(aclrtStream* stream) { return device::Handles().streams.Create(stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return device::DestroyStream("aclrtDestroyStream", stream, true); }

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return device::DestroyStream("aclrtDestroyStreamForce", stream, false);
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  if (fn == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (const aclError status = device::CheckStream(stream)) return status;
  device::WaitForStream(stream);
  fn(args);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() {
  device::WaitForDevice();
  return device::TakeKernelFault();
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  if (const aclError status = device::CheckStream(stream)) return status;
  device::WaitForStream(stream);
  return device::TakeKernelFault();
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return device::Handles().events.Create(event); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return aclrtCreateEvent(event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  if (const aclError status = device::CheckEventAndStream(event, stream)) return status;
  device::RecordEvent(event, stream);
  return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  if (const aclError status = device::CheckEventAndStream(event, stream)) return status;
  device::MakeStreamWait(stream, event);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  if (const aclError status = device::Handles().events.Check(event)) return status;
  device::WaitForEvent(event);
  return ACL_SUCCESS;
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  device::ForgetEvent(event);
  return device::Handles().events.Destroy(event);
}

aclError aclrtMallocAtSite(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/, ascsim::Site site) {
  if (devPtr == nullptr || size == 0) {
    return device::Reject(ACL_ERROR_INVALID_PARAM, site,
                          "aclrtMalloc needs a place for the address, and a size above zero");
  }
  try {
    return device::Answer<void*>(devPtr, device::Allocate(size, site).data());
  } catch (const ascsim::Error& error) {
    return device::Reject(ACL_ERROR_RT_MEMORY_ALLOCATION, site, fmt::format("aclrtMalloc: {}", error.what()));
  }
}

aclError aclrtFreeAtSite(void* devPtr, ascsim::Site site) {
  if (devPtr == nullptr) return ACL_ERROR_INVALID_PARAM;
  if (const auto buffer = device::FindAllocation(devPtr); buffer && buffer->data() == devPtr) {
    device::CheckRelease("aclrtFree", {site.file(), site.line()}, device::RangeOf(devPtr, buffer->size()), false);
  }
  if (device::Release(devPtr)) return ACL_SUCCESS;
  return device::Reject(ACL_ERROR_INVALID_PARAM, site,
                        "aclrtFree got an address that is not from aclrtMalloc, or is already free");
}

aclError aclrtMallocHostAtSite(void** hostPtr, size_t size, ascsim::Site site) {
  const aclError status =
      size == 0 ? ACL_ERROR_INVALID_PARAM : device::Handles().host_buffers.Create(hostPtr, size, device::PageBytes());
  if (status == ACL_SUCCESS) return status;
  return device::Reject(status, site, fmt::format("aclrtMallocHost cannot allocate {} bytes", size));
}

aclError aclrtFreeHostAtSite(void* hostPtr, ascsim::Site site) {
  if (device::Handles().host_buffers.Check(hostPtr) == ACL_SUCCESS) {
    device::CheckRelease("aclrtFreeHost", {site.file(), site.line()}, device::Handles().host_buffers.BlockAt(hostPtr),
                         true);
  }
  const aclError status = device::Handles().host_buffers.Destroy(hostPtr);
  if (status == ACL_SUCCESS || hostPtr == nullptr) return status;
  return device::Reject(status, site,
                        "aclrtFreeHost got an address that is not from aclrtMallocHost, or is already free");
}

aclError aclrtMemcpyAtSite(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                           ascsim::Site site) {
  return device::CopyBytes("aclrtMemcpy", dst, destMax, src, count, kind, std::nullopt, site);
}

aclError aclrtMemcpyAsyncAtSite(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                                aclrtStream stream, ascsim::Site site) {
  if (const aclError status = device::RequireStream("aclrtMemcpyAsync", stream, site)) return status;
  return device::CopyBytes("aclrtMemcpyAsync", dst, destMax, src, count, kind, stream, site);
}

aclError aclrtMemsetAtSite(void* devPtr, size_t maxCount, int32_t value, size_t count, ascsim::Site site) {
  return device::SetBytes("aclrtMemset", devPtr, maxCount, value, count, std::nullopt, site);
}

aclError aclrtMemsetAsyncAtSite(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream,
                                ascsim::Site site) {
  if (const aclError status = device::RequireStream("aclrtMemsetAsync", stream, site)) return status;
  return device::SetBytes("aclrtMemsetAsync", devPtr, maxCount, value, count, stream, site);
}
