// Turning preprocessed Ascend C into C++, with every token on the line where it was.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compile/entries.h"

namespace ascsim::compile {

// The vendor's keywords that carry meaning for us.
inline constexpr std::string_view kDeviceKeywords[] = {"__global__", "__vector__", "__cube__", "__aiv__",
                                                       "__aic__",    "__mix__",    "__ubuf__", "__kfc_workspace__"};

// Generated text says kEntryPlaceholder(SPELLING) for the chosen entry, and may then use the other two for its
// KernelDeclaration and its tiling struct.
inline constexpr std::string_view kEntryPlaceholder = "__ascsim_entry__";
inline constexpr std::string_view kDeclarationPlaceholder = "__ascsim_declaration__";
inline constexpr std::string_view kTilingPlaceholder = "__ascsim_tiling__";

// `tokens` and `entries` come from `text`. Throws CompileError for what cannot be rewritten.
std::string Rewrite(std::string_view text, const TokenStream& tokens, const std::vector<Entry>& entries);

}  // namespace ascsim::compile
