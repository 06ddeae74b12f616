// `ascsim cc`: a compiler's command line, split over our steps.
#include <algorithm>

#include "ascsim/compile.h"
#include "base/files.h"
#include "compile/process.h"
#include "compile/translation.h"
#include "isa/instruction_set.h"

namespace ascsim {
namespace compile {
namespace {

enum class Step : uint8_t { kPreprocess, kLink, kAll, kNone };

struct FlagRule {
  std::string_view prefix;
  Step step;
  bool takes_value;  // Whether the next argument belongs to it, when it stands alone.
};

// The first match holds. Any other flag goes to every step.
constexpr FlagRule kFlagRules[] = {
    // The vendor's compiler has these for reports, tuning and its own tool chain. None changes what a kernel computes.
    {"--cce-res-usage", Step::kNone, false},
    {"--cce-simd-vf-fusion", Step::kNone, false},
    {"--gcc-toolchain", Step::kNone, true},
    {"--sanitizer", Step::kNone, false},
    {"--run-mode", Step::kNone, true},
    {"-Xaicore-", Step::kNone, false},
    {"-Xhost-", Step::kNone, false},
    {"-mllvm", Step::kNone, true},
    {"--asc-aicore-lang", Step::kNone, false},
    // Those of a C++ compiler.
    {"-I", Step::kPreprocess, true},
    {"-D", Step::kPreprocess, true},
    {"-U", Step::kPreprocess, true},
    {"-include", Step::kPreprocess, true},
    {"-imacros", Step::kPreprocess, true},
    {"-isystem", Step::kPreprocess, true},
    {"-iquote", Step::kPreprocess, true},
    {"-idirafter", Step::kPreprocess, true},
    {"-MF", Step::kPreprocess, true},
    {"-MT", Step::kPreprocess, true},
    {"-MQ", Step::kPreprocess, true},
    {"-M", Step::kPreprocess, false},
    {"-Wp,", Step::kPreprocess, false},
    {"-l", Step::kLink, true},
    {"-L", Step::kLink, true},
    {"-Wl,", Step::kLink, false},
    {"-Xlinker", Step::kLink, true},
    {"-shared", Step::kLink, false},
    {"-static", Step::kLink, false},
    {"-rdynamic", Step::kLink, false},
    {"--param", Step::kAll, true},
    {"--sysroot", Step::kAll, true},
    {"-o", Step::kAll, true},
    {"-x", Step::kAll, true}};

constexpr std::string_view kSourceExtensions[] = {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"};

struct CommandLine {
  std::vector<size_t> sources;  // Their places in `link`, which their objects will take.
  Flags preprocess;
  Flags all;
  Flags link;
  std::string output;
  std::string dependency_file;
  bool objects_only = false;
  bool archives = false;
  bool has_simt_kernels = false;

  explicit CommandLine(const Flags& arguments) {
    bool is_language_given = false;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string& argument = arguments[i];
      if (!argument.starts_with('-')) {
        if (!std::filesystem::exists(argument)) Fail("there is no file {}", argument);
        const std::string extension = std::filesystem::path(argument).extension();
        if (is_language_given || std::ranges::count(kSourceExtensions, extension) > 0) sources.push_back(link.size());
        link.push_back(argument);
        continue;
      }
      if (argument == "-E" || argument == "-S" || argument == "-M" || argument == "-MM") {
        Fail("{} is not supported: ascsim cc writes programs, libraries and objects", argument);
      }
      if (argument == "--enable-simt") {
        has_simt_kernels = true;
        continue;
      }
      // The vendor's -dc makes an object whose kernels may call into others, as any object's may here.
      if (argument == "-c" || argument == "-dc" || argument == "-lib") {
        (argument == "-lib" ? archives : objects_only) = true;
        continue;
      }
      const auto* rule =
          std::ranges::find_if(kFlagRules, [&](const FlagRule& r) { return argument.starts_with(r.prefix); });
      if (rule == std::end(kFlagRules)) {
        all.push_back(argument);
        continue;
      }
      Flags words = {argument};
      if (rule->takes_value && argument == rule->prefix) {
        if (++i == arguments.size()) Fail("{} needs a value", argument);
        words.push_back(arguments[i]);
      }
      const std::string value = words.size() > 1 ? words[1] : argument.substr(rule->prefix.size());
      if (rule->prefix == "-o") {
        output = value;
      } else if (rule->prefix == "-MF") {
        dependency_file = value;
      } else if (rule->prefix == "-x" || rule->prefix == "--asc-aicore-lang") {
        is_language_given = value != "none";
      } else if (rule->prefix == "--run-mode" && value.ends_with("cpu")) {
        preprocess.emplace_back("-DASCENDC_CPU_DEBUG");
      } else if (rule->step != Step::kNone) {
        Flags& list = rule->step == Step::kPreprocess ? preprocess : rule->step == Step::kLink ? link : all;
        list = list + words;
      }
    }
  }

  bool Has(std::string_view prefix) const {
    return std::ranges::any_of(preprocess, [&](const std::string& flag) { return flag.starts_with(prefix); });
  }
};

// A header may be included only for one kind of core. Make and Ninja both take further rules for the same goal.
void AppendRulesOfDevicePasses(const std::filesystem::path& work, const std::filesystem::path& rules) {
  std::string more;
  for (const char* pass : {"vector", "cube"}) {
    if (const std::filesystem::path own = work / pass / "dependencies.d"; exists(own)) more += ReadFile(own);
  }
  if (!more.empty() && is_regular_file(rules)) WriteFile(rules, ReadFile(rules) + more);
}

std::string BuildFromCommandLine(const ProgramRequest& request, const CompileOptions& options) {
  CommandLine line(request.arguments);
  if (line.objects_only ? line.sources.empty() : line.link.empty()) Fail("there is no source file to compile");
  if (line.objects_only && line.sources.size() > 1 && !line.output.empty()) Fail("-c with -o takes one source file");
  if (line.has_simt_kernels) {
    if (isa::InstructionsOf(request.soc).Find(Opcode::kStartThreads) == nullptr)
      Fail("--enable-simt needs a chip that has SIMT, and {} has none; choose one with --soc", request.soc.name);
    line.preprocess.push_back(fmt::format("-D{}", kSimtKernelsMacro));
  }
  for (const std::string& input : line.link) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, line.output, absent)) Fail("-o would overwrite the input {}", input);
  }

