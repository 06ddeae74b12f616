#include "compile/missing_headers.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include "base/files.h"
#include "compile/kernels_only.h"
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

// In the unit's folder.
std::filesystem::path PlaceOf(const std::string& name) {
  return (std::filesystem::path(kSuppliedFolder) / name).lexically_normal();
}

// For each header that the finder supplied, the search that missed it.
std::vector<const Lookup*> FirstMisses(const Reading& reading) {
  std::vector<const Lookup*> misses;
  std::set<std::filesystem::path> places;
  for (const Lookup& lookup : reading.lookups) {
    if (!lookup.elsewhere.empty() && places.insert(PlaceOf(lookup.name)).second) misses.push_back(&lookup);
  }
  return misses;
}

bool SupplyFrameworkHeader(std::string_view report, const Unit& unit) {
  const std::optional<MissingHeader> missing = FirstMissingHeader(report);
  const bool is_asked_for = std::ranges::count(unit.preprocessor_flags, fmt::format("-D{}", kKernelsOnlyMacro)) > 0;
  if (!is_asked_for || !missing || !IsFrameworkHeader(missing->name)) return false;
  const std::filesystem::path place = PlaceOf(missing->name);
  if (!StaysInside(place) || std::filesystem::exists(unit.work / place)) return false;
  WriteFile(unit.work / place, kFrameworkStandIn);
  return true;
}

bool SupplyForwardingHeader(std::string_view report, const Unit& unit) {
  const std::optional<MissingHeader> missing = FirstMissingHeader(report);
  if (!unit.finder || !missing) return false;
  const std::filesystem::path place = PlaceOf(missing->name);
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
  return SupplyLaunchHeader(report, SuppliedHeadersOf(unit)) || SupplyFrameworkHeader(report, unit) ||
         SupplyForwardingHeader(report, unit);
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

bool FindsSameHeaders(const Reading& reading, const SourceFinder& finder) {
  return std::ranges::all_of(FirstMisses(reading), [&](const Lookup* miss) {
    const SourceFinder::Ranking ranking = finder.Headers(miss->name, miss->from);
    return !ranking.empty() && ranking[0].size() == 1 && ranking[0][0] == miss->elsewhere;
  });
}

// The hints have two lines for each header: its name, and the #include that stands for it.
void KeepHints(const Reading& reading, const Unit& unit) {
  if (unit.hints.empty()) return;
  std::string hints;
  for (const Lookup* miss : FirstMisses(reading))
    hints += fmt::format("{}\n{}\n", miss->name, IncludeLine(miss->elsewhere));
  if (!hints.empty() && reading.is_exhaustive) {
    WriteFile(unit.hints, hints);
  } else {
    std::filesystem::remove(unit.hints);
  }
}

std::set<std::string> SupplyHintedHeaders(const Unit& unit) {
  std::set<std::string> names;
  std::ifstream hints(unit.hints);
  for (std::string name, line; std::getline(hints, name) && std::getline(hints, line);) {
    const std::filesystem::path place = PlaceOf(name);
    if (StaysInside(place) && place.has_filename() && names.insert(name).second)
      WriteFile(unit.work / place, line + "\n");
  }
  return names;
}

bool WereAllMissing(const std::set<std::string>& hinted, const Reading& reading, const Compiler& compiler,
                    const Unit& unit) {
  const std::vector<const Lookup*> misses = FirstMisses(reading);
  const auto was_missing = [&](const std::string& name) {
    const std::filesystem::path file = std::filesystem::path(name).filename();
    // Code that tests for a header gets by without it.
    const auto tests_it = [&](const Lookup& lookup) { return lookup.is_test && lookup.name.ends_with(file.native()); };
    // The compiler's own folders come after the supplied headers.
    const auto has_it = [&](const std::filesystem::path& folder) {
      std::error_code unreadable;
      return exists(folder / name, unreadable);
    };
    return std::ranges::count(misses, name, &Lookup::name) > 0 && std::ranges::none_of(reading.lookups, tests_it) &&
           std::ranges::none_of(compiler.search_dirs, has_it);
  };
  return reading.is_exhaustive && std::ranges::all_of(hinted, was_missing) && FindsSameHeaders(reading, *unit.finder);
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
