// The report as one page, which has no script and loads nothing.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ascsim/diff.h"
#include "ascsim/version.h"
#include "diff/wording.h"

namespace ascsim {
namespace diff {
namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --page: #fff; --panel: #f2f4f7; --line: #d1d9e0;
  --h0: #9ecae1; --h1: #fdc95b; --h2: #f58a2e; --h3: #d7301f; --h4: #7f0000; --h5: #8250df; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6edf3; --dim: #9ba7b4; --page: #0f141a; --panel: #1b222b;
  --line: #3a4450; --h0: #3c6f9c; --h1: #8a6d1f; --h2: #d9772b; --h3: #ff5a47; --h4: #ffc2b8; --h5: #b48cff; } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--page); max-width: 70rem;
  margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.05rem; margin: 1.2rem 0 .5rem; }
h3 { font-size: .9rem; color: var(--dim); margin: 1rem 0 .4rem; }
details { border-top: 1px solid var(--line); padding: .6rem 0; } summary { cursor: pointer; }
.word { color: #fff; background: #c62828; border-radius: .25em; padding: .1em .5em; font-size: .85em; font-weight: 700; }
.word.PASS { background: #1a7f37; } .word.ERROR { background: #9a5b00; }
dl { display: grid; grid-template-columns: 6rem minmax(0, 1fr); gap: .15rem 1rem; margin: .6rem 0; }
dt, footer, .legend { color: var(--dim); } dd { margin: 0; }
.charts { display: flex; flex-wrap: wrap; gap: 0 2rem; }
.map { flex: 2 1 26rem; } .histogram { flex: 1 1 16rem; }
svg { display: block; width: 100%; background: var(--panel); outline: 1px solid var(--line); }
.h0 { --heat: var(--h0); } .h1 { --heat: var(--h1); } .h2 { --heat: var(--h2); }
.h3 { --heat: var(--h3); } .h4 { --heat: var(--h4); } .h5 { --heat: var(--h5); }
rect { fill: var(--heat); } rect:hover { fill: var(--ink); }
.legend { font-size: .8rem; margin: .4rem 0; } .legend span { white-space: nowrap; margin-right: .8rem; }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .3em; background: var(--heat); }
.scroll { overflow-x: auto; } table { border-collapse: collapse; font: 13px/1.4 ui-monospace, monospace; }
th, td { text-align: left; padding: .15rem 1.2rem .15rem 0; white-space: nowrap; }
thead th { border-bottom: 1px solid var(--line); } tbody th { font-weight: 400; }
.histogram table { width: 100%; } .histogram td:last-child { width: 100%; padding-right: 0; }
.bar { height: .9rem; background: #4682b4; }
pre { background: var(--panel); padding: .5rem .7rem; white-space: pre-wrap; font-size: 13px; }
footer { border-top: 1px solid var(--line); padding-top: .6rem; font-size: .8rem; }
</style>
)";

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
