#include "compile/translation.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "compile/c_library_names.h"
#include "compile/coverage_hooks.h"
#include "compile/dialect.h"
#include "compile/host_pass.h"
#include "compile/simt_code.h"

namespace ascsim::compile {
namespace {

constexpr std::array<CoreKind, 2> kCoreKinds = {CoreKind::kVector, CoreKind::kCube};

// Either one says that the build is for the vendor's CPU mode, where device code is ordinary C++.
constexpr std::string_view kCpuModeMacros[] = {"ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__"};

// Of the flags for the host's compiler, clang gets these. Others may be ones that only g++ knows.
constexpr std::string_view kSharedFlags[] = {"-std=",
                                             "-g",
                                             "-O",
                                             "-W",
                                             "-w",
                                             "-ffile-prefix-map=",
                                             "-fmacro-prefix-map=",
                                             "-fdebug-prefix-map=",
                                             "-ftemplate-depth",
                                             "-fconstexpr-depth",
                                             "--sysroot="};

Flags FlagsForClang(Flags flags) {
  std::erase_if(flags, [](const std::string& flag) {
    return flag.starts_with("-Wa,") ||
           std::ranges::none_of(kSharedFlags, [&](std::string_view start) { return flag.starts_with(start); });
  });
  return flags;
}

// What g++ says of C++ that the vendor's compiler takes, since that is clang for host code too.
constexpr std::string_view kComplaintsOfGccAlone[] = {"must be initialized by mem-initializer",
                                                      "explicit specialization in non-namespace scope"};

bool NeedsClang(std::string_view report) {
  return std::ranges::any_of(kComplaintsOfGccAlone,
                             [&](std::string_view words) { return report.find(words) != std::string_view::npos; });
}

// What a recorded launch needs to compile this source again; see RegisterKernels.
std::vector<std::string> OriginOf(const Unit& unit, const Target& target) {
  if (unit.generated) return {};
  std::vector<std::string> words = {absolute(unit.source)};
  const Flags& flags = unit.preprocessor_flags;
  for (size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-D", "-I", "-isystem", "-iquote", "-idirafter", "-include"}) {
      if (!flags[i].starts_with(option)) continue;
      const std::string value = flags[i] == option ? flags.at(++i) : flags[i].substr(option.size());
      const bool is_path = option != "-D" && std::filesystem::exists(value);
      words.push_back(fmt::format("{}{}",
                                  option == "-D"         ? "-D"
                                  : option == "-include" ? "-i"
                                                         : "-I",
                                  is_path ? std::filesystem::absolute(value).string() : value));
      break;
    }
  }
  if (target.kernel_type) words.push_back(fmt::format("-k{}", Name(*target.kernel_type)));
  return words;
}

template <typename T>
void Extend(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace

Translation::Translation(const Target& target, Unit unit) : target_(target), unit_(std::move(unit)) {
  for (const std::string& flag : unit_.preprocessor_flags) {
    const std::string_view name =
        std::string_view(flag).substr(0, flag.find('=')).substr(flag.starts_with("-D") ? 2 : 0);
    is_cpu_mode_ |= std::ranges::count(kCpuModeMacros, name) > 0;
  }
  if (target.host != nullptr) host_ = Preprocess(*target.host, UnitOfPass(*target.host, std::nullopt));
  if (!target.clang || (host_ && !MayHaveDeviceCode(host_->tokens))) return;
  const Compiler& clang = target.clang();
  InParallel(kCoreKinds.size(), [&](size_t i) {
    device_[static_cast<size_t>(kCoreKinds[i])].emplace(clang, UnitOfPass(clang, kCoreKinds[i]), host_.has_value());
  });
  if (PassOf(CoreKind::kCube).preprocessed() == nullptr && PassOf(CoreKind::kVector).preprocessed() == nullptr)
    PassOf(CoreKind::kVector).RequireSound();
}

Unit Translation::UnitOfPass(const Compiler& compiler, std::optional<CoreKind> core) const {
  Unit unit = unit_;
  unit.work /= !core ? "host" : core == CoreKind::kCube ? "cube" : "vector";
  if (!unit.hints.empty()) unit.hints += "." + unit.work.filename().string();
  const bool has_flags_of_another = target_.host != nullptr && (core || &compiler != target_.host);
  unit.flags = target_.own_flags(compiler) + (has_flags_of_another ? FlagsForClang(unit.flags) : unit.flags);
  if (!target_.clang) return unit;
  unit.flags = unit.flags + CheckFlags(compiler, target_.options);
  // The host finds an instance of a kernel by its symbol, which later versions of clang spell differently from g++.
  if (compiler.is_clang) unit.flags.emplace_back("-fclang-abi-compat=11");
  // By its whole path, because -include looks in the working directory first.
  const bool is_simt = std::ranges::count(unit.preprocessor_flags, fmt::format("-D{}", kSimtKernelsMacro)) > 0;
  const char* const prelude = is_simt ? "ascendc/simt/launches.h" : "ascsim/kernel/program.h";
  unit.preprocessor_flags =
      PassMacros(target_.soc, core, is_cpu_mode_) + Flags{"-include", IncludeDir() / prelude} + unit.preprocessor_flags;
  if (core && std::ranges::any_of(unit.preprocessor_flags, [](const auto& flag) { return flag.starts_with("-MF"); }))
    unit.preprocessor_flags = unit.preprocessor_flags + Flags{"-MF", unit.work / "dependencies.d"};
  return unit;
}

std::vector<const Preprocessed*> Translation::texts() const {
  std::vector<const Preprocessed*> texts;
  if (host_) texts.push_back(&*host_);
  for (const std::optional<DevicePass>& pass : device_) {
    if (pass && pass->preprocessed() != nullptr) texts.push_back(pass->preprocessed());
  }
  return texts;
}

Reading Translation::reading() const {
  Reading reading;
  for (const Preprocessed* text : texts()) reading.Append(text->reading);
  // Nothing tells which files a failed pass read.
  for (const std::optional<DevicePass>& pass : device_)
    reading.is_exhaustive &= !pass || pass->preprocessed() != nullptr;
  return reading;
}

bool Translation::Defines(std::string_view macro) const {
  return std::ranges::any_of(texts(), [&](const Preprocessed* text) { return text->tokens.Defines(macro); });
}

// In the user's code of the last pass.
bool Translation::Mentions(std::string_view word) const {
  const TokenStream& tokens = texts().back()->tokens;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == word && !tokens.FileOf(i).is_ascsims) return true;
  }
  return false;
}

