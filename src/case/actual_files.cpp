#include "case/actual_files.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/files.h"
#include "base/text.h"
#include "case/stored_case.h"

namespace ascsim {
namespace {

bool HasTensorExtension(const std::filesystem::path& file) {
  return !IsRaw(file) || LowerExtension(file) == ".bin" || LowerExtension(file) == ".pt";
}

// Whether this is where an export keeps the expected result, or a copy of a case in which a device's results are looked
// for. The outputs of another case are compared if the user points at them, and nothing else is there.
bool IsPlaceOfGolden(const std::filesystem::path& file, const std::string& output, const GoldenCase& golden,
                     const std::filesystem::path& place) {
  const std::filesystem::path part = file.parent_path().filename();
  const std::filesystem::path above = file.parent_path().parent_path();
  if (part == "expected") return exists(above / "launch.txt");
  if (part == golden::kOutputsFolder && file.filename() == output + ".npy" && IsGoldenCase(above)) {
    const Json index = ReadJsonFile(above / golden::kIndexFile);
    const bool is_devices = golden::JsonNode(index, above / golden::kIndexFile)["origin"]["kind"].Text() == "device";
    std::error_code absent;
    return (golden.origin.device || !is_devices) && (equivalent(above, place, absent) || !IsCaseWithoutResults(above));
  }
  if (!file.filename().string().starts_with("golden")) return false;
  for (std::filesystem::path folder = above; folder.has_relative_path(); folder = folder.parent_path()) {
    if (exists(folder / golden::kExportManifest)) return true;
  }
  return false;
}

}  // namespace

ActualFiles::ActualFiles(const GoldenCase& golden, std::filesystem::path place, const CaseDiffOptions& options,
                         const std::vector<std::string>& outputs)
    : golden_(golden), place_(std::move(place)), options_(options) {
  std::error_code error;
  if (is_directory(place_, error)) {
    // Cases keep their results in outputs/, and the vendor's samples in output/.
    for (const std::filesystem::path& folder : {place_, place_ / "outputs", place_ / "output"}) {
      for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!entry.is_directory(error)) files_.push_back(entry.path());
      }
    }
    std::ranges::sort(files_);
    return;
  }
  if (!TensorFileExists(place_)) return;
  std::vector<std::string> open = outputs;
  std::erase_if(open, [&](const std::string& name) { return options_.files.contains(name); });
  if (open.size() == 1 && (!IsArchive(place_) || ListArchive(place_).size() == 1)) {
    sole_output_ = open.front();
  } else if (IsArchive(place_) || std::ranges::count(open, place_.stem().string()) > 0) {
    files_ = {place_};
  } else {
    Fail("{} is one file, and the outputs are {}; give a folder, or say which it is with --actual NAME=FILE",
         place_.string(), ListNames(outputs));
  }
}

std::vector<ActualFile> ActualFiles::Candidates(const std::string& output) const {
  std::vector<ActualFile> found;
  const auto add = [&](const ActualFile& candidate) {
    const auto is_same = [&](const ActualFile& other) {
      return weakly_canonical(absolute(other.file)) == weakly_canonical(absolute(candidate.file));
    };
    if (std::ranges::none_of(found, is_same)) found.push_back(candidate);
  };
  if (const auto mapped = options_.files.find(output); mapped != options_.files.end()) {
    for (const std::filesystem::path& file : {place_ / mapped->second, mapped->second}) {
      if (TensorFileExists(file)) add({file});
    }
    return found;
  }
  if (output == sole_output_) return {{place_}};
  for (const std::filesystem::path& file : files_) {
    if (!HasTensorExtension(file) && file != place_) continue;
    const std::vector<std::string> members = IsArchive(file) ? ListArchive(file) : std::vector<std::string>{""};
    // The vendor's samples write output_NAME.bin, or output.bin if they have only one.
    const std::string stem = file.stem();
    const bool is_named =
        stem == output || stem == "output_" + output || (stem == "output" && golden_.outputs.size() == 1);
    if (is_named && members.size() == 1) {
      add({file});
    } else if (std::ranges::count(members, output) > 0) {
      add({file, output});
    }
  }
  return found;
}

