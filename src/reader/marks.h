// What ascsim's macros and headers leave in the syntax tree for the reader to find.
#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

// Adds the kernel type or the tiling struct that this node declares, if any.
void NoteDeclaration(const Node& node, compile::DeviceCode& code);

// Whether this function or class of ascsim's makes the Cube work.
bool BelongsToCube(const Node& declaration);

// Whether a call is that of a SIMT function.
bool StartsThreads(const Node& callee, const std::vector<Node>& arguments);

// Whether the lanes of a warp wait for each other in this function of ours.
bool IsWarpCall(const Node& callee);

// The key of a TILING_KEY_IS, when TILING_KEY_VAR is the variable that stands for any key.
std::optional<uint64_t> TestedKey(const Node& node);

// Without parentheses and the conversions that nobody wrote.
Node AsWritten(Node expression);

// Of a binary or an assignment operator, such as "+=".
std::string_view OperatorOf(const Node& expression);

}  // namespace ascsim::reader