// Our own headers ask for the kind of core as they run, so only the user's text can differ.
bool Translation::IsSameOnBothCores() const {
  const Preprocessed* first = device_[0]->preprocessed();
  const Preprocessed* second = device_[1]->preprocessed();
  return first != nullptr && second != nullptr && !Mentions("g_coreType") &&
         HashTokens(first->tokens) == HashTokens(second->tokens);
}

void Translation::Read(const std::string& probed) {
  DevicePass& vector = PassOf(CoreKind::kVector);
  DevicePass& cube = PassOf(CoreKind::kCube);
  is_shared_ = IsSameOnBothCores();
  InParallel(is_shared_ ? 1 : 2, [&](size_t i) { PassOf(kCoreKinds[i]).Read(probed); });
  // What calls into other sources, or is called from them, needs a symbol for each kind of core.
  if (is_shared_ && (!vector.outline()->imports.empty() ||
                     (vector.outline()->has_exports && (host_ || vector.text().description.empty())))) {
    is_shared_ = false;
    cube.Read(probed);
  }
}

Outline Translation::Survey() {
  Read("");
  Outline all;
  for (const CoreKind kind : kCoreKinds) {
    const Outline* outline = PassOf(kind).outline();
    if (outline == nullptr) continue;
    Extend(all.entries, outline->entries);
    Extend(all.records, outline->records);
    Extend(all.statements, outline->statements);
    Extend(all.tested_keys, outline->tested_keys);
    Extend(all.anywhere.types, outline->anywhere.types);
    Extend(all.anywhere.registered_structs, outline->anywhere.registered_structs);
    all.anywhere.calls_cube |= outline->anywhere.calls_cube;
    if (all.template_key_header.empty()) all.template_key_header = outline->template_key_header;
  }
  all.anywhere.calls_cube |= Defines("ASCENDC_CUBE_ONLY");
  return all;
}

