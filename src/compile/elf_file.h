#pragma once

#include <elf.h>

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace ascsim::compile {

// A view of an object or an image that a compiler or a linker has just written, or that the loader has accepted.
class ElfFile {
 public:
  explicit ElfFile(std::string& bytes) : bytes_(bytes.data()), header_(*reinterpret_cast<Elf64_Ehdr*>(bytes_)) {}

  std::span<Elf64_Shdr> sections() const {
    // A count that is too large for the header is in the first section.
    Elf64_Shdr* first = At<Elf64_Shdr>(header_.e_shoff);
    return {first, header_.e_shnum != 0 || header_.e_shoff == 0 ? header_.e_shnum : first->sh_size};
  }
  std::span<Elf64_Phdr> segments() const { return {At<Elf64_Phdr>(header_.e_phoff), header_.e_phnum}; }

  template <class T>
  std::span<T> Contents(const Elf64_Shdr& section) const {
    return {At<T>(section.sh_offset), section.sh_size / sizeof(T)};
  }

  std::string_view Text(size_t table, size_t offset) const { return At<char>(sections()[table].sh_offset + offset); }

  // The other writable sections are the loader's, or hold constants with addresses in them.
  bool HasVariables(const Elf64_Shdr& section) const {
    const std::string_view name = Text(header_.e_shstrndx, section.sh_name);
    return (section.sh_flags & SHF_WRITE) != 0 && (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_NOBITS) &&
           !name.starts_with(".got") && !name.ends_with(".rel.ro") && name != ".relro_padding";
  }

 private:
  template <class T>
  T* At(size_t offset) const {
    return reinterpret_cast<T*>(bytes_ + offset);
  }

  char* bytes_;
  const Elf64_Ehdr& header_;
};

// Gives each symbol of an object that other objects can see, or that it takes from them, the name that `rename`
// returns.
void RenameSymbols(std::string& object,
                   const std::function<std::string(std::string_view name, bool is_defined)>& rename);

// Empties an object's lists of functions to call at the start and at the end of the process.
void DropInitializers(std::string& object);

}  // namespace ascsim::compile
