#include "observers/trace/environment.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <mutex>

#include "ascsim/trace.h"
#include "base/fail.h"
#include "base/report_file.h"
#include "base/source_text.h"
#include "base/text.h"
#include "observers/trace/element.h"
#include "observers/trace/explainer.h"
#include "observers/trace/words.h"

namespace ascsim::trace {
namespace {

void Tell(const std::string& text) {
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

// An element of a program's memory, which has neither names nor shapes: "out0[17]" is in the first allocation that a
// launch writes, and "main.asc:42[17]" in the one that this line made. "out0@float16[17]" gives the type.
class ProgramExplainer {
 public:
  explicit ProgramExplainer(const Settings& settings)
      : name_(ElementName::Parse(settings.Text("explain"))), encoding_(SourceEncoding(settings)) {
    if (name_.index.size() != 1)
      Fail("ASCSIM_EXPLAIN takes one index, as in 'out0[17]', because a program's memory has no shape");
    if (const size_t at = name_.tensor.rfind('@'); at != std::string::npos) {
      type_ = ParseDType(name_.tensor.substr(at + 1));
      name_.tensor.resize(at);
    }
    options_.follow_reads = settings.Is("explain-follow-reads");
    for (const std::string& step : settings.List("explain-open")) {
      view_.all |= step == "all";
      if (step == "all") continue;
      const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), view_.open.emplace_back());
      if (error != std::errc() || end != step.data() + step.size())
        Fail("ASCSIM_EXPLAIN_OPEN must list steps, or be 'all', not '{}'", Printable(step));
    }
  }

  std::shared_ptr<Explainer> ForLaunch() {
    const auto choose = [this](const Recording& recording, const GmView&) { return Choose(recording); };
    return std::make_shared<Explainer>(choose, std::vector<TensorLayout>(), options_);
  }

  void Report(Explainer& explainer, uint64_t launch) {
    if (!explainer.has_chosen()) return;
    try {
      Explanation explanation = explainer.TakeExplanation();
      explanation.encoding = encoding_;
      Tell(fmt::format("ascsim: launch {}:\n{}", launch, Format(explanation, view_)));
      has_explained_ = true;
    } catch (const Error& error) {
      Excuse(error.what());
    }
  }

  void Finish() const {
    if (!has_explained_) Fail("ASCSIM_EXPLAIN: {}", excuse_);
  }

 private:
  std::optional<ChosenElement> Choose(const Recording& recording) {
    std::vector<std::string> known;
    for (const auto& [allocation, written_type] : recording.written()) {
      const std::string ordinal = fmt::format("out{}", known.size());
      const std::string_view line = AllocationWord(allocation->name());
      known.push_back(fmt::format("{} ({})", ordinal, line));
      if (name_.tensor != ordinal && name_.tensor != line) continue;
      const DType type = type_.value_or(written_type == DType::kOpaque ? DType::kUint8 : written_type);
      try {
        const uint64_t index = name_.PositionIn({static_cast<int64_t>(allocation->size() * 8 / BitWidth(type))});
        return ChosenElement{allocation, type, index, fmt::format("{}[{}]", Printable(line), index)};
      } catch (const Error& error) {
        Excuse(error.what());
        return std::nullopt;
      }
    }
    Excuse(fmt::format("no launch wrote '{}'; the last wrote {}", Printable(name_.tensor),
                       known.empty() ? "nothing" : ListNames(known)),
           false);
    return std::nullopt;
  }

  // A launch that wrote the allocation has more to say than one that did not.
  void Excuse(std::string text, bool found_allocation = true) {
    const std::lock_guard lock(mutex_);
    if (found_allocation || !found_allocation_) excuse_ = std::move(text);
    found_allocation_ |= found_allocation;
  }

