#include "compile/inline_hooks.h"

#include <fmt/format.h>

#include <optional>
#include <unordered_map>

#include "base/hash.h"
#include "machine/simt/windows.h"

namespace ascsim::compile {
namespace {

using simt::Window;
using simt::Windows;

// `{n}` makes the names unique, and the other fields at the start of a line load words of the window. The block goes on
// as `{n}.done`.
constexpr std::string_view kTests = R"({head}  %{n}.offset = sub i64 {address}, %{n}.begin
  %{n}.is_inside = icmp ult i64 %{n}.offset, %{n}.starts
  br i1 %{n}.is_inside, label %{n}.count, label %{n}.walk
{n}.count:
{count}  %{n}.less = add nsw i64 %{n}.left, -1
  store i64 %{n}.less, i64* %{n}.left.at, align 8
  %{n}.has_left = icmp sgt i64 %{n}.less, 0
  br i1 %{n}.has_left, label %{n}.done, label %{n}.call
{n}.walk:
{walk}  %{n}.is_own = icmp eq i64 %{n}.owner, {hook}
  %{n}.is_next = icmp eq i64 {address}, %{n}.next
  %{n}.is_below = icmp ult i64 {address}, %{n}.end
  %{n}.follows = and i1 %{n}.is_next, %{n}.is_own
  %{n}.goes_on = and i1 %{n}.follows, %{n}.is_below
  br i1 %{n}.goes_on, label %{n}.count.step, label %{n}.call
{n}.count.step:
{count_step}  %{n}.fewer = add nsw i64 %{n}.steps, -1
  store i64 %{n}.fewer, i64* %{n}.steps.at, align 8
  %{n}.has_steps = icmp sgt i64 %{n}.fewer, 0
  br i1 %{n}.has_steps, label %{n}.step, label %{n}.call
{n}.step:
{step}  %{n}.further = add i64 {address}, %{n}.stride
  store i64 %{n}.further, i64* %{n}.next.at, align 8
)";

constexpr std::string_view kRestOfLoad = R"(  br label %{n}.done
{n}.call:
  call void @ascsim_thread_window_load(i64 {address}, i64 {bytes}, i32 {hook}){rest}
  br label %{n}.done
{n}.done:
)";

constexpr std::string_view kPrefetch = R"(  %{0}.ahead = add i64 {1}, 64
  %{0}.line = inttoptr i64 %{0}.ahead to i8*
  call void @llvm.prefetch.p0i8(i8* %{0}.line, i32 0, i32 2, i32 1)
)";

// The store goes to `{n}.pointer`.
constexpr std::string_view kRestOfStore = R"({hold}  %{n}.held.further = add i64 %{n}.held, %{n}.pitch
  store i64 %{n}.held.further, i64* %{n}.held.at, align 8
  br label %{n}.done
{n}.call:
  %{n}.given = call i64 @ascsim_thread_window_store(i64 {address}, i64 {bytes}, i32 {hook}){rest}
  br label %{n}.done
{n}.done:
  %{n}.place = phi i64 [ {address}, %{n}.count ], [ %{n}.held, %{n}.step ], [ %{n}.given, %{n}.call ]
  %{n}.pointer = inttoptr i64 %{n}.place to {type}
)";

// Such as `  call void @__asan_load4_noabort(i64 %2), !dbg !7`.
struct SizedHook {
  std::string_view bytes;
  std::string_view address;
  std::string_view rest;
  std::string_view pointer;  // Only of a store, such as `float* %1`.
};

