// The newest accesses of a log, in forms that take a few steps to add to. Few logs are ever searched, so most of these
// are replaced by later ones before they have to become records.
#pragma once

#include <map>
#include <vector>

#include "base/align.h"
#include "isa/vector/decode_cache.h"
#include "machine/record.h"

namespace ascsim {

class DeferredRecords {
 public:
  bool empty() const { return is_empty_; }
  bool is_full() const { return operands_.size() >= kMostOperands; }

  // A kernel goes round the same places of its local memory, so the next is most often the one that came next before.
  [[gnu::always_inline]] void AddOperand(const isa::OperandFootprint& footprint, uintptr_t address,
                                         const Stamp& stamp) {
    PlacedOperand* operand = operands_.data() + expected_;
    if (operands_.empty() || operand->address != address || operand->footprint != &footprint) [[unlikely]] {
      operand = &FindOperand(footprint, address);
    }
    last_ = expected_;
    expected_ = operand->next;
    if (operand->stamp.time == 0) [[unlikely]] {
      used_.push_back(last_);
    }
    operand->stamp.Assign(stamp);
    is_empty_ = false;
  }

  // Returns false, having done nothing, unless StartScalars has had this line of code since the epoch.
  [[gnu::always_inline]] bool AddScalar(ByteRange bytes, const Stamp& stamp, Time epoch) {
    const uint64_t first = bytes.begin % kLineBytes;
    for (Scalars& scalars : scalars_) {
      if (!scalars.stamp.IsRepeatOf(stamp)) continue;
      if (scalars.stamp.time <= epoch || first + bytes.size() > kLineBytes || scalars.used >= kMostLines) return false;
      scalars.stamp.time = stamp.time;
      scalars.BitsOf(bytes.begin - first) |= LowBits(bytes.size()) << first;
      return true;
    }
    return false;
  }
  // False if the earlier ones have to be taken first.
  bool StartScalars(const Stamp& stamp);

  // Oldest first.
  const std::vector<Record>& Take();

 private:
  static constexpr size_t kMostOperands = 4096;
  static constexpr uint64_t kLineBytes = 64;
  static constexpr size_t kMostLines = 1 << 15;

  struct PlacedOperand {
    uintptr_t address;
    const isa::OperandFootprint* footprint;
    uint32_t next = 0;
    Stamp stamp;  // Its time is 0 once it is taken.
  };

  // The bytes that one line of code has touched in one epoch, as a hash table of bits.
  struct Scalars {
    struct Line {
      uintptr_t address = 0;
      uint64_t bits = 0;
    };

    uint64_t& BitsOf(uintptr_t address) {
      Line& line = lines[SlotOf(address)];
      return line.address == address ? line.bits : Search(address);
    }
    size_t SlotOf(uintptr_t address) const { return (address * 0x9E3779B97F4A7C15) >> shift; }
    uint64_t& Search(uintptr_t address);
    void TakeInto(std::vector<Record>& records);

    Stamp stamp;
    std::vector<Line> lines = std::vector<Line>(16);
    int shift = 60;
    size_t used = 0;
  };

  // It becomes the expected one.
  PlacedOperand& FindOperand(const isa::OperandFootprint& footprint, uintptr_t address);

  bool is_empty_ = true;
  uint32_t last_ = 0;
  uint32_t expected_ = 0;
  std::vector<PlacedOperand> operands_;
  std::vector<Scalars> scalars_;
  std::vector<uint32_t> used_;                                                             // Those that are not taken.
  std::map<std::pair<uintptr_t, const isa::OperandFootprint*>, uint32_t> later_operands_;  // After the first few.
  std::vector<Record> taken_;
};

}  // namespace ascsim
