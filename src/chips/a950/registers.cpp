#include "chips/a950/a950.h"

namespace ascsim::chips::a950 {

void AddRegisters(isa::InstructionSet& /*a950*/) {}

}  // namespace ascsim::chips::a950
