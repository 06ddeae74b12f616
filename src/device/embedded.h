#pragma once

#include <string_view>

namespace ascsim::golden {

// A file that the library carries for exported projects, by its path below src/device.
std::string_view EmbeddedFile(std::string_view path);

}  // namespace ascsim::golden
