#include "compile/missing_headers.h"

#include "base/files.h"
#include "compile/snapshot.h"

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

// Only device code has these, so the report is clang's.
bool SupplyForwardingHeader(std::string_view report, const Unit& unit) {
  const size_t end = report.find("' file not found");
  if (!unit.find_header || end == std::string_view::npos) return false;
  const size_t begin = report.rfind('\'', end - 1) + 1;
  const std::string name(report.substr(begin, end - begin));
  const std::filesystem::path place = (std::filesystem::path(kSuppliedFolder) / name).lexically_normal();
  const std::filesystem::path target = unit.find_header(name);
  if (target.empty() || !StaysInside(place) || std::filesystem::exists(unit.work / place)) return false;
  WriteFile(unit.work / place, fmt::format("#include \"{}\"\n", target.string()));
  return true;
}

}  // namespace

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

}  // namespace ascsim::compile
