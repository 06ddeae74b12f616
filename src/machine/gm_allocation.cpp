#include "machine/gm_allocation.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <span>

#include "ascsim/soc.h"
#include "base/fail.h"
#include "base/large_bytes.h"
#include "base/limits.h"
#include "isa/region.h"

namespace ascsim {
namespace {

constexpr size_t kHugePageBytes = 2 << 20;
constexpr size_t kLeastGuardBytes = 32 << 20;
constexpr size_t kLargestEagerBytes = size_t{1} << 30;
constexpr size_t kLargestAllocationBytes = size_t{1} << 37;
constexpr size_t kLeastSharedOutputBytes = 80 << 20;  // A write to a shared page costs more than a copy of it.
constexpr size_t kPoisonFileBytes = 4 << 20;

int OpenPoisonFile() {
  if (FileSizeLimit() < kPoisonFileBytes) {
    Fail("cannot prepare a large tensor in simulated memory: {}", DescribeFailure(EFBIG, Resource::kFile));
  }
  const int file = memfd_create("ascsim-poison", MFD_CLOEXEC);
  const std::vector<uint8_t> poison(64 << 10, kPoisonByte);
  for (size_t done = 0; done < kPoisonFileBytes; done += poison.size()) {
    if (file < 0 || write(file, poison.data(), poison.size()) != std::ssize(poison)) {
      Fail("cannot prepare simulated memory: {}", DescribeFailure(errno, Resource::kFile));
    }
  }
  return file;
}

// Private views of one poisoned file read as poison, and take host memory only where they are written.
void PoisonLazily(uint8_t* data, size_t bytes) {
  static const int file = OpenPoisonFile();
  for (size_t done = 0; done < bytes; done += kPoisonFileBytes) {
    if (mmap(data + done, std::min(kPoisonFileBytes, bytes - done), PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) == MAP_FAILED) {
      FailToMap(bytes, errno);
    }
  }
}

size_t WithinLimit(const std::string& name, size_t bytes) {
  if (bytes > kLargestAllocationBytes) {
    Fail("'{}' needs {} bytes of GM, and the limit for one allocation is {}", name, bytes, kLargestAllocationBytes);
  }
  return bytes;
}

struct LiveAllocations {
  std::mutex mutex;
  std::map<const uint8_t*, std::weak_ptr<GmAllocation>> by_address;
};

std::atomic<bool> gm_has_several_users = false;

void NoteUserOfGm() {
  static const std::thread::id first = std::this_thread::get_id();
  if (first != std::this_thread::get_id()) gm_has_several_users = true;
}

LiveAllocations& Live() {
  static auto* live = new LiveAllocations;  // A user's static buffers may outlive this library's statics.
  return *live;
}

std::vector<ByteRange> SegmentsOfBinary(const void* inside) {
  struct Search {
    uintptr_t address;
    std::vector<ByteRange> segments;
  } search = {reinterpret_cast<uintptr_t>(inside), {}};
  dl_iterate_phdr(
      [](dl_phdr_info* binary, size_t, void* context) {
        auto& [address, segments] = *static_cast<Search*>(context);
        for (const auto& header : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
          const uintptr_t begin = binary->dlpi_addr + header.p_vaddr;
          if (header.p_type == PT_LOAD) segments.push_back({begin, begin + header.p_memsz});
        }
        const ByteRange wanted = {address, address + 1};
        if (std::ranges::none_of(segments, [&](ByteRange range) { return isa::Contains(range, wanted); }))
          segments.clear();
        return segments.empty() ? 0 : 1;
      },
      &search);
  return search.segments;
}

}  // namespace

GmAllocation::GmAllocation(std::string name, size_t bytes, BufferRole role, const void* contents)
    : name_(std::move(name)),
      size_(WithinLimit(name_, bytes)),
      role_(role),
      mapping_(bytes + kGmSlackBytes, kHugePageBytes, kLeastGuardBytes + bytes),
      shadow_(range(), with_slack()) {
  if (contents != nullptr) {
    madvise(data(), mapping_.size(), MADV_HUGEPAGE);
    if (role == BufferRole::kOutput && bytes < kLeastSharedOutputBytes) {
      std::memcpy(data(), contents, bytes);
    } else {
      CopyLazily(data(), static_cast<const uint8_t*>(contents), bytes);
    }
    std::memset(data() + bytes, kPoisonByte, mapping_.size() - bytes);
    return;
  }
  // Most kernels never touch the system's part of the workspace.
  const bool has_system_part = role == BufferRole::kWorkspace && bytes >= kSystemWorkspaceBytes;
  const size_t unused = has_system_part && FileSizeLimit() >= kPoisonFileBytes ? kSystemWorkspaceBytes : 0;
  const size_t lazy = bytes > kLargestEagerBytes ? mapping_.size() : unused;
  if (lazy > 0) PoisonLazily(data(), lazy);
  madvise(data() + lazy, mapping_.size() - lazy, MADV_HUGEPAGE);
  std::memset(data() + lazy, kPoisonByte, mapping_.size() - lazy);
}

bool GmAllocation::BelongsToThisThread() const {
  return creator_ == std::this_thread::get_id() && (role_ != BufferRole::kUnknown || !gm_has_several_users);
}

void GmAllocation::Drain(uint8_t* to) {
  PrepareToFill(to, size_);
  MoveBytes(to, data(), size_);
}

GlobalBuffer::GlobalBuffer(std::string name, size_t bytes, BufferRole role)
    : GlobalBuffer(std::make_unique<GmAllocation>(std::move(name), bytes, role, nullptr)) {}

GlobalBuffer GlobalBuffer::Holding(std::string name, const void* source, size_t bytes, BufferRole role) {
  GlobalBuffer buffer(std::make_unique<GmAllocation>(std::move(name), bytes, role, source));
  buffer.MarkDefined({0, bytes});
  return buffer;
}

GlobalBuffer::GlobalBuffer(std::unique_ptr<GmAllocation> made)
    : allocation_(made.release(), [](GmAllocation* allocation) {
        const std::unique_ptr<GmAllocation> owned(allocation);
        const std::lock_guard lock(Live().mutex);
        Live().by_address.erase(allocation->data());
      }) {
  const std::lock_guard lock(Live().mutex);
  Live().by_address[data()] = allocation_;
}

uint8_t* GlobalBuffer::data() const { return allocation_->data(); }
size_t GlobalBuffer::size() const { return allocation_->size(); }
const std::string& GlobalBuffer::name() const { return allocation_->name(); }

void GlobalBuffer::Write(size_t offset, const void* source, size_t bytes) {
  MarkDefined({offset, offset + bytes});
  if (bytes > 0) std::memmove(data() + offset, source, bytes);
}

void GlobalBuffer::MarkDefined(ByteRange range) {
  if (range.begin > range.end || range.end > size()) {
    Fail("bytes [{}, {}) are outside '{}', which has {} bytes", range.begin, range.end, name(), size());
  }
  NoteUserOfGm();
  GmShadow& shadow = allocation_->shadow();
  const std::lock_guard lock(shadow.mutex);
  shadow.bytes.Define({shadow.range.begin + range.begin, shadow.range.begin + range.end});
  shadow.Refresh();
}

GmView::GmView(const void* image) {
  NoteUserOfGm();
  if (image != nullptr) constants_ = SegmentsOfBinary(image);
  const std::lock_guard lock(Live().mutex);
  allocations_.reserve(Live().by_address.size());
  for (const auto& entry : Live().by_address) {
    if (auto allocation = entry.second.lock()) allocations_.push_back(std::move(allocation));
  }
}

GmAllocation* GmView::Near(uintptr_t address) const {
  const auto found = std::ranges::partition_point(
      allocations_, [&](const auto& allocation) { return allocation->with_guards().end <= address; });
  return found != allocations_.end() && (*found)->with_guards().begin <= address ? found->get() : nullptr;
}

ByteRange GmView::ConstantsAt(uintptr_t address) const {
  for (const ByteRange segment : constants_) {
    if (segment.begin <= address && address < segment.end) return segment;
  }
  return {};
}

}  // namespace ascsim
