#include "machine/findings.h"

#include <algorithm>
#include <csignal>
#include <fstream>

#include "ascsim/report.h"

namespace ascsim {
namespace {

bool Earlier(const Diagnostic& a, const Diagnostic& b) {
  return std::tie(a.core, a.instruction) < std::tie(b.core, b.instruction);
}

bool HasDebugger() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (word == "TracerPid:") return status >> word && word != "0";
  }
  return false;
}

}  // namespace

std::optional<Severity> ChosenSeverity(const std::map<Code, std::optional<Severity>>& choices, Code code,
                                       Severity severity) {
  const auto chosen = choices.find(code);
  return chosen == choices.end() || severity == Severity::kFatal ? severity : chosen->second;
}

void Announce(const Diagnostic& diagnostic, const RunOptions& options) {
  if (!options.break_at_findings || !HasDebugger()) return;
  PrintDiagnostics({diagnostic}, options.json_diagnostics);
  std::raise(SIGTRAP);
}

Diagnostic* Findings::Add(const FindingKind& kind) {
  const std::optional<Severity> severity = ChosenSeverity(*severities_, kind.code, kind.severity);
  if (!severity) return nullptr;
  const auto [entry, is_new] = by_kind_.try_emplace(
      {kind.site.line(), kind.related.line(), kind.code, kind.severity, kind.site.file(), kind.related.file()});
  Diagnostic& diagnostic = entry->second;
  if (!is_new) {
    ++diagnostic.count;
    return nullptr;
  }
  diagnostic.code = kind.code;
  diagnostic.severity = *severity;
  diagnostic.where = LineOf(kind.site);
  return &diagnostic;
}

void Findings::Merge(Findings&& other) {
  by_kind_.merge(other.by_kind_);
  for (auto& [key, repeat] : other.by_kind_) {
    Diagnostic& kept = by_kind_.at(key);
    const uint64_t count = kept.count + repeat.count;
    if (Earlier(repeat, kept)) kept = std::move(repeat);
    kept.count = count;
  }
}

bool Findings::HasWarningByDefault(Code code) const {
  return !severities_->contains(code) && std::ranges::any_of(by_kind_, [&](const auto& entry) {
    return entry.second.code == code && entry.second.severity == Severity::kWarning;
  });
}

void Findings::MakeErrors(Code code, std::string_view note) {
  for (auto& [key, found] : by_kind_) {
    if (found.code != code || found.severity != Severity::kWarning) continue;
    found.severity = Severity::kError;
    found.notes.push_back({{}, std::string(note)});
  }
}

std::vector<Diagnostic> Findings::Sorted() const {
  std::vector<Diagnostic> sorted;
  sorted.reserve(by_kind_.size());
  for (const auto& entry : by_kind_) sorted.push_back(entry.second);
  std::ranges::stable_sort(sorted, Earlier);
  return sorted;
}

}  // namespace ascsim