void Translation::ReadAndChooseEntry() {
  const auto read = [&](const std::string& probed) {
    Read(probed);
    const Outline* vector = PassOf(CoreKind::kVector).outline();
    entries_ =
        MergeEntries({is_shared_ ? vector : PassOf(CoreKind::kCube).outline(), vector}, Defines("ASCENDC_CUBE_ONLY"));
  };
  DevicePass& first = PassOf(PassOf(CoreKind::kVector).preprocessed() != nullptr ? CoreKind::kVector : CoreKind::kCube);
  const std::string spelling = first.text().entry_spelling;
  const size_t arguments = std::min(spelling.find('<'), spelling.size());
  chosen_arguments_ = spelling.substr(arguments);
  // From the global scope, an entry named sqrt hides the built-in one.
  const std::string guess = chosen_arguments_.empty() ? "" : (spelling.starts_with("::") ? "" : "::") + spelling;
  read(guess);
  if (!host_ && !first.text().description.empty()) {
    try {
      chosen_ = &ChooseEntry(entries_, spelling);
    } catch (const CompileError&) {
      const auto is_in_source = [](const std::string& error) { return !error.starts_with("<entry>"); };
      if (std::ranges::any_of(first.outline()->errors, is_in_source)) first.RequireSound();
      throw;
    }
  }
  if (chosen_ != nullptr && chosen_->outline.is_template()) {
    if (const std::string name = "::" + chosen_->outline.qualified_name + chosen_arguments_; name != guess) read(name);
    const auto instance = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.outline.is_instance && entry.outline.symbol == first.outline()->probed_symbol;
    });
    if (instance == entries_.end()) first.RequireSound();
    if (instance == entries_.end())
      throw CompileError(fmt::format("the source has no body for the entry '{}'", spelling));
    chosen_ = &*instance;
  }
  if (!target_.kernel_type || !host_) return;
  for (Entry& entry : entries_) {
    entry.type = {*target_.kernel_type};
    entry.keyed_types.clear();
  }
}

std::vector<CoreKind> Translation::NeededPasses() {
  if (is_shared_) return {CoreKind::kVector};
  std::vector<CoreKind> passes;
  for (const CoreKind kind : kCoreKinds) {
    const Outline* outline = PassOf(kind).outline();
    const auto needs_it = [&](const Entry& entry) {
      if (entry.outline.is_template() || (chosen_ != nullptr && &entry != chosen_)) return false;
      return target_.kernel_type ? HasCores(*target_.kernel_type, kind) : entry.RunsOn(kind);
    };
    // Another source may call into this one from any core, and the CPU test mode chooses the cores as it runs.
    const bool may_be_needed = outline != nullptr && chosen_ == nullptr &&
                               (outline->has_exports || entries_.empty() || is_cpu_mode_ || Mentions("SetKernelMode"));
    if (std::ranges::any_of(entries_, needs_it) || (may_be_needed && outline->errors.empty())) passes.push_back(kind);
  }
  return passes.empty() ? std::vector{CoreKind::kVector} : passes;
}

