#include "base/large_bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>

#include "base/fail.h"
#include "base/limits.h"

namespace ascsim {
namespace {

// Below this, a second copy costs little, and has the larger pages.
constexpr uint64_t kLeastSharedBytes = 80 << 20;

// The files in memory behind ZerosToCopy.
struct MemoryFiles {
  std::mutex mutex;
  std::map<const uint8_t*, int> by_address;
};

MemoryFiles& OpenMemoryFiles() {
  static auto* files = new MemoryFiles;  // A user's static tensors may outlive this library's statics.
  return *files;
}

int MemoryFileAt(const uint8_t* bytes) {
  MemoryFiles& files = OpenMemoryFiles();
  const std::lock_guard lock(files.mutex);
  const auto found = files.by_address.find(bytes);
  return found != files.by_address.end() ? found->second : -1;
}

}  // namespace

SharedBytes ZerosToCopy(uint64_t size) {
  // Unlike a file in memory, an allocation is refused if the host could never fill it.
  SharedBytes plain = SharedBytes::Zeros(size);
  if (size < kLeastSharedBytes || size > FileSizeLimit()) return plain;
  const int file = memfd_create("ascsim-tensor", MFD_CLOEXEC);
  void* mapped = file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0
                     ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0)
                     : MAP_FAILED;
  if (mapped == MAP_FAILED) {
    close(file);
    return plain;
  }
  MemoryFiles& files = OpenMemoryFiles();
  const auto release = [&files, file, size](uint8_t* bytes) {
    const std::lock_guard lock(files.mutex);
    files.by_address.erase(bytes);
    munmap(bytes, size);
    close(file);
  };
  const std::lock_guard lock(files.mutex);
  files.by_address[static_cast<uint8_t*>(mapped)] = file;
  return {{static_cast<uint8_t*>(mapped), release}, size};
}

void CopyLazily(uint8_t* to, const uint8_t* from, uint64_t size) {
  uint64_t shared = 0;
  if (const int file = MemoryFileAt(from); file >= 0 && size >= kLeastSharedBytes) {
    shared = size - size % getpagesize();
    madvise(const_cast<uint8_t*>(from), shared, MADV_DONTNEED);  // The file keeps the bytes.
    if (mmap(to, shared, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED) {
      Fail("cannot map {} bytes of simulated memory: {}", shared, DescribeFailure(errno, Resource::kMemory));
    }
  }
  std::copy(from + shared, from + size, to + shared);
}

}  // namespace ascsim
