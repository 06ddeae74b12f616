// What a user can set for a run: by a variable of the environment, a flag, or a keyword in Python.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

struct SettingInfo {
  // Who has a use for it. Those up to kCase make up CaseOptions.
  enum class Scope { kCompiler, kJudge, kCase, kProcess, kBlocks, kProgram };

  std::string Variable() const;  // "spin-limit" is ASCSIM_SPIN_LIMIT.

  std::string_view name;
  Scope scope;
  std::string_view value;  // Its placeholder in the help. Empty for a switch, whose flag stands for "on".
  std::string_view help;
};

std::span<const SettingInfo> AllSettings();

// The texts of the settings. RunOptions::From and its siblings give them their meaning.
class Settings {
 public:
  static Settings FromEnvironment();

  // `spelling` is how the user named it, for messages. Throws Error if there is no such setting.
  void Set(std::string_view name, std::string text, std::string spelling);

  // Empty if it is not set.
  std::string Text(std::string_view name) const;
  std::vector<std::string> List(std::string_view name) const;

  // Whether the text is `yes`. Throws Error unless it is that, `no` or empty.
  bool Is(std::string_view name, std::string_view yes = "on", std::string_view no = "off") const;

  // Throws Error: "NAME must be `expected`, not 'TEXT'".
  [[noreturn]] void Refuse(std::string_view name, std::string_view expected) const;

 private:
  struct Value {
    std::string text;
    std::string spelling;
  };

  std::map<std::string_view, Value> values_;
};

// A variable of the system or of another product, such as PATH. Empty if it is not set.
std::string EnvironmentVariable(const char* name);

}  // namespace ascsim
