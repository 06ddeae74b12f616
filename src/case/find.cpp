// Finding the cases below a folder. One that is damaged is found too, so that it fails and does not drop out.
#include <algorithm>
#include <cctype>
#include <charconv>

#include "ascsim/suite.h"
#include "base/files.h"
#include "case/case_rules.h"
#include "case/stored_case.h"

namespace ascsim {
namespace golden {
namespace {

namespace fs = std::filesystem;

// Whether a case.json is a golden case's, whole or not, and not a case file that the user wrote.
bool IsIndexOrItsRemains(const fs::path& file, bool is_beside_parts) {
  std::string text;
  try {
    text = ReadFile(file);
  } catch (const Error&) {
    return true;  // A Git LFS pointer, a dead link, or not ours to read.
  }
  const std::string opening = fmt::format("{{\n  \"format\": \"{}\"", kFormatName);
  if (text.size() > opening.size() / 2 && opening.starts_with(text)) return true;
  if (text.find("\"launch\"") != std::string::npos && text.find("\"hash\"") != std::string::npos) return true;
  return is_beside_parts && text.find("\"arguments\"") == std::string::npos;
}

// How many of a case's folders are there, with what a case keeps in them. Sources alone count for nothing.
int CountParts(const fs::path& folder) {
  int parts = 0;
  for (const char* part : {kInputsFolder, kOutputsFolder, kReferencesFolder}) {
    std::error_code absent;
    parts += std::ranges::any_of(fs::directory_iterator(folder / part, absent),
                                 [](const fs::directory_entry& entry) { return entry.path().extension() == ".npy"; });
  }
  return parts > 0 && is_directory(folder / kKernelFolder) ? parts + 1 : parts;
}

// "gone.json" was no folder, but "scale-0.5" may have been.
bool MayHaveBeenFolder(const fs::path& link) {
  const auto is_letter = [](unsigned char c) { return c == '.' || std::isalpha(c) != 0; };
  return !link.filename().string().starts_with('.') &&
         (!link.has_extension() || !std::ranges::all_of(link.extension().string(), is_letter));
}

class CaseFinder {
 public:
  std::vector<fs::path> In(const fs::path& folder) {
    Visit(folder, false);
    return std::move(found_);
  }

 private:
  void Visit(const fs::path& folder, bool is_beside_case) {
    const fs::path real = canonical(folder);
    if (!visited_.insert(real).second) return;
    const int parts = CountParts(folder);
    const fs::path index = folder / kIndexFile;
    const bool has_index = exists(symlink_status(index));
    const bool is_case = has_index && (IsGoldenCase(folder) || IsIndexOrItsRemains(index, parts > 0));
    if (is_case) found_.push_back(folder);

    std::vector<fs::path> below;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      std::error_code dead;
      if (is_case && (path.filename() == kKernelFolder || path.filename() == kIndexFile)) continue;
      if (entry.is_symlink() && !entry.exists(dead) && MayHaveBeenFolder(path)) found_.push_back(path);
      if (entry.is_directory(dead) && !AtomicDirectory::IsStaging(path) && !LeadsUpwards(path, real))
        below.push_back(path);
    }
    // A folder keeps its own name rather than that of a link beside it.
    std::ranges::sort(below, {}, [](const fs::path& path) { return std::pair(is_symlink(path), path); });
    const size_t earlier = found_.size();
    const bool holds_case = std::ranges::any_of(below, IsGoldenCase);
    for (const fs::path& path : below) Visit(path, holds_case);

    // A project may have inputs/ and outputs/ of its own, but then its cases are below it.
    const bool lost_its_index = !has_index && found_.size() == earlier && parts >= (is_beside_case ? 1 : 2);
    if (lost_its_index) found_.push_back(folder);
  }

  static bool LeadsUpwards(const fs::path& path, const fs::path& real_parent) {
    if (!is_symlink(path)) return false;
    const fs::path target = canonical(path);
    return std::ranges::mismatch(target, real_parent).in1 == target.end();
  }

  std::set<fs::path> visited_;
  std::vector<fs::path> found_;
};

}  // namespace

std::string CaseName(const fs::path& suite, const fs::path& folder) {
  return folder == suite ? canonical(folder).filename() : folder.lexically_relative(suite);
}

}  // namespace golden

bool IsGoldenCase(const std::filesystem::path& folder) {
  try {
    // By its text, so that a damaged index is still a case, and a hand-written case.json is not.
    return is_regular_file(folder / golden::kIndexFile) &&
           MapFile(folder / golden::kIndexFile).view().find(fmt::format("\"{}\"", golden::kFormatName)) !=
               std::string_view::npos;
  } catch (const std::runtime_error&) {
    return false;
  }
}

Shard ParseShard(std::string_view text) {
  Shard shard{0, 0};
  const char* const end = text.data() + text.size();
  const char* slash = std::from_chars(text.data(), end, shard.index).ptr;
  const bool is_whole = slash != end && *slash == '/' && std::from_chars(slash + 1, end, shard.count).ptr == end;
  if (!is_whole || shard.index < 1 || shard.index > shard.count)
    Fail("'{}' is not a shard; write I/N, with I from 1 to N", text);
  return shard;
}

std::vector<std::filesystem::path> FindCases(const std::filesystem::path& folder, Shard shard) {
  if (shard.index < 1 || shard.index > shard.count) Fail("there is no shard {} of {}", shard.index, shard.count);
  if (!is_directory(folder)) Fail("there is no folder {}", folder.string());
  std::vector<std::filesystem::path> all = golden::CaseFinder().In(folder);
  if (all.empty()) Fail("there is no golden case in {}; `ascsim run` and `ascsim golden` write them", folder.string());
  if (shard.index > all.size()) {
    Fail("shard {} of {} would be empty, as {} has only {} cases", shard.index, shard.count, folder.string(),
         all.size());
  }
  std::ranges::sort(all);
  std::vector<std::filesystem::path> mine;
  for (size_t i = 0; i < all.size(); ++i) {
    if (i % shard.count == shard.index - 1) mine.push_back(all[i]);
  }
  return mine;
}

}  // namespace ascsim
