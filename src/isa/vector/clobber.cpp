// What a library call leaves in the buffers that the device uses for its intermediate values.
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

constexpr std::array kClobbers = {Definition{Opcode::kClobber,
                                             "use as scratch",
                                             "Leaves unspecified bytes in a library call's temporary buffer",
                                             sizeof(VectorInstruction),
                                             {},
                                             DecodeClobber}};

}  // namespace

std::span<const Definition> ClobberFamily() { return kClobbers; }

}  // namespace ascsim::isa
