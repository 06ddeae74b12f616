// What the vendor's build gives to a kernel's unit test, and to the kernel with it.
#pragma once

#include "harness/operator_under_test.h"

namespace ascsim::harness {

struct KernelTestSetup {
  // What comes before the test's own text.
  struct Prelude {
    std::filesystem::path tiling_header;  // If it is empty, GeneratedTilingHeader declares the tiling data.
    bool has_type_numbers;
  };

  // Throws CannotRun if the CMake files register the tests only for other chips.
  KernelTestSetup(OperatorUnderTest& op, const std::filesystem::path& test);

  bool is_registered = false;
  std::vector<std::string> defines;
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::filesystem::path> sources;  // Those beside the test that are built with it.
  std::vector<Prelude> preludes;               // The likeliest comes first.
};

std::string GeneratedTilingHeader(OperatorUnderTest& op);

// The numbers of the types and the formats, which the vendor's headers give to a kernel as macros.
std::string TypeNumberMacros();

}  // namespace ascsim::harness
