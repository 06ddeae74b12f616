#pragma once

#include <string_view>

namespace ascsim {

// The library's release, such as "0.1.0".
std::string_view Version();

}  // namespace ascsim
