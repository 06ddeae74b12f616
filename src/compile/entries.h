// A source's kernels and their types, from the outlines of its device passes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/compile.h"
#include "ascsim/kernel/entry.h"
#include "compile/outline.h"

namespace ascsim::compile {

// By CoreKind. Null for a pass that was not read.
using Outlines = std::array<const Outline*, 2>;

struct Entry {
  EntryOutline outline;                          // That of the vector pass, if it has this entry.
  std::array<const EntryOutline*, 2> in_pass{};  // By CoreKind.
  DeclaredType type;
  std::map<uint64_t, DeclaredType> keyed_types;
  std::string tiling_struct;  // Empty unless the source names one.

  const EntryOutline* In(CoreKind pass) const { return in_pass[static_cast<size_t>(pass)]; }
  bool IsIn(CoreKind pass) const { return In(pass) != nullptr; }
  bool RunsOn(CoreKind kind) const;

  // As an initialiser of KernelDeclaration.
  std::string Declaration() const;
};

bool HasCores(KernelType type, CoreKind kind);

// `is_cube_only` says whether the source defines ASCENDC_CUBE_ONLY. Throws CompileError for a type that is not
// modelled.
std::vector<Entry> MergeEntries(const Outlines& outlines, bool is_cube_only);

// The entry, or the template, that `spelling` names. Empty names the only one. Throws CompileError.
const Entry& ChooseEntry(const std::vector<Entry>& entries, std::string_view spelling);

// Whether the blocks of every tiling key have a cube core. The tiling needs that before it has a key.
bool AlwaysHasCube(const Outline& outline);

}  // namespace ascsim::compile
