#include "case/compare_files.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim {

ActualFiles::ActualFiles(std::filesystem::path place, std::map<std::string, std::filesystem::path> mapped,
                         const std::vector<std::string>& outputs, bool has_one_output)
    : place_(std::move(place)), mapped_(std::move(mapped)), has_one_output_(has_one_output) {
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
  std::erase_if(open, [&](const std::string& name) { return mapped_.contains(name); });
  if (open.size() == 1 && (!IsArchive(place_) || ListArchive(place_).size() == 1)) {
    sole_output_ = open.front();
  } else if (IsArchive(place_) || std::ranges::count(open, place_.stem().string()) > 0) {
    files_ = {place_};
  } else {
    Fail("{} is one file, and the outputs are {}; give a folder, or say which it is with --actual NAME=FILE",
         place_.string(), ListNames(outputs));
  }
}

std::optional<ActualFile> ActualFiles::Find(const std::string& output) const {
  if (const auto mapped = mapped_.find(output); mapped != mapped_.end()) {
    for (const std::filesystem::path& file : {place_ / mapped->second, mapped->second}) {
      if (TensorFileExists(file)) return ActualFile{file};
    }
    return std::nullopt;
  }
  if (output == sole_output_) return ActualFile{place_};

  std::vector<ActualFile> found;
  for (const std::filesystem::path& file : files_) {
    const bool holds_a_tensor =
        !IsRaw(file) || file.extension() == ".bin" || file.extension() == ".pt" || file == place_;
    if (file.stem() == output && holds_a_tensor && (!IsArchive(file) || ListArchive(file).size() == 1))
      found.push_back({file});
  }
  // The vendor's samples write output_NAME.bin, or output.bin if they have only one.
  for (const std::string& name : {"output_" + output + ".bin", std::string(has_one_output_ ? "output.bin" : "")}) {
    const auto file = std::ranges::find_if(files_, [&](const auto& path) { return path.filename() == name; });
    if (found.empty() && file != files_.end()) found.push_back({*file});
  }
  // An archive that is left in the folder, such as one of inputs, does not compete with a file of the output's name.
  if (found.empty()) {
    for (const std::filesystem::path& file : files_) {
      if (IsArchive(file) && std::ranges::count(ListArchive(file), output) > 0) found.push_back({file, output});
    }
  }
  if (found.size() > 1) {
    Fail("both {} and {} could be output {}; remove one, or choose with --actual NAME=FILE", found[0].Spelling(),
         found[1].Spelling(), output);
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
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
  if (const auto mapped = mapped_.find(output); mapped != mapped_.end()) {
    return fmt::format("{} does not exist{}", mapped->second.string(), listed);
  }
  if (place_.empty()) return fmt::format("no file was given for it; add --actual {}=FILE", output);
  if (!TensorFileExists(place_)) return fmt::format("{} does not exist", place_.string());
  return fmt::format("{0} has no {1}.bin or {1}.npy{2}; --actual {1}=FILE takes a file of another name",
                     place_.string(), output, listed);
}

}  // namespace ascsim
