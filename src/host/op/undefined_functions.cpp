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
constexpr size_t kNamedTraps = 64;
std::mutex trap_mutex;
std::vector<std::string> trap_names;

[[noreturn]] void FailUndefined(size_t index) {
  const std::lock_guard lock(trap_mutex);
  Fail("it calls {}, which none of its sources defines; add that source with --source, or its folder with --library",
       index < kNamedTraps ? trap_names[index] : "a function");
}

template <size_t... Index>
constexpr std::array<void (*)(), sizeof...(Index)> MakeTraps(std::index_sequence<Index...>) {
  return {[] { FailUndefined(Index); }...};
}

void (*TrapFor(const char* symbol))() {
  static constexpr auto kTraps = MakeTraps(std::make_index_sequence<kNamedTraps + 1>());
  const std::string name = Demangled(symbol);
  const std::lock_guard lock(trap_mutex);
  const size_t index = std::ranges::find(trap_names, name) - trap_names.begin();
  if (index == trap_names.size()) trap_names.emplace_back(name);
  return kTraps[std::min(index, kNamedTraps)];
}

}  // namespace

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
