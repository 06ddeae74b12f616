#include "suite/bundle.h"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <set>

#include "base/fail.h"
#include "base/files.h"

namespace ascsim::golden {
namespace {

// The path to the user's sources would lead somewhere else on another machine.
void SaveDetached(GoldenCase golden, const std::filesystem::path& folder) {
  golden.source_root.clear();
  SaveGoldenCase(golden, folder);
}

}  // namespace

void Bundle::AddCase(const std::string& name, const GoldenCase& golden) const {
  SaveDetached(golden, work_.path() / "cases" / name);
}

void Bundle::AddResult(const std::string& name, const GoldenCase& replayed) const {
  SaveDetached(replayed, work_.path() / "results" / name);
}

void Bundle::AddResult(const std::string& name, const std::filesystem::path& folder) const {
  if (!is_directory(folder)) return;
  const std::filesystem::path target = work_.path() / "results" / name;
  create_directories(target);
  copy(folder, target, std::filesystem::copy_options::recursive);
}

void Bundle::Write(const std::filesystem::path& file, std::span<const CaseDiff> diffs) const {
  if (exists(file) && (!is_regular_file(file) || !MapFile(file).view().starts_with("PK"))) {
    Fail("{} exists and is no ZIP file, so it will not be replaced", file.string());
  }
  std::vector<CaseDiff> failures;
  std::ranges::remove_copy_if(diffs, std::back_inserter(failures), &CaseDiff::passed);
  if (failures.empty()) {
    remove(file);
    return;
  }
  WriteReports(failures, {.json = work_.path() / "report.json", .html = work_.path() / "report.html"});
  std::set<std::filesystem::path> members;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(work_.path())) {
    if (entry.is_regular_file()) members.insert(entry.path());
  }
  const std::filesystem::path packed = work_.path() / "bundle.zip";
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(packed.c_str(), ZIP_CREATE, nullptr), zip_discard);
  const auto fail = [&] {
    Fail("cannot pack {}: {}", file.string(), archive ? zip_strerror(archive.get()) : "no memory");
  };
  if (!archive) fail();
  for (const std::filesystem::path& member : members) {
    zip_source_t* source = zip_source_file(archive.get(), member.c_str(), 0, 0);
    const std::string name = member.lexically_relative(work_.path());
    if (source != nullptr && zip_file_add(archive.get(), name.c_str(), source, ZIP_FL_ENC_GUESS) >= 0) continue;
    zip_source_free(source);
    fail();
  }
  if (zip_close(archive.get()) != 0) fail();
  std::ignore = archive.release();  // Closing has freed it.
  WriteFile(file, MapFile(packed).view());
}

}  // namespace ascsim::golden
