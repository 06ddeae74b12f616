// This build has no platform to ask. Outside a program, that describes the default chip.
#include "ascsim/soc.h"
#include "chips/library.h"
#include "host/library/shapes.h"

bool ascsim::op::sizing::IsOnRegisters() { return FindSoc().architecture->library->loops_over_registers; }
