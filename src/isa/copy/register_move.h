// Moves of a few bytes between UB and the result registers.
#pragma once

#include "isa/definition.h"

namespace ascsim::isa {

template <Pipe kPipe>
struct RegisterMoving {
  using Operands = CopyInstruction;

  static void Decode(Plan& plan);
};

struct MoveRegister : RegisterMoving<Pipe::kVector> {
  static constexpr Heading kHeading = {Opcode::kMoveRegister, "SetCmpMask or GetCmpMask",
                                       "Copies between UB and a register of the vector unit"};
  static constexpr Shape kShape = {Section::kCompare};
};

struct ScalarMove : RegisterMoving<Pipe::kScalar> {
  static constexpr Heading kHeading = {Opcode::kScalarMove, "scalar copy", "Copies one result inside a reduction"};
  static constexpr Shape kShape = {Section::kScalar};
};

}  // namespace ascsim::isa
