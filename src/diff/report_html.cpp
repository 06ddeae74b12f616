// The report as one page.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ascsim/diff.h"
#include "ascsim/version.h"
#include "diff/page_head.h"
#include "diff/wording.h"

namespace ascsim {
namespace diff {
namespace {

constexpr std::array<std::string_view, 6> kHeatLevels = {
    "within the tolerance", "up to 1 ULP", "up to 16", "up to 256", "more", "NaN or infinity"};

size_t HeatLevel(const HeatMap::Cell& cell) {
  if (cell.beyond == 0) return 0;
  return cell.max_ulps <= 1           ? 1
         : cell.max_ulps <= 16        ? 2
         : cell.max_ulps <= 256       ? 3
         : cell.max_ulps < UINT64_MAX ? 4
                                      : 5;
}

std::string VerdictHtml(std::string_view word, std::string_view name, std::string_view headline) {
  return fmt::format(R"(<span class="word {0}">{0}</span> <b>{1}</b>{2}{3})", word, EscapeMarkup(name),
                     name.empty() ? "" : ": ", EscapeMarkup(headline));
}

std::string FactsHtml(const std::vector<Fact>& facts) {
  std::string html;
  for (const Fact& fact : facts) html += fmt::format("<dt>{}</dt><dd>{}</dd>\n", fact.label, EscapeMarkup(fact.text));
  return html.empty() ? html : "<dl>" + html + "</dl>\n";
}

std::string TableHtml(std::string_view title, const Table& table) {
  if (table.empty()) return {};
  std::string html = fmt::format(R"(<h3>{}</h3><div class="scroll"><table><thead><tr>)", title);
  for (const std::string& cell : table.front()) html += "<th>" + EscapeMarkup(cell) + "</th>";
  html += "</tr></thead><tbody>\n";
  for (size_t row = 1; row < table.size(); ++row) {
    html += "<tr>";
    for (const std::string& cell : table[row]) html += "<td>" + EscapeMarkup(cell) + "</td>";
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string HeatMapHtml(const TensorDiff& diff) {
  const HeatMap& map = diff.heat_map;
  const uint64_t rows = map.cells.size() / map.columns;
  std::string html = fmt::format(
      R"(<div class="map"><h3>Error heat map</h3><svg role="img" aria-label="Error heat map" viewBox="0 0 {} {}" )"
      R"(height="{}" preserveAspectRatio="none" shape-rendering="crispEdges">)",
      map.columns, rows, std::min<uint64_t>(rows * 24, 288));
  for (size_t i = 0; i < map.cells.size(); ++i) {
    const HeatMap::Cell& cell = map.cells[i];
    if (cell.different == 0) continue;
    const uint64_t x = i % map.columns;
    const uint64_t y = i / map.columns;
    html += fmt::format(
        R"(<rect x="{}" y="{}" width="1" height="1" class="h{}"><title>from {}: {} differ{}</title></rect>)", x, y,
        HeatLevel(cell), FormatIndex(diff.shape, y * map.cell_height * map.row_length + x * map.cell_width),
        cell.different, cell.max_ulps == UINT64_MAX ? "" : fmt::format(", up to {} ULP", cell.max_ulps));
  }
  html += R"(</svg><p class="legend">)";
  for (size_t level = 0; level < kHeatLevels.size(); ++level) {
    html += fmt::format(R"(<span><i class="h{}"></i>{}</span> )", level, kHeatLevels[level]);
  }
  return html +
         fmt::format("<br>Rows of {} elements, top to bottom. A cell shows the worst of {} &times; {}.</p></div>\n",
                     map.row_length, map.cell_height, map.cell_width);
}

std::string HistogramHtml(const std::vector<Bar>& bars) {
  uint64_t most = 1;
  for (const Bar& bar : bars) most = std::max(most, bar.count);
  std::string html = R"(<div class="histogram"><h3>ULP histogram</h3><table>)";
  for (const Bar& bar : bars) {
    html += fmt::format(R"(<tr><th>{}</th><td>{}</td><td><div class="bar" style="width:{}%"></div></td></tr>)",
                        bar.label, bar.count, (bar.count * 100 + most - 1) / most);
  }
  return html + "</table></div>\n";
}

std::string OutputHtml(const CaseDiff& owner, const TensorDiff& diff) {
  std::string html = "<section>";
  if (owner.outputs.size() > 1) html += "<h2>" + VerdictHtml(StatusWord(diff), diff.name, Headline(diff)) + "</h2>\n";
  html += FactsHtml(FactsOf(diff));
  if (!diff.heat_map.cells.empty()) {
    html += R"(<div class="charts">)" + HeatMapHtml(diff) + HistogramHtml(BarsOf(diff)) + "</div>\n";
  }
  html += TableHtml("First mismatches", MismatchTable(diff)) +
          TableHtml("Accuracy against the reference", AccuracyTable(diff));
  if (const std::string command = ExplainCommand(owner, diff); !command.empty()) {
    html += "<h3>How the worst element was computed</h3><pre>" + EscapeMarkup(command) + "</pre>\n";
  }
  return html + "</section>\n";
}

std::string CaseHtml(const CaseDiff& diff, bool open) {
  std::string html = fmt::format("<details{}><summary>{}</summary>\n", open ? " open" : "",
                                 VerdictHtml(StatusWord(diff), diff.name, Headline(diff)));
  if (!diff.error.empty()) html += "<pre>" + EscapeMarkup(diff.error) + "</pre>\n";
  html += FactsHtml(FactsOf(diff));
  for (const TensorDiff& output : diff.outputs) html += OutputHtml(diff, output);
  return html + "</details>\n";
}

}  // namespace
}  // namespace diff

std::string HtmlReport(std::span<const CaseDiff> cases) {
  const auto passing = static_cast<size_t>(std::ranges::count_if(cases, &CaseDiff::passed));
  const std::string_view word = StatusOf(cases) == ExitStatus::kSuccess ? "PASS" : "FAIL";
  const std::string summary =
      fmt::format("{} of {} comparison{} passed", passing, cases.size(), cases.size() == 1 ? "" : "s");
  std::string html =
      fmt::format("{}<title>{}: {}</title></head><body>\n<h1><span class=\"word {}\">{}</span> {}</h1>\n",
                  diff::kPageHead, word, summary, word, word, summary);
  for (const bool passed : {false, true}) {
    for (const CaseDiff& each : cases) {
      if (each.passed() == passed) html += diff::CaseHtml(each, !passed || cases.size() == 1);
    }
  }
  return html + fmt::format("<footer>ascsim {}</footer></body></html>\n", Version());
}

}  // namespace ascsim
