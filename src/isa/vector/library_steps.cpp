#include "isa/vector/library_steps.h"

namespace ascsim::isa {

// The lanes count bytes.
void ClobberScratch::Decode(Plan& plan) {
  const auto& clobber = plan.As<VectorInstruction>();
  plan.pipe = Pipe::kVector;
  plan.RequireSpace(clobber.dst, Space::kUb);
  plan.Clobber(clobber.dst, 0, clobber.lanes.low);
  plan.DemandAlignment(clobber.dst, clobber.mode == ClobberScratch::kAnywhere ? 1 : kBlockBytes);
}

void Rearrange::Decode(Plan& plan) {
  const auto& move = plan.As<RearrangeInstruction>();
  plan.pipe = Pipe::kVector;
  plan.RequireSpace(move.dst, Space::kUb);
  plan.RequireSpace(move.src, Space::kUb);
  plan.Move(move.dst, move.dst_offset, move.src, move.src_offset, move.run, std::span(move.loops).first(move.rank));
  plan.DemandAlignment(move.dst, move.dst_alignment);
}

}  // namespace ascsim::isa
