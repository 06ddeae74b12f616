// Observers that list a launch's instructions, and save what a source line wrote. They record order, and no timing.
// With RunOptions::threads at 1 their output is the same on every run.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim {

// An instruction is listed if it matches an entry of each list that is not empty.
struct TraceOptions {
  std::vector<std::string> cores;  // A block such as "3", or one of its cores: "3.cube", "3.v0" or "3.v1".
  std::vector<std::string> lines;  // FILE, FILE:LINE or FILE:FIRST-LAST, where FILE is the end of a path.
  std::vector<std::string>
      buffers;        // A GM allocation's name, a memory such as UB, or the FILE:LINE that sized a buffer.
  bool json = false;  // JSON lines.
  size_t values = 4;  // How many elements of each operand to show.
};

class Tracer {
 public:
  // `write` gets the record of each instruction, and never two at once. Throws Error for a malformed filter.
  Tracer(const TraceOptions& options, std::function<void(std::string_view)> write);

  const std::shared_ptr<Observer>& observer() const { return observer_; }
  uint64_t listed() const;

 private:
  std::shared_ptr<Observer> observer_;
};

// Saves a .npy file each time that a core has been at one of the lines, and has written memory there.
class Dumper {
 public:
  // `lines` are FILE:LINE, and `cores` are as for a trace. Throws Error if one is malformed.
  Dumper(const std::vector<std::string>& lines, const std::vector<std::string>& cores, std::filesystem::path folder);

  const std::shared_ptr<Observer>& observer() const { return observer_; }

  // The files so far. Throws Error if one could not be written, or if a line has written nothing.
  std::vector<std::filesystem::path> Files() const;

 private:
  std::shared_ptr<Observer> observer_;
};

}  // namespace ascsim
