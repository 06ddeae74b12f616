// Completing host code with the sources that define what it leaves undefined.
#pragma once

#include <functional>

#include "compile/source_finder.h"

namespace ascsim::compile {

// Returns the bytes of a source's object, or throws CompileError. Several threads may call it at once.
using ObjectOfSource = std::function<std::string(const std::filesystem::path& source)>;

// The sources to link with `given`. The finder only suggests them: one is taken if its object defines the symbol.
// A function that is only called may stay undefined, since tiling code names many for other chips. Throws CompileError
// if a symbol stays undefined that the loader needs.
std::vector<std::filesystem::path> SourcesOfMissingSymbols(const std::vector<std::filesystem::path>& given,
                                                           const SourceFinder& finder, const ObjectOfSource& object_of,
                                                           Reasons& reasons);

}  // namespace ascsim::compile
