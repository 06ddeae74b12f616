// The report for a terminal.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "ascsim/diff.h"
#include "ascsim/settings.h"
#include "base/text.h"
#include "diff/wording.h"

namespace ascsim {
namespace diff {
namespace {

std::string VerdictLine(std::string_view word, std::string_view name, std::string_view headline, bool colour) {
  const std::string painted =
      colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", word == "PASS" ? 32 : 31, word) : std::string(word);
  return fmt::format("{} {}{}{}\n", painted, Printable(name), name.empty() ? "" : ": ", Printable(headline));
}

std::string FactLines(const std::vector<Fact>& facts) {
  std::string lines;
  for (const Fact& fact : facts) lines += fmt::format("  {:<11} {}\n", fact.label, Printable(fact.text));
  return lines;
}

std::string TableLines(std::string_view title, const Table& table) {
  if (table.empty()) return {};
  std::vector<size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string lines = fmt::format("  {}\n", title);
  for (const auto& row : table) {
    lines += "  ";
    for (size_t i = 0; i < row.size(); ++i) lines += fmt::format("  {:<{}}", row[i], widths[i]);
    lines.resize(lines.find_last_not_of(' ') + 1);
    lines += '\n';
  }
  return lines;
}

Table HistogramTable(const std::vector<Bar>& bars) {
  constexpr uint64_t kLongestBar = 40;
  uint64_t most = 1;
  for (const Bar& bar : bars) most = std::max(most, bar.count);
  Table table;
  for (const Bar& bar : bars) {
    table.push_back(
        {bar.label, std::to_string(bar.count), std::string((bar.count * kLongestBar + most - 1) / most, '#')});
  }
  return table;
}

std::string DetailLines(const TensorDiff& diff) {
  return FactLines(FactsOf(diff)) + TableLines("ULP histogram", HistogramTable(BarsOf(diff))) +
         TableLines("first mismatches", MismatchTable(diff)) +
         TableLines("accuracy against the reference", AccuracyTable(diff));
}

}  // namespace
}  // namespace diff

std::string FormatVerdict(const CaseDiff& diff, bool colour) {
  return diff::VerdictLine(diff::StatusWord(diff), diff.name, diff::Headline(diff), colour);
}

std::string FormatReport(const TensorDiff& diff, bool colour) {
  return diff::VerdictLine(diff::StatusWord(diff), diff.name, diff::Headline(diff), colour) + diff::DetailLines(diff);
}

std::string FormatReport(const CaseDiff& diff, bool colour) {
  std::string report = FormatVerdict(diff, colour);
  if (const size_t end = diff.error.find('\n'); end != std::string::npos) {
    report += diff::PrintableLines(std::string_view(diff.error).substr(end + 1));
    if (!report.ends_with('\n')) report += '\n';
  }
  report += diff::FactLines(diff::FactsOf(diff));
  for (const TensorDiff& output : diff.outputs) {
    report += diff.outputs.size() == 1 ? diff::DetailLines(output) : '\n' + FormatReport(output, colour);
    if (std::string command = diff::ExplainCommand(diff, output); !command.empty()) {
      report += diff::FactLines({{"next", std::move(command)}});
    }
  }
  return report;
}

bool WantsColour() {
  return isatty(STDOUT_FILENO) != 0 && EnvironmentVariable("NO_COLOR").empty() && EnvironmentVariable("TERM") != "dumb";
}

}  // namespace ascsim
