#include <iostream>
#include <memory>

#include "ascsim/operator.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

Action DeclareNew(CLI::App& command, Settings& settings) {
  const auto folder = std::make_shared<std::string>();
  command.add_option("NAME", *folder, "The operator's name, such as my_add, or a path that ends in it")->required();
  AddRunFlags(command, settings);
  return [folder, &settings] {
    CreateOperator(*folder, CompileOptions::From(settings));
    std::cout << "wrote " << *folder << "; its README.md says what to edit. To test it, run:\n  pytest " << *folder
              << '\n';
    return ExitStatus::kSuccess;
  };
}

const Command kNew("new", "Write a first operator, with its reference, its tests and a workflow for CI",
                   "ascsim new my_add", DeclareNew);

}  // namespace
}  // namespace ascsim::cli
