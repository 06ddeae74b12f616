#include "compile/missing_symbols.h"

#include <dlfcn.h>

#include <algorithm>
#include <set>

#include "base/demangle.h"
#include "base/fail.h"
#include "compile/elf_file.h"
#include "compile/translate.h"

namespace ascsim::compile {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

// Each try is a compilation.
constexpr size_t kMostGroupsTried = 4;

struct Object {
  std::set<std::string> defined;
  std::set<std::string> unique;        // Those of them that no other object may define.
  std::map<std::string, bool> needed;  // True if the loader needs it, and not only a call.
  std::string error;                   // Why the source does not compile.
};

bool IsCall(const Elf64_Rela& relocation) {
  const uint64_t type = ELF64_R_TYPE(relocation.r_info);
  return type == R_X86_64_PLT32 || type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26;
}

bool IsSupplied(const std::string& symbol) {
  // The linker makes these, or takes them from the compiler's static libraries.
  if (symbol.starts_with('_') && !symbol.starts_with("_Z")) return true;
  static void* const runtime = dlopen(LibraryFile().c_str(), RTLD_LAZY | RTLD_NOLOAD);
  return symbol == "atexit" || dlsym(runtime, symbol.c_str()) != nullptr;
}

Object ReadObject(std::string bytes) {
  const ElfFile elf(bytes);
  Object object;
  const auto table = std::ranges::find(elf.sections(), Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  if (table == elf.sections().end()) return object;
  const std::span<Elf64_Sym> symbols = elf.Contents<Elf64_Sym>(*table);
  std::vector<bool> needs_address(symbols.size());
  for (const Elf64_Shdr& section : elf.sections()) {
    if (section.sh_type != SHT_RELA) continue;
    for (const Elf64_Rela& relocation : elf.Contents<Elf64_Rela>(section)) {
      if (!IsCall(relocation)) needs_address[ELF64_R_SYM(relocation.r_info)] = true;
    }
  }
  for (size_t i = 0; i < symbols.size(); ++i) {
    const int binding = ELF64_ST_BIND(symbols[i].st_info);
    if (binding == STB_LOCAL) continue;
    const std::string name(elf.Text(table->sh_link, symbols[i].st_name));
    if (symbols[i].st_shndx != SHN_UNDEF) {
      object.defined.insert(name);
      if (binding == STB_GLOBAL) object.unique.insert(name);
    } else if (binding == STB_GLOBAL && !IsSupplied(name)) {
      object.needed[name] = needs_address[i];
    }
  }
  return object;
}

std::string FirstErrorOf(std::string_view report) {
  const size_t error = std::min(report.find("error: "), report.size());
  const size_t begin = report.rfind('\n', error) + 1;
  return std::string(report.substr(begin, report.find('\n', error) - begin));
}

class SymbolResolver {
 public:
  SymbolResolver(const SourceFinder& finder, const ObjectOfSource& object_of)
      : finder_(finder), object_of_(object_of) {}

  Paths Complete(const Paths& given, Reasons& reasons) {
    Compile(given);
    for (const Path& source : given) chosen_.push_back({source});
    for (size_t done = 0; done < chosen_.size();) {
      const size_t wave = chosen_.size();
      CompileLikeliest(done);
      for (; done < wave; ++done) {
        for (const auto& [symbol, at_load] : objects_.at(chosen_[done].source).needed) {
          if (!Provide(symbol, at_load) && at_load) RefuseUndefined(chosen_[done].source, symbol);
        }
      }
    }
    for (const auto& [source, obstacle] : obstacles_) reasons[source] = "left out: " + obstacle;
    Paths added;
    for (size_t i = given.size(); i < chosen_.size(); ++i) {
      added.push_back(chosen_[i].source);
      reasons[chosen_[i].source] = "it defines " + Demangled(chosen_[i].symbol);
    }
    return added;
  }

 private:
  struct Choice {
    Path source;
    std::string symbol;
  };

  void Compile(Paths sources) {
    std::erase_if(sources, [&](const Path& source) { return !objects_.try_emplace(source).second; });
    InParallel(sources.size(), [&](size_t i) {
      Object& object = objects_.at(sources[i]);
      try {
        object = ReadObject(object_of_(sources[i]));
      } catch (const CompileError& error) {
        object.error = FirstErrorOf(error.what());
      }
    });
  }

  // Provide would compile these one after the other.
  void CompileLikeliest(size_t first) {
    Paths sources;
    for (size_t i = first; i < chosen_.size(); ++i) {
      for (const auto& [symbol, at_load] : objects_.at(chosen_[i].source).needed) {
        if (IsDefined(symbol) || Candidates(symbol, at_load).empty()) continue;
        sources.push_back(Candidates(symbol, at_load)[0][0]);
      }
    }
    Compile(sources);
  }

  const SourceFinder::Ranking& Candidates(const std::string& symbol, bool at_load) {
    const auto [entry, is_new] = candidates_.try_emplace({symbol, at_load});
    if (is_new) entry->second = finder_.SourcesOfSymbol(Demangled(symbol), at_load);
    if (entry->second.size() > kMostGroupsTried) entry->second.resize(kMostGroupsTried);
    return entry->second;
  }

  bool IsDefined(const std::string& symbol) const {
    return std::ranges::any_of(chosen_,
                               [&](const Choice& one) { return objects_.at(one.source).defined.contains(symbol); });
  }

  bool Provide(const std::string& symbol, bool at_load) {
    if (IsDefined(symbol)) return true;
    for (Paths group : Candidates(symbol, at_load)) {
      Compile(group);
      std::erase_if(group, [&](const Path& source) {
        const Object& object = objects_.at(source);
        if (!object.error.empty()) obstacles_[source] = "it does not compile: " + object.error;
        return !object.defined.contains(symbol);
      });
      if (group.size() == 1 && Take(group[0], symbol)) return true;
      if (group.size() < 2) continue;
      for (size_t i = 0; i < group.size(); ++i)
        obstacles_[group[i]] = fmt::format("{} defines {} too", group[i == 0 ? 1 : 0].string(), Demangled(symbol));
      break;
    }
    return false;
  }

  // Unless the image would then not link or load.
  bool Take(const Path& source, const std::string& wanted) {
    if (obstacles_.contains(source)) return false;
    const Object& object = objects_.at(source);
    for (const Choice& other : chosen_) {
      const auto clash = std::ranges::find_first_of(object.unique, objects_.at(other.source).unique);
      if (clash == object.unique.end()) continue;
      obstacles_[source] = fmt::format("{} defines {} too", other.source.string(), Demangled(*clash));
      return false;
    }
    const size_t before = chosen_.size();
    chosen_.push_back({source, wanted});
    for (const auto& [symbol, at_load] : object.needed) {
      if (!at_load || Provide(symbol, true)) continue;
      chosen_.resize(before);
      obstacles_[source] = "it needs " + Demangled(symbol);
      return false;
    }
    return true;
  }

  [[noreturn]] void RefuseUndefined(const Path& user, const std::string& symbol) const {
    std::string text = fmt::format(
        "{} needs {}, which none of the sources defines; add that source with --source, or its folder with --library",
        user.string(), Demangled(symbol));
    for (const auto& [source, obstacle] : obstacles_) text += fmt::format("\n{} was left out: {}", source, obstacle);
    throw CompileError(text);
  }

  const SourceFinder& finder_;
  const ObjectOfSource& object_of_;
  std::map<Path, Object> objects_;
  std::map<std::pair<std::string, bool>, SourceFinder::Ranking> candidates_;
  std::vector<Choice> chosen_;
  Reasons obstacles_;
};

}  // namespace

Paths SourcesOfMissingSymbols(const Paths& given, const SourceFinder& finder, const ObjectOfSource& object_of,
                              Reasons& reasons) {
  return SymbolResolver(finder, object_of).Complete(given, reasons);
}

}  // namespace ascsim::compile
