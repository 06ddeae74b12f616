// The whole high-level library, apart from Matmul.
#pragma once

#include "high_level/filters.h"
#include "high_level/functions.h"
#include "high_level/layouts.h"
#include "high_level/normalization.h"
#include "high_level/quantization.h"
#include "high_level/reductions.h"
#include "high_level/softmax.h"
#include "high_level/sorting.h"

#if defined(ASCSIM_ARCH) && ASCSIM_ARCH == 3510
#include "high_level/a950/broadcast.h"
#include "high_level/a950/functions.h"
#include "high_level/a950/quantization.h"
#include "high_level/a950/random.h"
#include "high_level/a950/sorting.h"
#endif
