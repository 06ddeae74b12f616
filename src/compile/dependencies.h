// The files that decide what a source compiles to.
#pragma once

#include <ctime>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "compile/tokens.h"

namespace ascsim::compile {

struct Dependency {
  std::string hash;       // Empty where no file was: one that appears there would shadow a header.
  bool is_users = false;  // Not the system's, nor ours.

  bool operator==(const Dependency&) const = default;
};

using Dependencies = std::map<std::string, Dependency>;

Dependencies FindDependencies(const TokenStream& tokens, const std::vector<std::filesystem::path>& include_dirs);

bool ChangedSince(const Dependencies& dependencies, timespec time);

// Goes by content, so that neither a restored time stamp nor a new checkout misleads it.
bool AreCurrent(const Dependencies& dependencies);

}  // namespace ascsim::compile
