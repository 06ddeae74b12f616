#include "util/const_util.h"
