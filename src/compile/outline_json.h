// An outline as it passes from the reader to the library.
#pragma once

#include <nlohmann/json.hpp>

#include "compile/outline.h"

namespace ascsim::compile {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Use, place, construct, subject, object)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ApiCall, place, name, element_type, constants)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeDeclaration, place, type, has_key, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceCode, uses, calls, types, registered_structs, read_structs, calls_cube)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TextRange, begin, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WarpFunction, body, calls, turns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Statement, place, ordinal, offset, is_whole_body)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EntryParameter, name, is_pack, is_workspace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EntryOutline, place, name, qualified_name, symbol, is_instance, name_offset,
                                   body_offset, parameters, attributes, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outline, errors, entries, probed_symbol, file_scope, anywhere, exported, has_exports,
                                   host_uses, uses_pointers, starts_threads, warp_functions, imports, host_functions,
                                   host_parameters, records, tested_keys, template_key_header, statements)

// As CBOR, which does not mind a path that is no UTF-8.
inline std::string Encode(const Outline& outline) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(outline), bytes);
  return bytes;
}

inline Outline DecodeOutline(const std::string& bytes) { return nlohmann::json::from_cbor(bytes).get<Outline>(); }

}  // namespace ascsim::compile
