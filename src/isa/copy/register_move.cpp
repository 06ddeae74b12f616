// Moves of a few bytes between UB and the result registers.
#include "isa/families.h"

namespace ascsim::isa {
namespace {

template <Pipe kPipe>
void DecodeRegisterMove(Plan& plan) {
  const auto& move = plan.As<CopyInstruction>();
  plan.pipe = kPipe;
  plan.Move(move.dst, 0, move.src, 0, move.burst_bytes);
  for (const Operand* operand : {&move.dst, &move.src}) {
    if (operand->space != Space::kResults) plan.RequireSpace(*operand, Space::kUb);
    plan.DemandAlignment(*operand, kPipe == Pipe::kVector ? 16 : ByteSize(operand->type, 1));
  }
}

constexpr std::array kRegisterMoves = {
    Definition{Opcode::kMoveRegister,
               "SetCmpMask or GetCmpMask",
               "Copies between UB and a register of the vector unit",
               sizeof(CopyInstruction),
               {},
               DecodeRegisterMove<Pipe::kVector>},
    Definition{Opcode::kScalarMove,
               "scalar copy",
               "Copies one result inside a reduction",
               sizeof(CopyInstruction),
               {},
               DecodeRegisterMove<Pipe::kScalar>},
};

}  // namespace

std::span<const Definition> RegisterMoveFamily() { return kRegisterMoves; }

}  // namespace ascsim::isa
