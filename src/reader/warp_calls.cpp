#include "reader/warp_calls.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "reader/marks.h"

namespace ascsim::reader {
namespace {

using compile::TextRange;

struct Call {
  Node callee;
  std::optional<TextRange> text;  // None for one that is not written as a call, such as a constructor's.
  std::vector<TextRange> turns;   // The bodies of the loops around it.
};

struct Body {
  Node function;
  uint32_t begin;
  std::vector<Call> calls;
};

bool IsLoop(const Node& node) {
  return node.kind() == CXCursor_ForStmt || node.kind() == CXCursor_WhileStmt || node.kind() == CXCursor_DoStmt ||
         node.kind() == CXCursor_CXXForRangeStmt;
}

// clang leaves the semicolon out of some statements.
TextRange WithSemicolon(const Node& statement) {
  const std::string& text = Source::Current().text;
  const size_t next = text.find(';', statement.end());
  const char last = text[statement.end() - 1];
  const bool is_whole = last == ';' || (last == '}' && text.find_first_not_of(" \t\r\n", statement.end()) != next);
  return {statement.begin(), is_whole ? statement.end() : static_cast<uint32_t>(next + 1)};
}

void FindCalls(const Node& node, std::vector<TextRange>& turns, std::vector<Call>& calls) {
  // Their functions are read by themselves, or their operands are never evaluated.
  if (node.kind() == CXCursor_LambdaExpr || node.IsRecord() || node.kind() == CXCursor_UnaryExpr ||
      node.kind() == CXCursor_TypeAliasDecl || node.kind() == CXCursor_TypedefDecl) {
    return;
  }
  if (node.kind() == CXCursor_VarDecl) {
    if (const std::optional<Node> value = node.Initializer()) FindCalls(*value, turns, calls);
    return;
  }
  if (const Node callee = node.kind() == CXCursor_CallExpr ? node.Referenced() : node; callee.IsFunction()) {
    const bool is_written = callee.kind() == CXCursor_FunctionDecl || callee.kind() == CXCursor_CXXMethod;
    calls.push_back({callee, is_written ? std::optional(TextRange{node.begin(), node.end()}) : std::nullopt, turns});
  }
  const std::vector<Node> children = node.Children();
  for (const Node& child : children) {
    const bool is_turn =
        IsLoop(node) && &child == (node.kind() == CXCursor_DoStmt ? &children.front() : &children.back());
    if (is_turn) turns.push_back(WithSemicolon(child));
    FindCalls(child, turns, calls);
    if (is_turn) turns.pop_back();
  }
}

}  // namespace

std::vector<compile::WarpFunction> FindWarpFunctions(const std::vector<Node>& definitions) {
  std::vector<Body> bodies;
  for (const Node& function : definitions) {
    const std::vector<Node> parts = function.Children();
    if (parts.empty() || parts.back().kind() != CXCursor_CompoundStmt || function.IsDeclaredWith("constexpr")) continue;
    std::vector<TextRange> turns;
    FindCalls(parts.back(), turns, bodies.emplace_back(Body{function, parts.back().begin()}).calls);
  }

  std::unordered_set<Node, Node::Hash> leading;
  const auto leads = [&](const Call& call) {
    return IsWarpCall(call.callee) || leading.contains(call.callee.Definition());
  };
  for (size_t before = SIZE_MAX; before != leading.size();) {
    before = leading.size();
    for (const Body& body : bodies) {
      if (!leading.contains(body.function) && std::ranges::any_of(body.calls, leads)) leading.insert(body.function);
    }
  }

  // The instances of a template share its text.
  std::map<uint32_t, compile::WarpFunction> by_text;
  for (const Body& body : bodies) {
    for (const Call& call : body.calls) {
      if (!leads(call)) continue;
      compile::WarpFunction& found = by_text[body.begin];
      found.body = body.begin;
      if (call.text) found.calls.insert(*call.text);
      found.turns.insert(call.turns.begin(), call.turns.end());
    }
  }
  std::vector<compile::WarpFunction> functions;
  functions.reserve(by_text.size());
  for (auto& [begin, function] : by_text) functions.push_back(std::move(function));
  return functions;
}

}  // namespace ascsim::reader
