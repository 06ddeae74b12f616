#include "machine/findings.h"

#include <algorithm>

namespace ascsim {
namespace {

bool Earlier(const Diagnostic& a, const Diagnostic& b) {
  return std::tie(a.core, a.instruction) < std::tie(b.core, b.instruction);
}

}  // namespace

Diagnostic* Findings::Add(const FindingKind& kind) {
  std::optional<Severity> severity = kind.severity;
  if (const auto chosen = severities_->find(kind.code); chosen != severities_->end() && severity != Severity::kFatal) {
    severity = chosen->second;
  }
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

std::vector<Diagnostic> Findings::Sorted() const {
  std::vector<Diagnostic> sorted;
  sorted.reserve(by_kind_.size());
  for (const auto& entry : by_kind_) sorted.push_back(entry.second);
  std::ranges::stable_sort(sorted, Earlier);
  return sorted;
}

}  // namespace ascsim
