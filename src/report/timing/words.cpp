#include "report/timing/words.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "observers/trace/words.h"

namespace ascsim::timing {
namespace {

// Lines below this share of the duration are not worth a row.
constexpr double kLeastShare = 0.002;

std::string Balance(const Prediction& prediction, CoreKind kind) {
  std::vector<CoreTime> cores;
  std::ranges::copy_if(prediction.cores, std::back_inserter(cores),
                       [&](const CoreTime& core) { return core.kind == kind; });
  const std::string count = trace::Counted(cores.size(), kind == CoreKind::kCube ? "cube core" : "vector core");
  if (cores.size() < 2) return cores.empty() ? "" : count;
  const CoreTime& slowest = *std::ranges::max_element(cores, {}, &CoreTime::time);
  return fmt::format("{}, from {} to {} ({})", count, TimeText(std::ranges::min(cores, {}, &CoreTime::time).time),
                     TimeText(slowest.time), slowest.name);
}

}  // namespace

std::string TimeText(double microseconds) {
  return fmt::format("{:.{}f} us", microseconds, microseconds < 10 ? 2 : microseconds < 1000 ? 1 : 0);
}

std::string BytesText(uint64_t bytes) {
  if (bytes < 10 << 10) return fmt::format("{} B", bytes);
  const bool is_large = bytes >= 10 << 20;
  return fmt::format("{:.0f} {}", static_cast<double>(bytes) / (is_large ? 1 << 20 : 1 << 10),
                     is_large ? "MiB" : "KiB");
}

std::string ShareText(double part, double whole) { return fmt::format("{:.0f}%", whole > 0 ? 100 * part / whole : 0); }

std::string PlaceText(const SourceLine& where) { return where.line == 0 ? "-" : Printable(trace::ShortLine(where)); }

std::string Headline(const Prediction& prediction) {
  return fmt::format("Predicted time{}{} on {}: {}", prediction.kernel.empty() ? "" : " of ",
                     Printable(prediction.kernel), prediction.soc, TimeText(prediction.duration));
}

std::string Caveat(const Prediction& prediction) {
  return fmt::format(
      "Every time here is a prediction, with a {} L2{}. Of the published runs, half are within {} of theirs, and nine "
      "in ten within {}.",
      prediction.warm_l2 ? "warm" : "cold", prediction.has_device_costs ? " and your own costs" : "",
      ShareText(prediction.median_error, 1), ShareText(prediction.ninth_decile_error, 1));
}

std::vector<std::pair<std::string, std::string>> Summary(const Prediction& prediction) {
  std::vector<std::pair<std::string, std::string>> rows;
  for (const CoreKind kind : {CoreKind::kCube, CoreKind::kVector}) {
    if (std::string balance = Balance(prediction, kind); !balance.empty())
      rows.emplace_back("cores", std::move(balance));
  }
  rows.emplace_back("bytes", fmt::format("{} read and {} written, in {} of requests to L2; {} from HBM and {} to it",
                                         BytesText(prediction.read_bytes), BytesText(prediction.written_bytes),
                                         BytesText(prediction.l2_bytes), BytesText(prediction.hbm_read_bytes),
                                         BytesText(prediction.hbm_written_bytes)));
  const TimeBound& bottleneck = prediction.bottleneck;
  rows.emplace_back("bottleneck",
                    fmt::format("{}{}, busy for {} of the time",
                                2 * bottleneck.time < prediction.duration ? "waits and the launch; then " : "",
                                bottleneck.resource, ShareText(bottleneck.time, prediction.duration)));
  const auto bytes = static_cast<double>(std::max<uint64_t>(prediction.read_bytes + prediction.written_bytes, 1));
  rows.emplace_back(
      "roofline",
      fmt::format("{} at least, set by {}; the kernel reaches {} of that speed, with {:.3g} operations a byte",
                  TimeText(prediction.roofline.time), prediction.roofline.resource,
                  ShareText(prediction.roofline.time, prediction.duration),
                  (prediction.cube_operations + prediction.vector_operations) / bytes));
  return rows;
}

double CoreTimeOf(const Prediction& prediction, size_t metric) {
  const std::string_view kind = std::string_view(prediction.metrics[metric].first).substr(0, 3);
  return std::ranges::find_if(prediction.metrics, [&](const auto& other) { return other.first.starts_with(kind); })
      ->second;
}

std::vector<LineTime> CostliestLines(const Prediction& prediction, size_t most) {
  std::vector<LineTime> lines = prediction.lines;
  std::erase_if(lines, [&](const LineTime& line) {
    return std::max(line.critical, line.busy) < kLeastShare * prediction.duration;
  });
  lines.resize(std::min(lines.size(), most));
  return lines;
}

std::vector<LineTime> LongestWaits(const Prediction& prediction, size_t most) {
  std::vector<LineTime> waits = prediction.lines;
  std::erase_if(waits, [&](const LineTime& line) { return line.waited < kLeastShare * prediction.duration; });
  std::ranges::stable_sort(waits, std::greater(), &LineTime::waited);
  waits.resize(std::min(waits.size(), most));
  return waits;
}

std::string GainText(const Prediction& prediction, const Advice& advice) {
  return fmt::format("predicted {}, {} less", TimeText(advice.duration),
                     ShareText(prediction.duration - advice.duration, prediction.duration));
}

std::string PlacesText(const Advice& advice) {
  constexpr size_t kMostPlaces = 4;
  std::vector<std::string> places;
  for (size_t i = 0; i < std::min(advice.lines.size(), kMostPlaces); ++i) places.push_back(PlaceText(advice.lines[i]));
  const size_t more = advice.lines.size() - places.size();
  return fmt::format("{}{}", fmt::join(places, ", "), more > 0 ? fmt::format(" and {} more", more) : "");
}

}  // namespace ascsim::timing
