#include "compile/keywords.h"

namespace ascsim::compile {

ExecutionSpace ExecutionSpaceAt(const TokenStream& tokens, size_t index) {
  const std::string_view word = tokens[index];
  if (word == "__aicore__" || word == "__host__" || word == "__host_aicore__")
    return {1, word != "__aicore__", word != "__host__"};
  if (word == "__attribute__" && tokens[index + 4] == ")" &&
      (tokens[index + 3] == "aicore" || tokens[index + 3] == "cce_host")) {
    return {6, tokens[index + 3] != "aicore", tokens[index + 3] == "aicore"};
  }
  if (word != "[") return {};
  ExecutionSpace space;
  size_t end = index;
  do {
    if (tokens[++end] != "aicore" && tokens[end] != "host") return {};
    (tokens[end] == "host" ? space.host : space.device) = true;
  } while (tokens[++end] == ",");
  // What follows a subscript, such as cores[aicore], is an operator.
  const std::string_view next = tokens[end + 1];
  const bool declares = tokens.At(end + 1).IsWord() || next == "~" || next == "::" || next == "{" ||
                        (next == "(" && tokens[index - 1] == "]");
  space.tokens = end + 1 - index;
  return tokens[end] == "]" && space.device && declares ? space : ExecutionSpace();
}

}  // namespace ascsim::compile
