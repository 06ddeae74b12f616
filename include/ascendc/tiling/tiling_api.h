// Everything that tiling code can call: the platform, tiling classes, and the tiling of composite calls.
#pragma once

// The vendor's header brings these with it, and operators count on that.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <mutex>
#include <set>
#include <unordered_set>

#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/library/a950.h"
#include "tiling/library/communication.h"
#include "tiling/library/functions.h"
#include "tiling/library/layouts.h"
#include "tiling/library/rows.h"
#include "tiling/library/scaling.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
