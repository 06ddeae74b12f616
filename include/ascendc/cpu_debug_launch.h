// In the vendor's CPU mode, this header carries `<<<>>>` launches.
#pragma once

#include "acl/acl.h"
