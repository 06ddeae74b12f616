#include "library/high_level/device_passes.h"

#include <algorithm>

#include "base/align.h"
#include "library/high_level/value.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kLanesOfFloat = PerRepeat(DType::kFloat32);

// Brcb spreads the statistics of this many rows at a time.
constexpr uint32_t kRowGroup = 8;

}  // namespace

DevicePasses::DevicePasses(Call& call, const SoftMaxRoutine& routine, const SoftMaxLayout& layout, uint32_t tiled_rows)
    : call_(call), routine_(routine), layout_(layout), pass_(tiled_rows) {
  // SimpleSoftMax of floats is one pass with no scratch.
  if (routine.id == CallId::kSimpleSoftMax && !is_half()) {
    pass_ = layout.rows;
    return;
  }
  if (pass_ == 0) pass_ = std::max(RowsThatFit(), 1U);
  call.NeedTmp(ScratchFloats() * sizeof(float), (is_half() ? uint64_t{pass_} * layout.columns : 1) * sizeof(float));
  if (layout.is_nz) return;
  layout.in_basic_blocks ? CheckBasicBlocks() : CheckRows();
  if (layout.has_dense_statistics) CheckDenseStatistics();
}

uint32_t DevicePasses::RowsThatFit() const {
  const uint32_t rows = layout_.rows;
  const uint32_t columns = layout_.columns;
  const uint32_t statistic = PerBlock(routine_.statistic);
  const uint32_t floats = call_.TmpBytes() / sizeof(float);
  if (layout_.is_nz || routine_.id == CallId::kSoftmaxFlashV3) return 1;  // Their own passes are not modelled.
  uint32_t per_row = statistic + kLanesOfFloat + (is_half() ? columns : 0);
  switch (routine_.id) {
    case CallId::kSoftmaxFlashV2:
      return AscendC::SoftMaxFlashV2TilingFunc({rows, columns}, ByteSize(layout_.type, 1),
                                               ByteSize(routine_.statistic, 1), call_.TmpBytes(), routine_.is_update,
                                               layout_.in_basic_blocks, false, layout_.has_dense_statistics)
          .splitM;
    case CallId::kSoftmaxFlash: per_row = statistic * (routine_.is_update ? 4 : 2) + 2 * columns; break;
    case CallId::kSoftmaxGrad:
    case CallId::kSoftmaxGradFront:
      per_row = kLanesOfFloat + columns * (is_half() ? 3 : 1) + statistic * (routine_.sums_only && !is_half() ? 1 : 2);
      break;
    default: break;
  }
  const uint32_t pass = std::min(floats / per_row, rows);
  if (layout_.in_basic_blocks && !layout_.is_constant) return BasicBlockPass(rows, columns, pass);
  return routine_.id == CallId::kSoftmaxFlash ? pass : AlignedPass(rows, pass);
}

// No more than the device uses, and all of it where the vendor's own sizes fall short.
uint64_t DevicePasses::ScratchFloats() const {
  const uint64_t copy = uint64_t{pass_} * layout_.columns;
  const uint64_t widened = is_half() ? copy : 0;
  const uint64_t groups = RoundUp(pass_, kRowGroup);
  const uint64_t statistic = PerBlock(routine_.statistic);
  if (layout_.is_nz || routine_.id == CallId::kSimpleSoftMax) return widened;
  if (is_flash_update()) return 2 * copy + (is_half() || !layout_.in_basic_blocks ? 4 : 3) * statistic * pass_;
  if (routine_.id == CallId::kSoftmaxGrad || routine_.id == CallId::kSoftmaxGradFront)
    return is_half() ? 3 * copy : copy;
  if (layout_.has_dense_statistics && routine_.is_update && is_half()) {
    const uint64_t widened_statistics = groups * (routine_.statistic == DType::kFloat16 ? 3 : 1);
    const uint64_t maxima = layout_.in_basic_blocks ? groups * kRowGroup : pass_ * statistic;
    return copy + widened_statistics + maxima + (layout_.live_columns < kLanesOfFloat ? 0 : pass_ * kLanesOfFloat);
  }
  if (layout_.in_basic_blocks) return widened + std::max(uint64_t{pass_} * kLanesOfFloat, groups * statistic);
  return widened + (layout_.live_columns < kLanesOfFloat ? pass_ : pass_ * kLanesOfFloat);
}

