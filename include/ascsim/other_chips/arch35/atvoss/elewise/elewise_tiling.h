// An operator's tiling for A2 often includes its sibling's header for the Ascend950, which only names the data of
// opbase's elementwise templates. This stands in where no library has them.
#pragma once

#include "log/log.h"

namespace Ops::Base {

struct EleBaseTilingData;
struct EleBaseTilingDataV2;

}  // namespace Ops::Base
