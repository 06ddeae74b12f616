// Headers that the vendor's build would have generated or installed. We write one when the compiler misses it.
#pragma once

#include <set>

#include "compile/source_finder.h"
#include "compile/translate.h"

namespace ascsim::compile {

std::string IncludeLine(const std::string& path);

// The include folder into which they go.
std::filesystem::path SuppliedHeadersOf(const Unit& unit);

// Whether the compiler's report names a header that has now been written.
bool SupplyMissingHeader(std::string_view report, const Unit& unit);

// Makes each search that ended at a header of ours end at the user's file to which that forwards.
void SkipForwardingHeaders(Reading& reading, const Unit& unit);

// Whether the finder would now supply the same headers.
bool FindsSameHeaders(const Reading& reading, const SourceFinder& finder);

// Notes in the unit's hints which headers the finder supplied.
void KeepHints(const Reading& reading, const Unit& unit);

// Writes those headers before the compiler misses them, and returns their names.
std::set<std::string> SupplyHintedHeaders(const Unit& unit);

// Whether a run without the hints would have missed each of these, and have read the same files.
bool WereAllMissing(const std::set<std::string>& hinted, const Reading& reading, const Compiler& compiler,
                    const Unit& unit);

void ExplainFoundHeaders(const Reading& reading, const SourceFinder& finder, Reasons& reasons);

}  // namespace ascsim::compile
