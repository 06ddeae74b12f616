#include "reader/device_function.h"

#include <algorithm>
#include <set>

#include "reader/marks.h"
#include "reader/types.h"

namespace ascsim::reader {
namespace {

using compile::Construct;

constexpr uint64_t kMostStackBytes = 32 << 10;

// The vendor's compiler has these built in, under the names that the C library gives them.
constexpr std::string_view kBuiltInFunctions[] = {"abs", "max", "min", "printf", "sqrt"};

// Their functions leave no code, or AscendC::Std passes them on.
constexpr std::string_view kHarmlessHeaders[] = {"move.h", "initializer_list", "limits", "type_traits", "new"};

bool IsCast(const Node& node) {
  return node.kind() == CXCursor_CStyleCastExpr || node.kind() == CXCursor_CXXStaticCastExpr ||
         node.kind() == CXCursor_CXXFunctionalCastExpr;
}

bool IsFloating(Number number) { return number >= Number::kFloat; }

bool IsLambda(const Node& method) { return method.Parent().type().Spelling().find("(lambda at ") != std::string::npos; }

// Whether C++ has widened this operand from a half, for which our class has no operators of its own.
bool IsWidenedHalf(const Node& operand) {
  const Node written = AsWritten(operand);
  return written.kind() == CXCursor_CallExpr && written.Referenced().kind() == CXCursor_ConversionFunction &&
         NumberOf(written.Referenced().Parent().type()) == Number::kHalf;
}

class BodyReader {
 public:
  explicit BodyReader(const Node& function) : function_(function) {}

  DeviceFunction Read() {
    for (const Node& parameter : IsEntry(function_) ? function_.Arguments() : std::vector<Node>())
      result_.has_qualified_struct_pointer |= parameter.type().Canonical().Pointee().Is(CXType_Record);
    for (const Node& child : function_.Children()) Visit(child);
    if (function_.kind() == CXCursor_Constructor) VisitMembersOf(function_.Parent().type(), function_);
    if (most_stack_bytes_ > kMostStackBytes && largest_variable_) {
      Note(*largest_variable_, Construct::kStackFrame, largest_variable_->Name(), std::to_string(most_stack_bytes_));
    }
    return std::move(result_);
  }

 private:
  // What the compiler can work out itself never reaches the device.
  void Note(const Node& node, Construct construct, std::string subject = "", std::string object = "") {
    if (std::ranges::any_of(expressions_, &Node::IsConstant)) return;
    result_.code.uses.push_back({node.place(), construct, std::move(subject), std::move(object)});
  }

  void VisitDeclarationsOnly(const Node& node) {
    NoteDeclaration(node, result_.code);
    for (const Node& child : node.Children()) VisitDeclarationsOnly(child);
  }

  void Visit(const Node& node) {
    const bool is_constant_variable = node.kind() == CXCursor_VarDecl && node.IsDeclaredWith("constexpr");
    const bool leaves_no_code = node.kind() == CXCursor_StaticAssert || node.kind() == CXCursor_UnaryExpr ||
                                node.kind() == CXCursor_TypeAliasDecl || node.kind() == CXCursor_TypedefDecl;
    if (is_constant_variable || leaves_no_code) return VisitDeclarationsOnly(node);
    // Their functions are read when they are called.
    if (node.kind() == CXCursor_LambdaExpr || node.IsRecord()) return;
    if (node.kind() == CXCursor_IfStmt) return VisitIf(node);

    const uint64_t stack_before = stack_bytes_;
    const bool is_expression = node.IsExpression();
    if (is_expression) expressions_.push_back(node);
    std::vector<Node> children = node.Children();
    Examine(node, children);
    // The others lie in its type, as in decltype or an array's size.
    if (node.kind() == CXCursor_VarDecl || node.kind() == CXCursor_ParmDecl) {
      children.clear();
      if (const std::optional<Node> value = node.Initializer()) children.push_back(*value);
    }
    for (const Node& child : children) Visit(child);
    if (is_expression) expressions_.pop_back();
    if (node.kind() == CXCursor_CompoundStmt) stack_bytes_ = stack_before;
  }