  ElementName name_;
  std::string encoding_;
  std::optional<DType> type_;
  ExplainOptions options_;
  ChainView view_;
  std::atomic<bool> has_explained_ = false;
  std::mutex mutex_;
  bool found_allocation_ = false;
  std::string excuse_ = "no launch ran to its end";
};

class ProgramWatch {
 public:
  explicit ProgramWatch(const Settings& settings) : trace_path_(settings.Text("trace")) {
    if (!settings.Text("explain").empty()) explainer_.emplace(settings);
    if (settings.Is("precision")) observers_.push_back(profiler_.emplace().observer());
    const std::vector<std::string> cores = settings.List("trace-core");
    if (const std::vector<std::string> lines = settings.List("dump"); !lines.empty()) {
      const std::string folder = settings.Text("dump-dir");
      observers_.push_back(dumper_.emplace(lines, cores, folder.empty() ? "dumps" : folder).observer());
    }
    if (trace_path_.empty()) return;
    const TraceOptions options = {cores, settings.List("trace-line"), settings.List("trace-buffer"),
                                  trace_path_.ends_with(".jsonl")};
    const auto write = [this](std::string_view text) {
      if (trace_path_ == "-") return Tell(std::string(text));
      trace_file_ << text;
    };
    observers_.push_back(Tracer(options, write).observer());
    if (trace_path_ == "-") return;
    CheckReportFile(trace_path_);
    trace_file_.open(trace_path_, IsStandardStream(trace_path_) ? std::ios::app : std::ios::trunc);
    CheckTraceFile();
  }

  ~ProgramWatch() {
    const auto finish = [](auto action) {
      try {
        action();
      } catch (const std::exception& error) {
        std::fprintf(stderr, "ascsim: error: %s\n", error.what());
      }
    };
    if (profiler_) finish([&] { Tell("ascsim: precision by line:\n" + Format(profiler_->Profile())); });
    if (dumper_) finish([&] { Tell(fmt::format("ascsim: dumped {}\n", Counted(dumper_->Files().size(), "tensor"))); });
    if (explainer_) finish([&] { explainer_->Finish(); });
  }

  LaunchResult Launch(LaunchConfig& config, const std::function<void()>& kernel) {
    if (observers_.empty() && !explainer_) return ascsim::Launch(config, kernel);
    const std::lock_guard one_at_a_time(mutex_);
    config.run.threads = 1;
    config.run.observers.insert(config.run.observers.end(), observers_.begin(), observers_.end());
    const std::shared_ptr<Explainer> explainer = explainer_ ? explainer_->ForLaunch() : nullptr;
    if (explainer) config.run.observers.push_back(explainer);
    LaunchResult result = ascsim::Launch(config, kernel);
    ++launches_;
    if (explainer && result.completed()) explainer_->Report(*explainer, launches_);
    if (trace_file_.is_open()) trace_file_.flush();
    CheckTraceFile();
    return result;
  }

 private:
  void CheckTraceFile() const {
    if (!trace_file_) Fail("ASCSIM_TRACE: cannot write {}: {}", Printable(trace_path_), std::strerror(errno));
  }

  const std::string trace_path_;
  std::ofstream trace_file_;  // Written as the program goes, so that it survives a crash of the host code.
  std::optional<ProgramExplainer> explainer_;
  std::optional<PrecisionProfiler> profiler_;
  std::optional<Dumper> dumper_;
  std::vector<std::shared_ptr<Observer>> observers_;
  std::mutex mutex_;
  uint64_t launches_ = 0;
};

}  // namespace

void AddTrap(const Settings& settings, RunOptions& options) {
  if (const std::string losses = settings.Text("trap"); !losses.empty())
    options.observers.push_back(MakeTrap(LossSet::Parse(losses)));
}

LaunchResult LaunchInProgram(LaunchConfig config, const std::function<void()>& kernel) {
  const Settings settings = Settings::FromEnvironment();
  static ProgramWatch watch(settings);
  AddTrap(settings, config.run);
  return watch.Launch(config, kernel);
}

}  // namespace ascsim::trace
