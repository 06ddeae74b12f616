#include "base/report_file.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/fail.h"
#include "base/files.h"

namespace ascsim {
namespace {

// How each report begins, as patterns of the shell.
constexpr const char* kReportOpenings[] = {
    // diff and regress
    "{\n  \"format\": 1,\n  \"ascsim\": *", "<?xml *>\n<testsuites name=\"ascsim\" *",
    "<!DOCTYPE html>\n*</style>*<title>* comparison* passed</title>*",
    // test
    "<!DOCTYPE html>\n*</style>*<title>* test* passed</title>*",
    // sweep
    "TN:ascsim\nSF:*",
    // explain
    "#1   *] = *", "{\"steps\": \\[\n{\"step\":1,\"kind\":*",
    // precision
    "line  *instruction  *results  *nan  *", "nothing was lost in [0-9]* result*",
    "{\"lines\": \\[\n{\"file\":*\"results\":*", "{\"lines\": \\[\n\\]}\n",
    // timing
    "{\n  \"predicted_duration_us\": *", "{\"ascsim\": \"Predicted time *",
    "<!DOCTYPE html>\n*</style>*<title>Predicted time *",
    // trace
    "core [0-9]* #[0-9]*: * on PIPE_*", "launch [0-9]*\ncore [0-9]* on PIPE_*",
    "{\"launch\":[0-9]*,\"core\":\"*\",\"number\":*"};

bool BeginsLikeReport(std::string_view content) {
  constexpr size_t kLongestOpening = 8192;
  const std::string opening(content.substr(0, kLongestOpening));
  return std::ranges::any_of(kReportOpenings,
                             [&](const char* pattern) { return fnmatch(pattern, opening.c_str(), 0) == 0; });
}

// Null unless the file is where that stream goes.
std::FILE* StandardStreamAt(const std::filesystem::path& file) {
  struct stat named = {};
  if (stat(file.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat open = {};
    if (fstat(fileno(stream), &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
  }
  return nullptr;
}

}  // namespace

bool IsStandardStream(const std::filesystem::path& file) { return StandardStreamAt(file) != nullptr; }

bool IsEarlierReport(const std::filesystem::path& file) {
  std::error_code absent;
  return is_regular_file(file, absent) && !IsStandardStream(file) && BeginsLikeReport(MapFile(file).view());
}

void CheckReportFile(const std::filesystem::path& file) {
  if (!IsStandardStream(file)) CheckReplaceableFile(file, "an earlier report", BeginsLikeReport);
}

void WriteReportFile(const std::filesystem::path& file, std::string_view report) {
  CheckReportFile(file);
  std::FILE* stream = StandardStreamAt(file);
  if (stream == nullptr) return WriteFile(file, report);
  if (std::fwrite(report.data(), 1, report.size(), stream) != report.size() || std::fflush(stream) != 0) {
    Fail("cannot write {}: {}", file.string(), std::generic_category().message(errno));
  }
}

}  // namespace ascsim