  void VisitIf(const Node& statement) {
    const std::vector<Node> parts = statement.Children();
    const auto condition = std::ranges::find_if(parts, &Node::IsExpression);
    const std::optional<int64_t> value = condition != parts.end() ? condition->IntegerValue() : std::nullopt;
    for (auto part = parts.begin(); part != parts.end(); ++part) {
      const bool is_dead = value && part >= condition && part - condition != (*value != 0 ? 1 : 2);
      is_dead ? VisitDeclarationsOnly(*part) : Visit(*part);
    }
  }

  void Examine(const Node& node, const std::vector<Node>& children) {
    NoteDeclaration(node, result_.code);
    if (node.IsExpression() && node.type().Canonical().Pointee().Is(CXType_Record))
      result_.has_qualified_struct_pointer |= !AddressSpaceBehind(node.type()).value_or("").empty();
    const bool has_operand = !children.empty() && children.back().IsExpression();
    if (has_operand && IsCast(node)) CheckCast(node, AsWritten(children.back()).type());
    if (has_operand && (IsCast(node) || node.kind() == CXCursor_UnexposedExpr))
      CheckConversion(node, children.back().type(), node.type());
    switch (node.kind()) {
      case CXCursor_VarDecl: return ExamineVariable(node);
      case CXCursor_CallExpr: return ExamineCall(node);
      case CXCursor_DeclRefExpr: return ExamineName(node);
      case CXCursor_BinaryOperator:
      case CXCursor_CompoundAssignOperator: return ExamineOperator(node, children);
      case CXCursor_CXXNewExpr:
        // Placement new takes no memory.
        return node.Text().find('(') > node.Text().find_first_not_of(":new \t") ? Note(node, Construct::kHeap, "new")
                                                                                : void();
      case CXCursor_CXXDeleteExpr: return Note(node, Construct::kHeap, "delete");
      case CXCursor_CXXThrowExpr: return Note(node, Construct::kException, "throw");
      case CXCursor_CXXTryStmt: return Note(node, Construct::kException, "try");
      case CXCursor_CXXTypeidExpr: return Note(node, Construct::kTypeInformation, "typeid");
      case CXCursor_CXXDynamicCastExpr: return Note(node, Construct::kTypeInformation, "dynamic_cast");
      default: break;
    }
    if (!has_operand) return;
    switch (node.kind()) {
      case CXCursor_ReturnStmt: return CheckAddressSpace(children.back(), function_.ResultType());
      case CXCursor_CXXStaticCastExpr:
      case CXCursor_CXXReinterpretCastExpr: return CheckAddressSpace(children.back(), node.type());
      case CXCursor_UnaryOperator: return node.Text().starts_with('*') ? ExamineAccess(children.back()) : void();
      case CXCursor_ArraySubscriptExpr:
      case CXCursor_MemberRefExpr: return ExamineAccess(children.front());
      default: break;
    }
  }

  // ---- Numbers

  void CheckConversion(const Node& node, const Type& source, const Type& result) {
    const Number from = NumberOf(source);
    const Number to = NumberOf(result);
    if (from == to || from == Number::kNone || to == Number::kNone) return;
    // The parameters of ascsim's calls may be wider than the vendor's.
    if (std::ranges::count(widened_arguments_, AsWritten(node)) > 0 &&
        (to == Number::kFloat || to == Number::kDouble) && from != Number::kDouble) {
      return;
    }
    const auto either = [&](Number number) { return from == number || to == number; };
    if (either(Number::kDouble)) {
      Note(node, Construct::kDouble, "converts " + NumberName(source) + " to " + NumberName(result));
    } else if (either(Number::kBfloat16)) {
      Note(node, Construct::kBfloat16Conversion, NumberName(source), NumberName(result));
    }
  }

  // Only a cast is refused. Shipped operators convert unsigned numbers without one.
  void CheckCast(const Node& cast, const Type& source) {
    const Number from = source.Is(CXType_Bool) ? Number::kUnsigned : NumberOf(source);
    const Number to = NumberOf(cast.type());
    if ((from == Number::kUnsigned && to == Number::kFloat) || (from == Number::kFloat && to == Number::kUnsigned))
      Note(cast, Construct::kUnsignedCast, NumberName(source), NumberName(cast.type()));
  }

