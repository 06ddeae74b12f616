#include "ascsim/reference.h"

#include <iostream>

#include "command.h"

namespace ascsim::cli {
namespace {

Action DeclareReference(CLI::App&, Settings&) {
  return [] {
    std::cout << ReferencePage();
    return ExitStatus::kSuccess;
  };
}

const Command kReference("reference", "List every call with its types and its evidence", "ascsim reference | grep Exp",
                         DeclareReference);

}  // namespace
}  // namespace ascsim::cli
