#include "support/cli.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <utility>

#include "base/files.h"

namespace ascsim::test {
namespace {

std::vector<char*> PointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
  return stream << "status " << finished.status << "\nout:\n" << finished.out << "err:\n" << finished.err;
}

Process::Process(std::vector<std::string> arguments, const std::filesystem::path& folder,
                 std::vector<std::string> environment) {
  const auto add_unless_set = [&](const std::string& entry) {
    const std::string name = entry.substr(0, entry.find('=') + 1);
    const auto sets_it = [&](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(environment, sets_it)) environment.push_back(entry);
  };
  add_unless_set("ASCSIM_CACHE_DIR=" + TestCacheDir().string());
  for (char** entry = environ; *entry != nullptr; ++entry) add_unless_set(*entry);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  // A background job inherits an ignored SIGINT.
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  const int error = posix_spawnp(&id_, arguments[0].c_str(), &actions, &attributes, PointersTo(arguments).data(),
                                 PointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), arguments[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  Signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::Signal(int number) const {
  if (id_ != 0) kill(-id_, number);
}

Finished Process::Wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), ReadFile(streams_ / "out"),
          ReadFile(streams_ / "err")};
}

std::filesystem::path CliFile() { return BinaryDir() / "bin/ascsim"; }

std::filesystem::path TestCacheDir() { return BinaryDir() / "test-cache"; }

Finished RunCli(std::vector<std::string> arguments, const std::filesystem::path& folder,
                std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), CliFile());
  return Process(std::move(arguments), folder, std::move(environment)).Wait();
}

}  // namespace ascsim::test
