// From the declarations of a source to its outline.
#include "reader/outliner.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "reader/device_function.h"
#include "reader/marks.h"
#include "reader/types.h"
#include "reader/warp_calls.h"

namespace ascsim::reader {
namespace {

using compile::Construct;
using compile::DeviceCode;

template <typename T>
void Append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

template <typename T>
void DropRepeats(std::vector<T>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

bool IsScope(const Node& node) {
  return node.kind() == CXCursor_Namespace || node.kind() == CXCursor_LinkageSpec ||
         node.kind() == CXCursor_UnexposedDecl;
}

bool IsClassTemplate(const Node& node) {
  return node.kind() == CXCursor_ClassTemplate || node.kind() == CXCursor_ClassTemplatePartialSpecialization;
}

// Whether it is a template, or lies in one, as a member that is defined outside its class does.
bool IsDependent(const Node& function) {
  for (Node scope = function; scope; scope = scope.Parent()) {
    if (scope.kind() == CXCursor_FunctionTemplate || IsClassTemplate(scope)) return true;
  }
  return false;
}

class Outliner {
 public:
  compile::Outline Run(const Source& source) {
    outline_.errors = source.errors;
    for (const Node& declaration : source.Declarations()) Sort(declaration);
    for (const Node& entry : entries_) AddEntry(entry);
    std::vector<Node> exports;
    for (const Node& function : device_functions_) {
      Read(function);
      if (function.IsExternal() && !function.IsInline() && !function.Template() && !IsEntry(function))
        exports.push_back(function);
    }
    outline_.has_exports = !exports.empty();
    outline_.exported = CodeFrom(exports);
    for (const Node& function : host_functions_) AddHostFunction(function);
    SumUpFunctions();
    DropRepeats(outline_.tested_keys);
    DropRepeats(outline_.host_uses);
    return std::move(outline_);
  }

 private:
  void Sort(const Node& node) {
    if (node.origin() == Origin::kAscsim || !seen_.insert(node).second) return;
    const bool is_users = node.origin() == Origin::kUser;
    if (IsScope(node) || node.IsRecord() || IsClassTemplate(node)) {
      // A folder of the user's may count as one of the system's, but never as part of its namespaces.
      if (!is_users && (node.Name() == "std" || node.Name().starts_with("__"))) return;
      if (is_users && !IsScope(node) && node.IsDefinition()) outline_.records.push_back(node.Name());
      for (const Node& member : node.Children()) Sort(member);
      return;
    }
    if (node.kind() == CXCursor_StaticAssert || node.kind() == CXCursor_TypeAliasDecl) {
      if (node.Name() == "AscsimTemplateKeys") outline_.template_key_header = node.place().file;
      if (is_users) NoteMarks(node, outline_.file_scope);
    }
    if (node.kind() == CXCursor_VarDecl && node.Name() == "ascsim_probe") return NoteProbe(node);
    const bool is_function = node.IsFunction() || node.kind() == CXCursor_FunctionTemplate;
    if (!is_users && !(is_function && IsForDevice(node))) return;
    NoteMarks(node, outline_.anywhere);
    if (!is_function || !node.IsDefinition()) return;
    if (IsEntry(node)) entries_.push_back(node);
    if (!IsDependent(node)) (IsForDevice(node) ? device_functions_ : host_functions_).push_back(node);
  }

  void NoteProbe(const Node& node) {
    if (node.kind() == CXCursor_DeclRefExpr && node.Referenced().IsFunction()) {
      outline_.probed_symbol = node.Referenced().Symbols().front();
    } else {
      for (const Node& child : node.Children()) NoteProbe(child);
    }
  }

  void NoteMarks(const Node& node, DeviceCode& code) {
    NoteDeclaration(node, code);
    if (const std::optional<uint64_t> key = TestedKey(node)) outline_.tested_keys.push_back(*key);
    if (node.kind() == CXCursor_TemplateRef && node.Referenced().origin() == Origin::kAscsim) {
      code.calls_cube |= node.Name() == "Matmul" || node.Name() == "MatmulImpl";
    } else if (node.kind() == CXCursor_CallExpr) {
      code.calls_cube = code.calls_cube || BelongsToCube(node.Referenced());
    }
    for (const Node& child : node.Children()) NoteMarks(child, code);
  }

  const DeviceFunction& Read(const Node& definition) {
    const auto known = functions_.find(definition);
    return known != functions_.end() ? known->second
                                     : functions_.emplace(definition, ReadDeviceFunction(definition)).first->second;
  }

  // `open` says of each function that was met whether it is still among the callers.
  void Gather(const Node& definition, DeviceCode& code, std::unordered_map<Node, bool, Node::Hash>& open) {
    if (!open.emplace(definition, true).second) return;
    const DeviceFunction& function = Read(definition);
    Append(code.uses, function.code.uses);
    Append(code.calls, function.code.calls);
    Append(code.types, function.code.types);
    Append(code.registered_structs, function.code.registered_structs);
    Append(code.read_structs, function.code.read_structs);
    code.calls_cube |= function.code.calls_cube;
    for (const auto& [callee, place] : function.calls) {
      const auto met = open.find(callee);
      if (met != open.end() && met->second && callee.kind() != CXCursor_Destructor)
        code.uses.push_back({place, Construct::kRecursion, callee.Name()});
      Gather(callee, code, open);
    }
    open[definition] = false;
  }

  DeviceCode CodeFrom(const std::vector<Node>& roots) {
    DeviceCode code;
    std::unordered_map<Node, bool, Node::Hash> open;
    for (const Node& root : roots) Gather(root, code, open);
    DropRepeats(code.uses);
    DropRepeats(code.calls);
    DropRepeats(code.read_structs);
    return code;
  }

  void AddEntry(const Node& function) {
    compile::EntryOutline entry = {function.place(), function.Name(), function.QualifiedName()};
    entry.is_instance = static_cast<bool>(function.Template());
    entry.name_offset = function.offset();
    entry.attributes = function.Annotations();
    if (!IsDependent(function)) {
      entry.symbol = function.Symbols().front();
      entry.code = CodeFrom({function});
    }
    const auto note = [&](Construct construct, std::string subject) {
      entry.code.uses.push_back({entry.place, construct, std::move(subject)});
    };
    if (function.Parent().IsRecord()) note(Construct::kEntryMember, entry.name);
    if (!function.ResultType().Is(CXType_Void)) note(Construct::kEntryResult, entry.name);
    for (const Node& child : function.Children()) {
      if (child.kind() == CXCursor_CompoundStmt) entry.body_offset = child.begin();
      if (child.kind() != CXCursor_ParmDecl) continue;
      const Type type = child.type();
      entry.parameters.push_back({child.Name(), type.Spelling().ends_with("..."), child.Has("workspace")});
      const std::string space = AddressSpaceBehind(type).value_or("");
      if (type.Is(CXType_LValueReference) || type.Is(CXType_RValueReference) || (!space.empty() && space != "__gm__"))
        note(Construct::kEntryParameter, type.Spelling());
    }
    outline_.entries.push_back(std::move(entry));
  }

  void AddHostFunction(const Node& function) {
    if (functions_.contains(function)) return;  // Device code calls it, which is reported there.
    FindDeviceCalls(function);
    std::vector<std::string>& names = outline_.host_parameters[function.QualifiedName()] = {};
    for (const Node& child : function.Children()) {
      if (child.kind() == CXCursor_ParmDecl) names.push_back(child.Name());
    }
    if (function.kind() == CXCursor_FunctionDecl && function.IsExternal() && !function.IsInline() &&
        !function.Template() && function.Name() != "main") {
      outline_.host_functions.push_back(function.begin());
    }
  }

  void FindDeviceCalls(const Node& node) {
    if (node.kind() == CXCursor_CallExpr) {
      const Node callee = node.Referenced();
      // The host keeps the bodies of constexpr functions, and the lists of initialisers of constructors.
      if (callee.IsFunction() && callee.Has("device") && !callee.Has("host") && !IsEntry(callee) &&
          !callee.IsDefaulted() && !callee.IsDeclaredWith("constexpr") && !callee.Text().ends_with("{}")) {
        outline_.host_uses.push_back({node.place(), Construct::kDeviceCallOnHost, callee.QualifiedName()});
      }
    }
    for (const Node& child : node.Children()) FindDeviceCalls(child);
  }

  // Over all device functions, because ascsim's own headers call some of them.
  void SumUpFunctions() {
    bool follows_struct = false;
    bool has_struct = false;
    bool makes_warp_call = false;
    std::vector<Node> definitions;
    for (const auto& [definition, function] : functions_) {
      definitions.push_back(definition);
      makes_warp_call |= function.makes_warp_call;
      outline_.starts_threads |= function.starts_threads;
      outline_.uses_pointers |= function.follows_pointer_to_number;
      follows_struct |= function.follows_pointer_to_struct;
      has_struct |= function.has_qualified_struct_pointer;
      Append(outline_.imports, function.imports);
    }
    outline_.uses_pointers |= follows_struct && has_struct;
    DropRepeats(outline_.imports);
    if (makes_warp_call) outline_.warp_functions = FindWarpFunctions(definitions);
  }

  compile::Outline outline_;
  std::unordered_set<Node, Node::Hash> seen_;
  std::vector<Node> entries_;
  std::vector<Node> device_functions_;
  std::vector<Node> host_functions_;
  std::unordered_map<Node, DeviceFunction, Node::Hash> functions_;
};

}  // namespace

compile::Outline OutlineOf(const Source& source) { return Outliner().Run(source); }

}  // namespace ascsim::reader
