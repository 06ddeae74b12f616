#include "ascsim/diff.h"
#include "base/files.h"

namespace ascsim {

void WriteReports(std::span<const CaseDiff> cases, const ReportFiles& files) {
  if (!files.json.empty()) WriteFile(files.json, JsonReport(cases));
  if (!files.junit.empty()) WriteFile(files.junit, JUnitReport(cases));
  if (!files.html.empty()) WriteFile(files.html, HtmlReport(cases));
}

}  // namespace ascsim
