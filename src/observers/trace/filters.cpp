#include "observers/trace/filters.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim::trace {
namespace {

bool ReadWhole(std::string_view text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

std::string PartOfBlock(const CoreIdentity& core) {
  return core.kind == CoreKind::kCube ? "cube" : fmt::format("v{}", core.sub_block);
}

}  // namespace

std::string CoreWord(const CoreIdentity& core) {
  const bool is_mixed = core.kernel_type != KernelType::kVector && core.kernel_type != KernelType::kCube;
  return is_mixed ? fmt::format("{}.{}", core.block, PartOfBlock(core)) : std::to_string(core.block);
}

CoreFilter::CoreFilter(const std::vector<std::string>& entries) {
  for (const std::string& entry : entries) {
    const size_t dot = entry.find('.');
    auto& [block, part] = cores_.emplace_back(0, dot == std::string::npos ? "" : entry.substr(dot + 1));
    if (!ReadWhole(entry.substr(0, dot), block) ||
        (dot != std::string::npos && part != "cube" && part != "v0" && part != "v1")) {
      Fail("'{}' does not name a core; write a block such as 3, or one of its cores: 3.cube, 3.v0 or 3.v1",
           Printable(entry));
    }
  }
}

bool CoreFilter::Passes(const CoreIdentity& core) const {
  return cores_.empty() || std::ranges::any_of(cores_, [&](const auto& wanted) {
           return wanted.first == core.block && (wanted.second.empty() || wanted.second == PartOfBlock(core));
         });
}

std::optional<LinePattern> LinePattern::Read(std::string_view text) {
  const size_t colon = text.rfind(':');
  LinePattern pattern{std::filesystem::path(text.substr(0, colon)).lexically_normal()};
  if (pattern.file.empty()) return std::nullopt;
  if (colon == std::string_view::npos) return pattern;
  const std::string_view lines = text.substr(colon + 1);
  const size_t dash = lines.find('-');
  const bool is_sound = ReadWhole(lines.substr(0, dash), pattern.first) &&
                        ReadWhole(dash == std::string_view::npos ? lines : lines.substr(dash + 1), pattern.last) &&
                        pattern.first <= pattern.last;
  return is_sound ? std::optional(pattern) : std::nullopt;
}

LinePattern LinePattern::Parse(std::string_view text) {
  const std::optional<LinePattern> pattern = Read(text);
  if (!pattern) Fail("'{}' does not name source lines; write FILE, FILE:LINE or FILE:FIRST-LAST", Printable(text));
  return *pattern;
}

bool LinePattern::Matches(Site site) const {
  const std::string_view path = site.file();
  return site.line() >= first && site.line() <= last && path.ends_with(file) &&
         (path.size() == file.size() || path[path.size() - file.size() - 1] == '/');
}

}  // namespace ascsim::trace
