#include "harness/transcript.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "ascsim/report.h"
#include "base/demangle.h"
#include "compile/refusals.h"
#include "harness/causes.h"
#include "host/op/described_chip.h"

namespace ascsim::harness {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool Has(std::string_view text, std::string_view part) { return text.find(part) != kNowhere; }

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size(); start += lines.back().size() + 1)
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  return lines;
}

// Each of these returns a line, or an empty one.
template <typename Predicate>
std::string_view FirstLine(std::span<const std::string_view> lines, Predicate&& fits) {
  const auto found = std::ranges::find_if(lines, fits);
  return found != lines.end() ? *found : std::string_view();
}

std::string_view FirstLineWith(std::span<const std::string_view> lines, std::initializer_list<std::string_view> parts) {
  return FirstLine(lines, [&](std::string_view line) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return Has(line, part); });
  });
}

// Python ends a traceback with the first line that is not indented.
std::string_view PythonException(std::span<const std::string_view> lines) {
  const auto start = std::ranges::find_if(lines, [](auto line) { return Has(line, "Traceback (most recent call"); });
  if (start == lines.end()) return {};
  return FirstLine({start + 1, lines.end()}, [](std::string_view line) { return !line.starts_with(' '); });
}

std::string_view FirstFinding(std::span<const std::string_view> lines, std::string_view severity) {
  const std::vector<Code> codes = AllCodes();
  return FirstLine(lines, [&](std::string_view line) {
    return Has(line, severity) &&
           std::ranges::any_of(codes, [&](Code code) { return line.ends_with(fmt::format(" [{}]", Name(code))); });
  });
}

// Scripts and examples often only print their verdict.
bool IsPrintedFailure(std::string_view line) {
  return line.starts_with("FAIL") || line.starts_with("[FAIL") || line.starts_with(kScriptFailed) ||
         line.starts_with("compare result: False");
}

// GoogleTest prints the place, and then what it compared.
std::string FirstAssertion(std::span<const std::string_view> lines) {
  const auto place = std::ranges::find_if(lines, [](std::string_view line) { return line.ends_with(": Failure"); });
  if (place == lines.end()) return "it failed";
  std::string text(place->substr(place->rfind('/') + 1));
  text.resize(text.size() - std::strlen(" Failure"));
  for (auto line = place + 1; line != lines.end() && line - place < 6 && !line->empty(); ++line) {
    if (line->ends_with(": Failure")) break;
    text += fmt::format(" {}", line->substr(std::min(line->find_first_not_of(' '), line->size())));
  }
  return text;
}

std::pair<TestCause, std::string> CauseOfUndefined(const std::string& symbol) {
  const std::string name = Demangled(symbol);
  if (const auto refusal = compile::RefusalIn("undefined symbol: " + name)) return {TestCause::kNotModelled, *refusal};
  return {TestCause::kBuild, "no source defines " + name};
}

// What comes first explains what follows: with no data, a kernel may well go wrong.
std::pair<TestCause, std::string> CauseOf(const Transcript& transcript, int status) {
  using enum TestCause;
  const std::vector<std::string_view> lines = LinesOf(transcript.text);
  const auto because = [](TestCause cause, std::string_view line) { return std::pair(cause, std::string(line)); };
  if (const std::string symbol = UndefinedSymbolIn(transcript.text); !symbol.empty()) return CauseOfUndefined(symbol);
  if (const auto line = FirstLineWith(lines, {"ModuleNotFoundError", "python3: not found"}); !line.empty())
    return because(kMissingPackage, line);
  if (const auto line = PythonException(lines); !line.empty())
    return because(line.starts_with("AssertionError") ? kMismatch : kScript, line);
  if (const auto line = FirstLineWith(lines, {": can't open file ", "SyntaxError: "}); !line.empty())
    return because(kScript, line);
  if (const auto line = FirstFinding(lines, ": error: "); !line.empty()) {
    if (line.ends_with("[unsupported]") || Has(line, "not modelled")) return because(kNotModelled, line);
    return because(kKernelFault, line);
  }
  if (transcript.end == Transcript::End::kNone) {
    if (status == 124) return because(kTimeout, "it did not end in time");
    if (status > 128) return {kCrash, fmt::format("it was ended by signal {}", status - 128)};
    return {kCrash, fmt::format("it left the program with the status {}", status)};
  }
  if (transcript.end == Transcript::End::kSkipped) return because(kSkipped, "it skips itself");
  if (transcript.end == Transcript::End::kFailed) {
    const auto refusal = FirstLineWith(lines, {"not modelled"});
    return refusal.empty() ? std::pair(kMismatch, FirstAssertion(lines)) : because(kNotModelled, refusal);
  }
  const auto line = FirstLine(lines, IsPrintedFailure);
  return because(line.empty() ? kPassed : kMismatch, line);
}

}  // namespace

