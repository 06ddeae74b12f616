// clang's syntax tree, through libclang. The library is opened at run time, so that it is the one of the user's clang.
#pragma once

#include <clang-c/Index.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compile/outline.h"

namespace ascsim::reader {

class Node;

class Type {
 public:
  explicit Type(CXType type) : type_(type) {}

  CXTypeKind kind() const { return type_.kind; }  // As it is written: a typedef is of the kind CXType_Typedef.
  std::string Spelling() const;
  Type Canonical() const;
  Type WithoutTypedef() const;  // One step; itself if it is none.
  Type Pointee() const;
  Type Element() const;  // Of an array, over all its dimensions. Of any other type, itself.
  Type TemplateArgument(unsigned index) const;
  Node Declaration() const;
  std::vector<Node> Fields() const;
  int64_t Size() const;  // Negative if it has none.
  bool IsConst() const;
  bool IsPlainData() const;
  bool Is(CXTypeKind canonical_kind) const { return Canonical().kind() == canonical_kind; }

 private:
  CXType type_;
};

enum class Origin : uint8_t { kUser, kAscsim, kSystem };

class Node {
 public:
  explicit Node(CXCursor cursor) : cursor_(cursor) {}

  CXCursorKind kind() const { return cursor_.kind; }
  explicit operator bool() const;
  bool operator==(const Node& other) const;
  struct Hash {
    size_t operator()(const Node& node) const;
  };

  std::string Name() const;
  std::string QualifiedName() const;
  std::vector<std::string> Symbols() const;  // A constructor has several.
  Type type() const;
  Type ResultType() const;
  Type AliasedType() const;

  std::vector<Node> Children() const;
  std::vector<Node> Arguments() const;  // Of a call, or the parameters of a function.
  std::vector<int64_t> NumberTemplateArguments() const;
  Node Referenced() const;
  Node Definition() const;
  Node Parent() const;
  Node Template() const;  // That it is an instance of.
  std::optional<Node> Initializer() const;

  bool IsExpression() const;
  bool IsFunction() const;
  bool IsRecord() const;
  bool IsDefinition() const;
  bool IsDefaulted() const;
  bool IsVirtual() const;  // A method or a base.
  bool IsInline() const;
  bool IsExternal() const;
  bool IsThreadLocal() const;
  bool HasStaticStorage() const;

  // The vendor's qualifiers reach the tree as annotations.
  std::vector<std::string> Annotations() const;
  bool Has(std::string_view annotation) const;

  bool IsConstant() const;
  std::optional<int64_t> IntegerValue() const;
  int64_t EnumeratorValue() const;

  compile::Place place() const;
  Origin origin() const;
  std::string HeaderName() const;  // For one of ascsim's, such as "basic/cube.h". For another, the file's name.
  uint32_t offset() const;         // Of its name.
  uint32_t begin() const;
  uint32_t end() const;
  std::string_view Text() const;
  bool IsDeclaredWith(std::string_view keyword) const;

 private:
  CXCursor cursor_;
};

// The one source that this process reads.
struct Source {
  // `include_dir` holds ascsim's headers. Throws std::runtime_error.
  static const Source& Parse(const std::string& libclang, const std::string& include_dir, const std::string& file,
                             const std::vector<const char*>& flags);
  static const Source& Current();

  // With the instances of function templates.
  std::vector<Node> Declarations() const;

  CXTranslationUnit unit = nullptr;
  std::string text;
  std::string include_dir;
  std::vector<std::string> errors;
  std::vector<uint32_t> run_time_initializers;  // The offsets of the variables that have one.
};

}  // namespace ascsim::reader
