#include "device/embedded.h"

#include <map>

namespace ascsim::golden {

std::string_view EmbeddedFile(std::string_view path) {
  static const std::map<std::string_view, std::string_view> files = {
#include "embedded_files.inc"
  };
  return files.at(path);
}

}  // namespace ascsim::golden
