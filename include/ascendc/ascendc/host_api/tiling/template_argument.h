#include "tiling/template_argument.h"
