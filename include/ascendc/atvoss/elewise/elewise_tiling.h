// The vendor's elementwise templates for the Ascend950 are not modelled. An operator's tiling for A2 often includes
// its sibling's header for that chip, which only names their data.
#pragma once

#include "log/log.h"

namespace Ops::Base {

struct EleBaseTilingData;
struct EleBaseTilingDataV2;

}  // namespace Ops::Base
