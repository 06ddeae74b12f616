#include "compile/toolchain.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "ascsim/version.h"
#include "base/fail.h"
#include "compile/process.h"
#include "compile/rewrite.h"

namespace ascsim {
namespace {

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool IsOn(const char* name) {
  const std::string value = Variable(name);
  if (!value.empty() && value != "on" && value != "off") Fail("{} is '{}'; it takes on or off", name, value);
  return value == "on";
}

std::optional<std::filesystem::path> FindProgram(const std::string& name) {
  std::istringstream folders(name.find('/') == std::string::npos ? Variable("PATH") : ".");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::absolute(std::filesystem::path(folder) / name);
    if (access(program.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(program)) return program;
  }
  return std::nullopt;
}

std::filesystem::path InstallPrefix() { return compile::LibraryFile().parent_path().parent_path(); }

}  // namespace

CompileOptions CompileOptions::FromEnvironment() {
  CompileOptions options;
  options.cxx = Variable("ASCSIM_CXX");
  options.cache_dir = Variable("ASCSIM_CACHE_DIR");
  if (options.cache_dir.empty()) {
    if (const std::string caches = Variable("XDG_CACHE_HOME"); !caches.empty()) {
      options.cache_dir = caches + "/ascsim";
    } else if (const std::string home = Variable("HOME"); !home.empty()) {
      options.cache_dir = home + "/.cache/ascsim";
    }
  }
  options.debug = IsOn("ASCSIM_DEBUG");
  options.sanitize = IsOn("ASCSIM_SANITIZE");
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
    // What the vendor's compiler lets pass.
    {Family::kAny, "-Wno-narrowing"},
    {Family::kAny, "-Wno-invalid-offsetof"},
    {Family::kGcc, "-fpermissive"},
    {Family::kClang, "-Wno-unknown-warning-option"},
    {Family::kClang, "-Wno-missing-template-arg-list-after-template-kw"},
    // Each step gets all these flags, and sees macros already expanded.
    {Family::kClang, "-Wno-unused-command-line-argument"},
    {Family::kClang, "-Wno-parentheses-equality"},
    {Family::kGcc, "-fmax-errors=10"},
    {Family::kClang, "-ferror-limit=10"},
};

}  // namespace

Compiler Compiler::Select(const CompileOptions& options) {
  Compiler compiler;
  compiler.program = FindCompiler(options);
  const ProcessResult version = RunProcess({compiler.program, "--version"});
  if (!version.succeeded) Fail("{} --version failed: {}", compiler.program.string(), version.output);
  compiler.is_clang = version.output.find("clang") != std::string::npos;
  const std::filesystem::path file = std::filesystem::canonical(compiler.program);
  compiler.identity = fmt::format("{} {} {} {} {}", Version(), file.string(), std::filesystem::file_size(file),
                                  std::filesystem::last_write_time(file).time_since_epoch().count(), version.output);
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "LIBRARY_PATH"}) {
    compiler.identity += fmt::format("{}={}\n", name, Variable(name));
  }
  return compiler;
}

std::string Compiler::Run(const Flags& arguments, const std::string& subject) const {
  ProcessResult result = RunProcess(Flags{program} + arguments);
  if (result.succeeded) return std::move(result.output);
  if (result.output.ends_with('\n')) result.output.pop_back();
  throw CompileError(fmt::format("{}:\n{}", subject, result.output));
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
  // Otherwise g++ turns a division that it knows to be by zero into a trap.
  if (!compiler.is_clang) flags.emplace_back("-fno-isolate-erroneous-paths-dereference");
  if (!options.sanitize) return flags;
  flags = flags + Flags{"-DASCSIM_CHECK_OVERFLOW", "-fno-wrapv",
                        "-fsanitize=signed-integer-overflow,float-cast-overflow,shift-exponent"};
  if (compiler.is_clang) flags.emplace_back("-fsanitize=unsigned-integer-overflow,implicit-integer-truncation");
  return flags;
}

Flags DeviceMacros(const Soc& soc) {
  Flags flags;
  for (const std::string& macro : soc.architecture->macros) flags.push_back("-D" + macro);
  flags.insert(flags.end(), {"-D__aicore__=", "-D__gm__=", "-D__ASCSIM__"});
  // A macro that names itself survives preprocessing, and keeps the facade from defining it away.
  for (const std::string_view keyword : kDeviceKeywords) flags.push_back(fmt::format("-D{0}={0}", keyword));
  return flags;
}

std::vector<std::filesystem::path> OwnIncludeDirs() {
  return {IncludeDir() / "ascendc", IncludeDir() / "ascendc/basic_api", IncludeDir()};
}

Flags ImageFlags(const Compiler& compiler) {
  Flags flags = {"-fPIC", "-fvisibility-inlines-hidden", "-fno-semantic-interposition"};
  if (!compiler.is_clang) flags.emplace_back("-fno-gnu-unique");
  return flags;
}

Flags ProgramLinkFlags() {
  Flags flags = {LibraryFile(), "-Xlinker", "-rpath", "-Xlinker", LibraryFile().parent_path()};
  flags = flags + Flags{"-L", LibraryFile().parent_path() / "ascsim-stubs"};
  // A sanitizer that the runtime was built with has to be loaded before it.
#ifdef ASCSIM_SANITIZERS
  flags.emplace_back("-fsanitize=" ASCSIM_SANITIZERS);
#endif
  return flags;
}

}  // namespace compile
}  // namespace ascsim
