#include "compile/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/fail.h"
#include "base/limits.h"

namespace ascsim::compile {

ProcessResult RunProcess(const std::vector<std::string>& arguments, const std::vector<std::string>& hidden) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    if (std::ranges::count(hidden, name) == 0) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  std::array<int, 2> channel{};
  if (pipe2(channel.data(), O_CLOEXEC) != 0) Fail("cannot start {}: {}", arguments[0], std::strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel[1], STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(channel[1]);

  ProcessResult result;
  std::array<char, 4096> buffer{};
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(channel[0], buffer.data(), buffer.size()))) {
    if (count < 0) break;
    result.output.append(buffer.data(), count);
  }
  close(channel[0]);
  if (error != 0) Fail("cannot start {}: {}", arguments[0], DescribeFailure(error, Resource::kThread));

  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) Fail("lost {}: {}", arguments[0], std::strerror(errno));
  if (WIFSIGNALED(status)) {
    const std::string signal = strsignal(WTERMSIG(status));
    Fail("{} was ended by a signal: {}{}", arguments[0], signal, LimitsBehind(result.output + signal));
  }
  result.succeeded = WEXITSTATUS(status) == 0;
  if (const std::string limits = result.succeeded ? "" : LimitsBehind(result.output); !limits.empty()) {
    Fail("{} ran out of resources{}\n{}", arguments[0], limits, result.output);
  }
  return result;
}

}  // namespace ascsim::compile
