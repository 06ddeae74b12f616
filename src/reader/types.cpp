#include "reader/types.h"

#include <algorithm>

namespace ascsim::reader {
namespace {

constexpr std::string_view kAddressSpaces[] = {"__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__"};

bool IsAlias(const Type& type) { return type.kind() == CXType_Typedef || type.kind() == CXType_Elaborated; }

}  // namespace

Number NumberOf(const Type& type) {
  const Type plain = type.Canonical();
  switch (plain.kind()) {
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return Number::kSigned;
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return Number::kUnsigned;
    case CXType_Float: return Number::kFloat;
    case CXType_Double:
    case CXType_LongDouble: return Number::kDouble;
    case CXType_Record: break;
    default: return Number::kNone;
  }
  if (plain.Size() != 2) return Number::kNone;
  const std::string name = plain.Spelling();
  return name.ends_with("ascsim::ShortFloat<5>")   ? Number::kHalf
         : name.ends_with("ascsim::ShortFloat<8>") ? Number::kBfloat16
                                                   : Number::kNone;
}

std::string ElementName(const Type& type) {
  constexpr const char* kFamilies[] = {"", "int", "uint", "float", "float", "float", "bfloat"};
  const Number number = NumberOf(type);
  return number == Number::kNone ? "" : kFamilies[static_cast<size_t>(number)] + std::to_string(8 * type.Size());
}

std::string NumberName(const Type& type) {
  switch (NumberOf(type)) {
    case Number::kNone: return type.Spelling();
    case Number::kFloat: return "float";
    case Number::kDouble: return "double";
    case Number::kHalf: return "half";
    default: return ElementName(type) + "_t";
  }
}

std::string FullName(const Type& type) {
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  std::string name = type.Canonical().Spelling();
  for (size_t at = 0; (at = name.find(kUnnamed)) != std::string::npos;) name.erase(at, kUnnamed.size());
  return name;
}

std::optional<std::string> AddressSpaceOf(const Type& object) {
  // A qualifier further on belongs to a template argument, or to what this points to.
  if (!object.Is(CXType_Pointer)) {
    const std::string spelling = object.Spelling();
    const std::string_view outermost = std::string_view(spelling).substr(0, spelling.find_first_of("<("));
    for (const std::string_view space : kAddressSpaces) {
      if (outermost.find(space) != std::string_view::npos) return std::string(space);
    }
  }
  if (IsAlias(object)) return AddressSpaceOf(object.WithoutTypedef());
  const bool is_plain = object.kind() == object.Canonical().kind() && !object.Is(CXType_Pointer);
  return is_plain && object.kind() != CXType_Invalid ? std::optional("") : std::nullopt;
}

std::optional<std::string> AddressSpaceBehind(const Type& pointer) {
  if (!pointer.Is(CXType_Pointer)) return std::nullopt;
  if (IsAlias(pointer)) return AddressSpaceBehind(pointer.WithoutTypedef());
  const std::optional<std::string> space = AddressSpaceOf(pointer.Pointee());
  return pointer.kind() == CXType_Pointer || space != "" ? space : std::nullopt;
}

uint64_t StackBytes(const Type& type) {
  const Type element = type.Element();
  if (type.Size() <= 0 || element.Size() <= 0 || type.Is(CXType_LValueReference) || type.Is(CXType_RValueReference))
    return 0;
  if (!element.Is(CXType_Record) || NumberOf(element) != Number::kNone) return type.Size();
  const Node record = element.Canonical().Declaration();
  if (record.origin() == Origin::kAscsim) return 0;
  uint64_t bytes = 0;
  for (const Node& field : element.Fields()) {
    const uint64_t own = StackBytes(field.type());
    bytes = record.kind() == CXCursor_UnionDecl ? std::max(bytes, own) : bytes + own;
  }
  return bytes * (type.Size() / element.Size());
}

}  // namespace ascsim::reader
