#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>

#include "acl/acl.h"
#include "base/fail.h"
#include "host/library_call.h"
#include "host/program.h"
#include "observers/check/outputs.h"

namespace ascsim::program {
namespace {

struct DeviceHeap {
  std::mutex mutex;
  std::map<const uint8_t*, GlobalBuffer> buffers;
};

// Never destroyed: a program may free memory from the destructor of a global.
DeviceHeap& TheDeviceHeap() {
  static auto* heap = new DeviceHeap;
  return *heap;
}

// For programs that count on a device's fresh pages being zero, which nothing promises.
bool StartsAsZero() { return Settings::FromEnvironment().Is("malloc", "zero", "poison"); }

void Clear(GlobalBuffer& buffer) {
  std::memset(buffer.data(), 0, buffer.size());
  buffer.MarkDefined({0, buffer.size()});
}

}  // namespace

GlobalBuffer Allocate(size_t bytes, Site site) {
  const std::string file = std::filesystem::path(site.file()).filename();
  return Allocate(bytes, fmt::format("the allocation at {}:{}", file, site.line()));
}

GlobalBuffer Allocate(size_t bytes, std::string name) {
  GlobalBuffer buffer(std::move(name), bytes);
  if (StartsAsZero()) Clear(buffer);
  DeviceHeap& heap = TheDeviceHeap();
  const std::lock_guard lock(heap.mutex);
  heap.buffers.emplace(buffer.data(), buffer);
  return buffer;
}

bool Release(void* address) {
  DeviceHeap& heap = TheDeviceHeap();
  const std::lock_guard lock(heap.mutex);
  return heap.buffers.erase(static_cast<uint8_t*>(address)) > 0;
}

std::optional<GlobalBuffer> FindAllocation(const void* address) {
  if (const LibraryCall* caller = LibraryCall::Current()) {
    for (const GlobalBuffer& buffer : caller->buffers) {
      if (address >= buffer.data() && address <= buffer.data() + buffer.size()) return buffer;
    }
  }
  DeviceHeap& heap = TheDeviceHeap();
  const std::lock_guard lock(heap.mutex);
  const auto after = heap.buffers.upper_bound(static_cast<const uint8_t*>(address));
  if (after == heap.buffers.begin()) return std::nullopt;
  const GlobalBuffer& buffer = std::prev(after)->second;
  return address <= buffer.data() + buffer.size() ? std::optional(buffer) : std::nullopt;
}

void ReviewSharedMemory() {
  const RunOptions options = RunOptions::FromEnvironment();
  check::OutputReview review(options);
  DeviceHeap& heap = TheDeviceHeap();
  const std::lock_guard lock(heap.mutex);
  for (const auto& entry : heap.buffers) review.OfSharedMemory(entry.second);
  ReportFindings(review.diagnostics());
}

void* AllocateZeroed(size_t bytes, Site site) {
  try {
    GlobalBuffer buffer = Allocate(bytes, site);
    Clear(buffer);
    return buffer.data();
  } catch (const Error& error) {
    Reject(ACL_ERROR_RT_MEMORY_ALLOCATION, site, fmt::format("GmAlloc: {}", error.what()));
    return nullptr;
  }
}

void Free(void* address, Site site) {
  if (!Release(address))
    Reject(ACL_ERROR_INVALID_PARAM, site, "GmFree got an address that is not from GmAlloc, or is already free");
}

}  // namespace ascsim::program