std::vector<Transcript> SplitGoogleTestOutput(std::string_view output) {
  constexpr std::string_view kStart = "[ RUN      ] ";
  constexpr std::pair<std::string_view, Transcript::End> kEnds[] = {{"[       OK ] ", Transcript::End::kPassed},
                                                                    {"[  FAILED  ] ", Transcript::End::kFailed},
                                                                    {"[  SKIPPED ] ", Transcript::End::kSkipped}};
  std::vector<Transcript> transcripts;
  for (size_t start = 0; (start = output.find(kStart)) != kNowhere;) {
    start += kStart.size();
    Transcript& one = transcripts.emplace_back();
    one.name = output.substr(start, output.find('\n', start) - start);
    one.text = output.substr(0, output.find(kStart, start));
    for (const auto& [mark, end] : kEnds) {
      const size_t at = one.text.find(std::string(mark) + one.name, start);
      if (at != kNowhere) std::tie(one.text, one.end) = std::pair(one.text.substr(0, at), end);
    }
    output.remove_prefix(one.text.size());
    if (one.end != Transcript::End::kNone) output.remove_prefix(std::min(output.find('\n'), output.size()));
  }
  return transcripts;
}

std::vector<std::string> ListedTests(std::string_view output) {
  std::vector<std::string> names;
  std::string suite;
  for (std::string_view line : LinesOf(output)) {
    line = line.substr(0, line.find("  # "));
    if (!line.starts_with("  ")) {
      suite = line.ends_with('.') && !Has(line, " ") ? line : "";
    } else if (!suite.empty()) {
      names.push_back(suite + std::string(line.substr(2)));
    }
  }
  return names;
}

std::string UndefinedSymbolIn(std::string_view text) {
  constexpr std::string_view kMark = ": undefined symbol: ";
  const size_t mark = text.find(kMark, text.find("symbol lookup error: "));
  if (mark == kNowhere) return "";
  text.remove_prefix(mark + kMark.size());
  return std::string(text.substr(0, text.find_first_of(",\n")));
}

std::vector<std::string> DescribedChips(std::string_view text) {
  std::vector<std::string> chips;
  for (const std::string_view line : LinesOf(text)) {
    if (const size_t at = line.find(op::kDescribesChip); at != kNowhere)
      chips.emplace_back(line.substr(at + op::kDescribesChip.size()));
  }
  return chips;
}

TestResult Judge(const Transcript& transcript, int status) {
  auto [cause, reason] = CauseOf(transcript, status);
  if (cause == TestCause::kPassed) reason = FirstFinding(LinesOf(transcript.text), ": warning: ");
  const bool is_clean = cause == TestCause::kPassed && reason.empty();
  return {transcript.name, cause, std::move(reason), is_clean ? "" : Shortened(transcript.text)};
}

TestResult ResultOfFailure(const std::exception& error) {
  const std::string text = MessageOf(error);
  if (const auto* known = dynamic_cast<const CannotRun*>(&error)) return {"", known->cause(), text};
  const std::vector<std::string_view> lines = LinesOf(text);
  std::string_view first = FirstLineWith(lines, {"error: ", "undefined reference", "cannot find -l"});
  if (first.empty()) first = std::string_view(text).substr(0, text.find('\n'));
  TestResult result = {"", TestCause::kBuild, std::string(first), Shortened(text)};
  if (dynamic_cast<const NotModelled*>(&error) != nullptr || Has(first, "not modelled")) {
    const std::string_view refusal = FirstLineWith(lines, {"not modelled"});
    result = {"", TestCause::kNotModelled, std::string(refusal.empty() ? first : refusal), result.output};
  }
  if (!FirstLineWith({&first, 1}, {"gtest/gtest.h", "gmock/gmock.h", "nlohmann/json.hpp", "cannot find -lg"}).empty())
    result.cause = TestCause::kMissingPackage;
  return result;
}

std::string Shortened(std::string_view output) {
  constexpr size_t kKeptAtEachEnd = 4096;
  if (output.size() <= 2 * kKeptAtEachEnd) return std::string(output);
  return fmt::format("{}\n[{} bytes are left out]\n{}", output.substr(0, kKeptAtEachEnd),
                     output.size() - 2 * kKeptAtEachEnd, output.substr(output.size() - kKeptAtEachEnd));
}

}  // namespace ascsim::harness
