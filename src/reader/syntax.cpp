#include "reader/syntax.h"

#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace ascsim::reader {
namespace {

void* library = nullptr;
Source the_source;

void* FindFunction(const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) throw std::runtime_error(std::string("libclang is too old: it lacks ") + name);
  return function;
}

#define CLANG(name)                                                                                       \
  [] {                                                                                                    \
    static const auto function = reinterpret_cast<decltype(&clang_##name)>(FindFunction("clang_" #name)); \
    return function;                                                                                      \
  }()

std::string Take(CXString text) {
  const char* characters = CLANG(getCString)(text);
  std::string taken = characters != nullptr ? characters : "";
  CLANG(disposeString)(text);
  return taken;
}

uint32_t OffsetOf(CXSourceLocation location) {
  unsigned offset = 0;
  CLANG(getExpansionLocation)(location, nullptr, nullptr, nullptr, &offset);
  return offset;
}

compile::Place PlaceOf(CXSourceLocation location) {
  CXString file;
  unsigned line = 0;
  CLANG(getPresumedLocation)(location, &file, &line, nullptr);
  return {Take(file), line};
}

}  // namespace

std::string Type::Spelling() const { return Take(CLANG(getTypeSpelling)(type_)); }
Type Type::Canonical() const { return Type(CLANG(getCanonicalType)(type_)); }
Type Type::Pointee() const { return Type(CLANG(getPointeeType)(type_)); }
Node Type::Declaration() const { return Node(CLANG(getTypeDeclaration)(type_)); }
int64_t Type::Size() const { return CLANG(Type_getSizeOf)(type_); }
bool Type::IsPlainData() const { return CLANG(isPODType)(type_) != 0; }
bool Type::IsConst() const { return CLANG(isConstQualifiedType)(Canonical().type_) != 0; }

Type Type::WithoutTypedef() const {
  if (kind() == CXType_Elaborated) return Type(CLANG(Type_getNamedType)(type_));
  return kind() == CXType_Typedef ? Declaration().AliasedType() : *this;
}

Type Type::Element() const {
  const Type element(CLANG(getArrayElementType)(Canonical().type_));
  return element.kind() == CXType_Invalid ? *this : element.Element();
}

Type Type::TemplateArgument(unsigned index) const {
  return Type(CLANG(Type_getTemplateArgumentAsType)(Canonical().type_, index));
}

std::vector<Node> Type::Fields() const {
  std::vector<Node> fields;
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<Node>*>(list)->emplace_back(field);
    return CXVisit_Continue;
  };
  CLANG(Type_visitFields)(Canonical().type_, add, &fields);
  return fields;
}

Node::operator bool() const { return CLANG(isInvalid)(kind()) == 0; }
bool Node::operator==(const Node& other) const { return CLANG(equalCursors)(cursor_, other.cursor_) != 0; }
size_t Node::Hash::operator()(const Node& node) const { return CLANG(hashCursor)(node.cursor_); }

std::string Node::Name() const { return Take(CLANG(getCursorSpelling)(cursor_)); }
Type Node::type() const { return Type(CLANG(getCursorType)(cursor_)); }
Type Node::ResultType() const { return Type(CLANG(getCursorResultType)(cursor_)); }
Type Node::AliasedType() const { return Type(CLANG(getTypedefDeclUnderlyingType)(cursor_)); }
Node Node::Referenced() const { return Node(CLANG(getCursorReferenced)(cursor_)); }
Node Node::Definition() const { return Node(CLANG(getCursorDefinition)(cursor_)); }
Node Node::Parent() const { return Node(CLANG(getCursorSemanticParent)(cursor_)); }
Node Node::Template() const { return Node(CLANG(getSpecializedCursorTemplate)(cursor_)); }
bool Node::IsExpression() const { return CLANG(isExpression)(kind()) != 0; }
bool Node::IsDefinition() const { return CLANG(isCursorDefinition)(cursor_) != 0; }
bool Node::IsDefaulted() const { return CLANG(CXXMethod_isDefaulted)(cursor_) != 0; }
bool Node::IsInline() const { return CLANG(Cursor_isFunctionInlined)(cursor_) != 0; }
bool Node::IsExternal() const { return CLANG(getCursorLinkage)(cursor_) == CXLinkage_External; }
bool Node::IsThreadLocal() const { return CLANG(getCursorTLSKind)(cursor_) != CXTLS_None; }
bool Node::HasStaticStorage() const { return CLANG(Cursor_hasVarDeclGlobalStorage)(cursor_) == 1; }
int64_t Node::EnumeratorValue() const { return CLANG(getEnumConstantDeclValue)(cursor_); }
compile::Place Node::place() const { return PlaceOf(CLANG(getCursorLocation)(cursor_)); }
uint32_t Node::offset() const { return OffsetOf(CLANG(getCursorLocation)(cursor_)); }
uint32_t Node::begin() const { return OffsetOf(CLANG(getRangeStart)(CLANG(getCursorExtent)(cursor_))); }
uint32_t Node::end() const { return OffsetOf(CLANG(getRangeEnd)(CLANG(getCursorExtent)(cursor_))); }

