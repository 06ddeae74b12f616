// The block of a launch's arguments that get_para_base points to.
#pragma once

#include <cstdint>
#include <vector>

namespace ascsim::pointers {

// Gives the block to the core that runs the calling thread. It must outlive the launch; an empty one gives nothing.
void ShowPackedArguments(const std::vector<uint64_t>& words);

}  // namespace ascsim::pointers
