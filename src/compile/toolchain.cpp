#include "compile/toolchain.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "ascsim/version.h"
#include "base/fail.h"
#include "base/source_text.h"
#include "compile/process.h"
#include "compile/refusals.h"

namespace ascsim {

std::optional<std::filesystem::path> compile::FindProgram(const std::string& name) {
  std::istringstream folders(name.find('/') == std::string::npos ? EnvironmentVariable("PATH") : ".");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(program.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(program)) return program;
  }
  return std::nullopt;
}

namespace {

using compile::FindProgram;

std::filesystem::path InstallPrefix() { return compile::LibraryFile().parent_path().parent_path(); }

}  // namespace

CompileOptions CompileOptions::From(const Settings& settings) {
  CompileOptions options;
  options.cxx = settings.Text("cxx");
  options.clang = settings.Text("clang");
  options.dialect = settings.Text("dialect").empty() || settings.Is("dialect");
  options.cache_dir = settings.Text("cache-dir");
  if (options.cache_dir.empty()) {
    if (const std::string caches = EnvironmentVariable("XDG_CACHE_HOME"); !caches.empty()) {
      options.cache_dir = caches + "/ascsim";
    } else if (const std::string home = EnvironmentVariable("HOME"); !home.empty()) {
      options.cache_dir = home + "/.cache/ascsim";
    }
  }
  options.debug = settings.Is("debug");
  options.sanitize = settings.Is("sanitize");
  options.encoding = SourceEncoding(settings);
  return options;
}

std::filesystem::path IncludeDir() { return InstallPrefix() / "include"; }

std::filesystem::path BuiltinOperatorsDir() { return InstallPrefix() / "share/ascsim/operators"; }

std::filesystem::path FindCompiler(const CompileOptions& options) {
  if (!options.cxx.empty()) {
    if (const auto program = FindProgram(options.cxx)) return *program;
    Fail("the compiler '{}' was not found; --cxx and ASCSIM_CXX take one program, with no arguments", options.cxx);
  }
  for (const char* name : {"g++", "clang++", "c++"}) {
    if (const auto program = FindProgram(name)) return *program;
  }
  Fail("no C++ compiler was found; install g++ or clang++, or name one with --cxx or ASCSIM_CXX");
}

std::filesystem::path FindClang(const CompileOptions& options) {
  if (!options.clang.empty()) {
    if (const auto program = FindProgram(options.clang)) return *program;
    Fail("the compiler '{}' was not found; --clang and ASCSIM_CLANG take one program, with no arguments",
         options.clang);
  }
  if (std::filesystem::path(options.cxx).filename().string().starts_with("clang++")) return FindCompiler(options);
  if (const auto program = FindProgram("clang++")) return *program;
  Fail("device code needs clang++, which was not found; install it, or name one with --clang or ASCSIM_CLANG");
}

