#include "compile/translate.h"

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <exception>
#include <thread>
#include <utility>

#include "base/files.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "compile/missing_headers.h"

namespace ascsim::compile {
namespace {

constexpr int kMostRuns = 10;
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

std::string RunPreprocessor(Compiler compiler, const Unit& unit, const Flags& arguments) {
  // We read its report, which g++ would translate.
  if (unit.finder) compiler.hidden_variables = compiler.hidden_variables + Flags{"LANG", "LC_ALL", "LC_MESSAGES"};
  for (;;) {
    try {
      return compiler.Run(arguments, unit.name + " does not compile");
    } catch (const CompileError& error) {
      if (!SupplyMissingHeader(error.what(), unit)) throw;
    }
  }
}

Preprocessed PreprocessSteadily(const Compiler& compiler, const Unit& unit) {
  const std::filesystem::path output = unit.work / "source.ii";
  std::filesystem::create_directories(SuppliedHeadersOf(unit));
  Flags arguments = unit.flags + unit.preprocessor_flags;
  for (const std::filesystem::path& folder : unit.include_dirs) arguments = arguments + Flags{"-I", folder};
  arguments =
      arguments + Flags{"-I", SuppliedHeadersOf(unit), "-E", "-dI", "-dD", "-x", "c++", unit.source, "-o", output};

  std::vector<std::filesystem::path> search_dirs = unit.include_dirs;
  search_dirs.insert(search_dirs.end(), compiler.search_dirs.begin(), compiler.search_dirs.end());
  const std::string generated = (unit.generated ? unit.source.parent_path() : unit.work) / "";

  Dependencies earlier;
  // If a file was saved while the preprocessor ran, we cannot tell which version it read. So repeat until none was, or
  // until two runs agree, which is how this ends on a file server whose clock runs ahead.
  for (int run = 0; run < kMostRuns; ++run) {
    const timespec start = AwaitFileClockTick();
    std::string warnings = RunPreprocessor(compiler, unit, arguments);
    auto text = std::make_unique<const std::string>(WithPlainFileNames(ReadFile(output)));
    TokenStream tokens(*text);
    Reading reading = Retrace(tokens, search_dirs, generated);
    SkipForwardingHeaders(reading, unit);
    if (reading.dependencies == earlier || !ChangedSince(reading.dependencies, start))
      return {std::move(text), std::move(tokens), std::move(reading), std::move(warnings)};
    earlier = std::move(reading.dependencies);
  }
  Fail("the files of {} keep changing while they are compiled", unit.name);
}

}  // namespace

std::string HashTokens(const TokenStream& tokens) {
  std::string text;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens.FileOf(i).is_ascsims) continue;
    const bool may_be_from_file_macro = tokens[i].starts_with('"') && tokens[i].find('/') != std::string_view::npos;
    text.append(may_be_from_file_macro ? "/" : tokens[i]).push_back(' ');
  }
  return Hash(text);
}

// Each missing header costs a run of the preprocessor, so those of the last time are tried first.
Preprocessed Preprocess(const Compiler& compiler, const Unit& unit) {
  if (const std::set<std::string> hinted = SupplyHintedHeaders(unit); !hinted.empty()) {
    try {
      Preprocessed result = PreprocessSteadily(compiler, unit);
      if (WereAllMissing(hinted, result.reading, compiler, unit)) {
        KeepHints(result.reading, unit);
        return result;
      }
    } catch (const CompileError&) {
      // A hint may be the cause.
    }
    std::filesystem::remove_all(unit.work);
  }
  Preprocessed result = PreprocessSteadily(compiler, unit);
  KeepHints(result.reading, unit);
  return result;
}

std::string CompileObject(const Compiler& compiler, const Unit& unit, const std::string& text,
                          const std::filesystem::path& object) {
  const std::filesystem::path source = unit.work / "source.ii";
  WriteFile(source, text);
  // Device code defines its keywords as macros, which newer releases of clang do not expand in preprocessed input.
  const Flags language = compiler.is_clang ? Flags{"-undef", "-x", "c++"} : Flags{"-x", "c++-cpp-output"};
  return compiler.Run(unit.flags + language + Flags{"-pipe", "-c", source, "-o", object},
                      unit.name + " does not compile");
}

void InParallel(size_t count, const std::function<void(size_t)>& job) {
  std::vector<std::exception_ptr> errors(count);
  ForEachInParallel(count, JobCount(0, count), [&](size_t i) {
    try {
      job(i);
    } catch (...) {
      errors[i] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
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
