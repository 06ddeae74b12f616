#include "util/fp16.h"
