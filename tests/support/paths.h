#pragma once

#include <filesystem>

namespace ascsim::test {

std::filesystem::path SourceDir();
std::filesystem::path BinaryDir();

// Vendor kernels and device data, which are not part of the project and may be absent.
std::filesystem::path SharedDir();

// A new, empty folder that is removed with this object.
class ScratchDir {
 public:
  ScratchDir();
  ~ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace ascsim::test

#define SKIP_WITHOUT_SHARED()                                        \
  if (!std::filesystem::is_directory(::ascsim::test::SharedDir())) { \
    GTEST_SKIP() << "needs ../shared";                               \
  }