  // The compiler sees only our rewritten copies, so it cannot refuse to overwrite a source.
  CheckReplaceableFile(line.output, "a program, an object or a library", [](std::string_view content) {
    return content.starts_with("\177ELF") || content.starts_with("!<arch>") || content.starts_with("BC\xC0\xDE");
  });

  const Compiler compiler = Compiler::Probe(FindCompiler(options)).Quoting(options);
  std::optional<Compiler> clang;
  const Target target = {
      .soc = request.soc,
      .options = options,
      .host = &compiler,
      .clang = [&]() -> const Compiler& { return clang ? *clang : clang.emplace(Compiler::Probe(FindClang(options))); },
      .own_flags = [&](const Compiler& of) { return LanguageFlags(of, options) + Flags{"-fPIC"}; },
      .kernel_type = request.kernel_type,
      .program = &request};
  const Flags flags = target.own_flags(compiler) + line.all;
  const WorkDir work(std::filesystem::temp_directory_path());
  std::string warnings;
  for (const size_t place : line.sources) {
    const std::filesystem::path source = line.link[place];
    std::filesystem::path object = work.path() / fmt::format("{}.o", place);
    if (line.objects_only) object = line.output.empty() ? source.stem().string() + ".o" : line.output;

    Unit unit{source, source, OwnIncludeDirs(), line.preprocess, line.all, work.path() / std::to_string(place)};
    std::filesystem::path rules = line.dependency_file;
    if (line.Has("-MD") || line.Has("-MMD")) {
      // Left alone, the preprocessor would name both after its own output.
      const std::filesystem::path goal = line.objects_only || line.output.empty() ? object.string() : line.output;
      if (rules.empty()) rules = std::filesystem::path(goal).replace_extension(".d");
      Flags& list = unit.preprocessor_flags;
      list = list + Flags{"-MF", rules};
      if (!line.Has("-MT") && !line.Has("-MQ")) list = list + Flags{"-MQ", goal};
    }
    Translation translation(target, unit);
    if (!rules.empty()) AppendRulesOfDevicePasses(unit.work, rules);
    const std::vector<std::filesystem::path> parts = translation.Compile();
    warnings += translation.warnings();
    if (parts.size() == 1) {
      WriteFile(object, ReadFile(parts[0]));
    } else {
      compiler.Run(Flags{"-r", "-nostdlib", "-o", object} + Flags(parts.begin(), parts.end()),
                   source.string() + " does not link");
    }
    line.link[place] = object;
  }
  if (line.objects_only) return warnings;
  const std::string output = line.output.empty() ? "a.out" : line.output;
  if (line.archives) {
    const std::filesystem::path archive = work.path() / "archive.a";
    const ProcessResult archived = RunProcess(Flags{"/usr/bin/env", "ar", "rcs", archive} + line.link);
    if (!archived.succeeded) Fail("{} cannot be archived:\n{}", output, archived.output);
    WriteFile(output, ReadFile(archive));
    return warnings;
  }
  return warnings +
         compiler.Run(flags + line.link + ProgramLinkFlags() + Flags{"-o", output}, output + " does not link");
}

}  // namespace
}  // namespace compile

std::string BuildProgram(const ProgramRequest& request, const CompileOptions& options) {
  return compile::BuildFromCommandLine(request, options);
}

}  // namespace ascsim
