// Comparing two tensor files.
#include <algorithm>

#include "ascsim/diff.h"
#include "base/fail.h"
#include "base/text.h"
#include "diff/selection.h"

namespace ascsim {
namespace {

struct TensorSource {
  std::filesystem::path file;
  std::string member;

  Tensor Load(TensorHint hint) const {
    hint.member = member;
    return LoadTensor(file, hint);
  }
};

TensorDiff DiffSources(const std::string& name, const TensorSource& expected, const TensorSource& actual,
                       const FileDiffOptions& options, const diff::Selection& selection) {
  // A file with a header speaks for a raw one.
  TensorHint hint{options.dtype, options.shape};
  const Layout& layout = options.choices.layout;
  if (IsRaw(expected.file) && !IsRaw(actual.file) && layout == Layout()) {
    const Tensor described = actual.Load(hint);
    hint = {described.dtype(), described.shape()};
  }
  const Tensor wanted = expected.Load(hint);
  const Tensor found = actual.Load({wanted.dtype(), wanted.shape(), layout});
  std::error_code absent;
  const bool is_itself = expected.member == actual.member &&
                         (expected.file == actual.file || equivalent(expected.file, actual.file, absent));
  if (is_itself && options.choices.reference.empty()) {
    Fail("{} would be compared with itself; give the other file, or a --reference to judge it by",
         expected.file.string());
  }

  TensorDiff diff = DiffTensors(wanted, found, selection.OptionsFor(name, wanted, Rule()));
  diff.name = name;
  diff.source = actual.file.string() + (actual.member.empty() ? "" : ":" + actual.member);
  return diff;
}

}  // namespace

CaseDiff DiffFiles(const std::filesystem::path& expected, const std::filesystem::path& actual,
                   const FileDiffOptions& options) {
  CaseDiff diff{expected.string()};
  if (!IsArchive(expected)) {
    const std::string name = expected.filename();
    diff.outputs.push_back(DiffSources(name, {expected}, {actual}, options, diff::Selection({name}, options.choices)));
    RequireComparedElements(diff);
    return diff;
  }
  const std::vector<std::string> all = ListArchive(expected);
  const diff::Selection selection(all, options.choices);
  const std::vector<std::string>& names = selection.names();
  const std::vector<std::string> offered = IsArchive(actual) ? ListArchive(actual) : std::vector<std::string>();
  if (offered.empty() && names.size() > 1) {
    Fail("{} holds several tensors: {}; choose one by adding :NAME to the path", expected.string(), ListNames(all));
  }
  for (const std::string& name : names) {
    if (std::ranges::count(offered, name) > 0) {
      diff.outputs.push_back(DiffSources(name, {expected, name}, {actual, name}, options, selection));
    } else if (offered.empty() || (offered.size() == 1 && all.size() == 1)) {
      diff.outputs.push_back(DiffSources(name, {expected, name}, {actual}, options, selection));
    } else {
      diff.outputs.push_back({.name = name,
                              .outcome = Outcome::kMissing,
                              .problem = fmt::format("{} holds only {}", actual.string(), ListNames(offered))});
    }
  }
  RequireComparedElements(diff);
  return diff;
}

}  // namespace ascsim
