#include "settings.h"

#include <fmt/format.h>

#include "ascsim/simd.h"

namespace ascsim::cli {
namespace {

using Scope = SettingInfo::Scope;

CLI::Option* AddSetting(CLI::App& command, Settings& settings, const SettingInfo& setting) {
  const std::string flag = fmt::format("--{}", setting.name);
  if (setting.value.empty()) {
    return command.add_flag_callback(
        flag, [&settings, &setting, flag] { settings.Set(setting.name, "on", flag); },
        fmt::format("{} ({}=on)", setting.help, setting.Variable()));
  }
  const bool adds_up = setting.value == "NAMES";
  const auto set = [&settings, &setting, flag, adds_up](const std::string& text) {
    const std::string earlier = adds_up ? settings.Text(setting.name) : "";
    settings.Set(setting.name, earlier.empty() ? text : earlier + ',' + text, flag);
  };
  return command.add_option_function<std::string>(flag, set, fmt::format("{} ({})", setting.help, setting.Variable()))
      ->type_name(std::string(setting.value))
      ->trigger_on_parse(adds_up);
}

void AddSettings(CLI::App& command, Settings& settings, Scope scope) {
  for (const SettingInfo& setting : AllSettings()) {
    if (setting.scope == scope) AddSetting(command, settings, setting)->group("Settings");
  }
}

}  // namespace

void AddCompilerFlags(CLI::App& command, Settings& settings) { AddSettings(command, settings, Scope::kCompiler); }

void AddJudgeFlags(CLI::App& command, Settings& settings) { AddSettings(command, settings, Scope::kJudge); }

void AddRunFlags(CLI::App& command, Settings& settings) {
  command.footer("It compiles and runs the sources that you give it or that a case holds, so trust them first.\n\n" +
                 command.get_footer());
  for (const Scope scope : {Scope::kCompiler, Scope::kJudge, Scope::kCase, Scope::kProcess}) {
    AddSettings(command, settings, scope);
  }
  command.callback([&settings] {
    if (const std::string target = settings.Text("simd"); !target.empty()) SetSimdTarget(target);
  });
}

void AddTimingFlags(CLI::App& command, Settings& settings) {
  for (const SettingInfo& setting : AllSettings()) {
    if (setting.name == "l2" || setting.name == "costs") AddSetting(command, settings, setting)->group("Settings");
  }
}

void AddCaseOrBlocksFlags(CLI::App& command, Settings& settings, const char* flag, std::string& folder) {
  CLI::App& choice = *command.add_option_group("Result")->require_option(1);
  choice.add_option(flag, folder, "The golden case to write; it replaces only one that nothing has changed")
      ->type_name("DIR");
  AddSettings(choice, settings, Scope::kBlocks);
}

}  // namespace ascsim::cli
