#include "base/large_bytes.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>

#include "base/align.h"
#include "base/fail.h"
#include "base/limits.h"

namespace ascsim {
namespace {

// Below this, a second copy costs little.
constexpr uint64_t kLeastSharedBytes = 32 << 20;

constexpr uint64_t kLargePageBytes = 2 << 20;
constexpr uint64_t kChunkBytes = 8 * kLargePageBytes;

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

// Files in memory get small pages, whose upkeep costs more than a whole launch. Since Linux 6.1, a part of one that
// is aligned and not empty can become a large page. Returns null if the host refuses.
uint8_t* MapInLargePages(int file, void* reserved, uint64_t size) {
  constexpr int kCollapse = 25;  // MADV_COLLAPSE, which older headers lack.
  auto* const bytes = reinterpret_cast<uint8_t*>(RoundUp(reinterpret_cast<uintptr_t>(reserved), kLargePageBytes));
  const auto map = [&](int flags) {
    return mmap(bytes, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | flags, file, 0) != MAP_FAILED;
  };
  if (ftruncate(file, static_cast<off_t>(size)) != 0 || !map(0)) return nullptr;
  for (uint64_t at = 0; at < size; at += kLargePageBytes) bytes[at] = 0;
  madvise(bytes, size, kCollapse);
  return map(MAP_POPULATE) ? bytes : nullptr;
}

// For the pages that lie wholly within the bytes.
void AdviseInside(uint8_t* bytes, uint64_t size, int advice) {
  const uint64_t page = getpagesize();
  const uint64_t head = RoundUp(reinterpret_cast<uintptr_t>(bytes), page) - reinterpret_cast<uintptr_t>(bytes);
  if (size > head) madvise(bytes + head, (size - head) / page * page, advice);
}

}  // namespace

SharedBytes ZerosToCopy(uint64_t size) {
  // Unlike a file in memory, an allocation is refused if the host could never fill it.
  SharedBytes plain = SharedBytes::Zeros(size);
  PrepareToFill(plain.data.get(), size);
  if (size < kLeastSharedBytes || size > FileSizeLimit()) return plain;
  const uint64_t room = size + kLargePageBytes;
  void* const reserved = mmap(nullptr, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reserved == MAP_FAILED) return plain;
  const int file = memfd_create("ascsim-tensor", MFD_CLOEXEC);
  MemoryFiles& files = OpenMemoryFiles();
  const auto release = [&files, file, reserved, room](uint8_t* bytes) {
    const std::lock_guard lock(files.mutex);
    files.by_address.erase(bytes);
    munmap(reserved, room);
    close(file);
  };
  uint8_t* const mapped = MapInLargePages(file, reserved, size);
  if (mapped == nullptr) {
    release(mapped);
    return plain;
  }
  const std::lock_guard lock(files.mutex);
  files.by_address[mapped] = file;
  return {{mapped, release}, size};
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

uint64_t FirstChangeIn(const uint8_t* copy, const uint8_t* from, uint64_t size) {
  const bool is_in_a_file = MemoryFileAt(from) >= 0;
  for (uint64_t done = 0; done < size; done += kChunkBytes) {
    const uint8_t* const end = from + std::min(done + kChunkBytes, size);
    if (!std::equal(from + done, end, copy + done)) return std::mismatch(from + done, end, copy + done).first - from;
    // The host charges a process for each view of a page.
    if (is_in_a_file) AdviseInside(const_cast<uint8_t*>(from + done), end - from - done, MADV_DONTNEED);
  }
  return size;
}

void MoveBytes(uint8_t* to, uint8_t* from, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    const uint64_t count = std::min(kChunkBytes - reinterpret_cast<uintptr_t>(from + done) % kChunkBytes, size - done);
    std::copy_n(from + done, count, to + done);
    if (size >= kChunkBytes) AdviseInside(from + done, count, MADV_DONTNEED);
    done += count;
  }
}

void PrepareToFill(uint8_t* bytes, uint64_t size) {
  constexpr uint64_t kLeastBytes = 8 << 20;
  if (size >= kLeastBytes) AdviseInside(bytes, size, MADV_HUGEPAGE);
}

}  // namespace ascsim
