#include "basic/vector_functions.h"
