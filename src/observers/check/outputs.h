// Undefined bytes in what a launch hands to the host.
#pragma once

#include <span>
#include <vector>

#include "ascsim/launch.h"

namespace ascsim::check {

// Diagnostic::core of these findings, which sorts them last.
inline constexpr uint32_t kAfterAllCores = UINT32_MAX;

// Collects findings, with the user's choice of severities. With the checks off it finds nothing.
class OutputReview {
 public:
  explicit OutputReview(const RunOptions& options) : options_(options) {}

  // Returns the offsets of an output's undefined bytes, of which those outside `padding` are an error.
  std::vector<ByteRange> OfOutput(const GlobalBuffer& output, std::span<const ByteRange> padding = {});

  // The next two only warn, as a program cannot declare padding.

  // For a host call that reads these offsets.
  void OfCopyToHost(const GlobalBuffer& source, ByteRange offsets, std::string_view call, Site site);

  // For memory that the host reads in place, and that may be a workspace. Each line is reported once.
  void OfSharedMemory(const GlobalBuffer& buffer);

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  void Add(Severity usual, SourceLine where, std::string text, std::vector<Note> notes, std::string help);
  void AddTaintingWrites(Severity severity, GmAllocation& allocation, const std::vector<ByteRange>& tainted);

  const RunOptions& options_;
  std::vector<Diagnostic> diagnostics_;
};

// The offsets of the undefined bytes among these, for a copy that must carry them along.
std::vector<ByteRange> UndefinedBytes(const GlobalBuffer& buffer, ByteRange offsets);
void MarkUndefined(const GlobalBuffer& buffer, ByteRange offsets);

}  // namespace ascsim::check
