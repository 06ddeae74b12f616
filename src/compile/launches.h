// What a source needs when its own host code launches its kernels.
#pragma once

#include <string>
#include <vector>

#include "compile/translate.h"

namespace ascsim::compile {

// Writes the aclrtlaunch_ headers that the source includes into the unit's last include folder.
Preprocessed PreprocessWithLaunchHeaders(const Compiler& compiler, const Unit& unit);

// Text to append, which tells the runtime about the kernels. `program` is null in an image, whose caller has the say.
std::string Registration(std::vector<Entry> entries, const ProgramRequest* program);

}  // namespace ascsim::compile
