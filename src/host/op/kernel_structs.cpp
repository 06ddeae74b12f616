#include "host/op/kernel_structs.h"

#include <algorithm>

#include "base/fail.h"

namespace ascsim::op {
namespace {

// An alias or an enumeration of the host's is unknown to the kernel, which gets an integer of that size.
std::string KernelFieldType(const TilingField& field) {
  constexpr std::string_view kPortable[] = {"bool",    "char",     "int",     "float",   "double",
                                            "size_t",  "int8_t",   "uint8_t", "int16_t", "uint16_t",
                                            "int32_t", "uint32_t", "int64_t", "uint64_t"};
  std::string_view type = field.type;
  if (type.starts_with("std::")) type.remove_prefix(5);
  if (std::ranges::find(kPortable, type) != std::end(kPortable)) return std::string(type);
  if (type == "float32_t" || type == "ge::float32_t") return "float";
  return fmt::format("int{}_t", 8 * field.element_bytes);
}

}  // namespace

void KernelStructWriter::Add(const optiling::TilingDef& tiling) {
  using Kind = TilingField::Kind;
  if (std::string_view(tiling.DefiningFile()).starts_with(facade_)) {
    uses_facade_ = true;
    return;
  }
  const std::string name = tiling.GetTilingClassName();
  if (!defined_.insert(name).second) return;

  std::string body;
  bool after_struct = false;
  for (const TilingField& field : tiling.Fields()) {
    const bool is_struct = field.kind == Kind::kClass || field.kind == Kind::kPlainStruct;
    std::string type = is_struct ? field.type : KernelFieldType(field);
    if (field.kind == Kind::kClass) {
      Add(tiling.NestedClass(field));
      type = tiling.NestedClass(field).GetTilingClassName();
    }
    uses_facade_ = uses_facade_ || field.kind == Kind::kPlainStruct;
    body += fmt::format("  {}{} {}{};\n", is_struct || after_struct ? "alignas(8) " : "", type, field.name,
                        field.kind == Kind::kArray ? fmt::format("[{}]", field.count) : "");
    after_struct = is_struct;
  }
  text_ += fmt::format("struct alignas(8) {} {{\n{}}};\n", name, body);
  if (tiling.GetDataSize() != 0) text_ += fmt::format("static_assert(sizeof({}) == {});\n", name, tiling.GetDataSize());
}

}  // namespace ascsim::op
