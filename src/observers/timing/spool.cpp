#include "observers/timing/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <filesystem>
#include <system_error>

#include "base/fail.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kPlaceBits = 10;
constexpr uint16_t kIsNew = 1 << 15;
constexpr size_t kFixedBytes = offsetof(Step, value);
constexpr size_t kLongestRecord = sizeof(uint16_t) + sizeof(Step);

uint16_t PlaceOf(const Step& step) {
  const uint32_t mixed = step.line + 67 * step.id + 521 * static_cast<uint32_t>(step.action) + 3 * step.calls +
                         5 * step.bytes + (std::bit_cast<uint32_t>(step.amount + 3 * step.stall) >> 12);
  return mixed * 0x9E3779B9 >> (32 - kPlaceBits);
}

bool IsFull(size_t used) { return used + kLongestRecord > Spool::kChunkBytes; }

[[noreturn]] void FailOnSpool(int cause) {
  Fail("timing cannot keep its steps in {}: {}", std::filesystem::temp_directory_path().string(),
       std::generic_category().message(cause));
}

// tmpfile would ignore TMPDIR.
std::FILE* OpenNamelessFile() {
  std::string name = std::filesystem::temp_directory_path() / "ascsim-timing-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) FailOnSpool(errno);
  unlink(name.c_str());
  return fdopen(descriptor, "w+");
}

}  // namespace

Spool::Spool() : file_(OpenNamelessFile(), std::fclose) {}

void Spool::Write(uint64_t chunk, const uint8_t* bytes, size_t size) {
  errno = ENOSPC;  // What a short write means.
  if (pwrite(fileno(file_.get()), bytes, size, static_cast<off_t>(chunk)) != static_cast<ssize_t>(size))
    failure_ = errno;
}

void Spool::Read(uint64_t chunk, uint8_t* bytes) const {
  if (failure_ != 0) FailOnSpool(failure_);
  if (pread(fileno(file_.get()), bytes, kChunkBytes, static_cast<off_t>(chunk)) <= 0) FailOnSpool(errno);
}

StepWriter::StepWriter(Spool& spool)
    : spool_(spool),
      stream_{spool.Reserve()},
      chunk_(stream_.first_chunk),
      bytes_(Spool::kChunkBytes),
      used_(sizeof(chunk_)),
      recent_(1 << kPlaceBits) {}

void StepWriter::Write(const Step& step) {
  if (IsFull(used_)) Flush(spool_.Reserve());
  const uint16_t place = PlaceOf(step);
  const auto append = [&](const void* bytes, size_t size) {
    std::memcpy(&bytes_[used_], bytes, size);
    used_ += size;
  };
  const bool is_new = std::memcmp(&recent_[place], &step, kFixedBytes) != 0;
  const uint16_t code = is_new ? place | kIsNew : place;
  append(&code, sizeof(code));
  if (is_new) {
    recent_[place] = step;
    append(&step, kFixedBytes);
  }
  if (step.HasValue()) append(&step.value, sizeof(step.value));
  ++stream_.steps;
}

void StepWriter::Flush(uint64_t next_chunk) {
  std::memcpy(bytes_.data(), &next_chunk, sizeof(next_chunk));
  spool_.Write(chunk_, bytes_.data(), used_);
  chunk_ = next_chunk;
  used_ = sizeof(chunk_);
}

Stream StepWriter::Finish() {
  Flush(0);
  return stream_;
}

StepReader::StepReader(const Spool& spool, Stream stream)
    : spool_(&spool),
      left_(stream.steps),
      next_chunk_(stream.first_chunk),
      bytes_(left_ > 0 ? Spool::kChunkBytes : 0),
      recent_(left_ > 0 ? 1 << kPlaceBits : 0) {}

const Step& StepReader::Read() {
  const auto take = [&](void* bytes, size_t size) {
    std::memcpy(bytes, &bytes_[used_], size);
    used_ += size;
  };
  if (IsFull(used_)) {
    spool_->Read(next_chunk_, bytes_.data());
    used_ = 0;
    take(&next_chunk_, sizeof(next_chunk_));
  }
  uint16_t code = 0;
  take(&code, sizeof(code));
  Step& step = recent_[code & ~kIsNew];
  if ((code & kIsNew) != 0) take(&step, kFixedBytes);
  if (step.HasValue()) take(&step.value, sizeof(step.value));
  --left_;
  return step;
}

}  // namespace ascsim::timing
