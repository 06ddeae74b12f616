#include "support/paths.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace ascsim::test {

std::filesystem::path SourceDir() { return ASCSIM_SOURCE_DIR; }
std::filesystem::path BinaryDir() { return ASCSIM_BINARY_DIR; }
std::filesystem::path SharedDir() { return SourceDir().parent_path() / "shared"; }

ScratchDir::ScratchDir() {
  std::string name = std::filesystem::temp_directory_path() / "ascsim-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ascsim::test