bool Node::IsVirtual() const { return CLANG(CXXMethod_isVirtual)(cursor_) != 0 || CLANG(isVirtualBase)(cursor_) != 0; }

bool Node::IsFunction() const {
  return kind() == CXCursor_FunctionDecl || kind() == CXCursor_CXXMethod || kind() == CXCursor_Constructor ||
         kind() == CXCursor_Destructor || kind() == CXCursor_ConversionFunction;
}

bool Node::IsRecord() const {
  return kind() == CXCursor_StructDecl || kind() == CXCursor_ClassDecl || kind() == CXCursor_UnionDecl;
}

std::string Node::QualifiedName() const {
  std::string name = Name();
  for (Node scope = Parent(); scope; scope = scope.Parent()) {
    const std::string own = scope.kind() == CXCursor_Namespace || scope.IsRecord() ? scope.Name() : "";
    // Such as std::__cxx11, which nobody writes.
    if (!own.empty() && !own.starts_with("__")) name.insert(0, own + "::");
  }
  return name;
}

std::vector<std::string> Node::Symbols() const {
  if (kind() != CXCursor_Constructor && kind() != CXCursor_Destructor)
    return {Take(CLANG(Cursor_getMangling)(cursor_))};
  std::vector<std::string> symbols;
  CXStringSet* set = CLANG(Cursor_getCXXManglings)(cursor_);
  if (set == nullptr) return symbols;
  symbols.reserve(set->Count);
  for (unsigned i = 0; i < set->Count; ++i) symbols.emplace_back(CLANG(getCString)(set->Strings[i]));
  CLANG(disposeStringSet)(set);
  return symbols;
}

std::vector<Node> Node::Children() const {
  std::vector<Node> children;
  const auto add = [](CXCursor child, CXCursor, CXClientData list) {
    static_cast<std::vector<Node>*>(list)->emplace_back(child);
    return CXChildVisit_Continue;
  };
  CLANG(visitChildren)(cursor_, add, &children);
  return children;
}

std::vector<Node> Node::Arguments() const {
  const int count = std::max(CLANG(Cursor_getNumArguments)(cursor_), 0);
  std::vector<Node> arguments;
  arguments.reserve(count);
  for (int i = 0; i < count; ++i) arguments.emplace_back(CLANG(Cursor_getArgument)(cursor_, i));
  return arguments;
}

std::vector<int64_t> Node::NumberTemplateArguments() const {
  std::vector<int64_t> numbers;
  for (int i = 0; i < CLANG(Cursor_getNumTemplateArguments)(cursor_); ++i) {
    if (CLANG(Cursor_getTemplateArgumentKind)(cursor_, i) == CXTemplateArgumentKind_Integral)
      numbers.push_back(CLANG(Cursor_getTemplateArgumentValue)(cursor_, i));
  }
  return numbers;
}

std::optional<Node> Node::Initializer() const {
  const Node value(CLANG(Cursor_getVarDeclInitializer)(cursor_));
  return value ? std::optional(value) : std::nullopt;
}

std::vector<std::string> Node::Annotations() const {
  std::vector<std::string> annotations;
  if (CLANG(Cursor_hasAttrs)(cursor_) == 0 && kind() != CXCursor_FunctionTemplate) return annotations;
  for (const Node& child : Children()) {
    if (child.kind() == CXCursor_AnnotateAttr) annotations.push_back(child.Name());
  }
  return annotations;
}

