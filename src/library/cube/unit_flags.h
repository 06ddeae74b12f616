// The ordering of Mmad and Fixpipe that the device gives them without events.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim::facade {

// `rows` are those of each strip that the call covers.
void AwaitUnitFlags(Pipe pipe, uint8_t mode, const Operand& l0c, uint32_t rows, uint32_t columns, uint32_t strip_rows,
                    Site site);

}  // namespace ascsim::facade
