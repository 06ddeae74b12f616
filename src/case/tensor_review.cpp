#include "case/tensor_review.h"

#include <algorithm>
#include <cctype>

#include "base/fail.h"
#include "base/large_bytes.h"
#include "case/acceptance.h"
#include "machine/findings.h"
#include "observers/check/outputs.h"

namespace ascsim::golden {
namespace {

void AddError(std::vector<Diagnostic>& findings, const RunOptions& options, Diagnostic finding) {
  const std::optional<Severity> severity = ChosenSeverity(options.severities, finding.code, Severity::kError);
  if (!severity) return;
  finding.severity = *severity;
  finding.core = check::kAfterAllCores;
  Announce(findings.emplace_back(std::move(finding)), options);
}

// The checks see the writes of calls. This finds those through a pointer.
void ReviewInput(GoldenCase& golden, const CaseInput& input, const GlobalBuffer& buffer, const RunOptions& options) {
  const uint64_t first = FirstChangeIn(buffer.data(), input.tensor.data(), buffer.size());
  if (first == buffer.size()) return;
  const auto is_reported = [&](const Diagnostic& finding) {
    return finding.code == Code::kInputWrite && finding.text.find(fmt::format("'{}'", input.name)) != std::string::npos;
  };
  if (std::ranges::any_of(golden.findings, is_reported)) return;
  AddError(
      golden.findings, options,
      {.code = Code::kInputWrite,
       .text = fmt::format("the kernel changes the input '{}' through a pointer, first at byte {}", input.name, first),
       .help = "write to an output, or declare an output in place on this input"});
}

bool IsWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The word after each use of `name`, past any of the characters in `between`, with its place in the text.
std::vector<std::string_view> WordsAfter(std::string_view text, std::string_view name, std::string_view between) {
  std::vector<std::string_view> words;
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t start = std::min(text.find_first_not_of(between, at + name.size()), text.size());
    if (start == at + name.size() || (at > 0 && IsWordCharacter(text[at - 1]))) continue;
    const std::string_view rest = text.substr(start);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, IsWordCharacter));
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

std::optional<uint64_t> LiteralValue(std::string_view word) {
  if (std::isdigit(static_cast<unsigned char>(word[0])) == 0) return std::nullopt;
  return std::strtoull(std::string(word).c_str(), nullptr, 0);
}

// Of a literal, or of a macro or a constant that is one.
std::optional<uint64_t> KeyValue(const Sources& sources, std::string_view word) {
  if (const auto value = LiteralValue(word)) return value;
  for (const auto& [name, text] : sources.tree) {
    for (const std::string_view after : WordsAfter(text, word, " \t=({")) {
      if (const auto value = LiteralValue(after)) return value;
    }
  }
  return std::nullopt;
}

bool OutputsAreUntouched(const GoldenCase& golden) {
  uint64_t bytes = 0;
  for (const CaseOutput& output : golden.setup.outputs) {
    const Tensor& tensor = golden.outputs.at(output.name);
    const uint8_t* end = tensor.data() + tensor.byte_size();
    const CaseInput* before = golden.setup.FindInput(output.in_place);
    const bool is_untouched = before != nullptr
                                  ? std::equal(tensor.data(), end, before->tensor.data())
                                  : std::all_of(tensor.data(), end, [](uint8_t byte) { return byte == kPoisonByte; });
    if (!is_untouched) return false;
    bytes += tensor.byte_size();
  }
  return bytes > 0;
}

}  // namespace

void ReviewTensors(GoldenCase& golden, const PlacedCase& placed, const RunOptions& options) {
  const Case& setup = golden.setup;
  golden.undefined.clear();
  if (!options.check) return;
  check::OutputReview review(options);
  for (const CaseOutput& output : setup.outputs) {
    std::vector<ByteRange> undefined = review.OfOutput(placed.Buffer(output.name), placed.PaddingOf(output));
    if (!undefined.empty()) golden.undefined[output.name] = std::move(undefined);
  }
  golden.findings.insert(golden.findings.end(), review.diagnostics().begin(), review.diagnostics().end());
  for (const CaseInput& input : setup.inputs) {
    if (std::ranges::count(setup.outputs, input.name, &CaseOutput::in_place) > 0) continue;
    ReviewInput(golden, input, placed.Buffer(input.name), options);
  }
}

void ReviewTilingKey(GoldenCase& golden, bool wrote_an_output, const RunOptions& options) {
  if (options.check) ReviewTilingKey(golden, !wrote_an_output && OutputsAreUntouched(golden), options, golden.findings);
}

// The macro also stands in #if, so no run can see its tests. They are read from the text.
void ReviewTilingKey(const GoldenCase& golden, bool wrote_nothing, const RunOptions& options,
                     std::vector<Diagnostic>& findings) {
  if (!wrote_nothing && std::ranges::none_of(findings, IsAboutUndefinedOutput)) return;
  const Sources& sources = golden.setup.kernel.sources;
  const uint64_t key = golden.setup.tiling_key;
  SourceLine first_test;
  std::set<std::string_view> tested;
  bool is_certain = true;
  for (const auto& [name, text] : sources.tree) {
    for (const char* test : {"TILING_KEY_IS", "TILING_KEY_VAR"}) {
      for (const std::string_view word : WordsAfter(text, test, " \t=(")) {
        const std::optional<uint64_t> value = KeyValue(sources, word);
        if (value == key) return;
        is_certain &= value.has_value();
        if (tested.empty()) {
          first_test = {golden.source_dir / name,
                        static_cast<uint32_t>(1 + std::count(text.data(), word.data(), '\n'))};
        }
        tested.insert(word);
      }
    }
  }
  if (tested.empty() || (!is_certain && !wrote_nothing)) return;
  AddError(findings, options,
           {.code = Code::kBadArgument,
            .where = first_test,
            .text = fmt::format("{} the tiling key {}: the kernel tests only {}{}",
                                is_certain ? "no branch matches" : "no branch seems to match", key,
                                fmt::join(tested, ", "), wrote_nothing ? ", and writes no output" : ""),
            .help = "add a branch for this key, or correct the key"});
}

}  // namespace ascsim::golden