bool Node::Has(std::string_view annotation) const { return std::ranges::count(Annotations(), annotation) > 0; }

bool Node::IsConstant() const {
  CXEvalResult value = CLANG(Cursor_Evaluate)(cursor_);
  if (value == nullptr) return false;
  const CXEvalResultKind found = CLANG(EvalResult_getKind)(value);
  CLANG(EvalResult_dispose)(value);
  return found == CXEval_Int || found == CXEval_Float;
}

std::optional<int64_t> Node::IntegerValue() const {
  CXEvalResult value = CLANG(Cursor_Evaluate)(cursor_);
  if (value == nullptr) return std::nullopt;
  std::optional<int64_t> number;
  if (CLANG(EvalResult_getKind)(value) == CXEval_Int) number = CLANG(EvalResult_getAsLongLong)(value);
  CLANG(EvalResult_dispose)(value);
  return number;
}

Origin Node::origin() const {
  const std::string file = place().file;
  if (file.starts_with(the_source.include_dir)) return Origin::kAscsim;
  const bool is_system = file.empty() || CLANG(Location_isInSystemHeader)(CLANG(getCursorLocation)(cursor_)) != 0;
  return is_system ? Origin::kSystem : Origin::kUser;
}

std::string Node::HeaderName() const {
  const std::filesystem::path file = place().file;
  if (origin() != Origin::kAscsim) return file.filename();
  return file.lexically_normal().lexically_relative(the_source.include_dir + "ascendc");
}

std::string_view Node::Text() const {
  return std::string_view(the_source.text).substr(begin(), std::max(begin(), end()) - begin());
}

// libclang does not tell of specifiers such as constexpr.
bool Node::IsDeclaredWith(std::string_view keyword) const {
  const std::string_view head = Text().substr(0, offset() - begin());
  const size_t at = head.rfind(keyword);
  return at != std::string_view::npos && std::isspace(static_cast<unsigned char>(Text()[at + keyword.size()])) != 0;
}

const Source& Source::Current() { return the_source; }

const Source& Source::Parse(const std::string& libclang, const std::string& include_dir, const std::string& file,
                            const std::vector<const char*>& flags) {
  library = dlopen(libclang.c_str(), RTLD_LAZY);
  if (library == nullptr) throw std::runtime_error(dlerror());
  the_source.text.resize(std::filesystem::file_size(file));
  std::ifstream(file, std::ios::binary).read(the_source.text.data(), std::ssize(the_source.text));
  the_source.include_dir = std::filesystem::path(include_dir) / "";
  // With its first argument, the unit lists every declaration that clang hands to its code generator.
  CXIndex index = CLANG(createIndex)(1, 0);
  the_source.unit = CLANG(parseTranslationUnit)(index, file.c_str(), flags.data(), static_cast<int>(flags.size()),
                                                nullptr, 0, CXTranslationUnit_IncludeAttributedTypes);
  if (the_source.unit == nullptr) throw std::runtime_error("libclang could not parse the source");
  for (unsigned i = 0; i < CLANG(getNumDiagnostics)(the_source.unit); ++i) {
    CXDiagnostic diagnostic = CLANG(getDiagnostic)(the_source.unit, i);
    const CXSourceLocation location = CLANG(getDiagnosticLocation)(diagnostic);
    const std::string text = Take(CLANG(getDiagnosticSpelling)(diagnostic));
    if (CLANG(getDiagnosticSeverity)(diagnostic) >= CXDiagnostic_Error) {
      auto [path, line] = PlaceOf(location);
      the_source.errors.push_back(path.append(":").append(std::to_string(line)).append(": error: ").append(text));
    } else if (text.ends_with("global constructor")) {
      the_source.run_time_initializers.push_back(OffsetOf(location));
    }
    CLANG(disposeDiagnostic)(diagnostic);
  }
  return the_source;
}

std::vector<Node> Source::Declarations() const { return Node(CLANG(getTranslationUnitCursor)(unit)).Children(); }

}  // namespace ascsim::reader
