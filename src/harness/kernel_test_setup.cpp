#include "harness/kernel_test_setup.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "compile/directives.h"
#include "harness/causes.h"
#include "host/op/types.h"
#include "operator/cmake_words.h"

namespace ascsim::harness {
namespace {

using Path = std::filesystem::path;

bool NamesChip(const std::string& word) { return operators::IsWord(word.substr(0, 6), "ascend"); }

// Only CMake knows the other variables, so an option that has one is left out.
void AddOption(std::string option, const Path& folder, KernelTestSetup& setup) {
  constexpr std::string_view kHere = "${CMAKE_CURRENT_SOURCE_DIR}";
  if (const size_t at = option.find(kHere); at != std::string::npos) option.replace(at, kHere.size(), folder);
  if (option.find("${") != std::string::npos) return;
  if (option.starts_with("-D")) setup.defines.push_back(option.substr(2));
  if (option.starts_with("-I")) setup.include_dirs.push_back(folder / option.substr(2));
  const Path source = (folder / option).lexically_normal();
  const bool is_helper = source.extension() == ".cpp" && !source.filename().native().starts_with("test");
  if (is_helper && source.parent_path() == folder && is_regular_file(source)) setup.sources.push_back(source);
}

// Returns whether the file registers tests for any chip.
bool ReadRegistration(const Path& folder, const Soc& soc, KernelTestSetup& setup) {
  const std::vector<std::string> words = operators::CMakeWords(folder / "CMakeLists.txt");
  bool has_call = false;
  for (auto call = words.begin(); call != words.end() && !setup.is_registered; ++call) {
    if (!operators::IsWord(*call, "addoptestcase") && !operators::IsWord(*call, "addopstestcase")) continue;
    const std::span arguments(call, std::find(call, words.end(), ")"));
    has_call = true;
    setup.is_registered = std::ranges::none_of(arguments, NamesChip) ||
                          std::ranges::any_of(arguments, [&](const auto& word) { return NamesCoreOf(word, soc); });
    if (!setup.is_registered) continue;
    for (const std::string& word : arguments) AddOption(word, folder, setup);
  }
  return has_call;
}

// Among the headers that a test includes by their paths, the one that tells the kernel how to read its tiling.
Path IncludedTilingHeader(const Path& file, std::set<Path>& seen) {
  const std::string text = ReadFile(file);
  if (!seen.empty() && operators::WordSearch(file).Has({"define", "GET_TILING_DATA"})) return file;
  for (const compile::Mention& mention : compile::FindMentions(text)) {
    const Path header = (file.parent_path() / mention.name()).lexically_normal();
    if (!mention.is_literal() || !is_regular_file(header) || !seen.insert(header).second) continue;
    if (Path found = IncludedTilingHeader(header, seen); !found.empty()) return found;
  }
  return {};
}

bool KernelRegistersItsTiling(const Path& folder, const Soc& soc) {
  std::error_code absent;
  return std::ranges::any_of(
      std::filesystem::recursive_directory_iterator(folder / "op_kernel", absent), [&](const auto& entry) {
        return entry.is_regular_file() && soc.architecture->Builds(entry.path().lexically_relative(folder).native()) &&
               operators::WordSearch(entry.path()).Has({"REGISTER_TILING_DEFAULT"});
      });
}

std::vector<Path> TilingHeaders(const Path& operator_folder, const Path& test) {
  const std::string name = operator_folder.filename();
  for (Path folder = test.parent_path(); folder != operator_folder; folder = folder.parent_path()) {
    for (const char* ending : {"_tiling_def.h", "_tiling.h"}) {
      if (const Path header = folder / (name + ending); is_regular_file(header)) return {header, ""};
    }
  }
  std::set<Path> seen;
  const Path included = IncludedTilingHeader(test, seen);
  if (included.empty()) return {""};
  // A family of operators may share the header of one of them.
  return operators::IsBelow(included, operator_folder) ? std::vector<Path>{"", included} : std::vector{included};
}

}  // namespace

KernelTestSetup::KernelTestSetup(OperatorUnderTest& op, const Path& test) {
  const Soc& soc = op.Folder().soc();
  bool has_call = false;
  for (Path folder = test.parent_path(); folder != op.path().parent_path(); folder = folder.parent_path())
    has_call = ReadRegistration(folder, soc, *this) || has_call;
  if (has_call && !is_registered && !op.options().source.assume_soc)
    throw CannotRun(TestCause::kOtherChip, "its CMake files do not register it for " + soc.config_name);
  defines.insert(defines.end(), {"ASCENDC_CPU_DEBUG=1", "__CCE_KT_TEST__=1", "KERNELUT=1",
                                 fmt::format("UT_SOC_VERSION=\"{}\"", soc.name)});
  // The numbers' macros would break the host's enums of the same names.
  const operators::WordSearch words(test);
  const bool may_use_enums = words.Has({"ge"}) || words.Has({"gert"});
  for (const Path& header : TilingHeaders(op.path(), test)) {
    if (!may_use_enums) preludes.push_back({header, true});
    preludes.push_back({header, false});
  }
}

std::string GeneratedTilingHeader(OperatorUnderTest& op) {
  return KernelRegistersItsTiling(op.path(), op.Folder().soc()) ? "" : AllTilingStructs(op.Loaded());
}

std::string TypeNumberMacros() {
  std::string lines;
  for (const auto& [name, number] : op::NamedConstants()) lines += fmt::format("#define {} {}\n", name, number);
  return lines;
}

}  // namespace ascsim::harness
