#include "reader/marks.h"

#include <algorithm>

#include "reader/types.h"

namespace ascsim::reader {
namespace {

constexpr std::string_view kCubeHeaders[] = {"basic/cube.h",       "basic/cube_group.h",  "basic/image_load.h",
                                             "internal/cube.h",    "pointers/api_cube.h", "pointers/cube_intrinsics.h",
                                             "lib/matmul/object.h"};

// The vendor's build passes over these on a chip with separate cube and vector cores, so one source can serve both.
constexpr std::string_view kTypesOfOlderChips[] = {"KERNEL_TYPE_AICORE", "KERNEL_TYPE_VECTORCORE",
                                                   "KERNEL_TYPE_MIX_AICORE", "KERNEL_TYPE_MIX_VECTOR_CORE"};

void NoteKernelType(const Node& call, compile::DeviceCode& code) {
  const std::vector<Node> arguments = call.Arguments();
  if (arguments.empty()) return;
  const std::optional<int64_t> type = arguments.back().IntegerValue();
  const std::optional<int64_t> key = arguments.front().IntegerValue();
  if (!type || !key) return;  // It depends on a template's argument.
  for (const Node& enumerator : arguments.back().type().Canonical().Declaration().Children()) {
    if (enumerator.kind() != CXCursor_EnumConstantDecl || enumerator.EnumeratorValue() != type) continue;
    if (std::ranges::count(kTypesOfOlderChips, enumerator.Name()) > 0) return;
    code.types.push_back({call.place(), enumerator.Name(), arguments.size() > 1, static_cast<uint64_t>(*key)});
  }
}

}  // namespace

void NoteDeclaration(const Node& node, compile::DeviceCode& code) {
  if (node.kind() == CXCursor_CallExpr && node.Name() == "DeclareKernelType") {
    NoteKernelType(node, code);
  } else if (node.kind() == CXCursor_TypeAliasDecl && node.Name() == "AscsimDefaultTiling") {
    code.registered_structs.push_back(FullName(node.AliasedType()));
  } else if (node.kind() == CXCursor_VarDecl && node.Name().starts_with("ascsim_tiling_")) {
    const Type read = node.type().TemplateArgument(0);
    if (read.Is(CXType_Record)) code.read_structs.push_back(FullName(read));
  }
}

bool BelongsToCube(const Node& declaration) {
  const bool is_call = declaration.IsFunction() || declaration.kind() == CXCursor_FunctionTemplate;
  if (!is_call || declaration.origin() != Origin::kAscsim || declaration.IsDeclaredWith("constexpr")) return false;
  return declaration.kind() != CXCursor_Constructor && std::ranges::count(kCubeHeaders, declaration.HeaderName()) > 0;
}

bool StartsThreads(const Node& callee, const std::vector<Node>& arguments) {
  return !arguments.empty() && callee.origin() == Origin::kAscsim &&
         callee.HeaderName() == "basic/vector_functions.h" &&
         arguments[0].type().Canonical().Declaration().Name() == "dim3";
}

// In these two headers, they are the ones that take the caller's line.
bool IsWarpCall(const Node& callee) {
  if (callee.origin() != Origin::kAscsim) return false;
  const std::string header = callee.HeaderName();
  if (header != "simt/warps.h" && header != "simt/groups.h") return false;
  const std::vector<Node> parameters = callee.Arguments();
  return !parameters.empty() && parameters.back().Name() == "site";
}

std::optional<uint64_t> TestedKey(const Node& node) {
  if (node.kind() != CXCursor_BinaryOperator || !node.Text().starts_with("ascsim_any_tiling_key")) return std::nullopt;
  return OperatorOf(node) == "==" ? node.Children().back().IntegerValue() : std::nullopt;
}

Node AsWritten(Node expression) {
  while (expression.kind() == CXCursor_UnexposedExpr || expression.kind() == CXCursor_ParenExpr) {
    const std::vector<Node> children = expression.Children();
    if (children.size() != 1) break;
    expression = children[0];
  }
  return expression;
}

std::string_view OperatorOf(const Node& expression) {
  const std::vector<Node> operands = expression.Children();
  if (operands.size() != 2 || operands[1].begin() < operands[0].end()) return "";
  const std::string_view between =
      std::string_view(Source::Current().text).substr(operands[0].end(), operands[1].begin() - operands[0].end());
  const size_t first = std::min(between.find_first_not_of(" \t\r\n"), between.size());
  return between.substr(first, between.find_first_not_of("+-*/%<>=!&|^,", first) - first);
}

}  // namespace ascsim::reader
