// What a sweep has found, for a terminal and for lcov.
#include <algorithm>
#include <array>

#include "ascsim/sweep.h"
#include "base/fail.h"
#include "base/text.h"

namespace ascsim {
namespace {

constexpr size_t kMostFailuresInFull = 5;
constexpr size_t kMostRemarks = 5;
constexpr size_t kMostLinesOfText = 14;
constexpr size_t kMostListed = 12;

using FileLines = std::map<uint32_t, std::vector<uint64_t>>;

std::string CountOf(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('h') ? "es" : "s");
}

std::string IndentedText(std::string_view text, size_t most_lines = kMostLinesOfText) {
  std::string indented;
  for (size_t line = 0; !text.empty(); ++line) {
    if (line == most_lines) return indented + "    ...\n";
    const size_t end = std::min(text.find('\n'), text.size());
    indented += fmt::format("    {}\n", text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return indented;
}

std::string SomeOf(std::vector<std::string> items, std::string_view separator) {
  if (items.size() > kMostListed) {
    const size_t more = items.size() - kMostListed;
    items.resize(kMostListed);
    items.push_back(fmt::format("and {} more", more));
  }
  return fmt::to_string(fmt::join(items, separator));
}

std::string FormatFailure(const SweepFailure& failure, bool in_full) {
  std::vector<std::string> counts;
  if (failure.listed_calls > 0) counts.push_back(CountOf(failure.listed_calls, "case"));
  if (failure.searched_calls > 0) counts.push_back(CountOf(failure.searched_calls, "call") + " of the search");
  std::string text = fmt::format("FAIL {}: {}{}, in {}\n", Printable(failure.op), Printable(failure.cause),
                                 failure.tiling_key ? fmt::format(" with tiling key {}", *failure.tiling_key) : "",
                                 fmt::join(counts, " and "));
  text += fmt::format("  {:<9} {}\n",
                      failure.is_proven   ? "smallest"
                      : failure.is_shrunk ? "shrunk to"
                                          : "such as",
                      Printable(failure.smallest.Flags()));
  if (in_full) text += IndentedText(failure.report);
  if (failure.folder.empty()) return text;
  const std::string folder = ShellWord(failure.folder.string());
  text += fmt::format("  rerun     ascsim regress {}\n", folder);
  if (in_full && !failure.element.empty())
    text += fmt::format("  explain   ascsim explain {} {}\n", folder, ShellWord(failure.element));
  return text;
}

std::string FormatRemarks(const std::vector<SweepRemark>& remarks, bool refusals) {
  std::string text;
  size_t count = 0;
  for (const SweepRemark& remark : remarks) {
    if (remark.is_refusal != refusals || ++count > kMostRemarks) continue;
    text += fmt::format("{} {}, such as {}\n{}", refusals ? "refused" : "a warning in", CountOf(remark.cases, "case"),
                        Printable(remark.folder.string()), IndentedText(remark.text, 6));
  }
  if (count > kMostRemarks)
    text += fmt::format("and {}\n", CountOf(count - kMostRemarks, refusals ? "other refusal" : "other warning"));
  return text;
}

bool IsReached(const FileLines::value_type& line) { return std::ranges::max(line.second) > 0; }
bool IsPartlyReached(const FileLines::value_type& line) {
  return IsReached(line) && std::ranges::min(line.second) == 0;
}

// Such as "12-20, 31". A range runs on over lines that have no statement.
std::string RangesOfLines(const FileLines& lines, const std::function<bool(const FileLines::value_type&)>& is_chosen) {
  std::vector<std::string> ranges;
  for (auto first = lines.begin(); (first = std::find_if(first, lines.end(), is_chosen)) != lines.end();) {
    const auto end = std::find_if_not(first, lines.end(), is_chosen);
    const uint32_t last = std::prev(end)->first;
    ranges.push_back(first->first == last ? std::to_string(last) : fmt::format("{}-{}", first->first, last));
    first = end;
  }
  return SomeOf(ranges, ", ");
}

std::string FormatLines(const OperatorCoverage& coverage) {
  // A kernel that has no file in its operator's folder borrows another's, and then all count as its own.
  const auto is_inside = [&](const auto& file) { return file.first.starts_with((coverage.folder / "").string()); };
  const bool has_own = std::ranges::any_of(coverage.lines, is_inside);
  std::array<size_t, 2> reached{};
  std::array<size_t, 2> all{};
  std::vector<std::string> gaps;
  for (const auto& file : coverage.lines) {
    const auto& [path, lines] = file;
    const bool is_own = !has_own || is_inside(file);
    const size_t count = std::ranges::count_if(lines, IsReached);
    reached[is_own ? 0 : 1] += count;
    all[is_own ? 0 : 1] += lines.size();
    const std::string missed = count == 0 ? "all" : RangesOfLines(lines, std::not_fn(IsReached));
    const std::string partly = RangesOfLines(lines, IsPartlyReached);
    if (!is_own || (missed.empty() && partly.empty())) continue;
    gaps.push_back(fmt::format(
        "{}: {}{}{}", Printable(std::filesystem::path(path).lexically_proximate(coverage.folder).string()), missed,
        partly.empty()   ? ""
        : missed.empty() ? "a part of "
                         : "; a part of ",
        partly));
  }
  std::string text = fmt::format("  kernel lines  {} of {}", reached[0], all[0]);
  if (all[1] > 0) text += fmt::format(", and {} of {} in files outside its folder", reached[1], all[1]);
  return text + (gaps.empty() ? "" : "; not reached:\n    " + SomeOf(gaps, "\n    ")) + "\n";
}

std::string FormatCoverage(const OperatorCoverage& coverage) {
  if (std::ranges::none_of(coverage.combinations, [](const auto& types) { return types.second > 0; }))
    return fmt::format("coverage of {}: no case reached the kernel\n", Printable(coverage.op));
  const auto row = [](std::string_view name, const auto& counts, std::string_view separator) {
    std::vector<std::string> missed;
    for (const auto& [item, count] : counts) {
      if (count == 0) missed.push_back(fmt::to_string(item));
    }
    const std::string_view start = separator.substr(separator.starts_with(',') ? 1 : 0);
    return fmt::format("  {:<13} {} of {}{}\n", name, counts.size() - missed.size(), counts.size(),
                       missed.empty() ? "" : fmt::format("; not reached:{}{}", start, SomeOf(missed, separator)));
  };
  return fmt::format("coverage of {}\n{}{}{}", Printable(coverage.op), row("tiling keys", coverage.tiling_keys, ", "),
                     row("types", coverage.combinations, "\n    "), FormatLines(coverage));
}

std::string FormatTotals(const SweepReport& report) {
  const auto count = [&](ExitStatus status) { return std::ranges::count(report.cases, status, &SweepResult::status); };
  const auto refused = std::ranges::count(report.cases, true, &SweepResult::refused);
  const auto inaccurate = count(ExitStatus::kDiffers);
  const auto broken = count(ExitStatus::kBadInput) - refused;
  std::string text = fmt::format("wrote {} of {} cases to {}; {} refused, {} with the kernel at fault{}{}\n",
                                 std::ranges::count(report.cases, true, &SweepResult::written), report.cases.size(),
                                 report.folder.string(), refused, count(ExitStatus::kKernelFault),
                                 inaccurate > 0 ? fmt::format(", {} with wrong outputs", inaccurate) : "",
                                 broken > 0 ? fmt::format(", {} with another error", broken) : "");
  for (const SweepSearch& search : report.searches) {
    text += fmt::format("searched {} with {} and {}; kept {}{}\n", Printable(search.name),
                        CountOf(search.tilings, "tiling"), CountOf(search.launches, "launch"),
                        CountOf(search.kept.size(), "case"),
                        search.kept.empty() ? "" : " in " + search.kept[0].folder.parent_path().string());
  }
  if (!report.failures.empty()) text += fmt::format("FAIL: {}\n", CountOf(report.failures.size(), "cause"));
  return text;
}

}  // namespace

std::string CallText::Flags() const {
  std::vector<std::string> flags;
  for (const auto& [flag, texts] : {std::pair("--input", &inputs), std::pair("--output", &outputs),
                                    std::pair("--attr", &attributes), std::pair("--format", &formats)}) {
    for (const std::string& text : *texts) flags.push_back(fmt::format("{} {}", flag, ShellWord(text)));
  }
  if (seed != 0) flags.push_back(fmt::format("--seed {}", seed));
  return fmt::to_string(fmt::join(flags, " "));
}

std::string Format(const SweepReport& report) {
  std::string text = FormatRemarks(report.remarks, false) + FormatRemarks(report.remarks, true);
  for (const OperatorCoverage& coverage : report.coverage) text += FormatCoverage(coverage);
  // Of causes that differ only in their key, the first tells enough.
  std::set<std::pair<std::string, std::string>> shown;
  for (const SweepFailure& failure : report.failures)
    text +=
        FormatFailure(failure, shown.size() < kMostFailuresInFull && shown.emplace(failure.op, failure.cause).second);
  return text + FormatTotals(report);
}

std::string LcovReport(const std::vector<OperatorCoverage>& coverage) {
  std::string text;
  for (const OperatorCoverage& each : coverage) {
    for (const auto& [file, lines] : each.lines) {
      text += fmt::format("TN:ascsim\nSF:{}\n", file);
      // The statements that share a line are its branches.
      size_t branches = 0;
      size_t taken = 0;
      for (const auto& line : lines) {
        const auto& [number, counts] = line;
        for (size_t i = 0; counts.size() > 1 && i < counts.size(); ++i) {
          text += fmt::format("BRDA:{},0,{},{}\n", number, i, IsReached(line) ? std::to_string(counts[i]) : "-");
          ++branches;
          taken += counts[i] > 0 ? 1 : 0;
        }
      }
      if (branches > 0) text += fmt::format("BRF:{}\nBRH:{}\n", branches, taken);
      for (const auto& [number, counts] : lines) text += fmt::format("DA:{},{}\n", number, std::ranges::max(counts));
      text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.size(), std::ranges::count_if(lines, IsReached));
    }
  }
  return text;
}

}  // namespace ascsim
