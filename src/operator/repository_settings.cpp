#include "operator/repository_settings.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "case/json_reader.h"
#include "compile/editor.h"

namespace ascsim::operators {
namespace {

using golden::JsonNode;
using Path = std::filesystem::path;

// As a POSIX shell would split it, with no expansion.
std::vector<std::string> ShellWords(const std::string& command) {
  std::vector<std::string> words(1);
  char quote = 0;
  for (size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      quote = quote == 0 ? c : '\0';
    } else if (quote != 0 || c != ' ') {
      words.back() += c;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

// What is read first wins: the flags, the operator's settings, the repository's, and last the compile commands.
class SettingsReader {
 public:
  SettingsReader(const OperatorSource& given, Path folder) : settings_{given}, folder_(std::move(folder)) {
    for (const std::string& define : given.defines) defined_.insert(define.substr(0, define.find('=')));
  }

  void ReadSettingsFile(const Path& file) {
    const Json json = ReadJsonFile(file);
    const JsonNode node(json, file);
    const Path base = file.parent_path();
    node.AllowKeys({"soc", "assume_soc", "include_dirs", "defines", "libraries", "auto_sync", "operators"});
    if (const auto operators = node.Find("operators")) {
      for (const auto& [name, own] : operators->Members()) {
        own.AllowKeys({"soc", "assume_soc", "include_dirs", "defines", "libraries", "auto_sync", "type", "sources",
                       "kernel", "kernel_type"});
        if (!is_directory(base / name)) own.Refuse(fmt::format("there is no folder {}", (base / name).string()));
        if (equivalent(base / name, folder_)) ReadSection(own, base);
      }
    }
    ReadSection(node, base);
    settings_.choices.push_back({"settings", file, "the nearest one"});
  }

  // Folders outside the repository are the vendor's toolkit, whose headers ours replace. Macros with reserved names
  // choose the compiler's library or the device, which we do.
  void ReadCompileCommands(const Json& json, const Path& file, const Path& root) {
    size_t count = 0;
    for (const JsonNode& entry : JsonNode(json, file).Items()) {
      const Path base = file.parent_path() / entry.TextOf("directory");
      const Path source = (base / entry["file"].Text()).lexically_normal();
      if (std::ranges::count(source, folder_.filename()) == 0) continue;
      const Path relative = weakly_canonical(source).lexically_relative(folder_);
      if (*relative.begin() != "op_host" && relative.has_parent_path()) continue;
      ++count;
      std::vector<std::string> words = ShellWords(entry.TextOf("command"));
      for (const JsonNode& word : entry.ItemsOf("arguments")) words.push_back(word.Text());
      for (size_t i = 0; i < words.size(); ++i) {
        for (const std::string_view flag : {"-D", "-I", "-isystem", "-iquote"}) {
          if (!words[i].starts_with(flag)) continue;
          const std::string value =
              words[i] == flag && i + 1 < words.size() ? words[++i] : words[i].substr(flag.size());
          if (flag != "-D") {
            AddIncludeDirWithin(root, base / value);
          } else if (!value.starts_with('_')) {
            entry.Try([&] { Define(value); });
          }
          break;
        }
      }
    }
    settings_.choices.push_back({"settings", file, fmt::format("it has {} of the operator's host sources", count)});
  }

  RepositorySettings Finish() { return std::move(settings_); }

 private:
  void ReadSection(const JsonNode& node, const Path& base) {
    OperatorSource& source = settings_.source;
    const auto existing = [&](const JsonNode& item) {
      const Path path = base / item.Text();
      if (!exists(path)) item.Refuse(fmt::format("there is no {}", path.string()));
      return canonical(path);
    };
    const auto soc = node.Find("soc");
    if (soc && source.soc.empty()) source.soc = soc->Try([&] { return FindSoc(soc->Text()).name; });
    if (source.type.empty()) source.type = node.TextOf("type");
    if (const auto assumes = node.Find("assume_soc"); assumes && !std::exchange(knows_assume_soc_, true))
      source.assume_soc |= assumes->Switch();
    for (const JsonNode& item : node.ItemsOf("include_dirs")) source.include_dirs.push_back(existing(item));
    for (const JsonNode& item : node.ItemsOf("libraries")) source.libraries.push_back(existing(item));
    for (const JsonNode& item : node.ItemsOf("sources")) source.host_sources.push_back(existing(item));
    for (const JsonNode& item : node.ItemsOf("defines")) {
      const std::string define = item.Text();
      item.Try([&] { Define(define); });
    }
    if (const auto file = node.Find("kernel"); file && source.kernel_file.empty()) source.kernel_file = existing(*file);
    if (const auto setting = node.Find("auto_sync"); setting && !source.auto_sync) source.auto_sync = setting->Switch();
    if (const auto type = node.Find("kernel_type"); type && !source.kernel_type)
      source.kernel_type = type->Try([&] { return ParseKernelType(type->Text()); });
  }

  void Define(const std::string& define) {
    const size_t equals = define.find('=');
    const std::string name = define.substr(0, equals);
    const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name.substr(0, name.find('(')), is_in_name) ||
        define.find_first_of("\r\n") != std::string::npos || define.ends_with('\\')) {
      Fail("'{}' is not NAME or NAME=VALUE on one line", define);
    }
    if (!defined_.insert(name).second) return;
    settings_.prelude +=
        fmt::format("#define {} {}\n", name, equals == std::string::npos ? "1" : define.substr(equals + 1));
  }

  void AddIncludeDirWithin(const Path& root, const Path& named) {
    std::error_code absent;
    const Path folder = canonical(named, absent);
    std::vector<Path>& folders = settings_.source.include_dirs;
    if (!absent && IsBelow(folder / "", root) && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }

  RepositorySettings settings_;
  const Path folder_;
  std::set<std::string> defined_;
  bool knows_assume_soc_ = false;
};

}  // namespace

RepositorySettings ReadRepositorySettings(const OperatorSource& given, const Path& folder,
                                          const Repository& repository) {
  SettingsReader reader(given, folder);
  if (const Path file = repository.Find(kSettingsFile); !file.empty()) reader.ReadSettingsFile(file);
  for (const char* name : {"compile_commands.json", "build/compile_commands.json"}) {
    const Path file = repository.Find(name);
    if (file.empty()) continue;
    const Json commands = ReadJsonFile(file);
    if (compile::AreEditorCommands(commands)) continue;  // They would keep the settings of an earlier day.
    reader.ReadCompileCommands(commands, file, repository.root());
    break;
  }
  return reader.Finish();
}

}  // namespace ascsim::operators
