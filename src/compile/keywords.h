// The vendor's keywords that carry meaning for us. Preprocessing leaves them in the text.
#pragma once

#include <string_view>

#include "compile/tokens.h"

namespace ascsim::compile {

struct Keyword {
  std::string_view name;
  std::string_view for_reader;  // What it expands to for src/reader/. For a compiler it is nothing.
  std::string_view parameters;
};

// clang accepts noderef on any type, and then spells the type with the macro's name.
inline constexpr std::string_view kNoteOnType = "__attribute__((noderef))";

inline constexpr Keyword kKeywords[] = {
    {"__global__", R"(__attribute__((annotate("global"))))"},
    {"__aicore__", R"(__attribute__((annotate("device"))))"},
    {"__host__", R"(__attribute__((annotate("host"))))"},
    {"__host_aicore__", R"(__attribute__((annotate("host"), annotate("device"))))"},
    {"__vector__", R"(__attribute__((annotate("vector"))))"},
    {"__aiv__", R"(__attribute__((annotate("vector"))))"},
    {"__cube__", R"(__attribute__((annotate("cube"))))"},
    {"__aic__", R"(__attribute__((annotate("cube"))))"},
    {"__mix__", R"(__attribute__((annotate("mix " #cubes ":" #vectors))))", "(cubes,vectors)"},
    {"__launch_bounds__", "", "(...)"},
    {"__maxnreg__", "", "(...)"},
    {"__kfc_workspace__", R"(__attribute__((annotate("workspace"))))"},
    {"__forceinline__", "inline"},
    {"__gm__", kNoteOnType},
    {"__ubuf__", kNoteOnType},
    {"__cbuf__", kNoteOnType},
    {"__ca__", kNoteOnType},
    {"__cb__", kNoteOnType},
    {"__cc__", kNoteOnType},
    {"__fbuf__", ""},
    {"__biasbuf__", ""},
    {"__ssbuf__", ""},
};

// One qualifier that says where a function runs, in any of its spellings, such as __aicore__ or [host, aicore].
struct ExecutionSpace {
  size_t tokens = 0;  // None if no such qualifier starts here.
  bool host = false;
  bool device = false;
};

ExecutionSpace ExecutionSpaceAt(const TokenStream& tokens, size_t index);

}  // namespace ascsim::compile
