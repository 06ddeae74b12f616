// One page with the whole prediction. It loads nothing, and its one script draws the timeline from numbers.
#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/names.h"
#include "base/text.h"
#include "diff/page_head.h"
#include "diff/wording.h"
#include "report/timing/page_script.h"
#include "report/timing/words.h"

namespace ascsim {
namespace timing {
namespace {

using diff::EscapeMarkup;

constexpr size_t kMostRows = 40;

// Each source line has one colour, in the tables, the timeline and the map.
std::string ColourOf(const SourceLine& where) {
  return where.line == 0 ? "#8b949e"
                         : fmt::format("hsl({},60%,55%)", (uint64_t{where.line} * 137 + where.file.size() * 53) % 360);
}

std::string PlaceCell(const SourceLine& where) {
  return fmt::format(R"(<i style="background:{}"></i>{})", ColourOf(where), EscapeMarkup(PlaceText(where)));
}

std::string Table(std::string_view id, std::string_view heads, const std::string& rows) {
  return fmt::format(
      "<div class=\"scroll\"><table id=\"{}\"><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n", id, heads,
      rows);
}

std::string Pipes(const Prediction& prediction) {
  std::string rows;
  for (size_t i = 0; i < prediction.metrics.size(); ++i) {
    const auto& [name, time] = prediction.metrics[i];
    rows += fmt::format(
        "<tr><th>{0}</th><td>{1}</td><td>{2}</td><td><div class=\"bar\" style=\"width:{2}\"></div></td></tr>\n", name,
        TimeText(time), ShareText(time, CoreTimeOf(prediction, i)));
  }
  return "<div class=\"histogram\">" +
         Table("pipes", "<th>mean of the cores</th><th>predicted</th><th></th><th></th>", rows) + "</div>\n";
}

std::string AdviceList(const Prediction& prediction) {
  std::string items;
  for (const Advice& advice : prediction.advice) {
    items += fmt::format("<li><b>{}</b>: {}. {} <code>{}</code></li>\n", advice.code, GainText(prediction, advice),
                         EscapeMarkup(advice.text), EscapeMarkup(PlacesText(advice)));
  }
  return items.empty() ? ""
                       : fmt::format("<h2>Advice, each with its gain alone</h2>\n<ul id=\"advice\">\n{}</ul>\n", items);
}

std::string Lines(const Prediction& prediction) {
  std::string rows;
  for (const LineTime& line : CostliestLines(prediction, kMostRows)) {
    rows += fmt::format("<tr><td>{}</td><td>{} on PIPE_{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        PlaceCell(line.where), EscapeMarkup(line.call), line.pipe, TimeText(line.critical),
                        TimeText(line.busy), line.count);
  }
  std::string waits;
  for (const LineTime& wait : LongestWaits(prediction, kMostRows)) {
    waits += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", PlaceCell(wait.where),
                         EscapeMarkup(wait.call), TimeText(wait.waited), wait.count);
  }
  return "<h2>The lines that cost most</h2>\n" +
         Table("lines", "<th>line</th><th>call</th><th>critical path</th><th>busy</th><th>calls</th>", rows) +
         "<h2>The waits on the critical path</h2>\n" +
         Table("waits", "<th>line</th><th>call</th><th>waited</th><th>calls</th>", waits);
}

// Buffers that share bytes, as one after another may, lie in rows of their own.
std::string MapOf(std::span<const MappedBuffer> buffers) {
  constexpr size_t kRowPixels = 24;
  const double capacity = buffers[0].capacity;
  std::vector<uint32_t> row_ends;
  std::string boxes;
  uint64_t used = 0;
  uint32_t reached = 0;
  for (const MappedBuffer& buffer : buffers) {
    const uint32_t end = buffer.offset + buffer.bytes;
    used += std::max(end, reached) - std::max(buffer.offset, reached);
    reached = std::max(reached, end);
    const size_t row =
        std::ranges::find_if(row_ends, [&](uint32_t taken) { return taken <= buffer.offset; }) - row_ends.begin();
    row_ends.resize(std::max(row_ends.size(), row + 1));
    row_ends[row] = end;
    boxes += fmt::format(
        "<div style=\"left:{0:.3f}%;width:{1:.3f}%;top:{2}px;background:{3}\" title=\"{4}: {5} bytes at "
        "{6}\">{7}</div>\n",
        100.0 * buffer.offset / capacity, 100.0 * buffer.bytes / capacity, row * kRowPixels, ColourOf(buffer.where),
        EscapeMarkup(PlaceText(buffer.where)), buffer.bytes, buffer.offset, buffer.where.line);
  }
  return fmt::format("<h3>{}: {} of {}</h3>\n<div class=\"memory\" style=\"height:{}px\">\n{}</div>\n",
                     buffers[0].memory, BytesText(used), BytesText(buffers[0].capacity), row_ends.size() * kRowPixels,
                     boxes);
}

std::string Memories(const Prediction& prediction) {
  if (prediction.buffers.empty()) return "";
  std::string page = "<h2>The buffers of the first block, by the line that sized them</h2>\n";
  for (std::span<const MappedBuffer> rest = prediction.buffers; !rest.empty();) {
    const size_t count = std::ranges::count(rest, rest[0].memory, &MappedBuffer::memory);
    page += MapOf(rest.first(count));
    rest = rest.subspan(count);
  }
  std::string rows;
  for (const MappedBuffer& buffer : prediction.buffers) {
    rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", buffer.memory, buffer.offset,
                        buffer.bytes, PlaceCell(buffer.where));
  }
  return page + "<details open><summary>As a table</summary>\n" +
         Table("buffers", "<th>memory</th><th>offset</th><th>bytes</th><th>line</th>", rows) + "</details>\n";
}

// The script reads the user's text from the page's own elements, so none of it is ever part of a script.
std::string Timeline(const Prediction& prediction) {
  std::map<uint32_t, std::map<std::pair<uint32_t, Pipe>, std::string>> blocks;
  for (const Slice& slice : prediction.timeline) {
    blocks[prediction.cores[slice.core].block][{slice.core, slice.pipe}] +=
        fmt::format("{:.4f} {:.4f} {} ", slice.start, slice.end, slice.line);
  }
  std::string choices;
  std::string tracks;
  for (const auto& [block, rows] : blocks) {
    choices += fmt::format("<option value=\"{0}\">block {0}</option>", block);
    for (const auto& [track, numbers] : rows) {
      const CoreTime& core = prediction.cores[track.first];
      const size_t comma = core.name.find(", ");
      tracks +=
          fmt::format("<li data-block=\"{}\" data-name=\"{}PIPE_{}\">{}</li>\n", block,
                      comma == core.name.npos ? "" : core.name.substr(comma + 2) + ' ', Name(track.second), numbers);
    }
  }
  std::string labels;
  for (const LineTime& line : prediction.lines) {
    labels += fmt::format("<li data-colour=\"{}\">{} at {}</li>\n", ColourOf(line.where), EscapeMarkup(line.call),
                          EscapeMarkup(PlaceText(line.where)));
  }
  return fmt::format(R"(<h2>The predicted timeline</h2>
<p class="legend"><select id="block" aria-label="block">{}</select> <button id="in">Zoom in</button> <button id="out">Zoom out</button>
<button id="all">Show all</button> Drag to move, and use the wheel to zoom. <span id="range"></span></p>
<canvas id="timeline" role="img" aria-label="what each pipe does over time"></canvas>
<p class="legend" id="pointed">Point at the timeline to see a call.</p>
<ul id="tracks" hidden>
{}</ul>
<ul id="labels" hidden>
{}</ul>
)",
                     choices, tracks, labels);
}

}  // namespace
}  // namespace timing

std::string FormatHtml(const Prediction& prediction) {
  using namespace timing;
  std::string page(diff::kPageHead);
  ReplaceAll(page, "default-src 'none';", "default-src 'none'; script-src 'unsafe-inline';");
  page += fmt::format("<style>{0}</style>\n<title>{1}</title></head><body>\n<h1>{1}</h1>\n<p>{2}</p>\n<dl>\n",
                      kPageStyle, EscapeMarkup(Headline(prediction)), Caveat(prediction));
  for (const auto& [label, value] : Summary(prediction)) page += fmt::format("<dt>{}</dt><dd>{}</dd>\n", label, value);
  for (const std::string& note : prediction.notes)
    page += fmt::format("<dt>note</dt><dd>{}</dd>\n", EscapeMarkup(note));
  page += "</dl>\n" + Pipes(prediction) + AdviceList(prediction) + Timeline(prediction) + Lines(prediction) +
          Memories(prediction);
  return page + fmt::format("<script>{}</script>\n</body></html>\n", kPageScript);
}

}  // namespace ascsim
