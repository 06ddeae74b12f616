#include "compile/thread_functions.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace ascsim::compile {
namespace {

// The hooks, and what either tells the runtime of its accesses or makes none to GM.
constexpr std::string_view kKnownCallees[] = {
    "@__asan_",  "@ascsim_thread_",  "@memcpy(",        "@memmove(",        "@memset(",        "@llvm.",
    "@__ubsan_", "@_ZN6ascsim4simt", "@_ZN6ascsim3num", "@_ZNK6ascsim3num", "@_ZN6ascsim4Site"};

bool HasPart(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

// From its `@`.
std::string_view SymbolAt(std::string_view line, size_t at) {
  const size_t end = line.substr(at).starts_with("@\"") ? line.find('"', at + 2) + 1 : line.find_first_of("(), ", at);
  return line.substr(at, end - at);
}

bool IsCall(std::string_view line) {
  return HasPart(line, " call ") || HasPart(line, " invoke ") || HasPart(line, " callbr ");
}

// From the callee's name on. Empty for a call through a pointer or a cast, and for inline assembly.
std::string_view DirectCallIn(std::string_view line) {
  const size_t at = line.find('@');
  return at != line.npos && line.substr(at + SymbolAt(line, at).size()).starts_with('(') ? line.substr(at) : "";
}

class CallGraph {
 public:
  explicit CallGraph(std::span<AssemblyFunction> functions) {
    for (AssemblyFunction& function : functions) by_name_[NameOf(function)] = &function;
  }

  static std::string_view NameOf(const AssemblyFunction& function) {
    return SymbolAt(function.lines[0], function.lines[0].find('@'));
  }

  void MarkAsOfThreads(AssemblyFunction& function) {
    function.is_of_threads = true;
    for (const std::string& line : function.lines) {
      for (size_t at = line.find('@'); at != line.npos; at = line.find('@', at + 1)) {
        AssemblyFunction* const other = Find(SymbolAt(line, at));
        if (other != nullptr && !other->is_of_threads) MarkAsOfThreads(*other);
      }
    }
  }

  // The facade's own function has no hooks, so it may only load the arguments and make one call.
  bool StartsWatchedThreads(const AssemblyFunction& start) {
    seen_.clear();
    if (start.has_hooks) return CallsOnlyWatchedCode(start);
    const auto is_store = [](const std::string& line) { return line.starts_with("  store "); };
    return std::ranges::none_of(start.lines, is_store) && std::ranges::count_if(start.lines, IsCall) == 1 &&
           CallsOnlyWatchedCode(start);
  }

 private:
  AssemblyFunction* Find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? found->second : nullptr;
  }

  bool CallsOnlyWatchedCode(const AssemblyFunction& function) {
    if (!seen_.insert(&function).second) return true;
    return std::ranges::all_of(function.lines,
                               [&](const std::string& line) { return !IsCall(line) || IsWatched(DirectCallIn(line)); });
  }

  // Code with no hooks must get no pointer.
  bool IsWatched(std::string_view call) {
    if (call.empty()) return false;
    const AssemblyFunction* const callee = Find(SymbolAt(call, 0));
    if (callee != nullptr && callee->has_hooks) return CallsOnlyWatchedCode(*callee);
    if (std::ranges::any_of(kKnownCallees, [&](std::string_view name) { return call.starts_with(name); })) return true;
    const std::string_view arguments = call.substr(SymbolAt(call, 0).size());
    if (!call.starts_with("@_ZN6ascsim") && !call.starts_with("@_ZN7AscendC")) return false;
    if (callee == nullptr) return arguments.starts_with("()");
    return !HasPart(arguments, "*") && !HasPart(arguments, "ptr") && CallsOnlyWatchedCode(*callee);
  }

  std::unordered_map<std::string_view, AssemblyFunction*> by_name_;
  std::unordered_set<const AssemblyFunction*> seen_;
};

}  // namespace

void FindFunctionsOfThreads(std::span<AssemblyFunction> functions, std::span<const std::string> kernels) {
  CallGraph graph(functions);
  for (AssemblyFunction& function : functions) {
    const std::string_view name = CallGraph::NameOf(function).substr(1);
    if (!name.starts_with("_ZN6ascsim6facade11CallClosure") && std::ranges::count(kernels, name) == 0) continue;
    graph.MarkAsOfThreads(function);
    function.starts_watched_threads = graph.StartsWatchedThreads(function);
  }
}

}  // namespace ascsim::compile
