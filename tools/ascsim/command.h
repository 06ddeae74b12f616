// Each command is one file that defines a Command at namespace scope.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <vector>

#include "ascsim/error.h"
#include "ascsim/settings.h"

namespace ascsim::cli {

// Runs after parsing. It may throw: Error gives exit status 2, and KernelFault 3.
using Action = std::function<ExitStatus()>;

struct Command {
  // `declare` adds the command's options, and returns what to do with their values. The settings start as the
  // environment's, and outlive the action.
  Command(const char* name, const char* summary, const char* example, Action (*declare)(CLI::App&, Settings&))
      : name(name), summary(summary), example(example), declare(declare) {
    All().push_back(this);
  }

  static std::vector<const Command*>& All() {
    static std::vector<const Command*> commands;
    return commands;
  }

  const char* name;
  const char* summary;
  const char* example;
  Action (*declare)(CLI::App&, Settings&);
};

}  // namespace ascsim::cli