void Translation::CheckDialect(const std::vector<CoreKind>& passes) {
  const bool is_cpu_mode = std::ranges::any_of(kCpuModeMacros, [&](std::string_view name) { return Defines(name); });
  DialectCheck check(target_.soc, target_.options.dialect && !is_cpu_mode, host_.has_value());
  if (Defines(kSimtKernelsMacro)) check.Allow(Construct::kAddressSpace);  // Its pointers reach every memory.
  for (const CoreKind kind : passes) {
    const Outline& outline = *PassOf(kind).outline();
    for (const Entry& entry : entries_) {
      const bool runs_here = is_shared_ || &entry == chosen_ || entry.RunsOn(kind);
      if (entry.IsIn(kind) && runs_here) check.Add(entry.In(kind)->code);
    }
    check.Add(outline.exported);
    for (const Use& use : host_ && !is_cpu_mode_ ? outline.host_uses : std::vector<Use>()) check.Add(use);
  }
  check.Finish(unit_.name);
}

// In an image with no host code, the vector pass can have the plain names.
std::string Translation::SuffixOf(CoreKind pass) const {
  return pass == CoreKind::kCube ? ".cube" : host_ ? ".vector" : "";
}

std::string Translation::DescriptionFor(CoreKind pass, const std::vector<CoreKind>& passes, TextEdits& edits) {
  const EntryOutline* own = chosen_->In(pass);
  if (own == nullptr) {
    throw CompileError(fmt::format("the source has no entry '{}' for {} cores", chosen_->outline.name,
                                   pass == CoreKind::kCube ? "cube" : "vector"));
  }
  std::string name = "::" + own->qualified_name + chosen_arguments_;
  // A plain entry has no address while a template shares its name.
  const auto is_namesake = [&](const Entry& entry) {
    return entry.outline.is_template() && entry.outline.qualified_name == own->qualified_name;
  };
  if (!own->is_instance && (std::ranges::any_of(entries_, is_namesake) ||
                            IsOverloadedByMathHeader(PassOf(pass).preprocessed()->tokens, own->qualified_name))) {
    edits.InsertAt(own->name_offset + own->name.size(), "_ascsim_plain");
    name += "_ascsim_plain";
  }
  if (!own->is_instance) name = fmt::format("*::ascsim::entry::EntryAmong(&{})", name);
  const auto call_on = [&](CoreKind kind) {
    return kind == pass || is_shared_                                        ? "AscsimCall"
           : kind == CoreKind::kCube && std::ranges::count(passes, kind) > 0 ? "AscsimCallOnCube"
                                                                             : "nullptr";
  };
  std::string text = PassOf(pass).text().description;
  ReplaceAll(text, kEntryPlaceholder, name);
  ReplaceAll(text, kDeclarationPlaceholder, chosen_->Declaration());
  ReplaceAll(text, kTilingPlaceholder, chosen_->tiling_struct.empty() ? "void" : chosen_->tiling_struct);
  ReplaceAll(
      text, kCallPlaceholder,
      fmt::format("::ascsim::entry::CallOnThisCore<{}, {}>", call_on(CoreKind::kCube), call_on(CoreKind::kVector)));
  return text;
}

std::string Translation::DeviceCodeOf(CoreKind pass, const std::vector<CoreKind>& passes) {
  const Outline& outline = *PassOf(pass).outline();
  TextEdits edits(PassOf(pass).text().code);
  for (const EntryOutline& entry : outline.entries) {
    const auto workspace = std::ranges::find_if(entry.parameters, &EntryParameter::is_workspace);
    if (workspace == entry.parameters.end() || workspace->name.empty() || entry.is_instance) continue;
    edits.InsertAt(entry.body_offset + 1, fmt::format(" ::ascsim::SystemWorkspace() = (uint8_t*){};", workspace->name));
  }
  HookStatements(outline.statements, edits);
  MarkPlacesOfLanes(outline.warp_functions, edits);
  std::string tail;
  if (host_) {
    // They are read, for the kernel templates that they launch, but then nothing calls them.
    for (const uint32_t offset : outline.host_functions) edits.InsertAt(offset, "inline ");
    tail = CodeTable(PassOf(pass).preprocessed()->tokens, entries_, pass, code_table_);
  } else if (chosen_ != nullptr) {
    tail = DescriptionFor(pass, passes, edits);
  }
  return edits.Apply() + tail;
}

