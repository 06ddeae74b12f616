#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <memory>

#include "ascsim/operator_tests.h"
#include "operator_flags.h"
#include "results.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

struct TestArguments {
  std::string path;
  std::string shard = "1/1";
  std::vector<std::string> kinds;
  std::vector<std::string> allowed;
  bool verbose = false;
  TestOptions options;
  ReportFiles reports;
};

// The last line of a terminal. Nothing is drawn into a log.
class ProgressBar {
 public:
  explicit ProgressBar(size_t total) : total_(total) { Draw(); }
  ~ProgressBar() { Erase(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void Advance(const std::string& text_above) {
    Erase();
    std::cout << text_above << std::flush;
    ++done_;
    Draw();
  }

 private:
  void Draw() const {
    constexpr size_t kWidth = 30;
    if (is_shown_)
      std::cerr << fmt::format("[{:<{}}] {} of {} files", std::string(kWidth * done_ / total_, '#'), kWidth, done_,
                               total_);
  }
  void Erase() const { std::cerr << (is_shown_ ? "\r\033[K" : ""); }

  size_t total_;
  size_t done_ = 0;
  bool is_shown_ = isatty(STDERR_FILENO) != 0;
};

ExitStatus RunTest(TestArguments arguments, const Settings& settings) {
  TestOptions& options = arguments.options;
  options.settings = settings;
  options.shard = ParseShard(arguments.shard);
  options.ascsim = std::filesystem::canonical("/proc/self/exe");
  for (const std::string& kind : arguments.kinds) options.kinds.insert(ParseTestKind(kind));
  std::set<TestCause> allowed;
  for (const std::string& cause : arguments.allowed) allowed.insert(ParseTestCause(cause));
  CheckReportFiles(arguments.reports);

  std::vector<TestFile> files = FindTests(arguments.path, options);
  {
    ProgressBar bar(files.size());
    RunTests(files, options, [&](const TestFile& file) { bar.Advance(FormatResults(file, arguments.verbose)); });
  }
  std::cout << '\n' << FormatCauseTable(files) << std::flush;
  WriteTestReports(files, allowed, arguments.reports);
  return StatusOf(files, allowed);
}

Action DeclareTest(CLI::App& command, Settings& settings) {
  const auto arguments = std::make_shared<TestArguments>();
  TestArguments& a = *arguments;
  const auto add_list = [&](const char* flag, const char* value, std::vector<std::string>& list, const char* help) {
    command.add_option(flag, list, help)->delimiter(',')->allow_extra_args(false)->type_name(value);
  };
  const auto add_count = [&](const char* flag, const char* value, auto& count, const char* help) {
    command.add_option(flag, count, help)->type_name(value)->check(CLI::Range(1, 1 << 30).description(""));
  };
  command.add_option("PATH", a.path, "A repository, an operator's folder, or one test file")->required();
  add_list("--kinds", "KINDS", a.kinds, "Only these: tiling, inference, kernel, cases, example");
  add_list("--allow", "CAUSES", a.allowed, "Causes that do not fail the run, such as no-comparison");
  command.add_option("--shard", a.shard, "Run only part I of N of the operators, from 1")->type_name("I/N");
  add_count("-j,--jobs", "N", a.options.jobs, "Files that run at a time (one per CPU)");
  add_count("--timeout", "SECONDS", a.options.timeout_seconds, "For one test (300)");
  add_count("--cases", "N", a.options.cases_per_file, "Run only the first rows of each case file");
  command.add_option("--python", a.options.python, "For the tests' scripts (python3)")->type_name("PROGRAM");
  command.add_flag("-v,--verbose", a.verbose, "Show the output of the tests that do not pass");
  AddReportFlags(command, a.reports, RetractTestReports);
  AddOperatorFlags(command, a.options.source);
  AddRunFlags(command, settings);
  return [arguments, &settings] { return RunTest(*arguments, settings); };
}

const Command kTest("test", "Find and run the tests that operators already have",
                    "ascsim test my-ops --library opbase --junit report.xml", DeclareTest);

}  // namespace
}  // namespace ascsim::cli
