#include "util/shape_util.h"
