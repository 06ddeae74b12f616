#include <algorithm>
#include <iostream>
#include <map>
#include <string>

#include "ascsim/report.h"
#include "ascsim/version.h"
#include "command.h"

namespace ascsim::cli {
namespace {

ExitStatus Dispatch(int argc, char** argv) {
  CLI::App app("A bit-exact simulator and golden model of the Ascend AI Core.", "ascsim");
  app.set_version_flag("--version", "ascsim " + std::string(Version()));
  app.footer("Exit status: 0 success, 1 results differ, 2 bad usage or input, 3 the kernel is at fault.");
  app.require_subcommand(0, 1);

  std::vector<const Command*> commands = Command::All();
  std::ranges::sort(commands, {}, [](const Command* command) { return std::string_view(command->name); });
  // Declaring the options of every command would be a quarter of a small case's time.
  const auto named = std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
  if (named != commands.end()) commands = {*named};
  std::map<const CLI::App*, Action> actions;
  for (const Command* command : commands) {
    CLI::App* parser = app.add_subcommand(command->name, command->summary);
    parser->footer(std::string("Example:\n  ") + command->example);
    actions[parser] = command->declare(*parser);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kSuccess : ExitStatus::kBadInput;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return ExitStatus::kBadInput;
  }
  return actions.at(app.get_subcommands().front())();
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using ascsim::ExitStatus;
  try {
    return static_cast<int>(ascsim::cli::Dispatch(argc, argv));
  } catch (const ascsim::KernelFault& fault) {
    ascsim::PrintDiagnostics(fault.diagnostics());
    return static_cast<int>(ExitStatus::kKernelFault);
  } catch (const std::exception& error) {
    std::cerr << "ascsim: error: " << error.what() << '\n';
    return static_cast<int>(ExitStatus::kBadInput);
  }
}
