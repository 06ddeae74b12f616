// Applying a user's choices to named outputs, alike for files and for cases.
#pragma once

#include <string>
#include <vector>

#include "ascsim/diff.h"

namespace ascsim::diff {

// Throws Error, with the candidates, unless `name` is one of `outputs`.
void RequireOutput(const std::vector<std::string>& outputs, const std::string& name);

class Selection {
 public:
  // Throws Error if a choice names what is no output. `choices` outlives the selection.
  Selection(const std::vector<std::string>& outputs, const DiffChoices& choices);

  // The outputs to compare.
  const std::vector<std::string>& names() const { return names_; }

  // `usual_rule` applies where the user chose none.
  DiffOptions OptionsFor(const std::string& name, const Tensor& expected, const Rule& usual_rule) const;

 private:
  const DiffChoices& choices_;
  std::vector<std::string> names_;
  std::vector<std::string> references_;  // The tensors of the reference, if they are picked by name.
};

}  // namespace ascsim::diff
