#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "base/demangle.h"
#include "base/fail.h"
#include "host/op/guard.h"

namespace ascsim::op {
namespace {

// A trap cannot tell which call reached it, so each name has its own. The last one serves all that come later.
constexpr size_t kNamedTraps = 512;
std::mutex trap_mutex;
std::vector<std::string> trap_symbols;
thread_local std::string trapped_symbol;

[[noreturn]] void FailUndefined(size_t index) {
  const std::lock_guard lock(trap_mutex);
  trapped_symbol = index < kNamedTraps ? trap_symbols[index] : "";
  Fail("it calls {}, which none of its sources defines; add that source with --source, or its folder with --library",
       index < kNamedTraps ? Demangled(trapped_symbol) : "a function");
}

template <size_t... Index>
constexpr std::array<void (*)(), sizeof...(Index)> MakeTraps(std::index_sequence<Index...>) {
  return {[] { FailUndefined(Index); }...};
}

void (*TrapFor(const char* symbol))() {
  static constexpr auto kTraps = MakeTraps(std::make_index_sequence<kNamedTraps + 1>());
  const std::lock_guard lock(trap_mutex);
  const size_t index = std::ranges::find(trap_symbols, symbol) - trap_symbols.begin();
  if (index == trap_symbols.size()) trap_symbols.emplace_back(symbol);
  return kTraps[std::min(index, kNamedTraps)];
}

}  // namespace

std::string TakeTrappedSymbol() { return std::exchange(trapped_symbol, ""); }

void TrapUndefinedFunctions(const std::filesystem::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  link_map* map = nullptr;
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) Fail("{} is not loaded", library.string());
  const auto dynamic = [&](Elf64_Sxword tag) -> uintptr_t {
    for (const Elf64_Dyn* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_ptr;
    }
    return 0;
  };
  const auto* slots = reinterpret_cast<const Elf64_Rela*>(dynamic(DT_JMPREL));
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(dynamic(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(dynamic(DT_STRTAB));
  for (size_t i = 0; i < dynamic(DT_PLTRELSZ) / sizeof(Elf64_Rela); ++i) {
    const Elf64_Sym& symbol = symbols[ELF64_R_SYM(slots[i].r_info)];
    const char* name = names + symbol.st_name;
    if (symbol.st_shndx != SHN_UNDEF || *name == '\0' || ELF64_ST_BIND(symbol.st_info) == STB_WEAK) continue;
    if (dlsym(handle, name) != nullptr || dlsym(RTLD_DEFAULT, name) != nullptr) continue;
    *reinterpret_cast<void (**)()>(map->l_addr + slots[i].r_offset) = TrapFor(name);
  }
  dlclose(handle);
}

}  // namespace ascsim::op
