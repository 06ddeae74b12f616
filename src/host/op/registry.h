// What one library of host code registers while it is loaded.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "host/op/template_keys.h"
#include "register/op_def.h"
#include "register/tilingdata_base.h"

namespace ascsim::op {

// Each library has its own, so that operators with the same names do not meet.
struct Registry {
  struct ExtraChip {
    std::string operator_type;
    std::string chip;
    ops::OpAICoreConfig (*define)();
  };

  // Runs `load`, and collects what the static initialisers on this thread register meanwhile.
  void Collect(const std::function<void()>& load);

  // Builds the registered definitions.
  std::vector<ops::OpDef> Define();

  std::vector<ops::OpDef (*)()> definitions;
  std::vector<ExtraChip> extra_chips;
  std::map<std::string, Functions> functions;                                        // By operator type.
  std::map<std::string, std::shared_ptr<optiling::TilingDef> (*)()> tiling_classes;  // By "Type" or "Type_key".
  std::map<std::string, TemplateKeys> template_keys;                                 // By declaring file.
};

// That of the host code which is linked into the program itself.
Registry& ProgramRegistry();

}  // namespace ascsim::op
