#include "observers/ranges/lane_batches.h"

#include <cstring>

namespace ascsim::ranges {

LaneBatches::LaneBatches(Step& step)
    : step_(step), vector_(step.plan().As<VectorInstruction>()), grid_(isa::GridOf(step.plan())) {
  const bool are_independent = RepeatsAreIndependent();
  if (are_independent) batch_ = kMostRepeats;
  step.Open(!are_independent);
}

bool LaneBatches::RepeatsAreIndependent() const {
  if (grid_.AllRepeats() == 1) return true;
  if (!isa::OverlapIsHarmless(step_.plan())) return false;
  const Operand& dst = vector_.dst;
  bool is_in_place = false;
  for (int i = 0; i < step_.plan().definition->shape.sources; ++i)
    is_in_place |= isa::SourceOf(vector_, i).address == dst.address;
  uint32_t lanes = 0;
  grid_.mask.ForEachRun([&](uint32_t, uint32_t end) { lanes = end; });
  return !is_in_place || grid_.Offset(dst, 1, 0) > grid_.Offset(dst, 0, lanes - 1);
}

bool LaneBatches::HasNoGaps(const Operand& operand) const {
  if (grid_.dense) return true;
  return grid_.mask == isa::FirstLanes(grid_.width) && operand.block_stride == 1 &&
         (repeats_ == 1 || uint64_t{operand.repeat_stride} * kBlockBytes == ByteSize(operand.type, grid_.width));
}

const uint8_t* LaneBatches::Fetch(const Operand& operand, End end, uint8_t* buffer) {
  const Operand moved = operand + static_cast<int64_t>(step_.Shift(step_.PlaceOf(operand), end));
  if (HasNoGaps(operand)) return reinterpret_cast<const uint8_t*>(moved.address + grid_.Offset(moved, first_, 0) / 8);
  const uint64_t pitch = ByteSize(operand.type, grid_.width);
  if (grid_.mask != isa::FirstLanes(grid_.width)) std::memset(buffer, 0, repeats_ * pitch);
  for (uint64_t i = 0; i < repeats_; ++i) isa::GatherRepeat(grid_, moved, first_ + i, buffer + i * pitch);
  return buffer;
}

void LaneBatches::Store(End end, const uint8_t* results) {
  const Operand dst = vector_.dst + static_cast<int64_t>(step_.Shift(step_.PlaceOf(vector_.dst), end));
  if (HasNoGaps(dst)) {
    std::memcpy(reinterpret_cast<void*>(dst.address + grid_.Offset(dst, first_, 0) / 8), results,
                ByteSize(dst.type, count));
    return;
  }
  for (uint64_t i = 0; i < repeats_; ++i)
    isa::ScatterRepeat(grid_, dst, first_ + i, results + i * ByteSize(dst.type, grid_.width));
}

bool LaneBatches::Next() {
  if (repeats_ > 0) {
    Store(End::kLow, low);
    Store(End::kHigh, high);
  }
  first_ += repeats_;
  repeats_ = std::min(batch_, grid_.AllRepeats() - first_);
  if (repeats_ == 0) return false;
  count = repeats_ * grid_.width - (first_ + repeats_ > grid_.repeats ? grid_.width - grid_.tail : 0);
  for (int i = 0; i < step_.plan().definition->shape.sources; ++i) {
    const Operand& operand = isa::SourceOf(vector_, i);
    const uint8_t* lows = Fetch(operand, End::kLow, gathered_[i][0]);
    sources[i] = {lows, step_.PlaceOf(operand).is_open ? Fetch(operand, End::kHigh, gathered_[i][1]) : lows};
  }
  return true;
}

}  // namespace ascsim::ranges
