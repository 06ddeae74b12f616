#include "harness/scratch.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/text.h"
#include "compile/process.h"
#include "harness/transcript.h"

namespace ascsim::harness {
namespace {

using Path = std::filesystem::path;

// Descriptor 3 stays open for the scripts. The status has a file, because the output may be cut short.
constexpr char kRunner[] =
    R"(cd "$1" && status=$2 && shift 2 && { "$@" 2>&1 3>&1; echo $? >"$status"; } | head -c 64M)";

// Tests ignore the status of their scripts, or send their output to /dev/null.
constexpr char kPythonWrapper[] = R"sh(#!/bin/sh
output=$(PATH={path} {python} "$@" 2>&1)
status=$?
printf '%s\n' "$output"
[ /dev/fd/1 -ef /dev/fd/3 ] || printf '%s\n' "$output" >&3
[ $status = 0 ] || printf '%s%s\n' {mark} "$1" >&3
exit $status
)sh";

// Tests reach their data by relative paths. Those of the operator get a copy, since they may write beside it.
void Mirror(const Path& original, const Path& mirror, const Path& operator_folder) {
  create_directories(mirror);
  for (const Path& entry : std::filesystem::directory_iterator(original)) {
    const Path name = entry.filename();
    if (name == "build" && entry != operator_folder && !operators::IsBelow(operator_folder, entry)) continue;
    if (entry == operator_folder || operators::IsBelow(operator_folder, entry)) {
      Mirror(entry, mirror / name, operator_folder);
    } else if (original == operator_folder && (name == "tests" || name == "test" || name == "examples")) {
      using enum std::filesystem::copy_options;
      copy(entry, mirror / name, recursive | copy_symlinks);
    } else {
      create_symlink(entry, mirror / name);
    }
  }
}

}  // namespace

Scratch::Scratch(OperatorUnderTest& op, const Path& run_folder)
    : options_(op.options()),
      work_(std::filesystem::temp_directory_path()),
      folder_(work_.path() / "repository" / run_folder) {
  const Path root = op.Folder().repository().root();
  Mirror(root.empty() ? op.path() : root, work_.path() / "repository", op.path());
  create_directories(folder_);
  const std::optional<Path> python = compile::FindProgram(options_.python);
  if (!python) return;
  for (const char* name : {"python", "python3"}) {
    const Path wrapper = work_.path() / "bin" / name;
    WriteFile(wrapper,
              fmt::format(kPythonWrapper, fmt::arg("path", ShellWord(EnvironmentVariable("PATH"))),
                          fmt::arg("python", ShellWord(python->native())), fmt::arg("mark", ShellWord(kScriptFailed))));
    permissions(wrapper, std::filesystem::perms::owner_all);
  }
}

ProgramRun Scratch::Run(const std::vector<std::string>& command, uint32_t seconds, bool falsifies) const {
  const Path status = work_.path() / "status";
  std::vector<std::string> line = {"/bin/sh", "-c", kRunner, "sh", folder_, status, "env"};
  for (const SettingInfo& setting : AllSettings()) {
    std::string text = options_.settings.Text(setting.name);
    const bool is_path = setting.name == "cache-dir" || (setting.name == "profile" && std::filesystem::exists(text));
    if (!text.empty()) line.push_back(setting.Variable() + '=' + (is_path ? absolute(Path(text)).string() : text));
  }
  line.insert(line.end(),
              {fmt::format("PATH={}:{}", (work_.path() / "bin").string(), EnvironmentVariable("PATH")),
               "BUILD_PATH=" + (work_.path() / "repository/build").string(), "PYTHONDONTWRITEBYTECODE=1",
               "ASCSIM_DIAGNOSTICS=text", "ASCSIM_NAME_CHIPS=on",
               falsifies ? "ASCSIM_FALSIFY=on" : "ASCSIM_FALSIFY=off", "timeout", "-k", "5", std::to_string(seconds)});
  line.insert(line.end(), command.begin(), command.end());
  // These would choose among the tests, or change what GoogleTest prints.
  std::string output = compile::RunProcess(line, {"GTEST_FILTER", "GTEST_COLOR", "GTEST_BRIEF", "GTEST_REPEAT",
                                                  "GTEST_TOTAL_SHARDS", "GTEST_SHARD_INDEX", "GTEST_FAIL_FAST"})
                           .output;
  return {std::move(output), std::stoi(ReadFile(status))};
}

}  // namespace ascsim::harness
