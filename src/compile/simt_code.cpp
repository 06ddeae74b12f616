#include "compile/simt_code.h"

#include <unordered_map>
#include <utility>

#include "base/files.h"
#include "compile/inline_hooks.h"

namespace ascsim::compile {
namespace {

constexpr std::string_view kDeclarations = R"(
declare float @ascsim_thread_sum(float, float, float, float)
declare float @ascsim_thread_difference(float, float, float, float)
declare float @ascsim_thread_quotient(float, float)
declare void @ascsim_thread_volatile(i64, i64, i32)
)";

constexpr std::string_view kHook = "call void @__asan_";
constexpr std::string_view kMayFuse = " contract ";

bool Has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// Such as `  %3 = fmul contract float %1, 2.0, !dbg !7`.
struct FloatOperation {
  std::string_view result;
  std::string_view name;
  bool may_fuse = false;
  std::string_view left;
  std::string_view right;
  std::string_view metadata;
};

std::optional<FloatOperation> ParseFloatOperation(std::string_view line) {
  constexpr std::string_view kType = " float ";
  const size_t equals = line.find(" = f");
  const size_t type = line.find(kType);
  if (!line.starts_with("  %") || equals >= type || type == line.npos || line.find_first_of("(<") != line.npos)
    return {};
  const std::string_view name = line.substr(equals + 3, 5);
  if (name != "fadd " && name != "fsub " && name != "fmul " && name != "fdiv ") return {};
  const std::string_view operands = line.substr(type + kType.size());
  const size_t comma = operands.find(", ");
  const size_t end = std::min(operands.find(", ", comma + 2), operands.size());
  return FloatOperation{line.substr(2, equals - 2),
                        name.substr(0, 4),
                        Has(line, kMayFuse),
                        operands.substr(0, comma),
                        operands.substr(comma + 2, end - comma - 2),
                        operands.substr(end)};
}

// From `call void @__asan_load4_noabort(i64 %2), !dbg !7`, or from the form with N and a size.
std::string VolatileHookFor(std::string_view hook) {
  const std::string_view name = hook.substr(hook.find(kHook) + kHook.size());
  const size_t size = name.find_first_of("0123456789N");
  const size_t open = name.find('(');
  const size_t close = name.rfind(')');
  return fmt::format("  call void @ascsim_thread_volatile({}{}, i32 {}{}", name.substr(open + 1, close - open - 1),
                     name[size] == 'N' ? "" : fmt::format(", i64 {}", name.substr(size, name.find('_') - size)),
                     name.starts_with("store") ? 1 : 0, name.substr(close));
}

class FunctionRewriter {
 public:
  explicit FunctionRewriter(std::span<const std::string_view> lines) : lines_(lines) {
    // The text may have a block before one that leads to it.
    for (const std::string_view line : lines) {
      const std::optional<FloatOperation> operation = ParseFloatOperation(line);
      if (operation && operation->name == "fmul" && operation->may_fuse)
        products_.emplace(operation->result, *operation);
    }
  }

  std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    for (size_t i = 0; i < lines_.size(); ++i) {
      const std::string_view next = i + 1 < lines_.size() ? lines_[i + 1] : "";
      lines.push_back(Has(lines_[i], kHook) ? Hook(lines_[i], next) : Arithmetic(lines_[i]));
    }
    return lines;
  }

 private:
  static std::string Hook(std::string_view hook, std::string_view access) {
    if (Has(hook, "@ascsim_place_")) return "";  // threadIdx and its like.
    const bool is_volatile = Has(access, " = load volatile ") || access.starts_with("  store volatile ");
    return is_volatile ? VolatileHookFor(hook) : std::string(hook);
  }

  std::string Arithmetic(std::string_view line) const {
    const std::optional<FloatOperation> found = ParseFloatOperation(line);
    if (found && found->name == "fdiv") {
      return fmt::format("  {} = call float @ascsim_thread_quotient(float {}, float {}){}", found->result, found->left,
                         found->right, found->metadata);
    }
    if (found && found->name != "fmul" && found->may_fuse &&
        (products_.contains(found->left) || products_.contains(found->right))) {
      return fmt::format("  {} = call float @ascsim_thread_{}({}, {}){}", found->result,
                         found->name == "fadd" ? "sum" : "difference", Factors(found->left), Factors(found->right),
                         found->metadata);
    }
    // The host must fuse nothing.
    std::string plain(line);
    if (const size_t flag = plain.find(kMayFuse); flag != plain.npos) plain.erase(flag, kMayFuse.size() - 1);
    return plain;
  }