  void ExamineOperator(const Node& node, const std::vector<Node>& operands) {
    const std::string symbol(OperatorOf(node));
    if (operands.size() != 2 || symbol == ",") return;
    if (symbol == "=") return CheckAddressSpace(operands[1], operands[0].type());
    if (node.kind() == CXCursor_CompoundAssignOperator && IsFloating(NumberOf(operands[1].type())))
      CheckConversion(node, operands[0].type(), operands[1].type());
    if (NumberOf(operands[0].type()) == Number::kDouble)
      Note(node, Construct::kDouble, "applies " + symbol + " to double");
    const bool is_arithmetic = symbol == "+" || symbol == "-" || symbol == "*" || symbol == "/";
    if (is_arithmetic && std::ranges::all_of(operands, IsWidenedHalf)) Note(node, Construct::kHalfArithmetic, symbol);
  }

  // A member of our class for half or bfloat16_t stands for what the device's compiler has built in.
  void ExamineShortFloat(const Node& call, const Node& member, const std::vector<Node>& arguments) {
    const Type own = member.Parent().type();
    const std::string name = member.Name();
    if (member.kind() == CXCursor_ConversionFunction) return CheckConversion(call, own, call.type());
    if (member.kind() == CXCursor_Constructor) {
      if (!arguments.empty() && !arguments[0].IsConstant()) CheckConversion(call, arguments[0].type(), own);
    } else if (name.starts_with("operator") && name.size() == sizeof("operator+=") - 1) {
      const bool with_float = arguments.size() == 2 && NumberOf(arguments[1].type()) == Number::kFloat;
      if (NumberOf(own) == Number::kBfloat16) {
        Note(call, Construct::kBfloat16Conversion, "bfloat16_t", "float");
      } else if (!with_float) {
        Note(call, Construct::kHalfArithmetic, name.substr(name.size() - 2));
      }
    }
  }

  // ---- Memory

  void CheckAddressSpace(const Node& value, const Type& target) {
    const std::optional<std::string> from = AddressSpaceBehind(AsWritten(value).type());
    const std::optional<std::string> to = AddressSpaceBehind(target);
    if (from && to && !from->empty() && from != to) Note(value, Construct::kAddressSpace, *from, target.Spelling());
  }

  void ExamineAccess(const Node& base) {
    const Node pointer = AsWritten(base);
    if (!pointer.type().Is(CXType_Pointer) || pointer.kind() == CXCursor_CXXThisExpr) return;
    const Type object = pointer.type().Canonical().Pointee();
    const bool is_struct = object.Is(CXType_Record) && NumberOf(object) == Number::kNone;
    (is_struct ? result_.follows_pointer_to_struct : result_.follows_pointer_to_number) = true;
    const std::string space = AddressSpaceBehind(pointer.type()).value_or("");
    const bool takes_address = expressions_.size() > 1 && expressions_.end()[-2].Text().starts_with('&');
    if (!space.empty() && space != "__gm__" && space != "__ubuf__" && !takes_address)
      Note(base, Construct::kCubeMemoryAccess, space);
  }

  void ExamineVariable(const Node& variable) {
    if (const std::optional<Node> value = variable.Initializer()) CheckAddressSpace(*value, variable.type());
    const Type object = variable.type().Element();
    if (object.Is(CXType_Record)) VisitMembersOf(object, variable);
    if (variable.HasStaticStorage()) return;
    const uint64_t bytes = StackBytes(variable.type());
    most_stack_bytes_ = std::max(most_stack_bytes_, stack_bytes_ += bytes);
    if (!largest_variable_ || bytes > StackBytes(largest_variable_->type())) largest_variable_ = variable;
  }

