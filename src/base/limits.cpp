#include "base/limits.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace ascsim {
namespace {

uint64_t SoftLimit(int kind) {
  rlimit limit{};
  return getrlimit(kind, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

// In KiB, as ulimit shows it.
std::string SizeLimit(int kind, std::string_view subject, char flag) {
  const uint64_t bytes = SoftLimit(kind);
  if (bytes == RLIM_INFINITY) return "";
  return fmt::format("; {} is limited to {} KiB (ulimit -{})", subject, bytes / 1024, flag);
}

// The least pids.max from the process's control group up to the root, in either version of the hierarchy.
uint64_t ControlGroupTasks() {
  uint64_t least = UINT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":pids:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/pids";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);; group = group.parent_path()) {
      if (uint64_t tasks = 0; std::ifstream(root / group / "pids.max") >> tasks) least = std::min(least, tasks);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

std::string LimitsOn(Resource resource) {
  if (resource == Resource::kFile) return SizeLimit(RLIMIT_FSIZE, "the size of a file", 'f');
  std::string text = SizeLimit(RLIMIT_AS, "the address space", 'v') + SizeLimit(RLIMIT_DATA, "writable memory", 'd');
  if (resource == Resource::kMemory) return text;
  // A thread's stack is mapped when it starts, and has this size unless its creator chooses another.
  constexpr uint64_t kUsualStackBytes = 8 << 20;
  if (SoftLimit(RLIMIT_STACK) != kUsualStackBytes) text += SizeLimit(RLIMIT_STACK, "a stack", 's');
  if (const uint64_t tasks = SoftLimit(RLIMIT_NPROC); tasks != RLIM_INFINITY) {
    text += fmt::format("; the user's processes and threads are limited to {} (ulimit -u)", tasks);
  }
  if (const uint64_t tasks = ControlGroupTasks(); tasks != UINT64_MAX) {
    text += fmt::format("; the control group's processes and threads are limited to {} (pids.max)", tasks);
  }
  return text;
}

}  // namespace

std::string DescribeFailure(int error, Resource resource) {
  const std::string text = std::strerror(error);
  if (error == EFBIG) return text + LimitsOn(Resource::kFile);
  if (error == ENOMEM) return text + LimitsOn(Resource::kMemory);
  return error == EAGAIN && resource != Resource::kFile ? text + LimitsOn(resource) : text;
}

std::string LimitsBehind(std::string_view output) {
  // What the C library, the loader, g++ and clang++ say.
  constexpr std::pair<std::string_view, Resource> kSymptoms[] = {
      {"File size limit exceeded", Resource::kFile},
      {"File too large", Resource::kFile},
      {"Resource temporarily unavailable", Resource::kThread},
      {"posix_spawn failed", Resource::kThread},
      {"Cannot allocate memory", Resource::kMemory},
      {"memory exhausted", Resource::kMemory},
      {"out of memory", Resource::kMemory},
      {"bad_alloc", Resource::kMemory},
      {"failed to map segment", Resource::kMemory},
      {"cannot map zero-fill pages", Resource::kMemory}};
  for (const auto& [symptom, resource] : kSymptoms) {
    if (output.find(symptom) != std::string_view::npos) return LimitsOn(resource);
  }
  if (output.find("Segmentation fault") == std::string_view::npos) return "";
  return LimitsOn(Resource::kMemory) + SizeLimit(RLIMIT_STACK, "a stack", 's');
}

uint64_t FileSizeLimit() { return SoftLimit(RLIMIT_FSIZE); }

}  // namespace ascsim