  std::string Factors(std::string_view term) const {
    const auto product = products_.find(term);
    return product != products_.end() ? fmt::format("float {}, float {}", product->second.left, product->second.right)
                                      : fmt::format("float {}, float 1.0", term);
  }

  std::span<const std::string_view> lines_;
  std::unordered_map<std::string_view, FloatOperation> products_;
};

}  // namespace

void MarkPlacesOfLanes(const std::vector<WarpFunction>& functions, TextEdits& edits) {
  // Of two insertions at one offset, the end of the inner part has to come first.
  std::map<std::tuple<uint32_t, bool, int64_t>, std::string> insertions;
  const auto wrap = [&](TextRange part, const std::string& before, const std::string& after) {
    insertions[{part.begin, true, -int64_t{part.end}}] += before;
    insertions[{part.end, false, -int64_t{part.begin}}].insert(0, after);
  };
  for (const WarpFunction& function : functions) {
    insertions[{function.body + 1, false, 0}] = " ::ascsim::simt::Frame ascsim_frame;";
    for (const TextRange turn : function.turns) {
      wrap(turn, fmt::format("{{ ::ascsim::simt::Turn ascsim_turn(ascsim_frame, {}, {}); ", turn.begin, turn.end),
           " }");
    }
    // Of nested calls, the one that ends first comes first.
    for (const TextRange call : function.calls)
      wrap(call, fmt::format("(ascsim_frame.position = {}, ", call.end - 1), ")");
  }
  for (auto& [place, text] : insertions) edits.InsertAt(std::get<0>(place), std::move(text));
}

std::string RewriteForThreads(std::string_view assembly, std::span<const std::string> kernels) {
  std::string out;
  std::vector<std::string_view> body;
  std::vector<AssemblyFunction> functions;
  bool has_hooks = false;
  std::vector<size_t> places;  // Of those in the rest of the text.
  for (size_t begin = 0, end = 0; begin < assembly.size(); begin = end + 1) {
    end = std::min(assembly.find('\n', begin), assembly.size());
    const std::string_view line = assembly.substr(begin, end - begin);
    if (body.empty() && !line.starts_with("define ")) {
      has_hooks =
          line.starts_with("; Function Attrs:") && Has(line, " sanitize_address");  // Of a function that follows.
      // This saves the jump through the linker's table.
      const bool is_hook = line.starts_with("declare void @__asan_") && line.ends_with(')');
      out.append(line).append(is_hook ? " nonlazybind\n" : "\n");
      continue;
    }
    body.push_back(line);
    if (line != "}") continue;
    functions.push_back({FunctionRewriter(body).Lines(), has_hooks});
    places.push_back(out.size());
    body.clear();
  }
  const std::string rest = std::exchange(out, {});
  FindFunctionsOfThreads(functions, kernels);
  size_t copied = 0;
  for (size_t i = 0; i < functions.size(); copied = places[i++]) {
    out.append(rest, copied, places[i] - copied);
    if (functions[i].is_of_threads) {
      AppendWithInlineHooks(functions[i], out);
    } else {
      for (const std::string& line : functions[i].lines) out.append(line).push_back('\n');
    }
  }
  out.append(rest, copied).append(kDeclarations).append(kInlineHookDeclarations);
  return Has(rest, "declare void @llvm.prefetch.p0i8(") ? out : out.append(kPrefetchDeclaration);
}

std::string CompileForThreads(const Compiler& clang, const Unit& unit, const std::string& text,
                              const std::filesystem::path& object, std::span<const std::string> kernels) {
  // clang marks what it may fuse, which heeds the source's pragmas. Vectors would hide that.
  Unit front = unit;
  front.flags = front.flags + Flags{"-ffp-contract=fast", "-fno-vectorize", "-fno-slp-vectorize", "-S", "-emit-llvm"};
  front.flags.emplace_back(
      "-fno-strict-float-cast-overflow");  // A thread's cast to an integer clamps, and NaN gives 0.
  const std::filesystem::path assembly = unit.work / "threads.ll";
  const std::string warnings = CompileObject(clang, front, text, assembly);
  WriteFile(assembly, RewriteForThreads(ReadFile(assembly), kernels));
  clang.Run(unit.flags + Flags{"-Xclang", "-disable-llvm-passes", "-c", "-x", "ir", assembly, "-o", object},
            unit.name + " does not compile");
  return warnings;
}

}  // namespace ascsim::compile
