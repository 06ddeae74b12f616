// Headers that the vendor's build would have generated or installed. We write one when the compiler misses it.
#pragma once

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

void ExplainFoundHeaders(const Reading& reading, const SourceFinder& finder, Reasons& reasons);

}  // namespace ascsim::compile
