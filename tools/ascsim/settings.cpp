#include "settings.h"

#include <cstdlib>
#include <iostream>
#include <string>

#include "ascsim/report.h"

namespace ascsim::cli {
namespace {

constexpr char kSettingsGroup[] = "Settings";

void AddSetting(CLI::App& command, const char* flag, const char* value, const char* variable, const std::string& help) {
  const auto set = [variable](const std::string& text) { setenv(variable, text.c_str(), 1); };
  command.add_option_function<std::string>(flag, set, help + " (" + variable + ")")
      ->type_name(value)
      ->group(kSettingsGroup);
}

void AddSwitch(CLI::App& command, const char* flag, const char* variable, const std::string& help) {
  const auto set = [variable] { setenv(variable, "on", 1); };
  command.add_flag_callback(flag, set, help + " (" + variable + "=on)")->group(kSettingsGroup);
}

}  // namespace

void AddCompilerFlags(CLI::App& command) {
  AddSetting(command, "--cxx", "PROGRAM", "ASCSIM_CXX", "The C++ compiler: g++ or clang++");
  AddSwitch(command, "--sanitize", "ASCSIM_SANITIZE", "Report overflow in the kernel's own C++");
}

void AddProfileFlag(CLI::App& command) {
  AddSetting(command, "--profile", "FILE", "ASCSIM_PROFILE", "A device's arithmetic, from `ascsim probe fit`");
}

void AddRunFlags(CLI::App& command) {
  AddCompilerFlags(command);
  AddProfileFlag(command);
  AddSetting(command, "--cache-dir", "DIR", "ASCSIM_CACHE_DIR", "Where compiled kernels are kept");
  AddSwitch(command, "--debug", "ASCSIM_DEBUG", "Compile kernels for a debugger");
  AddSetting(command, "--threads", "N", "ASCSIM_THREADS", "Cores that run at a time");
  AddSetting(command, "--check", "on|off", "ASCSIM_CHECK", "Whether to look for faults in the kernel");
  AddSetting(command, "--silence", "CODES", "ASCSIM_SILENCE",
             "Findings to leave out, such as overlap,cache-line or all");
  AddSetting(command, "--warn", "CODES", "ASCSIM_WARN", "Findings to make warnings");
  AddSetting(command, "--error", "CODES", "ASCSIM_ERROR", "Findings to make errors");
  AddSetting(command, "--diagnostics", "text|json", "ASCSIM_DIAGNOSTICS", "How findings are printed");
  AddSwitch(command, "--break", "ASCSIM_BREAK", "Under a debugger, stop at each new finding");
  AddSetting(command, "--spin-limit", "SECONDS", "ASCSIM_SPIN_LIMIT",
             "Stop when no core writes GM or returns; 30 by default");
  AddSetting(command, "--time-limit", "SECONDS", "ASCSIM_TIME_LIMIT", "Stop a launch; 3600 by default");
  AddSetting(command, "--trap", "LIST", "ASCSIM_TRAP", "Stop at the first such result: nan,inf,saturate");
  AddSetting(command, "--simd", "TARGET", "ASCSIM_SIMD", "The host's vector target, or 'scalar'");
  AddSetting(command, "--max-bytes", "SIZE", "ASCSIM_MAX_BYTES", "The largest case, such as 64G; 16G by default");
}

void AddCaseOrBlocksFlags(CLI::App& command, const char* flag, std::string& folder) {
  CLI::App& choice = *command.add_option_group("Result")->require_option(1);
  choice.add_option(flag, folder, "The golden case to write; an earlier one there is replaced")->type_name("DIR");
  AddSetting(choice, "--blocks", "LIST", "ASCSIM_BLOCKS", "Only look for faults in these blocks, such as 0,5-7");
}

ExitStatus ReportChosenBlocks(const Case& setup, const CaseOptions& options) {
  const std::vector<Diagnostic> findings = TryBlocks(setup, options);
  PrintDiagnostics(findings);
  std::cout << "ran " << options.run.only_blocks.size() << " of " << setup.blocks << " blocks, and wrote no case\n";
  return Reaches(findings, Severity::kError) ? ExitStatus::kKernelFault : ExitStatus::kSuccess;
}

}  // namespace ascsim::cli
