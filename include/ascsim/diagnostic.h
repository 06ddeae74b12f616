// Findings about a kernel.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/error.h"

namespace ascsim {

enum class Code : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kOverlap,
  kBadArgument,
  kOutOfMemory,
  kQueueMisuse,
  kEventMisuse,
  kUninitialized,
  kPipeRace,
  kCoreRace,
  kCacheLine,
  kDeadlock,
  kLeftoverState,
  kDivideByZero,
  kUnsupported,
  kScalarFault,  // The kernel's own C++ crashed or exited, or did what --sanitize catches.
  kAssertion,
  kTrap,       // A lane that --trap stops at.
  kEmptyCall,  // Legal, so it is reported only to those who ask for it by name.
  kInputWrite,
  kStreamRace,  // A host program does not wait for a stream.
  kThreadRace,
  kDivergentBarrier,
  kLaunchBounds,
};

// As printed in brackets, such as "out-of-bounds".
std::string_view Name(Code code);
Code ParseCode(std::string_view name);

// A fatal finding ends the launch, and leaves no usable outputs.
enum class Severity : uint8_t { kWarning, kError, kFatal };

struct SourceLine {
  std::string file;
  uint32_t line = 0;

  bool operator==(const SourceLine& other) const { return line == other.line && file == other.file; }
};

struct Note {
  SourceLine where;
  std::string text;
};

struct Diagnostic {
  Code code = Code::kUnsupported;
  Severity severity = Severity::kError;
  SourceLine where;
  std::string text;
  std::string context;  // Such as "on block 3, vector pipe, instruction 41".
  std::vector<Note> notes;
  std::string help;
  uint32_t core = 0;  // With `instruction`, the order of the report.
  uint64_t instruction = 0;
  uint64_t count = 1;  // Findings with this code at these lines, on all cores.
};

// The report in a compiler's style, ending in a newline.
std::string Format(const Diagnostic& diagnostic);
std::string Format(const std::vector<Diagnostic>& diagnostics);

// Whether any finding is at least this severe.
bool Reaches(const std::vector<Diagnostic>& diagnostics, Severity severity);

// Thrown by calls that cannot give a result because the kernel is at fault.
class KernelFault : public Error {
 public:
  explicit KernelFault(std::vector<Diagnostic> diagnostics);
  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace ascsim
