// A case's tensors by position, as the vendor's tools number them.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "ascsim/golden_case.h"

namespace ascsim::golden {

// Names in the order of the arguments, with the members of lists in line. An empty name is an absent optional tensor.
struct TensorSlots {
  explicit TensorSlots(const Case& setup) {
    std::vector<std::string> names;
    for (const Argument& argument : setup.arguments) {
      if (argument.kind == Argument::Kind::kNull) names.emplace_back();
      names.insert(names.end(), argument.tensors.begin(), argument.tensors.end());
    }
    for (auto name = names.begin(); name != names.end(); ++name) {
      // A tensor that is updated in place comes twice, and is an input the first time.
      const bool comes_again = std::find(name + 1, names.end(), *name) != names.end();
      const bool is_input =
          name->empty() ? outputs.empty()
                        : setup.FindInput(*name) != nullptr && (setup.FindOutput(*name) == nullptr || comes_again);
      (is_input ? inputs : outputs).push_back(*name);
    }
  }

  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
};

}  // namespace ascsim::golden
