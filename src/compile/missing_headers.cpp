#include "compile/missing_headers.h"

#include <optional>

#include "base/files.h"
#include "compile/snapshot.h"
#include "compile/source_finder.h"

namespace ascsim::compile {
namespace {

// Deep enough for the "../" with which a name may start.
constexpr char kSuppliedFolder[] = "supplied/_/_/_/_/_/_";

// The vendor's build generates a header aclrtlaunch_NAME.h for each kernel.
bool SupplyLaunchHeader(std::string_view report, const std::filesystem::path& folder) {
  constexpr std::string_view kPrefix = "aclrtlaunch_";
  for (size_t at = report.find(kPrefix); at != std::string_view::npos; at = report.find(kPrefix, at + 1)) {
    const std::string_view stem = report.substr(at, report.find_first_of(". /\n", at) - at);
    const std::filesystem::path header = folder / fmt::format("{}.h", stem);
    if (!report.substr(at + stem.size()).starts_with(".h") || std::filesystem::exists(header)) continue;
    WriteFile(header, fmt::format("#pragma once\n#include \"acl/acl.h\"\n#define {} ACLRT_LAUNCH_KERNEL({})\n", stem,
                                  stem.substr(kPrefix.size())));
    return true;
  }
  return false;
}

struct MissingHeader {
  std::string name;
  std::filesystem::path from;
};

// The report has the line "FROM:3:10: fatal error: 'NAME' file not found", or from g++ "... NAME: No such file ...".
std::optional<MissingHeader> FirstMissingHeader(std::string_view report) {
  const size_t end = std::min(report.find("' file not found"), report.find(": No such file or directory"));
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view line = report.substr(0, end);
  line.remove_prefix(line.rfind('\n') + 1);
  constexpr std::string_view kError = "error: ";
  const size_t error = line.rfind(kError);
  if (error == std::string_view::npos) return std::nullopt;
  const std::string_view name = line.substr(error + kError.size() + (report[end] == '\'' ? 1 : 0));
  line = line.substr(0, error);
  for (int colon = 0; colon < 3; ++colon) line = line.substr(0, line.rfind(':'));
  return MissingHeader{std::string(name), line};
}

std::vector<std::string> Names(const std::vector<std::filesystem::path>& files) { return {files.begin(), files.end()}; }

bool SupplyForwardingHeader(std::string_view report, const Unit& unit) {
  const std::optional<MissingHeader> missing = FirstMissingHeader(report);
  if (!unit.finder || !missing) return false;
  const std::filesystem::path place = (std::filesystem::path(kSuppliedFolder) / missing->name).lexically_normal();
  if (!StaysInside(place) || std::filesystem::exists(unit.work / place)) return false;
  const SourceFinder::Ranking ranking = unit.finder->Headers(missing->name, missing->from);
  if (ranking.empty()) return false;
  if (ranking[0].size() > 1) {
    throw CompileError(fmt::format("{}\n\"{}\" could be {}; name the right folder with -I", report, missing->name,
                                   fmt::join(Names(ranking[0]), " or ")));
  }
  WriteFile(unit.work / place, IncludeLine(ranking[0][0]) + "\n");
  return true;
}

}  // namespace

std::string IncludeLine(const std::string& path) {
  if (path.find_first_of("\"\n") == std::string::npos) return fmt::format("#include \"{}\"", path);
  if (path.find_first_of(">\n") == std::string::npos) return fmt::format("#include <{}>", path);
  Fail("C++ cannot include {}: its path has a newline, or both '\"' and '>'", path);
}

std::filesystem::path SuppliedHeadersOf(const Unit& unit) { return unit.work / kSuppliedFolder; }

bool SupplyMissingHeader(std::string_view report, const Unit& unit) {
  return SupplyLaunchHeader(report, SuppliedHeadersOf(unit)) || SupplyForwardingHeader(report, unit);
}

void SkipForwardingHeaders(Reading& reading, const Unit& unit) {
  const std::string supplied = unit.work / "";
  std::vector<Lookup> kept;
  for (Lookup& lookup : reading.lookups) {
    if (lookup.from.starts_with(supplied) && lookup.name.starts_with('/')) {
      kept.back().entered = lookup.entered;
      kept.back().elsewhere = lookup.name;
    } else {
      kept.push_back(std::move(lookup));
    }
  }
  reading.lookups = std::move(kept);
}

void ExplainFoundHeaders(const Reading& reading, const SourceFinder& finder, Reasons& reasons) {
  for (const Lookup& lookup : reading.lookups) {
    if (lookup.elsewhere.empty() || reasons.contains(lookup.elsewhere)) continue;
    const SourceFinder::Ranking ranking = finder.Headers(lookup.name, lookup.from);
    reasons[lookup.elsewhere] = fmt::format("it fits \"{}\"{}", lookup.name,
                                            ranking.size() > 1 ? ", and is nearer than " + ranking[1][0].string() : "");
  }
}

}  // namespace ascsim::compile
