#include "machine/deferred_records.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ascsim {

DeferredRecords::PlacedOperand& DeferredRecords::FindOperand(const isa::OperandFootprint& footprint,
                                                             uintptr_t address) {
  constexpr size_t kFew = 32;
  if (operands_.empty()) {
    operands_.reserve(kFew / 2);
    used_.reserve(kFew / 2);
  }
  const size_t few = std::min(operands_.size(), kFew);
  expected_ = 0;
  while (expected_ < few && (operands_[expected_].address != address || operands_[expected_].footprint != &footprint))
    ++expected_;
  if (expected_ == kFew) expected_ = later_operands_.try_emplace({address, &footprint}, operands_.size()).first->second;
  if (expected_ == operands_.size()) operands_.push_back({address, &footprint});
  operands_[last_].next = expected_;
  return operands_[expected_];
}

uint64_t& DeferredRecords::Scalars::Search(uintptr_t address) {
  size_t slot = SlotOf(address);
  while (lines[slot].address != address && lines[slot].address != 0) slot = (slot + 1) & (lines.size() - 1);
  if (lines[slot].address == address) return lines[slot].bits;
  if (4 * used < lines.size()) {
    ++used;
    lines[slot].address = address;
    return lines[slot].bits;
  }
  used = 0;
  --shift;
  for (const Line line : std::exchange(lines, std::vector<Line>(2 * lines.size()))) {
    if (line.address != 0) Search(line.address) = line.bits;
  }
  return Search(address);
}

// Runs of one length at even distances make one record.
void DeferredRecords::Scalars::TakeInto(std::vector<Record>& records) {
  std::erase_if(lines, [](Line line) { return line.bits == 0; });
  std::ranges::sort(lines, {}, &Line::address);
  ByteRange first_run;
  isa::Axis runs = {0, 0};
  const auto add = [&](ByteRange run) {
    if (runs.count == 1) runs.stride = static_cast<int64_t>(run.begin - first_run.begin);
    if (runs.count > 0 && run.size() == first_run.size() && run.begin == first_run.begin + runs.count * runs.stride) {
      ++runs.count;
      return;
    }
    if (runs.count > 0) records.push_back({stamp, StridedSet(first_run)});
    if (runs.count > 1) records.back().footprint.Repeat(runs);
    first_run = run;
    runs.count = run.size() > 0 ? 1 : 0;
  };
  ByteRange run;
  for (auto [address, bits] : lines) {
    while (bits != 0) {
      const uint64_t first = std::countr_zero(bits);
      const uint64_t end = first + std::countr_one(bits >> first);
      bits &= ~LowBits(end);
      if (run.end != address + first) add(std::exchange(run, {address + first, 0}));
      run.end = address + end;
    }
  }
  add(run);
  add({});
}

bool DeferredRecords::StartScalars(const Stamp& stamp) {
  constexpr size_t kMostLinesOfCode = 16;
  const auto is_same = [&](const Scalars& scalars) { return scalars.stamp.IsRepeatOf(stamp); };
  if (scalars_.size() == kMostLinesOfCode || std::ranges::any_of(scalars_, is_same)) return false;
  scalars_.push_back({stamp});
  is_empty_ = false;
  return true;
}

const std::vector<Record>& DeferredRecords::Take() {
  taken_.clear();
  std::ranges::sort(used_, {}, [&](uint32_t index) { return operands_[index].stamp.time; });
  for (const uint32_t index : used_) {
    PlacedOperand& operand = operands_[index];
    for (const isa::Access& part : operand.footprint->parts) {
      StridedSet set(part);
      set.begin += operand.address;
      set.end += operand.address;
      taken_.push_back({operand.stamp, set});
    }
    operand.stamp.time = 0;
  }
  std::ranges::sort(scalars_, {}, [](const Scalars& scalars) { return scalars.stamp.time; });
  for (Scalars& scalars : scalars_) scalars.TakeInto(taken_);
  used_.clear();
  scalars_.clear();
  is_empty_ = true;
  return taken_;
}

}  // namespace ascsim