void DevicePasses::CheckBasicBlocks() const {
  const uint32_t repeats = pass_ * layout_.columns / kLanesOfFloat;
  const bool counts_lanes = layout_.has_dense_statistics && pass_ <= kMostRepeats;
  if (tail() != 0) {
    call_.Quirk(
        fmt::format("has passes of {} rows in basic blocks, for which the vendor's code skips the last {} of {} rows",
                    pass_, tail(), layout_.rows),
        "use basic blocks only if IsBasicBlockInSoftMax allows the tiling");
  } else if ((repeats > kMostRepeats && !counts_lanes) || (pass_ > 1 && layout_.columns / kRowGroup > kMostRepeats)) {
    call_.Quirk(
        fmt::format(
            "has passes of {}x{} in basic blocks, but the vendor's code keeps their repeats and strides in 8 bits",
            pass_, layout_.columns),
        "keep a row below 2048 elements and a pass below 16384; a smaller workspace gives shorter passes");
  } else if (pass_ % kRowGroup != 0 && routine_.is_update &&
             (!is_flash_update() ||
              (routine_.statistic == DType::kFloat16 && pass_ * layout_.columns < 4 * kLanesOfFloat))) {
    call_.Quirk(
        fmt::format("has passes of {} rows in basic blocks, in which the vendor's code for an update overwrites "
                    "values that it still needs",
                    pass_),
        "give the tiling function a workspace for at least 8 rows");
  }
}

void DevicePasses::CheckRows() const {
  if (routine_.id == CallId::kSoftmaxFlashV3 && !routine_.is_update && pass_ > kRowGroup) {
    call_.Quirk(
        fmt::format("has passes of {} rows on its first step, where the vendor's code stores the means of only 8",
                    pass_),
        "give the tiling function a workspace for at most 8 rows");
  }
  const uint32_t assumed_pitch = RoundUp(layout_.live_columns, kRowGroup);
  if (layout_.is_constant && pass_ > 1 && assumed_pitch != layout_.columns && routine_.id != CallId::kSimpleSoftMax) {
    call_.Quirk(
        fmt::format(
            "has rows that are {} apart, but with a constant oriSrcK of {} the vendor's code reduces them {} apart",
            layout_.columns, layout_.live_columns, assumed_pitch),
        "leave oriSrcM and oriSrcK of the SoftmaxConfig at 0");
  }
}

void DevicePasses::CheckDenseStatistics() const {
  if (pass_ < layout_.rows && pass_ % PerBlock(routine_.is_update ? layout_.type : routine_.statistic) != 0) {
    call_.Report(
        Code::kMisaligned, Severity::kWarning,
        fmt::format("has passes of {} rows, so the dense statistics of the second do not start on a block", pass_),
        "give the tiling function a workspace for at least 16 rows, and set isFlashOutputBrc");
  }
  if (layout_.in_basic_blocks || routine_.is_update || !is_half()) return;
  if (routine_.statistic == DType::kFloat32) {
    call_.Quirk(
        "of halves with dense float statistics is on its first step, where the vendor's code puts its scratch "
        "inside its own copy of the source",
        "use basic blocks or statistics of half, or start with an update from a sum of 0 and the lowest maximum");
  } else if (last_rows() == 1 && layout_.live_columns >= kLanesOfFloat) {
    call_.Quirk(
        "of halves with dense statistics has a pass of one row, in which the vendor's code overwrites the maximum "
        "with the sum",
        "pad the rows so that the last pass has at least two");
  }
}

void DevicePasses::WritePast(std::initializer_list<TensorArgument> statistics) const {
  if (layout_.is_nz) return;
  for (const TensorArgument& statistic : statistics) {
    if (layout_.has_dense_statistics) {
      const bool is_direct = !routine_.is_update && !layout_.in_basic_blocks && statistic.type() == DType::kFloat32;
      if (!is_direct || last_rows() != 1 || layout_.live_columns < kLanesOfFloat) continue;
      call_.WritePast(statistic, layout_.rows * sizeof(float), kBlockBytes - sizeof(float), "for a pass of one row");
    } else if (layout_.in_basic_blocks && !is_flash_update()) {
      // Statistics of half leave the vector unit one repeat of floats at a time.
      const uint32_t group = statistic.type() == DType::kFloat16 ? kRowGroup / 2 : kRowGroup;
      call_.WritePast(
          statistic, uint64_t{layout_.rows} * kBlockBytes, uint64_t{RoundUp(pass_, group) - pass_} * kBlockBytes,
          "in basic blocks if a pass is not whole groups of 8 rows; give the tiling function a larger workspace");
    }
  }
}

}  // namespace ascsim::library
