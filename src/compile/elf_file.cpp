#include "compile/elf_file.h"

#include <algorithm>
#include <set>

namespace ascsim::compile {

void RenameSymbols(std::string& object,
                   const std::function<std::string(std::string_view name, bool is_defined)>& rename) {
  const ElfFile elf(object);
  const auto table = std::ranges::find(elf.sections(), Elf64_Word{SHT_SYMTAB}, &Elf64_Shdr::sh_type);
  if (table == elf.sections().end()) return;
  // The linker keeps one of the groups that have the same signature, even if that symbol is local.
  std::set<size_t> signatures;
  for (const Elf64_Shdr& section : elf.sections()) {
    if (section.sh_type == SHT_GROUP) signatures.insert(section.sh_info);
  }
  Elf64_Shdr& strings = elf.sections()[table->sh_link];
  std::string names = object.substr(strings.sh_offset, strings.sh_size);
  const std::span<Elf64_Sym> symbols = elf.Contents<Elf64_Sym>(*table);
  for (size_t i = 0; i < symbols.size(); ++i) {
    Elf64_Sym& symbol = symbols[i];
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL && !signatures.contains(i)) continue;
    const std::string_view old_name = elf.Text(table->sh_link, symbol.st_name);
    const std::string new_name = rename(old_name, symbol.st_shndx != SHN_UNDEF);
    if (new_name == old_name) continue;
    symbol.st_name = names.size();
    names.append(new_name).push_back('\0');
  }
  strings.sh_offset = object.size();
  strings.sh_size = names.size();
  object += names;
}

void DropInitializers(std::string& object) {
  const ElfFile elf(object);
  const auto is_list = [](const Elf64_Shdr& section) {
    return section.sh_type == SHT_INIT_ARRAY || section.sh_type == SHT_FINI_ARRAY;
  };
  for (Elf64_Shdr& section : elf.sections()) {
    if (is_list(section) || (section.sh_type == SHT_RELA && is_list(elf.sections()[section.sh_info])))
      section.sh_size = 0;
  }
}

}  // namespace ascsim::compile