// A file in such a place with other bytes has been overwritten, as by a device's runner.
bool ActualFiles::IsGoldensOwn(const ActualFile& candidate, const std::string& output) const {
  std::error_code absent;
  const std::filesystem::path stored = options_.folder / golden::kOutputsFolder / (output + ".npy");
  if (!options_.folder.empty() && equivalent(candidate.file, stored, absent)) return true;
  if (!IsPlaceOfGolden(weakly_canonical(absolute(candidate.file)), output, golden_, place_)) return false;
  const Tensor& expected = golden_.outputs.at(output);
  const Tensor found = LoadTensor(candidate.file, {expected.dtype(), expected.shape()});
  return std::equal(found.data(), found.data() + found.byte_size(), expected.data());
}

std::optional<ActualFile> ActualFiles::Find(const std::string& output) const {
  std::vector<ActualFile> found = Candidates(output);
  if (found.empty()) return std::nullopt;
  const ActualFile first = found.front();
  std::erase_if(found, [&](const ActualFile& candidate) { return IsGoldensOwn(candidate, output); });
  if (found.empty()) {
    Fail("{} is the golden's own output {}, which ascsim wrote, and {}", first.Spelling(), output,
         is_directory(place_) ? "no other file there is named for it; --actual NAME=FILE takes one of another name"
                              : "not a device's");
  }
  if (found.size() > 1) {
    Fail("both {} and {} could be output {}; remove one, or choose with --actual NAME=FILE", found[0].Spelling(),
         found[1].Spelling(), output);
  }
  return found.front();
}

std::string ActualFiles::ExplainAbsence(const std::string& output) const {
  std::vector<std::string> candidates;
  for (const std::filesystem::path& file : files_) {
    const std::string name = file == place_ ? file.filename() : file.lexically_relative(place_);
    if (file != place_ || !IsArchive(file)) {
      candidates.push_back(name);
    } else {
      for (const std::string& member : ListArchive(file)) candidates.push_back(fmt::format("{}:{}", name, member));
    }
  }
  const std::string listed = candidates.empty() ? "" : "; the candidates are " + ListNames(candidates);
  if (const auto mapped = options_.files.find(output); mapped != options_.files.end()) {
    return fmt::format("{} does not exist{}", mapped->second.string(), listed);
  }
  if (place_.empty()) return fmt::format("no file was given for it; add --actual {}=FILE", output);
  if (!TensorFileExists(place_)) return fmt::format("{} does not exist", place_.string());
  return fmt::format("{0} has no {1}.bin or {1}.npy{2}; --actual {1}=FILE takes a file of another name",
                     place_.string(), output, listed);
}

std::map<std::string, ActualFile> FindOutputFiles(const GoldenCase& golden, const std::filesystem::path& place,
                                                  const CaseDiffOptions& options) {
  std::vector<std::string> outputs;
  outputs.reserve(golden.outputs.size());
  for (const auto& output : golden.outputs) outputs.push_back(output.first);
  std::map<std::string, ActualFile> found;
  for (const std::string& output : outputs) {
    try {
      if (const auto file = ActualFiles(golden, place, options, outputs).Find(output)) found[output] = *file;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the comparison reports it.
    }
  }
  return found;
}

bool IsCaseWithoutResults(const std::filesystem::path& folder) {
  if (folder.empty() || !IsGoldenCase(folder)) return false;
  const Json index = ReadJsonFile(folder / golden::kIndexFile);
  const auto own = golden::FilesOf(golden::JsonNode(index, folder / golden::kIndexFile));
  return std::ranges::none_of(std::filesystem::recursive_directory_iterator(folder), [&](const auto& entry) {
    const std::filesystem::path file = entry.path().lexically_relative(folder);
    return !own.contains(file) && (HasTensorExtension(file) || file == "run.txt");
  });
}

}  // namespace ascsim
