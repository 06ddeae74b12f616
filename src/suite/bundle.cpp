#include "suite/bundle.h"

#include <zip.h>

#include <algorithm>
#include <memory>
#include <set>

#include "base/fail.h"
#include "base/files.h"
#include "base/hash.h"
#include "case/actual_files.h"
#include "case/case_rules.h"
#include "device/run_record.h"

namespace ascsim::golden {
namespace {

using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

// The paths to the user's sources would lead somewhere else on another machine.
void SaveDetached(GoldenCase golden, const std::filesystem::path& folder) {
  golden.detached |= !golden.source_root.empty();
  for (std::filesystem::path* place : PlacesOf(golden)) place->clear();
  if (golden.setup.op && golden.setup.op->call) {
    golden.setup.op->call->include_dirs.clear();
    golden.setup.op->call->host_sources.clear();
    golden.setup.op->call->libraries.clear();
  }
  SaveGoldenCase(golden, folder);
}

// The archive's comment. It covers each member's name and checksum, so it shows that nothing was added or changed.
std::string SealOf(zip_t* archive) {
  Hasher hasher;
  zip_stat_t member;
  for (zip_uint64_t i = 0; zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &member) == 0; ++i) {
    hasher.AddField(member.name).AddField(std::to_string(member.crc));
  }
  return "ascsim bundle " + hasher.Hex();
}

void CheckBundleFile(const std::filesystem::path& file) {
  CheckReplaceableFile(file, "a bundle as ascsim wrote it", [&](std::string_view) {
    const ZipArchive archive(zip_open(file.c_str(), ZIP_RDONLY, nullptr), zip_discard);
    const char* comment = archive ? zip_get_archive_comment(archive.get(), nullptr, 0) : nullptr;
    return comment != nullptr && comment == SealOf(archive.get());
  });
}

// Opens or creates the archive, lets `change` work on it, and saves it.
void ChangeArchive(const std::filesystem::path& file, const std::function<bool(zip_t*)>& change) {
  ZipArchive archive(zip_open(file.c_str(), ZIP_CREATE, nullptr), zip_discard);
  if (!archive || !change(archive.get()) || zip_close(archive.get()) != 0) {
    Fail("cannot pack the bundle: {}", archive ? zip_strerror(archive.get()) : "no memory");
  }
  std::ignore = archive.release();  // Closing has freed it.
}

// An archive may hold more than the output, and a link may lead to anything, so only their tensor is taken. A plain
// file that does not fit its output is evidence as it is.
void CopyOutput(const ActualFile& found, const Tensor& expected, const Layout& layout,
                const std::filesystem::path& stem) {
  const bool is_raw = IsRaw(found.file);
  const std::filesystem::path copy = stem.string() + (is_raw ? ".bin" : ".npy");
  try {
    const Tensor tensor = LoadTensor(found.file, {expected.dtype(), expected.shape(), layout, found.member});
    SaveTensor(copy, tensor);
  } catch (const Error&) {
    const bool is_plain = is_regular_file(symlink_status(found.file)) && (is_raw || found.file.extension() == ".npy");
    if (is_plain) copy_file(found.file, copy);
  }
}

}  // namespace

Bundle::Bundle(std::filesystem::path file) : file_(std::move(file)) { CheckBundleFile(file_); }

void Bundle::AddCase(const std::string& name, const GoldenCase& golden) const {
  SaveDetached(golden, work_.path() / "cases" / name);
}

void Bundle::AddResult(const std::string& name, const GoldenCase& replayed) const {
  SaveDetached(replayed, work_.path() / "results" / name);
}

void Bundle::AddResult(const std::string& name, const GoldenCase& golden, const std::filesystem::path& folder,
                       const CaseDiffOptions& options) const {
  const std::optional<RunRecord> record = RunRecord::Read(folder);
  for (const RunRecord::Run& run : record ? record->runs : std::vector<RunRecord::Run>{{folder}}) {
    const std::filesystem::path target = work_.path() / "results" / name / run.folder.lexically_relative(folder);
    create_directories(target);
    for (const auto& [output, found] : FindOutputFiles(golden, run.folder, options)) {
      CopyOutput(found, golden.outputs.at(output), options.choices.layout, target / output);
    }
    for (const char* log : {"run.txt", "log.txt"}) {
      if (record && is_regular_file(symlink_status(run.folder / log))) copy_file(run.folder / log, target / log);
    }
  }
}

void Bundle::Write(std::span<const CaseDiff> diffs) const {
  std::vector<CaseDiff> failures;
  std::ranges::remove_copy_if(diffs, std::back_inserter(failures), &CaseDiff::passed);
  if (failures.empty()) {
    CheckBundleFile(file_);
    if (is_regular_file(file_)) remove(canonical(file_));
    return;
  }
  WriteReports(failures, {.json = work_.path() / "report.json", .html = work_.path() / "report.html"});
  std::set<std::filesystem::path> members;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(work_.path())) {
    if (entry.is_regular_file()) members.insert(entry.path());
  }
  const std::filesystem::path packed = work_.path() / "bundle.zip";
  ChangeArchive(packed, [&](zip_t* archive) {
    return std::ranges::all_of(members, [&](const std::filesystem::path& member) {
      zip_source_t* source = zip_source_file(archive, member.c_str(), 0, 0);
      const std::string name = member.lexically_relative(work_.path());
      if (source != nullptr && zip_file_add(archive, name.c_str(), source, ZIP_FL_ENC_GUESS) >= 0) return true;
      zip_source_free(source);
      return false;
    });
  });
  // The checksums are known only once the members are packed.
  ChangeArchive(packed, [](zip_t* archive) {
    const std::string seal = SealOf(archive);
    return zip_set_archive_comment(archive, seal.data(), seal.size()) == 0;
  });
  CheckBundleFile(file_);
  WriteFile(file_, MapFile(packed).view());
}

}  // namespace ascsim::golden
