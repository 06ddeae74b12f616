// The whole high-level library, apart from Matmul.
#pragma once

#include "high_level/functions.h"
