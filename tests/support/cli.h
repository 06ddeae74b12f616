// Running the real program, as a user would.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "support/paths.h"

namespace ascsim::test {

struct Finished {
  int status = 0;  // 128 plus the number, for a signal.
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Finished& finished);

// A program in a process group of its own. Kernels are cached in the build tree, unless `environment` says otherwise.
class Process {
 public:
  // `environment` has entries NAME=VALUE. An empty `folder` is the current one.
  explicit Process(std::vector<std::string> arguments, const std::filesystem::path& folder = {},
                   std::vector<std::string> environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  // To the whole group, as a terminal's Ctrl-C goes.
  void Signal(int number) const;
  Finished Wait();

 private:
  ScratchDir streams_;
  pid_t id_ = 0;
};

std::filesystem::path CliFile();

// The cache that tests share.
std::filesystem::path TestCacheDir();

Finished RunCli(std::vector<std::string> arguments, const std::filesystem::path& folder = {},
                std::vector<std::string> environment = {});

}  // namespace ascsim::test
