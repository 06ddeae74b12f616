// The spellings of rules.
#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <set>

#include "ascsim/diff.h"
#include "base/fail.h"

namespace ascsim {
namespace {

struct NamedRule {
  std::string_view name;
  Rule rule;
};

// The first name of a kind is the one that reports use.
constexpr auto kNamedRules = std::to_array<NamedRule>({
    {"exact", {Rule::Kind::kExact}},
    {"bits", {Rule::Kind::kBits}},
    {"model", {Rule::Kind::kModel}},
    {"scaled", {Rule::Kind::kScaled}},
    {"double-hundredth", {Rule::Kind::kDoubleHundredth}},
    {"double-thousandth", {Rule::Kind::kDoubleThousandth}},
    {"double-ten-thousandth", {Rule::Kind::kDoubleTenThousandth}},
    {"mere-mare", {Rule::Kind::kMereMare}},
    {"mixed", {Rule::Kind::kMixed}},
    {"ttk-close", {Rule::Kind::kTtkClose}},
    {"cosine", {Rule::Kind::kCosine}},
    {"quant", {Rule::Kind::kQuant}},
    {"msprobe-abs", {Rule::Kind::kMsprobeAbs}},
    {"msprobe-ulp", {Rule::Kind::kMsprobeUlp}},
    {"msopst", {Rule::Kind::kMsopst}},
    {"ratio-l0", {Rule::Kind::kRatioL0}},
    {"ratio-l1", {Rule::Kind::kRatioL1}},
    {"ratio-l2", {Rule::Kind::kRatioL2}},
    {"small-value", {Rule::Kind::kSmallValue}},
    {"binary", {Rule::Kind::kExact}},
    {"verify-result", {.kind = Rule::Kind::kTolerance, .rtol = 1e-3, .atol = 1e-3, .share = 1e-3}},
});

[[noreturn]] void FailOnUnknownRule(std::string_view text) {
  std::vector<std::string_view> names;
  names.reserve(kNamedRules.size());
  for (const NamedRule& named : kNamedRules) names.push_back(named.name);
  Fail("unknown rule {:?}; the rules are ulp:N, rtol:R,atol:A,share:S, {}", text, fmt::join(names, ", "));
}

template <class T>
bool ParseWhole(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

void ApplyTerm(std::string_view key, std::string_view value, std::string_view text, Rule& rule) {
  if (key == "ulp") {
    if (!ParseWhole(value, rule.ulps)) Fail("in rule {:?}, ulp needs a whole number that is not negative", text);
    return;
  }
  double* field = key == "rtol" ? &rule.rtol : key == "atol" ? &rule.atol : key == "share" ? &rule.share : nullptr;
  if (field == nullptr) FailOnUnknownRule(text);
  if (!ParseWhole(value, *field) || !std::isfinite(*field) || *field < 0) {
    Fail("in rule {:?}, {} needs a finite number that is not negative", text, key);
  }
  if (rule.share >= 1) Fail("in rule {:?}, share is a fraction of the elements, and must be below 1", text);
}

}  // namespace

Rule ParseRule(std::string_view text) {
  std::string plain;
  for (const unsigned char c : text) {
    if (c != ' ') plain.push_back(c == '_' ? '-' : c == '=' ? ':' : static_cast<char>(std::tolower(c)));
  }
  const auto* named = std::ranges::find(kNamedRules, plain, &NamedRule::name);
  if (named != kNamedRules.end()) return named->rule;

  Rule rule{Rule::Kind::kTolerance};
  std::set<std::string_view> keys;
  for (size_t start = 0; start <= plain.size();) {
    const size_t stop = std::min(plain.find(',', start), plain.size());
    const std::string_view term = std::string_view(plain).substr(start, stop - start);
    const std::string_view key = term.substr(0, term.find(':'));
    ApplyTerm(key, term.substr(std::min(key.size() + 1, term.size())), text, rule);
    if (!keys.insert(key).second) Fail("rule {:?} gives {} twice", text, key);
    start = stop + 1;
  }
  return rule;
}

std::string FormatRule(const Rule& rule) {
  if (rule.kind != Rule::Kind::kTolerance) {
    return std::string(std::ranges::find(kNamedRules, rule.kind, [](const NamedRule& n) { return n.rule.kind; })->name);
  }
  std::vector<std::string> terms;
  if (rule.ulps != 0 || (rule.rtol == 0 && rule.atol == 0)) terms.push_back(fmt::format("ulp:{}", rule.ulps));
  if (rule.rtol != 0) terms.push_back(fmt::format("rtol:{}", rule.rtol));
  if (rule.atol != 0) terms.push_back(fmt::format("atol:{}", rule.atol));
  if (rule.share != 0) terms.push_back(fmt::format("share:{}", rule.share));
  return fmt::format("{}", fmt::join(terms, ","));
}

void AddRuleChoice(std::string_view text, DiffChoices& choices) {
  const std::string_view output = text.substr(0, text.find('='));
  const bool is_term = output == "ulp" || output == "rtol" || output == "atol" || output == "share";
  if (output.size() == text.size() || is_term || output.find(',') != std::string_view::npos) {
    if (choices.rule) Fail("there is more than one rule; for a single output, write NAME=RULE");
    choices.rule = ParseRule(text);
  } else if (!choices.output_rules.emplace(output, ParseRule(text.substr(output.size() + 1))).second) {
    Fail("there is more than one rule for output {:?}", output);
  }
}

AccuracyCheck ParseAccuracyCheck(std::string_view text) {
  if (text == "off") return {.decides = false};
  return {.rule = ParseRule(text)};
}

}  // namespace ascsim
