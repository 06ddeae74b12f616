// Reading CMake files without running CMake.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::operators {

// Its words and brackets, without comments, and with only the quotes that are escaped. Empty if there is no such file.
std::vector<std::string> CMakeWords(const std::filesystem::path& file);

// CMake's commands and keywords have no case.
bool IsWord(std::string_view word, std::string_view lower_case);

}  // namespace ascsim::operators
