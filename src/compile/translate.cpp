#include "compile/translate.h"

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "compile/rewrite.h"

namespace ascsim::compile {
namespace {

constexpr int kMostPasses = 10;
constexpr std::string_view kWorkDirName = "ascsim-XXXXXX";

// Files get their times from a coarse clock. From its next tick on, those written earlier do not look new.
timespec AwaitFileClockTick() {
  timespec before{};
  clock_gettime(CLOCK_REALTIME_COARSE, &before);
  timespec now = before;
  while (now.tv_nsec == before.tv_nsec && now.tv_sec == before.tv_sec) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
  }
  return now;
}

std::string HashTokens(const TokenStream& tokens) {
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const bool may_be_from_file_macro = tokens[i].starts_with('"') && tokens[i].find('/') != std::string_view::npos;
    text.append(may_be_from_file_macro ? "/" : tokens[i]).push_back(' ');
  }
  return Hash(text);
}

}  // namespace

Preprocessed Preprocess(const Compiler& compiler, const Unit& unit) {
  Flags arguments = unit.flags + unit.preprocessor_flags;
  for (const std::filesystem::path& folder : unit.include_dirs) arguments = arguments + Flags{"-I", folder};
  arguments = arguments + Flags{"-E", "-dI", "-dD", "-x", "c++", unit.source, "-o", unit.scratch};

  std::vector<std::filesystem::path> search_dirs = unit.include_dirs;
  search_dirs.insert(search_dirs.end(), compiler.search_dirs.begin(), compiler.search_dirs.end());
  const std::string generated = unit.generated ? unit.source.parent_path() / "" : "";

  Preprocessed result;
  // If a file was saved while the preprocessor ran, we cannot tell which version it read. So repeat until none was, or
  // until two passes agree, which is how this ends on a file server whose clock runs ahead.
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const timespec start = AwaitFileClockTick();
    result.warnings = compiler.Run(arguments, unit.name + " does not compile");
    const std::string text = ReadFile(unit.scratch);
    const TokenStream tokens(text);
    const Reading earlier = std::exchange(result.reading, Retrace(tokens, search_dirs, generated));
    const Dependencies& dependencies = result.reading.dependencies;
    if (dependencies != earlier.dependencies && ChangedSince(dependencies, start)) continue;
    result.entries = FindEntries(tokens);
    result.text = Rewrite(text, tokens, result.entries);
    result.token_hash = HashTokens(tokens);
    return result;
  }
  Fail("the files of {} keep changing while they are compiled", unit.name);
}

std::string CompileObject(const Compiler& compiler, const Unit& unit, const std::string& text,
                          const std::filesystem::path& object) {
  WriteFile(unit.scratch, text);
  return compiler.Run(unit.flags + Flags{"-pipe", "-c", "-x", "c++-cpp-output", unit.scratch, "-o", object},
                      unit.name + " does not compile");
}

WorkDir::WorkDir(const std::filesystem::path& parent) {
  std::string name = parent / kWorkDirName;
  if (mkdtemp(name.data()) == nullptr) Fail("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
  path_ = name;
}

bool WorkDir::IsOne(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.size() == kWorkDirName.size() && name.starts_with(kWorkDirName.substr(0, kWorkDirName.find('X')));
}

WorkDir::~WorkDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace ascsim::compile
