// The simulated global memory (GM).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ascsim {

// What unwritten memory holds. Repeated, it is finite in half, bfloat16 and float.
inline constexpr uint8_t kPoisonByte = 0x4B;

// Bytes after each allocation that a kernel may overrun with only a warning.
inline constexpr size_t kGmSlackBytes = 512;

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool operator==(const ByteRange& other) const { return begin == other.begin && end == other.end; }
};

// How a kernel is meant to use an allocation. The checks report a write to an input.
enum class BufferRole : uint8_t { kUnknown, kInput, kOutput, kWorkspace, kTiling };

class GmAllocation;

// A shared handle to one allocation, which starts out poisoned. Large ones take host memory only where they are
// written. Kernels can reach every allocation that is alive when their launch starts.
class GlobalBuffer {
 public:
  // `name` appears in diagnostics. Throws Error if the host cannot map that many bytes.
  GlobalBuffer(std::string name, size_t bytes, BufferRole role = BufferRole::kUnknown);

  // Starts out with these bytes, as defined ones. They must not change while the buffer lives.
  static GlobalBuffer Holding(std::string name, const void* source, size_t bytes,
                              BufferRole role = BufferRole::kUnknown);

  uint8_t* data() const;
  size_t size() const;
  const std::string& name() const;

  // Copies host bytes in, and marks them as defined.
  void Write(size_t offset, const void* source, size_t bytes);

  // Marks bytes that the host wrote through data() as defined.
  void MarkDefined(ByteRange range);

  GmAllocation& allocation() const { return *allocation_; }

 private:
  explicit GlobalBuffer(std::unique_ptr<GmAllocation> made);

  std::shared_ptr<GmAllocation> allocation_;
};

}  // namespace ascsim