// Only a source with device code has an outline. The parameters of a function in any other have no names.
void Translation::NameHostParameters(TextEdits& edits) const {
  const std::string& text = *host_.value().text;
  const size_t begin = text.rfind(kParametersBegin);
  if (begin == std::string::npos) return;
  const size_t end = text.find(kParametersEnd, begin);
  std::string function = text.substr(begin + kParametersBegin.size(), end - begin - kParametersBegin.size());
  std::erase(function, ' ');
  if (function.starts_with("::")) function.erase(0, 2);
  std::string names;
  for (const std::optional<DevicePass>& pass : device_) {
    if (!names.empty() || !pass || pass->outline() == nullptr) continue;
    const auto found = pass->outline()->host_parameters.find(function);
    if (found == pass->outline()->host_parameters.end()) continue;
    for (const std::string& name : found->second) names += fmt::format("\"{}\", ", name);
  }
  edits.Replace(std::string_view(text).substr(begin, end + kParametersEnd.size() - begin), names);
}

std::string Translation::HostCode(const std::vector<CoreKind>& passes) const {
  const Preprocessed& host = host_.value();
  TextEdits edits(*host.text);
  NameHostParameters(edits);
  if (!target_.clang) return RewriteForHost(host.tokens, std::move(edits));
  ReplaceDeviceCode(host.tokens, entries_, is_cpu_mode_, edits);
  std::array<std::string, 2> tables;
  for (const CoreKind kind : passes) tables[static_cast<size_t>(kind)] = code_table_ + SuffixOf(kind);
  if (is_shared_) tables.fill(code_table_ + SuffixOf(CoreKind::kVector));
  return RewriteForHost(host.tokens, std::move(edits)) +
         Registration(entries_, tables, target_.program, OriginOf(unit_, target_));
}

std::vector<std::filesystem::path> Translation::Compile() {
  std::vector<CoreKind> passes;
  if (device_[0]) {
    ReadAndChooseEntry();
    passes = NeededPasses();
    const auto has_code = [&](CoreKind kind) {
      return PassOf(kind).outline() == nullptr || PassOf(kind).outline()->has_exports;
    };
    if (host_ && entries_.empty() && std::ranges::none_of(passes, has_code)) passes.clear();
    for (const CoreKind kind : passes) PassOf(kind).RequireSound();
    CheckDialect(passes);
  }
  if (host_) code_table_ = "ascsim_code_" + Hasher().AddField(unit_.name).AddField(HashTokens(host_->tokens)).Hex();

  std::vector<std::filesystem::path> objects(passes.size() + (host_ ? 1 : 0));
  std::vector<std::string> warnings(objects.size());
  const auto compile_host = [&](const Compiler& compiler) {
    warnings.back() =
        host_->warnings + CompileObject(compiler, UnitOfPass(compiler, std::nullopt), HostCode(passes), objects.back());
  };
  bool host_needs_clang = false;
  InParallel(objects.size(), [&](size_t i) {
    objects[i] = unit_.work / fmt::format("{}.o", i);
    if (i < passes.size()) {
      warnings[i] = PassOf(passes[i]).Compile(DeviceCodeOf(passes[i], passes), SuffixOf(passes[i]), objects[i]);
      return;
    }
    try {
      compile_host(*target_.host);
    } catch (const CompileError& error) {
      host_needs_clang = target_.clang && !target_.host->is_clang && NeedsClang(error.what());
      if (!host_needs_clang) throw;
    }
  });
  if (host_needs_clang) {
    const Compiler& clang = target_.clang();
    host_ = Preprocess(clang, UnitOfPass(clang, std::nullopt));
    compile_host(clang);
  }
  warnings.erase(std::unique(warnings.begin(), warnings.end()), warnings.end());
  warnings_ = fmt::to_string(fmt::join(warnings, ""));
  return objects;
}

}  // namespace ascsim::compile
