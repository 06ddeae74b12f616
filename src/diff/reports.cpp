#include <array>
#include <set>

#include "ascsim/diff.h"
#include "base/fail.h"
#include "base/report_file.h"

namespace ascsim {
namespace {

struct ReportKind {
  std::filesystem::path ReportFiles::*file;
  std::string (*format)(std::span<const CaseDiff>);
};

constexpr std::array<ReportKind, 3> kReportKinds = {
    {{&ReportFiles::json, JsonReport}, {&ReportFiles::junit, JUnitReport}, {&ReportFiles::html, HtmlReport}}};

void CheckDistinct(const ReportFiles& files) {
  std::set<std::filesystem::path> taken;
  for (const ReportKind& kind : kReportKinds) {
    const std::filesystem::path& file = files.*kind.file;
    if (file.empty() || is_other(file) || IsStandardStream(file)) continue;
    if (!taken.insert(weakly_canonical(absolute(file))).second) Fail("two reports would share {}", file.string());
  }
}

}  // namespace

void CheckReportFiles(const ReportFiles& files) {
  CheckDistinct(files);
  for (const ReportKind& kind : kReportKinds) CheckReportFile(files.*kind.file);
}

void RetractReports(const ReportFiles& files) {
  const CaseDiff unfinished{.name = "ascsim", .error = "the run did not finish"};
  for (const auto& [file, format] : kReportKinds) {
    if (IsEarlierReport(files.*file)) WriteReportFile(files.*file, format({&unfinished, 1}));
  }
}

void WriteReports(std::span<const CaseDiff> cases, const ReportFiles& files) {
  CheckDistinct(files);
  std::exception_ptr failure;
  for (const auto& [file, format] : kReportKinds) {
    try {
      if (!(files.*file).empty()) WriteReportFile(files.*file, format(cases));
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace ascsim
