#include "lib/matmul/config.h"
