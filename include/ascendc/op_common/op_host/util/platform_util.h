#include "util/platform_util.h"