  // What runs with no call in the text: destructors, and the constructors and initialisers of members.
  void VisitMembersOf(const Type& type, const Node& user) {
    const Node record = type.Canonical().Declaration();
    if (record.origin() != Origin::kUser || !visited_records_.insert(FullName(type)).second) return;
    const std::vector<Node> own = record.Children();
    // libclang lists no members for an instance of a template.
    for (const Node& member : own.empty() && record.Template() ? record.Template().Children() : own) {
      if (member.IsVirtual()) Note(user, Construct::kVirtual, record.Name());
      if (own.empty()) continue;
      if (member.kind() == CXCursor_CXXBaseSpecifier) VisitMembersOf(member.type(), user);
      if (member.kind() == CXCursor_Destructor && IsForDevice(member)) Follow(user, member);
    }
    for (const Node& field : type.Fields()) {
      if (field.type().Element().Is(CXType_Record)) VisitMembersOf(field.type().Element(), user);
    }
  }

  static bool HasRunTimeInitializer(const Node& definition) {
    return std::ranges::count(Source::Current().run_time_initializers, definition.offset()) > 0;
  }

  // As in `const float kLowest = *(float*)&kBits`, which is no constant in C++, but which an optimiser works out.
  static bool UsesOnlyConstants(const Node& node) {
    if (node.kind() == CXCursor_CallExpr || node.kind() == CXCursor_CXXNewExpr) return false;
    if (node.kind() == CXCursor_DeclRefExpr && node.Referenced().kind() == CXCursor_VarDecl) {
      const Node definition = node.Referenced().Definition();
      return definition && definition.type().Element().IsConst() && !HasRunTimeInitializer(definition);
    }
    return std::ranges::all_of(node.Children(), UsesOnlyConstants);
  }

  void ExamineName(const Node& name) {
    const Node declaration = name.Referenced();
    if (declaration.IsFunction()) {
      if (declaration != latest_callee_) ExamineCallee(name, declaration);
      return;
    }
    if (declaration.kind() != CXCursor_VarDecl || !declaration.HasStaticStorage()) return;
    if (declaration.origin() == Origin::kAscsim || declaration.Parent().IsFunction()) return;
    const Node definition = declaration.Definition();
    const bool is_on_device = declaration.IsThreadLocal() || IsForDevice(declaration) ||
                              !AddressSpaceOf(declaration.type()).value_or("").empty();
    if (!definition && is_on_device) std::ranges::copy(declaration.Symbols(), std::back_inserter(result_.imports));
    if (declaration.origin() == Origin::kSystem) {
      if (!declaration.type().IsConst()) Note(name, Construct::kStandardLibrary, declaration.QualifiedName());
    } else if (!is_on_device && !declaration.type().Element().IsConst() && !declaration.type().IsConst()) {
      Note(name, Construct::kHostVariable, declaration.QualifiedName());
    } else if (definition && HasRunTimeInitializer(definition)) {
      const bool folds = definition.type().IsConst() && UsesOnlyConstants(definition);
      Note(name, folds ? Construct::kReinterpretedConstant : Construct::kRunTimeInitializer,
           declaration.QualifiedName());
    }
  }

  // ---- Calls

  void ExamineCall(const Node& call) {
    const Node callee = call.Referenced();
    if (!callee.IsFunction()) return;
    latest_callee_ = callee;
    const std::vector<Node> arguments = call.Arguments();
    if (callee.kind() != CXCursor_FunctionDecl && NumberOf(callee.Parent().type()) != Number::kNone)
      return ExamineShortFloat(call, callee, arguments);
    ExamineCallee(call, callee);
    result_.starts_threads |= StartsThreads(callee, arguments);
    result_.makes_warp_call |= IsWarpCall(callee);
    if (callee.origin() == Origin::kAscsim || callee.Name() == "printf") {
      std::ranges::transform(arguments, std::back_inserter(widened_arguments_), AsWritten);
      if (callee.kind() == CXCursor_FunctionDecl) NoteApiCall(call, callee, arguments);
      return;
    }
    // The first argument of a member operator is its object.
    const std::vector<Node> parameters = callee.Arguments();
    const size_t skipped = callee.kind() == CXCursor_CXXMethod && arguments.size() == parameters.size() + 1 ? 1 : 0;
    for (size_t i = skipped; i < arguments.size(); ++i) {
      if (callee.origin() == Origin::kSystem) {
        result_.follows_pointer_to_number |= arguments[i].type().Is(CXType_Pointer);
      } else if (i - skipped < parameters.size()) {
        CheckAddressSpace(arguments[i], parameters[i - skipped].type());
      }
    }
  }

