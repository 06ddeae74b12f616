// Each folder may include only itself and the folders before it.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <string>
#include <vector>

#include "support/paths.h"

namespace ascsim::test {
namespace {

const std::vector<std::string> kLayers = {"include/ascsim/kernel/",
                                          "include/ascendc/",
                                          "include/ascsim/",
                                          "src/base/",
                                          "src/numerics/",
                                          "src/tensor/",
                                          "src/reference/",
                                          "src/isa/",
                                          "src/chips/",
                                          "src/machine/",
                                          "src/observers/",
                                          "src/library/",
                                          "src/host/",
                                          "src/compile/",
                                          "src/reader/",
                                          "src/diff/",
                                          "src/case/",
                                          "src/operator/",
                                          "src/device/",
                                          "src/suite/",
                                          "src/harness/",
                                          "src/report/",
                                          "src/builtins/",
                                          "src/python/"};

size_t LayerOf(const std::string& file) {
  return std::ranges::find_if(kLayers, [&](const std::string& layer) { return file.starts_with(layer); }) -
         kLayers.begin();
}

// What `#include "name"` in that file refers to, from the project's root. Empty for a header of the system.
std::string Resolve(const std::filesystem::path& file, const std::string& name) {
  const std::filesystem::path roots[] = {file.parent_path(), "src", "include", "include/ascendc"};
  for (const std::filesystem::path& root : roots) {
    if (std::filesystem::is_regular_file(SourceDir() / root / name)) return (root / name).lexically_normal();
  }
  return "";
}

// As pairs of a file and what it includes.
std::vector<std::pair<std::string, std::string>> IncludesBelow(const char* folder) {
  std::vector<std::pair<std::string, std::string>> includes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SourceDir() / folder)) {
    if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
    const std::filesystem::path file = entry.path().lexically_relative(SourceDir());
    std::ifstream text(entry.path());
    for (std::string line; std::getline(text, line);) {
      if (!line.starts_with("#include \"")) continue;
      const std::string included = Resolve(file, line.substr(10, line.find('"', 10) - 10));
      if (!included.empty()) includes.emplace_back(file, included);
    }
  }
  return includes;
}

TEST(Layers, IncludeOnlyDownwards) {
  for (const char* folder : {"include", "src"}) {
    const auto includes = IncludesBelow(folder);
    ASSERT_GT(includes.size(), 100U);
    for (const auto& [file, included] : includes) {
      EXPECT_LT(LayerOf(file), kLayers.size()) << file << " is in no layer";
      EXPECT_LE(LayerOf(included), LayerOf(file)) << file << " includes " << included;
    }
  }
}

// Calls visit(file, line) for each line of C++, without its comment.
template <typename Visit>
void ForEachLineOfCode(std::initializer_list<const char*> folders, Visit&& visit) {
  for (const char* folder : folders) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(SourceDir() / folder)) {
      if (entry.path().extension() != ".h" && entry.path().extension() != ".cpp") continue;
      const std::string file = entry.path().lexically_relative(SourceDir());
      std::ifstream text(entry.path());
      for (std::string line; std::getline(text, line);) visit(file, line.substr(0, line.find("//")));
    }
  }
}

// The built-in operators are written as a user's are, and so they name the chips that they are registered for.
TEST(Layers, OnlyTheChipsAndTheFacadeNameAnArchitecture) {
  const std::regex architecture(
      R"(\b(2201|3510|950)\b|(scend|SCEND) ?9|\barch\d\d|dav-|DAV_|__CCE_AICORE__|([^:\w]|Atlas|Architecture)A[23]\b)");
  int in_chips = 0;
  ForEachLineOfCode({"include/ascsim", "src", "tools/ascsim"}, [&](const std::string& file, const std::string& line) {
    if (file.starts_with("src/builtins/") || file.starts_with("src/python/npu/include/")) return;
    if (!std::regex_search(line, architecture)) return;
    EXPECT_TRUE(file.starts_with("src/chips/")) << file << ": " << line;
    ++in_chips;
  });
  EXPECT_GT(in_chips, 10);
}

TEST(Layers, NothingDependsOnTheOrderOfOpcodes) {
  const std::regex comparison(R"( [<>]=? (ascsim::)?Opcode::k|Opcode::k\w+ [<>]=? )");
  int lines = 0;
  ForEachLineOfCode({"include", "src"}, [&](const std::string& file, const std::string& line) {
    if (line.find("Opcode::k") == std::string::npos) return;
    EXPECT_FALSE(std::regex_search(line, comparison)) << file << ": " << line;
    ++lines;
  });
  EXPECT_GT(lines, 100);
}

TEST(Layers, CommandsUseOnlyThePublicInterface) {
  const auto includes = IncludesBelow("tools/ascsim");
  ASSERT_THAT(includes, testing::Not(testing::IsEmpty()));
  for (const auto& [file, included] : includes) EXPECT_FALSE(included.starts_with("src/")) << file;
}

}  // namespace
}  // namespace ascsim::test
