// From a template tiling key back to the arguments of the kernel's entry.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ascsim/kernel/types.h"
#include "tiling/template_argument.h"

namespace ascsim::op {

struct Instantiation {
  std::vector<uint64_t> values;  // One per declared argument.
  std::optional<KernelType> kernel_type;
  std::string tiling_struct;
  // Whether the key is one that the vendor's build compiles. Kernels that test the key themselves use others too.
  bool selected = false;
};

struct TemplateKeys {
  Instantiation Decode(uint64_t key) const;
  // The key of every selected combination.
  std::vector<uint64_t> SelectedKeys() const;

  TemplateArguments declared;
  std::vector<TemplateArguments> selected;
};

}  // namespace ascsim::op
