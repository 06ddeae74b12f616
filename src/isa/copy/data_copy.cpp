#include "isa/copy/data_copy.h"

#include "base/align.h"
#include "isa/copy/multi_copy.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

constexpr int64_t kMostBursts = 4095;
constexpr int64_t kMostPaddedBurstBytes = (1 << 21) - 1;

// From the start of one burst to the start of the next.
int64_t BurstPitch(const Operand& operand, uint64_t bytes, int64_t gap) {
  if (operand.space == Space::kGm) return static_cast<int64_t>(bytes) + gap;
  return static_cast<int64_t>(RoundUp(bytes, kBlockBytes)) + gap * kBlockBytes;
}

void DecodeRoute(Plan& plan, const CopyInstruction& copy) {
  plan.pipe = RequireRoute(plan, copy.dst, copy.src);
  plan.RequireRange("blockCount", copy.bursts, 0, kMostBursts);
  if (copy.dst.space == Space::kGm) plan.behaviour = AtomicEvidence(plan);
}

// Each burst lands on a block boundary, after its left padding, and the rest of its last block is overwritten too.
void DecodePaddedLoad(Plan& plan, const CopyInstruction& copy) {
  const uint32_t element = copy.element_bytes;
  const int64_t left = int64_t{copy.left_padding} * element;
  const int64_t right = int64_t{copy.right_padding} * element;
  plan.RequireRange("leftPadding, in bytes,", left, 0, kBlockBytes);
  plan.RequireRange("rightPadding, in bytes,", right, 0, kBlockBytes);
  const int64_t data_end = left + static_cast<int64_t>(copy.burst_bytes);
  const uint64_t padded = RoundUp(data_end + right, kBlockBytes);
  const Loop bursts = {copy.bursts, BurstPitch(copy.dst, padded, copy.dst_gap),
                       BurstPitch(copy.src, copy.burst_bytes, copy.src_gap)};
  plan.Move(copy.dst, left, copy.src, 0, copy.burst_bytes, {bursts});

  const bool has_value = left + right > 0 ? copy.has_pad_value || plan.registers.has_pad_value
                                          : copy.has_pad_value && InstructionsOf(*plan.soc).pads_every_tail;
  const uint64_t value = copy.has_pad_value ? copy.pad_value : plan.registers.pad_value;
  const auto pad = [&](int64_t offset, uint64_t bytes) {
    if (has_value) return plan.Fill(copy.dst, offset, bytes, value, element, {{bursts.count, bursts.dst_stride}});
    plan.Clobber(copy.dst, offset, bytes, {{bursts.count, bursts.dst_stride}});
  };
  pad(0, left);
  const uint64_t rest = padded - data_end;
  if (left + right == 0 && !has_value && copy.burst_bytes % element == 0) {
    // With no padding asked for, the device repeats the burst's first element.
    plan.Move(copy.dst, data_end, copy.src, 0, element, {{rest / element, element, 0}, bursts});
  } else {
    pad(data_end, rest);
  }
}

}  // namespace

void DataCopy::Decode(Plan& plan) {
  const auto& copy = plan.As<CopyInstruction>();
  DecodeRoute(plan, copy);
  const uint64_t bytes = copy.burst_bytes / kBlockBytes * kBlockBytes;
  if (bytes != copy.burst_bytes) {
    plan.warnings.push_back({Code::kMisaligned, Severity::kWarning,
                             fmt::format("DataCopy of {} bytes copies only {}, because it rounds down to whole blocks",
                                         copy.burst_bytes, bytes),
                             "round the count up to 32 bytes, or use DataCopyPad"});
  }
  plan.Move(copy.dst, 0, copy.src, 0, bytes,
            {{copy.bursts, BurstPitch(copy.dst, bytes, copy.dst_gap), BurstPitch(copy.src, bytes, copy.src_gap)}});
  RepeatInLoopMode(plan);
}

void DataCopyPad::Decode(Plan& plan) {
  const auto& copy = plan.As<CopyInstruction>();
  DecodeRoute(plan, copy);
  plan.RequireRange("blockLen", static_cast<int64_t>(copy.burst_bytes), 0, kMostPaddedBurstBytes);
  plan.RequireRange("the element size", copy.element_bytes, 1, 8);
  if (copy.burst_bytes == 0) return plan.AddIdle({&copy.dst, &copy.src});
  if (copy.src.space == Space::kGm) {
    DecodePaddedLoad(plan, copy);
    plan.DemandAlignment(copy.src, 1);
  } else {
    plan.RequireSpace(copy.dst, Space::kGm);
    plan.Move(copy.dst, 0, copy.src, 0, copy.burst_bytes,
              {{copy.bursts, BurstPitch(copy.dst, copy.burst_bytes, copy.dst_gap),
                BurstPitch(copy.src, copy.burst_bytes, copy.src_gap)}});
    plan.DemandAlignment(copy.dst, 1);
  }
  RepeatInLoopMode(plan);
}

}  // namespace ascsim::isa
