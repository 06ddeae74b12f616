#include "case/acceptance.h"

#include <algorithm>

#include "base/byte_set.h"
#include "base/fail.h"
#include "base/hash.h"
#include "case/case_rules.h"
#include "observers/check/outputs.h"

namespace ascsim::golden {
namespace {

// Without its blanks. For a file that the case does not hold, the number stands in.
std::string TextOfLine(const GoldenCase& golden, const SourceLine& where) {
  const std::map<std::string, std::string>& tree = golden.setup.kernel.sources.tree;
  const auto file =
      tree.find(std::filesystem::path(where.file).lexically_normal().lexically_relative(golden.source_dir));
  if (file == tree.end()) return std::to_string(where.line);
  std::string_view rest = file->second;
  for (uint32_t line = 1; line < where.line; ++line) rest.remove_prefix(rest.find('\n') + 1);
  std::string text(rest.substr(0, rest.find('\n')));
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  return text;
}

std::string FileNameOf(const SourceLine& where) { return std::filesystem::path(where.file).filename(); }

std::string FingerprintOf(const GoldenCase& golden, const Diagnostic& finding) {
  Hasher hasher;
  hasher.AddField(Name(finding.code)).AddField(finding.text);
  hasher.AddField(FileNameOf(finding.where)).AddField(TextOfLine(golden, finding.where));
  for (const Note& note : finding.notes)
    hasher.AddField(FileNameOf(note.where)).AddField(TextOfLine(golden, note.where));
  return hasher.Hex();
}

std::string PlainNameOf(const Diagnostic& finding) {
  std::string name(Name(finding.code));
  if (!finding.where.file.empty()) name += fmt::format("@{}:{}", FileNameOf(finding.where), finding.where.line);
  // A name is one word of a command, and one item of a list.
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' ' || c == ','; }, '_');
  return name;
}

// Padding may be declared after the case was written.
bool UndefinedBytesArePadding(const GoldenCase& golden) {
  for (const auto& [name, undefined] : golden.undefined) {
    ByteSet padding;
    for (const ByteRange range : PaddingOf(*golden.setup.FindOutput(name), golden)) padding.Add(range);
    if (!std::ranges::all_of(undefined, [&](ByteRange range) { return padding.Contains(range); })) return false;
  }
  return !golden.undefined.empty();
}

}  // namespace

bool IsAboutUndefinedOutput(const Diagnostic& finding) {
  return finding.code == Code::kUninitialized && finding.core == check::kAfterAllCores;
}

std::vector<NamedError> ErrorsOf(const GoldenCase& golden, const std::vector<std::string>& names) {
  std::vector<NamedError> errors;
  std::vector<Acceptance> unused = golden.setup.accepted;
  std::map<std::string, int> uses;
  for (const Diagnostic& finding : golden.findings) {
    if (finding.severity == Severity::kWarning) continue;
    if (IsAboutUndefinedOutput(finding) && UndefinedBytesArePadding(golden)) continue;
    Acceptance identity{PlainNameOf(finding), FingerprintOf(golden, finding), finding.count};
    if (const int use = ++uses[identity.name]; use > 1) identity.name += fmt::format("#{}", use);
    const auto earlier = std::ranges::find_if(unused, [&](const Acceptance& acceptance) {
      return acceptance.fingerprint == identity.fingerprint && acceptance.count >= identity.count;
    });
    const bool accepted = earlier != unused.end() || std::ranges::count(names, identity.name) > 0;
    if (earlier != unused.end()) unused.erase(earlier);
    errors.push_back({&finding, std::move(identity), accepted});
  }
  return errors;
}

void RecordAcceptances(GoldenCase& golden, const std::vector<std::string>& names) {
  const std::vector<NamedError> errors = ErrorsOf(golden, names);
  golden.setup.accepted.clear();
  for (const NamedError& error : errors) {
    if (error.accepted) golden.setup.accepted.push_back(error.identity);
  }
}

}  // namespace ascsim::golden