// A store's hook has to stand between the cast of its pointer and the store itself.
std::optional<SizedHook> ParseHook(std::span<const std::string> lines, size_t index) {
  constexpr std::string_view kLoad = "  call void @__asan_load";
  constexpr std::string_view kStore = "  call void @__asan_store";
  constexpr std::string_view kOpening = "_noabort(i64 ";
  std::string_view line = lines[index];
  const bool is_store = line.starts_with(kStore);
  if (!is_store && !line.starts_with(kLoad)) return {};
  line.remove_prefix((is_store ? kStore : kLoad).size());
  const size_t opening = line.find(kOpening);
  if (line.starts_with('N') || opening == line.npos) return {};
  const size_t address = opening + kOpening.size();
  const size_t closing = line.rfind(')');
  SizedHook hook = {line.substr(0, opening), line.substr(address, closing - address), line.substr(closing + 1)};
  if (!is_store) return hook;
  const std::string cast = fmt::format("  {} = ptrtoint ", hook.address);
  const std::string_view before = lines[index - 1];
  const std::string_view store = lines[index + 1];
  if (!before.starts_with(cast) || !store.starts_with("  store ") || store.starts_with("  store atomic ")) return {};
  hook.pointer = before.substr(cast.size(), before.rfind(" to i64") - cast.size());
  const bool is_named = hook.pointer[hook.pointer.rfind(' ') + 1] == '%';
  return is_named && store.find(fmt::format(", {}, align ", hook.pointer)) != store.npos ? std::optional(hook)
                                                                                         : std::nullopt;
}

// Empty unless the line starts a block.
std::string_view LabelOf(std::string_view line) {
  return line.starts_with(' ') || line.find(':') == line.npos ? "" : line.substr(0, line.find(':'));
}

std::string NameOfHook(size_t line) { return fmt::format("ascsim.{}", line); }

// By a block's label, that of its last part. The first block may have no label.
class LastParts {
 public:
  explicit LastParts(std::span<const std::string> lines) {
    std::string_view block;
    for (size_t i = 1; i < lines.size(); ++i) {
      if (const std::string_view label = LabelOf(lines[i]); !label.empty()) {
        block = label;
        parts_[block] = label;
      }
      if (ParseHook(lines, i)) parts_[block] = NameOfHook(i) + ".done";
    }
  }

  // Such as `  %7 = phi i32 [ 0, %3 ], [ %9, %6 ]`.
  std::string Rename(std::string_view phi) const {
    std::string renamed;
    for (size_t end = phi.find(" ]"); end != phi.npos; end = phi.find(" ]", 1)) {
      const size_t begin = phi.rfind('%', end) + 1;
      const std::string_view label = phi.substr(begin, end - begin);
      const auto part = parts_.find(parts_.contains(label) ? label : "");
      renamed.append(phi.substr(0, begin)).append(part != parts_.end() ? part->second : label);
      phi.remove_prefix(end);
    }
    return renamed.append(phi);
  }

 private:
  std::unordered_map<std::string_view, std::string> parts_;
};

// Which addresses go through a tensor in a loop, and do not come from its data. The next threads will then want the
// following line of the host's cache, and the host's own prefetching does not find that across a long stride.
class SteppingAddresses {
 public:
  explicit SteppingAddresses(std::span<const std::string> lines) {
    for (const std::string_view line : lines) {
      const size_t equals = line.find(" = ");
      if (line.starts_with("  %") && equals != line.npos)
        definitions_[line.substr(2, equals - 2)] = line.substr(equals + 3);
    }
  }

  bool Contains(std::string_view address) const { return OriginOf(address, kDeepest) == Origin::kLoop; }

 private:
  // Of several operands, the latest one here decides.
  enum class Origin : uint8_t { kFixed, kLoop, kData };

  static constexpr int kDeepest = 6;

  Origin OriginOf(std::string_view value, int depth) const {
    const auto found = definitions_.find(value);
    if (found == definitions_.end() || depth == 0) return Origin::kFixed;
    const std::string_view text = found->second;
    if (text.starts_with("phi ")) return Origin::kLoop;
    if (text.starts_with("load ")) {
      const bool is_integer = text.starts_with("load i") && text[text.find(',') - 1] != '*';
      return is_integer && text.find("@ascsim_place_") == text.npos ? Origin::kData : Origin::kFixed;
    }
    Origin origin = Origin::kFixed;
    for (size_t at = text.find('%'); at != text.npos; at = text.find('%', at + 1))
      origin = std::max(origin, OriginOf(text.substr(at, text.find_first_of(",) ", at) - at), depth - 1));
    return origin;
  }

