// What the vendor's build gives to a kernel's unit test, and to the kernel with it.
#pragma once

#include "harness/operator_under_test.h"

namespace ascsim::harness {

struct KernelTestSetup {
  // Throws CannotRun if the CMake files register the tests only for other chips.
  KernelTestSetup(OperatorUnderTest& op, const std::filesystem::path& test);

  bool is_registered = false;
  std::vector<std::string> defines;
  std::vector<std::filesystem::path> include_dirs;
  // The ways to declare the tiling data, with the likeliest first. An empty path stands for GeneratedTilingHeader.
  std::vector<std::filesystem::path> tiling_headers;
};

std::string GeneratedTilingHeader(OperatorUnderTest& op);

// The numbers of the types and the formats, which the vendor's headers give to a kernel as macros.
std::string TypeNumberMacros();

}  // namespace ascsim::harness
