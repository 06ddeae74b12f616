#include "compile/device_pass.h"

#include <algorithm>

#include "base/files.h"
#include "compile/coverage_hooks.h"
#include "compile/elf_file.h"
#include "compile/keywords.h"
#include "compile/outline_json.h"
#include "compile/process.h"
#include "compile/simt_code.h"

namespace ascsim::compile {
namespace {

// With these, clang calls a hook before each load and store, and needs no run-time library of its own.
// The last three keep apart the accesses of different lines.
const Flags kPointerHookFlags = {"-fsanitize=kernel-address",
                                 "-mllvm",
                                 "-asan-instrumentation-with-call-threshold=0",
                                 "-mllvm",
                                 "-asan-stack=0",
                                 "-mllvm",
                                 "-asan-globals=0",
                                 "-mllvm",
                                 "-asan-opt-stack=1",
                                 "-mllvm",
                                 "-asan-opt-same-temp=0",
                                 "-mllvm",
                                 "-simplifycfg-hoist-common=false",
                                 "-mllvm",
                                 "-simplifycfg-sink-common=false",
                                 "-mllvm",
                                 "-enable-tail-merge=false"};

// The name in machine/pointer_accesses.cpp or machine/simt/hooks.cpp of a function that instrumented code calls, or
// else the same name. Under their own names they would meet a real AddressSanitizer in the process.
std::string HookFor(std::string_view callee, bool has_threads) {
  constexpr std::string_view kPrefix = "__asan_";
  const std::string_view bare = callee.starts_with(kPrefix) ? callee.substr(kPrefix.size()) : callee;
  const std::string_view own = has_threads && bare != "handle_no_return" ? "ascsim_thread" : "ascsim";
  if (bare == "memcpy" || bare == "memmove") return fmt::format("{}_memmove", own);
  if (bare == "memset" || bare.size() < callee.size())
    return fmt::format("{}_{}", own, bare.substr(0, bare.find("_noabort")));
  return std::string(callee);
}

std::string DefinitionsForCompiler(bool watches_pointers) {
  std::string text = "# 1 \"<generated>\"\n";
  for (const Keyword& keyword : kKeywords) text += fmt::format("#define {}{}\n", keyword.name, keyword.parameters);
  // A header may declare no function.
  text += "#pragma clang diagnostic ignored \"-Wpragma-clang-attribute\"\n";
  constexpr std::string_view kPush =
      R"text(_Pragma("clang attribute push(__attribute__((no_sanitize(\"kernel-address\"))), apply_to = function)"))text";
  constexpr std::string_view kPop = R"text(_Pragma("clang attribute pop"))text";
  return text + fmt::format("#define {} {}\n#define {} {}\n", kBeginUnwatched, watches_pointers ? kPush : "",
                            kEndUnwatched, watches_pointers ? kPop : "");
}

bool HasCoverage(const Unit& unit) {
  return std::ranges::count(unit.preprocessor_flags, fmt::format("-D{}", kCoverageMacro)) > 0;
}

Flags FlagsForReader(const Flags& compiler_flags) {
  Flags flags = {"-xc++", "-undef", "-nostdinc", "-ferror-limit=0", "-Wno-everything", "-Wglobal-constructors"};
  // Those that change what parses, or what its symbols are.
  std::ranges::copy_if(compiler_flags, std::back_inserter(flags), [](const std::string& flag) {
    return flag.starts_with("-std=") || flag.ends_with("signed-char") || flag.starts_with("-fclang-abi-compat") ||
           flag.starts_with("-fconstexpr-") || flag.starts_with("-ftemplate-depth");
  });
  for (const Keyword& keyword : kKeywords)
    flags.push_back(fmt::format("-D{}{}={}", keyword.name, keyword.parameters, keyword.for_reader));
  return flags + Flags{fmt::format("-D{}=", kBeginUnwatched), fmt::format("-D{}=", kEndUnwatched)};
}

}  // namespace

Flags PassMacros(const Soc& soc, std::optional<CoreKind> core, bool is_cpu_mode) {
  const DeviceMacros& macros = soc.architecture->macros;
  Flags flags = {"-D__ASCSIM__", "-D__CCE__", fmt::format("-DASCSIM_ARCH={}", soc.architecture->number)};
  // A macro that names itself survives preprocessing, and keeps the facade from defining it away.
  for (const Keyword& keyword : kKeywords) flags.push_back(fmt::format("-D{0}={0}", keyword.name));
  if (!core) {
    flags = flags + Flags{"-DASCSIM_HOST_PASS", "-D__NPU_HOST__"};
    // With no chip's macros, this pass may take an #else that was written for another chip.
    for (const std::string_view name : {"simd_vf", "simd_callee", "simt_vf", "simt_callee"})
      flags.push_back(fmt::format("-D__{}__=__aicore__", name));
  }
  // The vendor's CPU mode has only one pass, so its host code sees the architecture.
  if (!core && !is_cpu_mode) return flags + Flags{"-DASCSIM_CORE_TYPE=0"};
  for (const std::string& macro : macros.common) flags.push_back("-D" + macro);
  if (!core) return flags;
  for (const std::string& macro : macros.of_core[static_cast<size_t>(*core)]) flags.push_back("-D" + macro);
  return flags + Flags{core == CoreKind::kCube ? "-DASCSIM_CORE_TYPE=1" : "-DASCSIM_CORE_TYPE=2"};
}

DevicePass::DevicePass(const Compiler& clang, Unit unit, bool has_host)
    : clang_(clang), unit_(std::move(unit)), has_host_(has_host) {
  unit_.flags.emplace_back("-fno-optimize-sibling-calls");  // The line of a call is found from its return address.
  unit_.flags.emplace_back("-fno-math-errno");              // Or sqrt would call the C library.
  unit_.flags.emplace_back("-fno-plt");                     // Small calls of the runtime would each make one more jump.
  try {
    Preprocessed result = Preprocess(clang, unit_);
    text_ = RewriteForDevice(*result.text, result.tokens, has_host);
    preprocessed_ = std::move(result);
  } catch (const CompileError&) {
    failure_ = std::current_exception();
  }
}

void DevicePass::Read(const std::string& probed) {
  if (!preprocessed_) return;
  probe_ = probed.empty() ? "" : fmt::format("\n# 1 \"<entry>\"\nconst auto ascsim_probe = &{};\n", probed);
  const std::filesystem::path source = unit_.work / "read.cpp";
  const std::filesystem::path answer = unit_.work / "outline";
  WriteFileParts(source, {text_.code, probe_});
  const std::filesystem::path reader = IncludeDir().parent_path() / "libexec/ascsim-reader";
  Flags command = Flags{reader, LibclangOf(clang_), IncludeDir(), source, answer} + FlagsForReader(unit_.flags);
  if (HasCoverage(unit_)) command.push_back(fmt::format("-D{}", kCoverageMacro));  // The reader looks for it last.
  const ProcessResult result = RunProcess(command);
  if (!result.succeeded) Fail("cannot read {}: {}", unit_.name, result.output);
  outline_ = DecodeOutline(ReadFile(answer));
}

void DevicePass::RequireSound() const {
  if (!preprocessed_) std::rethrow_exception(failure_);
  if (!outline_ || outline_->errors.empty()) return;
  Unit only_syntax = unit_;
  only_syntax.flags.emplace_back("-fsyntax-only");
  CompileObject(clang_, only_syntax, DefinitionsForCompiler(false) + text_.code + probe_, unit_.work / "none");
  // Then a qualifier stands where it can have no meaning.
  throw CompileError(fmt::format("{} does not compile:\n{}", unit_.name, fmt::join(outline_->errors, "\n")));
}

std::string DevicePass::Compile(const std::string& code, const std::string& suffix,
                                const std::filesystem::path& object) const {
  const Outline& outline = outline_.value();
  Unit unit = unit_;
  const bool is_pure_simt = preprocessed_.value().tokens.Defines(kSimtKernelsMacro);
  const bool has_threads = outline.starts_threads || is_pure_simt;
  std::vector<std::string> simt_kernels;
  if (is_pure_simt) std::ranges::transform(outline.entries, std::back_inserter(simt_kernels), &EntryOutline::symbol);
  const bool has_hooks = outline.uses_pointers || has_threads;
  if (has_hooks) unit.flags = unit.flags + kPointerHookFlags;
  std::string start = DefinitionsForCompiler(has_hooks);
  if (HasCoverage(unit)) {
    unit.flags = unit.flags + KernelCoverageFlags();
    start += kStatementHookDeclaration;
  }
  const std::string warnings = has_threads ? CompileForThreads(clang_, unit, start + code, object, simt_kernels)
                                           : CompileObject(clang_, unit, start + code, object);

  std::string bytes = ReadFile(object);
  // The host's own pass makes its variables, and must do so only once.
  if (has_host_) DropInitializers(bytes);
  RenameSymbols(bytes, [&](std::string_view name, bool is_defined) {
    if (is_defined || std::ranges::binary_search(outline.imports, name)) return std::string(name) + suffix;
    return CoverageHookFor(has_hooks ? HookFor(name, has_threads) : std::string(name));
  });
  WriteFile(object, bytes);
  return preprocessed_.value().warnings + warnings;
}

}  // namespace ascsim::compile