  std::unordered_map<std::string_view, std::string_view> definitions_;
};

std::string PlaceOfWord(std::string_view name, size_t offset) {
  return fmt::format("  %{}.at = getelementptr i64, i64* %ascsim.windows, i64 {}\n", name, offset / sizeof(uint64_t));
}

// With the store, if it is one's hook.
std::string TestsFor(const SizedHook& hook, uint32_t number, const std::string& name, std::string_view next_line) {
  const bool is_store = !hook.pointer.empty();
  const size_t window = offsetof(Windows, all) + Windows::IndexOf(number, is_store) * sizeof(Window);
  const auto load = [&](std::string_view word, size_t offset) {
    const std::string value = fmt::format("{}.{}", name, word);
    return PlaceOfWord(value, offset) + fmt::format("  %{0} = load i64, i64* %{0}.at, align 8\n", value);
  };
  const std::string_view type = hook.pointer.substr(0, hook.pointer.rfind(' '));
  std::string text = fmt::format(
      fmt::runtime(std::string(kTests).append(is_store ? kRestOfStore : kRestOfLoad)), fmt::arg("n", name),
      fmt::arg("hook", number), fmt::arg("address", hook.address), fmt::arg("bytes", hook.bytes),
      fmt::arg("rest", hook.rest), fmt::arg("type", type),
      fmt::arg("count", load("left", offsetof(Windows, slice_left))),
      fmt::arg("head",
               load("begin", window + offsetof(Window, begin)) + load("starts", window + offsetof(Window, starts))),
      fmt::arg("count_step", load("steps", offsetof(Windows, slice_left))),
      fmt::arg("walk", load("owner", window + offsetof(Window, owner)) + load("next", window + offsetof(Window, next)) +
                           load("end", window + offsetof(Window, end))),
      fmt::arg("step", load("stride", window + offsetof(Window, stride))),
      fmt::arg("hold",
               load("held", window + offsetof(Window, held)) + load("pitch", window + offsetof(Window, pitch))));
  if (!is_store) return text;
  const size_t pointer = next_line.rfind(fmt::format("{}, align ", hook.pointer));
  return text + fmt::format("{}{} %{}.pointer{}\n", next_line.substr(0, pointer), type, name,
                            next_line.substr(pointer + hook.pointer.size()));
}

}  // namespace

void AppendWithInlineHooks(const AssemblyFunction& function, std::string& out) {
  const std::vector<std::string>& lines = function.lines;
  // The hooks of a function count on from a hash of it, so that they differ from those of other sources too.
  Hasher text;
  for (const std::string& line : lines) text.Add(line);
  auto number = static_cast<uint32_t>(std::stoul(text.Hex().substr(0, 8), nullptr, 16) / 4);
  const LastParts parts(lines);
  const SteppingAddresses stepping(lines);
  const size_t head = LabelOf(lines[1]).empty() ? 1 : 2;
  for (size_t i = 0; i < head; ++i) out.append(lines[i]).push_back('\n');
  out.append("  %ascsim.windows = load i64*, i64** @ascsim_thread_windows, align 8\n");
  if (function.starts_watched_threads) {
    out.append(PlaceOfWord("ascsim.all", offsetof(Windows, sees_all_accesses)));
    out.append("  store i64 1, i64* %ascsim.all.at, align 8\n");
  }
  for (size_t i = head; i < lines.size(); ++i) {
    if (const std::optional<SizedHook> hook = ParseHook(lines, i)) {
      if (hook->pointer.empty() && stepping.Contains(hook->address))
        out.append(fmt::format(kPrefetch, NameOfHook(i), hook->address));
      out.append(TestsFor(*hook, ++number, NameOfHook(i), lines[i + 1]));
      i += hook->pointer.empty() ? 0 : 1;
    } else {
      out.append(lines[i].find(" = phi ") != std::string::npos ? parts.Rename(lines[i]) : lines[i]).push_back('\n');
    }
  }
}

}  // namespace ascsim::compile
