#include "op_host/infershape_util.h"
