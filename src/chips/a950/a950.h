// The families of the Ascend950's rows.
#pragma once

#include "chips/costs.h"
#include "chips/library.h"
#include "isa/instruction_set.h"

namespace ascsim::chips::a950 {

void AddVectorUnit(isa::InstructionSet& a950);
void AddCasts(isa::InstructionSet& a950);
void AddRegisters(isa::InstructionSet& a950);
void AddCube(isa::InstructionSet& a950);
void AddMatmul(Library& a950);
void AddHighLevelCalls(Library& a950);
Costs Timing();

}  // namespace ascsim::chips::a950