namespace compile {
namespace {

enum class Family : uint8_t { kAny, kGcc, kClang };

constexpr std::pair<Family, const char*> kLanguageFlags[] = {
    {Family::kAny, "-std=gnu++17"},
    {Family::kAny, "-pthread"},
    // The same bits on every host.
    {Family::kAny, "-ffp-contract=off"},
    {Family::kAny, "-fno-strict-aliasing"},
    {Family::kAny, "-fwrapv"},
    {Family::kAny, "-fsigned-char"},
    {Family::kGcc, "-fno-tree-slp-vectorize"},  // In g++ 12 it drops a rounding from double to float and back.
    // An overrun of the stack becomes a fault that can be reported.
    {Family::kAny, "-fstack-protector-strong"},
    {Family::kAny, "-fstack-clash-protection"},
    // What the vendor's compiler lets pass.
    {Family::kAny, "-Wno-narrowing"},
    {Family::kAny, "-Wno-invalid-offsetof"},
    {Family::kGcc, "-fpermissive"},
    {Family::kClang, "-Wno-c++20-extensions"},
    {Family::kClang, "-Wno-duplicate-decl-specifier"},
    {Family::kClang, "-Wno-unknown-warning-option"},
    {Family::kClang, "-Wno-missing-template-arg-list-after-template-kw"},
    // Each step gets all these flags, and sees macros already expanded.
    {Family::kClang, "-Wno-unused-command-line-argument"},
    {Family::kClang, "-Wno-parentheses-equality"},
    {Family::kClang, "-Wno-invalid-source-encoding"},   // A path or a string may be in GBK.
    {Family::kGcc, "--param=ggc-min-heapsize=524288"},  // Collecting garbage is a seventh of a large source's time.
    {Family::kGcc, "-fmax-errors=10"},
    {Family::kClang, "-ferror-limit=10"},
};

constexpr const char* kIncludeVariables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};

// The calls that base/exit_calls.cpp receives.
constexpr char kWrapExitCalls[] =
    "-Wl,--wrap=exit,--wrap=_exit,--wrap=_Exit,--wrap=quick_exit,--wrap=abort,--wrap=_ZSt9terminatev,"
    "--wrap=pthread_exit,--wrap=__stack_chk_fail,--wrap=__assert_fail,--wrap=__cxa_throw";

// Changes when the file is written or replaced. Empty for what is no regular file.
std::string Stamp(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("[{} {} {}.{} {}.{}]", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

// g++ quotes a source's own bytes, as in "   12 | text". The rest of its report, such as a path, is in the host's
// encoding.
std::string WithQuotesDecoded(std::string_view report, const std::string& encoding) {
  std::string decoded;
  while (!report.empty()) {
    const std::string_view line = report.substr(0, std::min(report.find('\n'), report.size() - 1) + 1);
    const size_t bar = line.find_first_not_of(" 0123456789");
    decoded += bar != std::string_view::npos && line[bar] == '|' ? DecodeSource(line, encoding) : std::string(line);
    report.remove_prefix(line.size());
  }
  return decoded;
}

}  // namespace

Compiler Compiler::Probe(const std::filesystem::path& program, const Flags& flags, bool heeds_include_variables) {
  Compiler compiler;
  compiler.program = program;
  if (!heeds_include_variables)
    compiler.hidden_variables.assign(std::begin(kIncludeVariables), std::end(kIncludeVariables));
  // The answer has the version, the program behind any wrapper with its flags, the folders of headers and libraries,
  // and the predefined macros. So it shows the effect of every variable that either of them reads.
  const ProcessResult answer = RunProcess(Flags{compiler.program, "-E", "-v", "-dM", "-x", "c++", "/dev/null"} + flags,
                                          compiler.hidden_variables);
  if (!answer.succeeded) Fail("{} does not work as a C++ compiler: {}", compiler.program.string(), answer.output);
  compiler.is_clang = answer.output.find("#define __clang__ ") != std::string::npos;
  compiler.identity = Stamp(compiler.program);
  for (const char* tool : {"as", "ld"}) compiler.identity += Stamp(FindProgram(tool).value_or(""));
  for (const std::string& flag : flags) compiler.identity += Stamp(flag);

  const std::string here = "-compilation-dir=" + std::filesystem::current_path().string();
  std::istringstream lines(answer.output);
  for (std::string line; std::getline(lines, line);) {
    std::error_code absent;
    if (line.starts_with(' ') && std::filesystem::is_directory(line.substr(1), absent)) {
      line = compiler.search_dirs.emplace_back(std::filesystem::absolute(line.substr(1)));
    } else if (line.starts_with(' ')) {  // A command. That of clang names the working directory, to no effect.
      for (size_t at = 0; (at = line.find(here)) != std::string::npos;) line.erase(at, here.size());
      std::istringstream words(line);
      for (std::string word, before; words >> std::quoted(word); before = word) {
        if (word.starts_with('/')) compiler.identity += Stamp(word);
        if (before == "-resource-dir") compiler.resource_dir = word;
      }
    }
    compiler.identity += line + '\n';
  }
  return compiler;
}

bool Compiler::SeesIncludeVariables() const {
  const auto is_set = [](const char* name) { return !EnvironmentVariable(name).empty(); };
  return hidden_variables.empty() && std::ranges::any_of(kIncludeVariables, is_set);
}

std::filesystem::path LibclangOf(const Compiler& clang) {
  if (!clang.is_clang) Fail("{} is not clang, which device code needs; see --clang", clang.program.string());
  // The resource folder is lib/clang/VERSION.
  const std::filesystem::path lib = clang.resource_dir.parent_path().parent_path();
  for (const std::filesystem::path& folder : {lib, lib.parent_path() / "lib64"}) {
    std::error_code absent;
    for (const auto& file : std::filesystem::directory_iterator(folder, absent)) {
      if (file.path().filename().string().starts_with("libclang.so") && file.exists()) return file;
    }
  }
  Fail(
      "{} has no libclang in {}; install the package that has it, such as Debian's libclang1 or conda-forge's libclang",
      clang.program.string(), lib.string());
}

const std::string& LibraryIdentity() {
  static const std::string identity = fmt::format("{} {}", Version(), Stamp(LibraryFile()));
  return identity;
}

std::string Compiler::Run(const Flags& arguments, const std::string& subject) const {
  ProcessResult result = RunProcess(Flags{program} + arguments, hidden_variables);
  result.output = WithQuotesDecoded(result.output, encoding);
  if (result.succeeded) return std::move(result.output);
  if (result.output.ends_with('\n')) result.output.pop_back();
  FailWithReport(fmt::format("{}:\n{}", subject, result.output));
}

Compiler Compiler::Quoting(const CompileOptions& options) && {
  encoding = options.encoding;
  return std::move(*this);
}

std::string LoaderError() {
  std::string error = dlerror();
  if (error.find("libstdc++.so") == std::string::npos || error.find("version") == std::string::npos) return error;
  return error +
         "\nThe compiler's C++ runtime is newer than the one in this process. Put the folder of the compiler's "
         "libstdc++.so.6 on LD_LIBRARY_PATH; see docs/guide/install.md";
}

const std::filesystem::path& LibraryFile() {
  static const std::filesystem::path file = [] {
    Dl_info info{};
    if (dladdr(kLanguageFlags, &info) == 0) Fail("cannot tell where the ascsim library is");
    return std::filesystem::canonical(info.dli_fname);
  }();
  return file;
}

Flags LanguageFlags(const Compiler& compiler, const CompileOptions& options) {
  // -O1 compiles much faster than -O2, and a kernel spends its time in the runtime.
  Flags flags = options.debug ? Flags{"-O0", "-g"} : Flags{"-O1", "-g1"};
  for (const auto& [family, flag] : kLanguageFlags) {
    if (family == Family::kAny || (family == Family::kClang) == compiler.is_clang) flags.emplace_back(flag);
  }
  return flags;
}

Flags CheckFlags(const Compiler& compiler, const CompileOptions& options) {
  Flags flags = {"-DASCSIM_CHECK_DIVISION", "-fsanitize=integer-divide-by-zero"};
  flags =
      flags + Flags{"-DASCSIM_CHECK_BOUNDS", compiler.is_clang ? "-fsanitize=bounds" : "-fsanitize=bounds,object-size"};
  // Without these two, each host would give a result of its own.
  flags = flags + Flags{"-DASCSIM_CHECK_RANGES", "-fsanitize=float-cast-overflow,shift-exponent"};
  // Otherwise g++ turns a division that it knows to be by zero into a trap.
  if (!compiler.is_clang) flags.emplace_back("-fno-isolate-erroneous-paths-dereference");
  if (!options.sanitize) return flags;
  flags = flags + Flags{"-DASCSIM_CHECK_OVERFLOW", "-fno-wrapv", "-fsanitize=signed-integer-overflow"};
  if (compiler.is_clang) flags.emplace_back("-fsanitize=unsigned-integer-overflow,implicit-integer-truncation");
  return flags;
}

std::vector<std::filesystem::path> OwnIncludeDirs() {
  return {IncludeDir() / "ascendc", IncludeDir() / "ascendc/basic_api", IncludeDir()};
}

Flags ImageFlags(const Compiler& compiler) {
  Flags flags = {"-fPIC", "-fvisibility-inlines-hidden", "-fno-semantic-interposition"};
  flags = flags + Flags{kWrapExitCalls, "-T", IncludeDir() / "ascsim/kernel/initializers.ld"};
  if (!compiler.is_clang) flags.emplace_back("-fno-gnu-unique");
  return flags;
}

Flags ProgramLinkFlags() {
  Flags flags = {LibraryFile(), "-Xlinker", "-rpath", "-Xlinker", LibraryFile().parent_path()};
  flags = flags + Flags{"-L", LibraryFile().parent_path() / "ascsim-stubs", kWrapExitCalls};
  flags.emplace_back("-Wl,--wrap=free,--wrap=realloc,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm");
  // A sanitizer that the runtime was built with has to be loaded before it.
#ifdef ASCSIM_SANITIZERS
  flags.emplace_back("-fsanitize=" ASCSIM_SANITIZERS);
#endif
  return flags;
}

}  // namespace compile
}  // namespace ascsim
