#include "ascsim/diagnostic.h"

#include <algorithm>
#include <array>

#include "ascsim/report.h"
#include "base/fail.h"

namespace ascsim {
namespace {

// In the order of Code.
constexpr std::array<std::string_view, 24> kCodeNames = {
    "out-of-bounds",  "misaligned",     "overlap",     "bad-argument", "out-of-memory",     "queue-misuse",
    "event-misuse",   "uninitialized",  "pipe-race",   "core-race",    "cache-line",        "deadlock",
    "leftover-state", "divide-by-zero", "unsupported", "scalar-fault", "assertion",         "trap",
    "empty-call",     "input-write",    "stream-race", "thread-race",  "divergent-barrier", "launch-bounds"};

std::string LinePrefix(const SourceLine& where) {
  return where.file.empty() ? "ascsim" : fmt::format("{}:{}", where.file, where.line);
}

}  // namespace

std::string_view Name(Code code) { return kCodeNames.at(static_cast<size_t>(code)); }

std::vector<Code> AllCodes() {
  std::vector<Code> codes;
  codes.reserve(kCodeNames.size());
  for (const std::string_view name : kCodeNames) codes.push_back(ParseCode(name));
  return codes;
}

Code ParseCode(std::string_view name) {
  const auto* found = std::ranges::find(kCodeNames, name);
  if (found == kCodeNames.end()) Fail("unknown diagnostic '{}'; the codes are {}", name, fmt::join(kCodeNames, ", "));
  return static_cast<Code>(found - kCodeNames.begin());
}

std::string Format(const Diagnostic& diagnostic) {
  std::string out = fmt::format("{}: {}: {} [{}]\n", LinePrefix(diagnostic.where),
                                diagnostic.severity == Severity::kWarning ? "warning" : "error", diagnostic.text,
                                Name(diagnostic.code));
  if (!diagnostic.context.empty()) {
    out += fmt::format("  {}", diagnostic.context);
    if (diagnostic.count > 1) out += fmt::format(" (and {} more like it)", diagnostic.count - 1);
    out += '\n';
  }
  for (const Note& note : diagnostic.notes) out += fmt::format("{}: note: {}\n", LinePrefix(note.where), note.text);
  if (!diagnostic.help.empty()) out += fmt::format("help: {}\n", diagnostic.help);
  return out;
}

std::string Format(const std::vector<Diagnostic>& diagnostics) {
  std::string out;
  for (const Diagnostic& diagnostic : diagnostics) out += Format(diagnostic);
  return out;
}

bool Reaches(const std::vector<Diagnostic>& diagnostics, Severity severity) {
  return std::ranges::any_of(diagnostics, [&](const Diagnostic& found) { return found.severity >= severity; });
}

KernelFault::KernelFault(std::vector<Diagnostic> diagnostics)
    : Error(Format(diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace ascsim
