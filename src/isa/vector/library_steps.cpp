#include "isa/vector/library_steps.h"

#include "isa/families.h"

namespace ascsim::isa {
namespace {

// The lanes count bytes.
void DecodeClobber(Plan& plan) {
  const auto& clobber = plan.As<VectorInstruction>();
  plan.pipe = Pipe::kVector;
  plan.RequireSpace(clobber.dst, Space::kUb);
  plan.Spoil(clobber.dst, 0, clobber.lanes.low);
}

void DecodeRearrange(Plan& plan) {
  const auto& move = plan.As<RearrangeInstruction>();
  plan.pipe = Pipe::kVector;
  plan.RequireSpace(move.dst, Space::kUb);
  plan.RequireSpace(move.src, Space::kUb);
  plan.Move(move.dst, move.dst_offset, move.src, move.src_offset, move.run, std::span(move.loops).first(move.rank));
  plan.DemandAlignment(move.dst, move.dst_alignment);
}

constexpr std::array kLibrarySteps = {
    Definition{Opcode::kClobber,
               "use as scratch",
               "Leaves unspecified bytes in a library call's temporary buffer",
               sizeof(VectorInstruction),
               {},
               DecodeClobber},
    Definition{Opcode::kRearrange,
               "move of elements",
               "Copies, repeats or transposes elements for a library call",
               sizeof(RearrangeInstruction),
               {},
               DecodeRearrange},
};

}  // namespace

std::span<const Definition> LibraryStepFamily() { return kLibrarySteps; }

}  // namespace ascsim::isa