  void NoteApiCall(const Node& call, const Node& callee, const std::vector<Node>& arguments) {
    const std::string header = callee.HeaderName();
    if (!header.starts_with("basic/") && !header.starts_with("pointers/")) return;
    std::set<std::string> types;
    for (const Node& argument : arguments) {
      if (argument.type().Canonical().Declaration().Name() == "LocalTensor")
        types.insert(ElementName(argument.type().TemplateArgument(0)));
    }
    compile::ApiCall found = {call.place(), callee.Name(), types.size() == 1 ? *types.begin() : "",
                              callee.NumberTemplateArguments()};
    if (found.constants.empty() && !arguments.empty() && arguments[0].type().Is(CXType_Enum)) {
      if (const std::optional<int64_t> value = arguments[0].IntegerValue()) found.constants.push_back(*value);
    }
    result_.code.calls.push_back(std::move(found));
  }

  // For `using Base::Base`, the compiler makes one with the name of the base, and without its qualifiers.
  static bool IsInheritedConstructor(const Node& callee) {
    const std::string name = callee.Name();
    return callee.kind() == CXCursor_Constructor && name.substr(0, name.find('<')) != callee.Parent().Name();
  }

  void ExamineCallee(const Node& use, const Node& callee) {
    const std::string name = callee.Name();
    if (callee.IsVirtual()) Note(use, Construct::kVirtual, callee.Parent().Name());
    if (IsEntry(callee) || IsForDevice(callee)) {
      Follow(use, callee);
    } else if (callee.origin() == Origin::kAscsim) {
      result_.code.calls_cube |= BelongsToCube(callee);
    } else if (name.starts_with("__builtin_")) {
      return;
    } else if (callee.origin() == Origin::kSystem) {
      ExamineStandardFunction(use, callee);
    } else if (callee.IsDefaulted() || IsInheritedConstructor(callee)) {
      VisitMembersOf(callee.Parent().type(), use);
    } else {
      if (!IsLambda(callee)) Note(use, Construct::kHostFunction, callee.QualifiedName());
      if (callee.Definition()) Follow(use, callee);
    }
  }

  void ExamineStandardFunction(const Node& use, const Node& callee) {
    const std::string header = callee.HeaderName();
    if (std::ranges::count(kHarmlessHeaders, header) > 0) return;
    const bool says_std = callee.kind() == CXCursor_FunctionDecl &&
                          (use.Text().starts_with("std::") || use.Text().starts_with("::std::"));
    if (!says_std && (header == "tuple" || (callee.IsDefaulted() && callee.Parent().type().IsPlainData()) ||
                      std::ranges::count(kBuiltInFunctions, callee.Name()) > 0))
      return;
    const bool is_member = callee.kind() != CXCursor_FunctionDecl;
    const bool is_extreme = !is_member && (callee.Name() == "abs" || callee.Name() == "min" || callee.Name() == "max");
    Note(use, is_extreme ? Construct::kStandardExtreme : Construct::kStandardLibrary,
         (is_member ? callee.Parent() : callee).QualifiedName());
  }

  void Follow(const Node& use, const Node& callee) {
    const Node definition = callee.Definition();
    if (!definition) {
      std::ranges::copy(callee.Symbols(), std::back_inserter(result_.imports));
    } else if (!callee.IsDeclaredWith("constexpr") || std::ranges::none_of(expressions_, &Node::IsConstant)) {
      result_.calls.push_back({definition, use.place()});
    }
  }

  const Node function_;
  DeviceFunction result_;
  std::vector<Node> expressions_;  // That hold the node at hand, outermost first.
  std::vector<Node> widened_arguments_;
  std::optional<Node> latest_callee_;
  std::set<std::string> visited_records_;
  uint64_t stack_bytes_ = 0;
  uint64_t most_stack_bytes_ = 0;
  std::optional<Node> largest_variable_;
};

}  // namespace

bool IsEntry(const Node& function) { return function.Has("global"); }
bool IsForDevice(const Node& function) { return function.Has("device") || IsEntry(function); }

DeviceFunction ReadDeviceFunction(const Node& definition) { return BodyReader(definition).Read(); }

}  // namespace ascsim::reader
