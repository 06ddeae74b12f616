#include "diff/selection.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace ascsim::diff {

void RequireOutput(const std::vector<std::string>& outputs, const std::string& name) {
  if (std::ranges::count(outputs, name) == 0)
    Fail("there is no output {:?}; the outputs are {}", name, ListNames(outputs));
}

Selection::Selection(const std::vector<std::string>& outputs, const DiffChoices& choices)
    : choices_(choices), names_(outputs) {
  for (const std::string& name : choices.only) RequireOutput(outputs, name);
  for (const auto& [name, rule] : choices.output_rules) RequireOutput(outputs, name);
  if (!choices.only.empty()) {
    std::erase_if(names_, [&](const std::string& name) { return std::ranges::count(choices.only, name) == 0; });
  }

  if (choices.reference.empty()) return;
  if (IsRaw(choices.reference)) Fail("a reference must state its dtype: save it as .npy, .npz or .safetensors");
  if (IsArchive(choices.reference)) references_ = ListArchive(choices.reference);
  if (names_.size() == 1 && references_.size() == 1) references_.clear();
  if (names_.size() > 1 && references_.empty()) {
    Fail("one reference cannot serve the outputs {}; give an archive with their names, or choose one with --only",
         ListNames(names_));
  }
  if (!references_.empty() && std::ranges::find_first_of(names_, references_) == names_.end()) {
    Fail("{} holds {}, and none of {}; choose one by adding :NAME to the path", choices.reference.string(),
         ListNames(references_), ListNames(names_));
  }
}

DiffOptions Selection::OptionsFor(const std::string& name, const Tensor& expected, const Rule& usual_rule) const {
  DiffOptions options{
      .rule = choices_.rule.value_or(usual_rule), .listed = choices_.listed, .accuracy = choices_.accuracy};
  // A tolerance that was meant for the values must not loosen the indices or codes that come with them.
  if (names_.size() > 1 && !IsFloat(PartOf(expected.dtype())) && options.rule.kind == Rule::Kind::kTolerance)
    options.rule = {};
  if (const auto own = choices_.output_rules.find(name); own != choices_.output_rules.end()) options.rule = own->second;

  if (!choices_.reference.empty() && (references_.empty() || std::ranges::count(references_, name) > 0)) {
    options.reference =
        LoadTensor(choices_.reference, {.shape = expected.shape(), .member = references_.empty() ? "" : name});
  }
  return options;
}

}  // namespace ascsim::diff
