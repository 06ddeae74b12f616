#include "ascsim/version.h"

namespace ascsim {

std::string_view Version() { return ASCSIM_VERSION; }

}  // namespace ascsim
