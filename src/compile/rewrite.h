// Turning preprocessed Ascend C into C++, with every token on the line where it was.
#pragma once

#include <string>
#include <string_view>

#include "compile/text_edits.h"

namespace ascsim::compile {

// Generated text after this mark describes a kernel's entry to the runtime. It says kEntryPlaceholder(SPELLING) for the
// chosen entry, and may use the others for its KernelDeclaration, its tiling struct and the function that calls it.
inline constexpr std::string_view kDescriptionMark = "__ascsim_description__";
inline constexpr std::string_view kEntryPlaceholder = "__ascsim_entry__";
inline constexpr std::string_view kDeclarationPlaceholder = "__ascsim_declaration__";
inline constexpr std::string_view kTilingPlaceholder = "__ascsim_tiling__";
inline constexpr std::string_view kCallPlaceholder = "__ascsim_call__";
// Around the name of a host function, these two stand for the names of its parameters.
inline constexpr std::string_view kParametersBegin = "__ascsim_parameters_of__";
inline constexpr std::string_view kParametersEnd = "__ascsim_parameters_end__";

// Device code has these around the parts of our headers whose loads and stores are the simulator's own.
inline constexpr std::string_view kBeginUnwatched = "__ascsim_begin_unwatched__";
inline constexpr std::string_view kEndUnwatched = "__ascsim_end_unwatched__";

struct DeviceText {
  std::string code;  // It still has the keywords of keywords.h, for macros to replace.
  std::string description;
  std::string entry_spelling;  // Taken out of the description, where only the placeholder stays.
};

// Without a host, launches are dropped. These two throw CompileError for what cannot be rewritten.
DeviceText RewriteForDevice(std::string_view text, const TokenStream& tokens, bool has_host);

// `edits` come first, and so win over those of the rewriting.
std::string RewriteForHost(const TokenStream& tokens, TextEdits edits);

}  // namespace ascsim::compile
