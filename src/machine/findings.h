#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "ascsim/diagnostic.h"
#include "ascsim/kernel/types.h"
#include "ascsim/launch.h"

namespace ascsim {

inline SourceLine LineOf(Site site) { return {site.file(), site.line()}; }

// Findings of one code and severity at the same lines are repeats of each other.
struct FindingKind {
  Code code;
  Severity severity;
  Site site;
  Site related = Site();  // The other party, as in a race.
};

// What the user's choices make of a finding: nothing, if it is silenced. A fatal one stays as it is.
std::optional<Severity> ChosenSeverity(const std::map<Code, std::optional<Severity>>& choices, Code code,
                                       Severity severity);

// For each new finding, once it is described. If the options ask and a debugger is attached, it stops the thread.
void Announce(const Diagnostic& diagnostic, const RunOptions& options);

// Diagnostics with their repeats folded, and the user's choice of severities applied.
class Findings {
 public:
  explicit Findings(const std::map<Code, std::optional<Severity>>& severities) : severities_(&severities) {}

  // The new diagnostic, for the caller to describe. Null for a repeat, which is only counted, and for a silenced code.
  Diagnostic* Add(const FindingKind& kind);

  // Of two repeats, the one from the lower core and instruction is kept.
  void Merge(Findings&& other);

  // These two are about warnings whose severity the user has not chosen.
  bool HasWarningByDefault(Code code) const;
  void MakeErrors(Code code, std::string_view note);

  std::vector<Diagnostic> Sorted() const;

 private:
  using Key = std::tuple<uint32_t, uint32_t, Code, Severity, std::string_view, std::string_view>;

  const std::map<Code, std::optional<Severity>>* severities_;
  std::map<Key, Diagnostic> by_kind_;
};

}  // namespace ascsim
