// What a repository says about how its operators are built: ascsim.json, and compile_commands.json.
#pragma once

#include "ascsim/operator.h"
#include "operator/repository.h"

namespace ascsim::operators {

struct RepositorySettings {
  OperatorSource source;  // The given one, with what it leaves open filled in. Its `defines` are the given ones alone.
  std::string prelude;    // The files' macros. A case records the given ones, and would replay these as stale copies.
  std::vector<OperatorChoice> choices;
};

// Throws Error for a file that cannot be read.
RepositorySettings ReadRepositorySettings(const OperatorSource& given, const std::filesystem::path& folder,
                                          const Repository& repository);

}  // namespace ascsim::operators
