// The ranges of one local memory or GM allocation: two more copies of it, for the low ends and for the high ones.
//
// An instruction can so be run on either copy by moving its operands. Only granules with kHasEnds are kept up to date.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "isa/region.h"
#include "machine/mapping.h"
#include "observers/ranges/tag.h"

namespace ascsim::ranges {

// kModel is the memory itself.
enum class End : uint8_t { kLow, kHigh, kModel };

// Ranges of bytes are host addresses in the memory itself. What lies outside it is ignored.
class RangeMemory {
 public:
  static constexpr uint64_t kGranule = 32;

  RangeMemory(ByteRange range, bool is_shared) : range_(range), is_shared_(is_shared) {}

  // For another core's memory of the same size.
  void Reuse(uintptr_t base);

  ByteRange range() const { return range_; }
  bool is_used() const { return is_used_.load(std::memory_order_acquire); }

  // What takes an address to that of an end, once something was opened.
  uintptr_t Shift(End end) const {
    return end == End::kModel
               ? 0
               : reinterpret_cast<uintptr_t>(copies_->data()) + stride_ * (end == End::kHigh) - range_.begin;
  }
  uint8_t* At(End end, uintptr_t address) const { return reinterpret_cast<uint8_t*>(address + Shift(end)); }

  Tag Join(ByteRange bytes);

  // Makes sure that these bytes have their ends stored.
  void Open(ByteRange bytes);

  // As Open, for bytes whose ends are about to be written.
  void OpenEdges(ByteRange bytes);

  // After a write. Without kHasEnds in `tag`, the bytes now have one value.
  void Assign(ByteRange bytes, Tag tag);

  // Adds to the tags of bytes that are open.
  void Mark(ByteRange bytes, Tag tag);

  // Turns the ends that were written as another type into ends of this one.
  void ViewAs(ByteRange bytes, DType type);

  // Leaves only these views to the granules that lie within the bytes.
  void NarrowViews(ByteRange bytes, Tag views);

 private:
  std::unique_lock<std::mutex> Lock() { return is_shared_ ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>(); }
  void Map();
  ByteRange GranulesOf(ByteRange bytes) const;
  void CopyToEnds(ByteRange bytes);
  void Reinterpret(uint64_t granule, DType from, DType to);
  void AssignPart(uint64_t granule, ByteRange bytes, Tag tag);
  uintptr_t AddressOf(uint64_t granule) const { return range_.begin + granule * kGranule; }

  ByteRange range_;
  const bool is_shared_;
  std::atomic<bool> is_used_ = false;
  std::mutex mutex_;
  std::optional<Mapping> copies_;  // The low ends, the high ends and the tags.
  uint64_t stride_ = 0;
  Tag* tags_ = nullptr;
  uint64_t tagged_ = 0;  // No granule from here on has a tag.
};

}  // namespace ascsim::ranges
