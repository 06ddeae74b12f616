#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <map>
#include <string>

#include "ascsim/report.h"
#include "ascsim/version.h"
#include "command.h"

namespace ascsim::cli {
namespace {

ExitStatus Dispatch(int argc, char** argv, Settings& settings) {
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
    actions[parser] = command->declare(*parser, settings);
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

ExitStatus RunCommand(int argc, char** argv) {
  Settings settings = Settings::FromEnvironment();
  try {
    return Dispatch(argc, argv, settings);
  } catch (const KernelFault& fault) {
    PrintDiagnostics(fault.diagnostics(), settings.Text("diagnostics") == "json");
    return ExitStatus::kKernelFault;
  } catch (const std::exception& error) {
    std::cerr << "ascsim: error: " << MessageOf(error) << '\n';
    return ExitStatus::kBadInput;
  }
}

}  // namespace
}  // namespace ascsim::cli

int main(int argc, char** argv) {
  using ascsim::ExitStatus;
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file size then fails with a message.
  ExitStatus status = ascsim::cli::RunCommand(argc, argv);
  if (!std::cout.flush() || std::ferror(stdout) != 0) {
    std::cerr << "ascsim: error: cannot write to standard output, so the report is incomplete\n";
    status = std::max(status, ExitStatus::kBadInput);
  }
  return static_cast<int>(status);
}
