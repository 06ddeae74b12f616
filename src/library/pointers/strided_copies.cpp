// From strides to the gaps and loops of the copy instructions.
#include "pointers/strided_copies.h"

#include <algorithm>

#include "basic/cube_calls.h"
#include "machine/core.h"

namespace ascsim::pointers {
namespace {

struct MultiCopyState {
  MultiCopyInstruction next{{Opcode::kMultiCopy, Site()}};
};

// In UB, bursts either start on blocks, or follow one another without a gap.
CopyInstruction CopyOfBursts(Site site, const Operand& dst, const Operand& src, const Bursts& bursts,
                             uint64_t padded_bytes) {
  const bool has_stride = bursts.count > 1;
  const bool is_compact = has_stride && bursts.ub_stride % kBlockBytes != 0;
  if (is_compact && bursts.ub_stride != bursts.bytes)
    FailBadArgument("the stride in UB must be a multiple of 32 bytes, unless it equals len_burst", site);
  const auto blocks = static_cast<int64_t>((padded_bytes + kBlockBytes - 1) / kBlockBytes);
  const int64_t ub_gap = has_stride && !is_compact ? bursts.ub_stride / kBlockBytes - blocks : 0;
  const int64_t gm_gap = has_stride ? static_cast<int64_t>(bursts.gm_stride - bursts.bytes) : 0;
  const bool to_gm = dst.space == Space::kGm;
  return {{is_compact ? Opcode::kCompactCopy : Opcode::kDataCopyPad, site},
          dst,
          src,
          bursts.count,
          bursts.bytes,
          to_gm ? ub_gap : gm_gap,
          to_gm ? gm_gap : ub_gap};
}

uint32_t ElementBytesOf(Pointer pointer) {
  return pointer.type == DType::kOpaque ? 1 : static_cast<uint32_t>(ByteSize(pointer.type, 1));
}

// With the loops as they are now.
LoopModeInstruction LoopModeFor(Site site, Space to) {
  LoopModeInstruction mode{{Opcode::kSetLoopMode, site}, to == Space::kGm, {}};
  const auto& loops = Core::Current().plan().registers.copy_loops[mode.to_gm ? 1 : 0];
  for (size_t i = 0; i < loops.size(); ++i) {
    const auto in_ub = static_cast<uint64_t>(loops[i].ub_stride);
    const auto in_gm = static_cast<uint64_t>(loops[i].gm_stride);
    mode.loops[i] = {static_cast<uint32_t>(loops[i].count), mode.to_gm ? in_ub : in_gm, mode.to_gm ? in_gm : in_ub};
  }
  return mode;
}

CopyInstruction LoadOfBursts(Site site, Space to, Pointer dst, Pointer src, const Bursts& bursts,
                             BurstPadding padding) {
  const uint32_t element = ElementBytesOf(dst);
  const uint32_t added = (padding.left + padding.right) * element;
  CopyInstruction copy = CopyOfBursts(site, dst.In(to), src.In(Space::kGm), bursts, bursts.bytes + added);
  if (added > 0 && copy.opcode == Opcode::kCompactCopy)
    FailUnsupported(to == Space::kUb ? "asc_copy_gm2ub_align that pads bursts which have no gaps in UB"
                                     : "asc_copy_gm2l1_align that pads bursts which have no gaps in L1",
                    site);
  if (added > 0 && !padding.is_constant)
    FailUnsupported(to == Space::kUb ? "asc_copy_gm2ub_align with padding but without enable_constant_pad"
                                     : "asc_copy_gm2l1_align with padding but without data_select_bit",
                    site);
  copy.element_bytes = element;
  copy.left_padding = padding.left;
  copy.right_padding = padding.right;
  // DataCopyPad fills the last block with the constant only if some padding is asked for.
  if (added == 0 && padding.is_constant && copy.opcode == Opcode::kDataCopyPad)
    copy.right_padding = (0 - bursts.bytes) % kBlockBytes / element;
  return copy;
}

}  // namespace

void LoadBursts(Site site, Pointer dst, Pointer src, const Bursts& bursts, BurstPadding padding) {
  Issue(LoadOfBursts(site, Space::kUb, dst, src, bursts, padding));
}

void LoadBurstsToL1(Site site, Pointer dst, Pointer src, const Bursts& bursts, BurstPadding padding) {
  const facade::CubeRegisters& registers = facade::ThisCubesRegisters();
  CopyInstruction first = LoadOfBursts(site, Space::kL1, dst, src, bursts, padding);
  first.has_pad_value = padding.is_constant;
  first.pad_value = registers.copy_pad_value;
  const auto& [inner, outer] = registers.copy_loops;
  for (uint64_t j = 0; j < outer.count; ++j) {
    for (uint64_t i = 0; i < inner.count; ++i) {
      CopyInstruction copy = first;
      copy.dst.address += j * outer.dst_stride + i * inner.dst_stride;
      copy.src.address += j * outer.src_stride + i * inner.src_stride;
      Issue(copy);
    }
  }
}

void StoreBursts(Site site, Pointer dst, Pointer src, const Bursts& bursts) {
  Issue(CopyOfBursts(site, dst.In(Space::kGm), src.In(Space::kUb), bursts, bursts.bytes));
}

void SetLoopCounts(Site site, Space to, uint64_t inner, uint64_t outer) {
  LoopModeInstruction mode = LoopModeFor(site, to);
  // A count that is too large stays so, and the instruction refuses it.
  mode.loops[0].count = static_cast<uint32_t>(std::min<uint64_t>(inner, UINT32_MAX));
  mode.loops[1].count = static_cast<uint32_t>(std::min<uint64_t>(outer, UINT32_MAX));
  Issue(mode);
}

void SetLoopStrides(Site site, Space to, uint32_t loop, uint64_t src_stride, uint64_t dst_stride) {
  LoopModeInstruction mode = LoopModeFor(site, to);
  mode.loops[loop].src_stride = src_stride;
  mode.loops[loop].dst_stride = dst_stride;
  Issue(mode);
}

MultiCopyInstruction& MultiCopyRegisters() { return Core::Current().State<MultiCopyState>().next; }

void CopyAlongAxes(Site site, Pointer dst, Pointer src, const uint32_t (&sizes)[MultiCopyInstruction::kMaxRank],
                   BurstPadding innermost) {
  MultiCopyInstruction copy = MultiCopyRegisters();
  copy.site = site;
  copy.dst = dst.In(Space::kUb);
  copy.src = src.In(Space::kGm);
  copy.element_bytes = ElementBytesOf(dst);
  copy.pads_with_nearest = !innermost.is_constant;
  for (uint32_t i = 0; i < MultiCopyInstruction::kMaxRank; ++i) copy.axes[i].size = sizes[i];
  copy.axes[0].left_padding = innermost.left;
  copy.axes[0].right_padding = innermost.right;
  Issue(copy);
}

}  // namespace ascsim::pointers
