// What the vendor's runtime reads from a chip's description file and hands to the tiling.
#pragma once

#include <map>
#include <string>

#include "ascsim/soc.h"

namespace ascsim::chips {

using PlatformSection = std::map<std::string, std::string>;

// The sections by name. Of the instructions, only the Cube's product and the copies are listed.
std::map<std::string, PlatformSection> PlatformFileOf(const Soc& soc);

// The platform_ascendc::SocVersion of a family, which need not be one that is modelled.
int PlatformVersionOf(std::string_view family);

}  // namespace ascsim::chips
