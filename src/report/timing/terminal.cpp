#include <algorithm>

#include "base/fail.h"
#include "report/timing/words.h"

namespace ascsim {

std::string Format(const Prediction& prediction, size_t most_lines) {
  using namespace timing;
  std::string text = fmt::format("{}\n{}\n\n", Headline(prediction), Caveat(prediction));
  for (size_t i = 0; i < prediction.metrics.size(); ++i) {
    const auto& [name, time] = prediction.metrics[i];
    text += fmt::format("  {:<17}{:>12}{:>6}\n", name, TimeText(time), ShareText(time, CoreTimeOf(prediction, i)));
  }
  text += '\n';
  for (const auto& [label, value] : Summary(prediction)) text += fmt::format("  {:<12}{}\n", label, value);

  const std::vector<LineTime> lines = CostliestLines(prediction, most_lines);
  const std::vector<LineTime> waits = LongestWaits(prediction, most_lines);
  size_t width = 4;
  for (const auto* list : {&lines, &waits}) {
    for (const LineTime& line : *list) width = std::max(width, PlaceText(line.where).size());
  }
  const auto row = [&](const std::string& first, const std::string& second, const std::string& count,
                       const std::string& place, const std::string& call) {
    text += fmt::format("  {:>13}{:>13}{:>11}  {:<{}}  {}\n", first, second, count, place, width, call);
  };
  if (!lines.empty()) {
    text += "\nThe lines that cost most\n";
    row("critical path", "busy", "calls", "line", "call");
  }
  for (const LineTime& line : lines) {
    row(TimeText(line.critical), TimeText(line.busy), std::to_string(line.count), PlaceText(line.where),
        fmt::format("{} on PIPE_{}", line.call, line.pipe));
  }
  if (!waits.empty()) text += "\nThe waits on the critical path\n";
  for (const LineTime& wait : waits)
    row(TimeText(wait.waited), "", std::to_string(wait.count), PlaceText(wait.where), wait.call);

  if (!prediction.advice.empty()) text += "\nAdvice, each with its gain alone\n";
  for (const Advice& advice : prediction.advice) {
    text += fmt::format("  [{}] {}{}{}\n    {}\n", advice.code, GainText(prediction, advice),
                        advice.lines.empty() ? "" : ": ", PlacesText(advice), advice.text);
  }
  for (const std::string& note : prediction.notes) text += fmt::format("note: {}\n", note);
  return text;
}

}  // namespace ascsim
