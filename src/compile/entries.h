// What the source text says of its kernels.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/kernel/types.h"
#include "compile/tokens.h"

namespace ascsim::compile {

// The definition of a __global__ function.
struct Entry {
  std::string name;
  std::string qualified_name;
  bool is_template = false;
  std::vector<std::string> parameters;  // Their names.
  std::string workspace;                // The parameter marked __kfc_workspace__, if any.
  KernelType type = KernelType::kVector;
  std::map<uint64_t, KernelType> keyed_types;
  std::string tiling_struct;  // Empty unless the text names one.
  size_t name_token = 0;
  size_t body = 0;  // The index of its opening brace.

  // As an initialiser of KernelDeclaration.
  std::string Declaration() const;
};

// Whether the token is in neither a system header nor one of ours.
bool IsUsers(const SourceFile& file);

std::vector<Entry> FindEntries(const TokenStream& tokens);

}  // namespace ascsim::compile
