#include "ascsim/doctor.h"

#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "ascsim/compile.h"
#include "settings.h"

namespace ascsim::cli {
namespace {

ExitStatus RunDoctor(bool prefix_only, const Settings& settings) {
  if (prefix_only) {
    std::cout << IncludeDir().parent_path().string() << '\n';
    return ExitStatus::kSuccess;
  }
  ExitStatus status = ExitStatus::kSuccess;
  for (const HealthCheck& check : CheckInstallation(settings)) {
    std::cout << fmt::format("{:<5}{:<15}{}\n", check.passed ? "ok" : "FAIL", check.subject, check.detail);
    if (!check.passed) status = ExitStatus::kBadInput;
  }
  return status;
}

Action DeclareDoctor(CLI::App& command, Settings& settings) {
  const auto prefix_only = std::make_shared<bool>();
  command.add_flag("--prefix", *prefix_only, "Only print the installation's folder, for CMAKE_PREFIX_PATH");
  AddRunFlags(command, settings);
  command.callback(nullptr);  // A bad vector target is one of the findings.
  return [prefix_only, &settings] { return RunDoctor(*prefix_only, settings); };
}

const Command kDoctor("doctor", "Check the compiler, the cache and the vector target", "ascsim doctor --cxx clang++",
                      DeclareDoctor);

}  // namespace
}  // namespace ascsim::cli
