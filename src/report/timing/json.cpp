// The prediction for programs, and its timeline for Perfetto.
#include <cmath>
#include <set>

#include "base/fail.h"
#include "base/json_file.h"
#include "base/names.h"
#include "report/timing/words.h"

namespace ascsim {
namespace timing {
namespace {

std::string Dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json JsonOf(const SourceLine& where) { return {{"file", where.file}, {"line", where.line}}; }
Json JsonOf(const TimeBound& bound) { return {{"resource", bound.resource}, {"time_us", bound.time}}; }

}  // namespace
}  // namespace timing

std::string FormatJson(const Prediction& prediction) {
  using timing::JsonOf;
  Json report = {
      {"predicted_duration_us", prediction.duration},
      {"soc", prediction.soc},
      {"kernel", prediction.kernel},
      {"l2", prediction.warm_l2 ? "warm" : "cold"},
      {"own_costs", prediction.has_device_costs},
      {"expected_error", {{"median", prediction.median_error}, {"ninth_decile", prediction.ninth_decile_error}}},
      {"metrics_us", Json::object()},
      {"bytes",
       {{"read", prediction.read_bytes},
        {"written", prediction.written_bytes},
        {"l2", prediction.l2_bytes},
        {"hbm_read", prediction.hbm_read_bytes},
        {"hbm_written", prediction.hbm_written_bytes}}},
      {"operations", {{"cube", prediction.cube_operations}, {"vector", prediction.vector_operations}}},
      {"bottleneck", JsonOf(prediction.bottleneck)},
      {"roofline", JsonOf(prediction.roofline)},
      {"notes", prediction.notes}};
  for (const char* list : {"advice", "lines", "cores", "buffers"}) report[list] = Json::array();
  for (const auto& [name, time] : prediction.metrics) report["metrics_us"][name] = time;
  for (const Advice& advice : prediction.advice) {
    Json lines = Json::array();
    for (const SourceLine& where : advice.lines) lines.push_back(JsonOf(where));
    report["advice"].push_back(
        {{"code", advice.code}, {"text", advice.text}, {"lines", lines}, {"duration_us", advice.duration}});
  }
  for (const LineTime& line : prediction.lines) {
    report["lines"].push_back({{"file", line.where.file},
                               {"line", line.where.line},
                               {"call", line.call},
                               {"pipe", line.pipe},
                               {"count", line.count},
                               {"critical_us", line.critical},
                               {"busy_us", line.busy},
                               {"waited_us", line.waited}});
  }
  for (const CoreTime& core : prediction.cores) {
    report["cores"].push_back({{"name", core.name},
                               {"kind", core.kind == CoreKind::kCube ? "cube" : "vector"},
                               {"block", core.block},
                               {"time_us", core.time}});
  }
  for (const MappedBuffer& buffer : prediction.buffers) {
    report["buffers"].push_back({{"memory", buffer.memory},
                                 {"offset", buffer.offset},
                                 {"bytes", buffer.bytes},
                                 {"file", buffer.where.file},
                                 {"line", buffer.where.line}});
  }
  return timing::Dump(report, 2) + '\n';
}

// A core is a process, and each of its pipes a thread.
std::string FormatTimeline(const Prediction& prediction) {
  std::string text = fmt::format(R"({{"ascsim": {}, "displayTimeUnit": "ns", "traceEvents": [)",
                                 timing::Dump(timing::Headline(prediction)));
  const char* separator = "\n";
  const auto add = [&](const std::string& event) { text += std::exchange(separator, ",\n") + event; };
  std::vector<std::string> labels;
  labels.reserve(prediction.lines.size());
  for (const LineTime& line : prediction.lines) {
    labels.push_back(fmt::format(R"("name":{},"args":{{"line":{}}})", timing::Dump(line.call),
                                 timing::Dump(timing::PlaceText(line.where))));
  }
  std::set<uint32_t> named;
  for (const Slice& slice : prediction.timeline) {
    const uint32_t process = (slice.core + 1) * 10;
    const uint32_t thread = process + 1 + static_cast<uint32_t>(slice.pipe);
    const auto name = [&](const char* what, uint32_t id, const std::string& title) {
      if (named.insert(id).second)
        add(fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})", what, process, id,
                        title));
    };
    name("process", process, prediction.cores[slice.core].name + " (predicted)");
    name("thread", thread, fmt::format("PIPE_{}", Name(slice.pipe)));
    // In whole nanoseconds, as Perfetto keeps them, so that neighbours never overlap.
    const int64_t start = std::llround(slice.start * 1000);
    const int64_t length = std::llround(slice.end * 1000) - start;
    if (length == 0) continue;
    add(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{}.{:03},"dur":{}.{:03},{}}})", process, thread, start / 1000,
                    start % 1000, length / 1000, length % 1000, labels[slice.line]));
  }
  return text + "\n]}\n";
}

}  // namespace ascsim
