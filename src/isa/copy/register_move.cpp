#include "isa/copy/register_move.h"

namespace ascsim::isa {

template <Pipe kPipe>
void RegisterMoving<kPipe>::Decode(Plan& plan) {
  const auto& move = plan.As<CopyInstruction>();
  plan.pipe = kPipe;
  plan.Move(move.dst, 0, move.src, 0, move.burst_bytes);
  for (const Operand* operand : {&move.dst, &move.src}) {
    if (operand->space != Space::kResults) plan.RequireSpace(*operand, Space::kUb);
    plan.DemandAlignment(*operand, kPipe == Pipe::kVector ? 16 : ByteSize(operand->type, 1));
  }
}

template struct RegisterMoving<Pipe::kVector>;
template struct RegisterMoving<Pipe::kScalar>;

}  // namespace ascsim::isa
