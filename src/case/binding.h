// A case's arguments, against the signature that the compiler found.
#pragma once

#include "ascsim/golden_case.h"
#include "ascsim/kernel/entry.h"

namespace ascsim::golden {

std::vector<StructQuery> StructQueries(const Case& setup);

// Throws Error for an argument that its parameter cannot take.
void CheckSignature(const Case& setup, const EntryInfo& entry);

// Gives the scalars and the structs their bytes, and their numbers one spelling. `entry` answers StructQueries.
void EncodeArguments(Case& setup, const EntryInfo& entry);

// Such as "argument 3 (tiling)".
std::string DescribeParameter(const EntryInfo& entry, size_t index);

}  // namespace ascsim::golden
