#include "reader/statements.h"

#include <map>

#include "reader/device_function.h"

namespace ascsim::reader {
namespace {

// Without the blanks and line markers at its end.
std::string_view TextBefore(const Node& node) {
  std::string_view text = std::string_view(Source::Current().text).substr(0, node.begin());
  for (;;) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    const size_t line = text.rfind('\n') + 1;
    if (!text.substr(line).starts_with("# ")) return text;
    text = text.substr(0, line);
  }
}

bool DoesNothingWhenRun(const Node& statement) {
  if (statement.kind() != CXCursor_DeclStmt) return statement.kind() == CXCursor_NullStmt;
  const std::vector<Node> declared = statement.Children();
  return declared.empty() || declared[0].kind() == CXCursor_StaticAssert ||
         declared[0].kind() == CXCursor_TypeAliasDecl || declared[0].kind() == CXCursor_TypedefDecl ||
         declared[0].kind() == CXCursor_UsingDirective || declared[0].kind() == CXCursor_UsingDeclaration;
}

class StatementFinder {
 public:
  std::vector<compile::Statement> Run(const Source& source) {
    for (const Node& declaration : source.Declarations()) VisitDeclaration(declaration);
    std::vector<compile::Statement> statements;
    for (auto& [offset, statement] : found_) {
      if (!statements.empty() && statements.back().place == statement.place)
        statement.ordinal = statements.back().ordinal + 1;
      statements.push_back(std::move(statement));
    }
    return statements;
  }

 private:
  void VisitDeclaration(const Node& node) {
    if (node.origin() != Origin::kUser) return;
    if (!node.IsFunction() && node.kind() != CXCursor_FunctionTemplate) {
      for (const Node& member : node.Children()) VisitDeclaration(member);
    } else if (IsForDevice(node) && !node.IsDeclaredWith("constexpr") && !node.IsDefaulted()) {
      VisitCode(node);
    }
  }

  void VisitCode(const Node& node) {
    const std::vector<Node> children = node.Children();
    if (children.empty()) return;
    switch (node.kind()) {
      case CXCursor_CompoundStmt:
        for (const Node& child : children) Add(child, false);
        break;
      case CXCursor_IfStmt:
        if (children.size() > 2 && TextBefore(children.back()).ends_with("else")) Add(children.end()[-2], true);
        Add(children.back(), true);
        break;
      case CXCursor_ForStmt:
      case CXCursor_CXXForRangeStmt:
      case CXCursor_WhileStmt: Add(children.back(), true); break;
      case CXCursor_DoStmt: Add(children.front(), true); break;
      default: break;
    }
    for (const Node& child : children) VisitCode(child);
  }

  void Add(const Node& statement, bool is_whole_body) {
    const CXCursorKind kind = statement.kind();
    if (kind == CXCursor_CaseStmt || kind == CXCursor_DefaultStmt || kind == CXCursor_LabelStmt)
      return Add(statement.Children().back(), is_whole_body);
    // Nothing may come between a statement and its attribute or pragma.
    if (kind == CXCursor_CompoundStmt || kind == CXCursor_UnexposedStmt || DoesNothingWhenRun(statement)) return;
    const std::string_view before = TextBefore(statement);
    const bool is_at_start = is_whole_body
                                 ? before.ends_with(')') || before.ends_with("else") || before.ends_with("do")
                                 : !before.empty() && std::string_view(";{}:").find(before.back()) != before.npos;
    if (!is_at_start) return;
    const compile::Place place = statement.place();
    if (!place.file.starts_with('<')) found_.insert({statement.begin(), {place, 0, statement.begin(), is_whole_body}});
  }

  std::map<uint32_t, compile::Statement> found_;
};

}  // namespace

std::vector<compile::Statement> FindStatements(const Source& source) { return StatementFinder().Run(source); }

}  // namespace ascsim::reader
