#include "suite/placeholders.h"

#include <algorithm>
#include <charconv>

#include "base/fail.h"

namespace ascsim::sweeps {
namespace {

// Each operand with the sign before it, which is + for the first.
std::vector<std::pair<char, std::string>> OperandsOf(std::string_view formula) {
  std::vector<std::pair<char, std::string>> operands = {{'+', ""}};
  for (const char c : formula) {
    if (c == '+' || c == '-' || c == '*' || c == '/') {
      operands.emplace_back(c, "");
    } else if (c != ' ') {
      operands.back().second += c;
    }
  }
  return operands;
}

int64_t ResultOf(const std::string& formula, const Values& values) {
  int64_t sum = 0;
  int64_t term = 0;
  bool overflows = false;
  for (const auto& [sign, operand] : OperandsOf(formula)) {
    const std::string& text = values.contains(operand) ? values.at(operand) : operand;
    const std::optional<int64_t> number = WholeNumber(text);
    if (!number || *number == INT64_MIN) Fail("{{{}}} needs whole numbers, and '{}' is none", formula, text);
    if (sign == '*') {
      overflows |= __builtin_mul_overflow(term, *number, &term) || term == INT64_MIN;
    } else if (sign == '/') {
      if (*number == 0) Fail("{{{}}} divides by zero", formula);
      term = overflows ? 0 : term / *number;
    } else {
      overflows |= __builtin_add_overflow(sum, term, &sum);
      term = sign == '-' ? -*number : *number;
    }
  }
  if (overflows || __builtin_add_overflow(sum, term, &sum)) Fail("{{{}}} is too large", formula);
  return sum;
}

}  // namespace

std::optional<int64_t> WholeNumber(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::vector<std::string*> TextsOf(CallText& call) {
  std::vector<std::string*> texts;
  for (auto* list : {&call.inputs, &call.outputs, &call.attributes, &call.formats, &call.references, &call.padding}) {
    for (std::string& text : *list) texts.push_back(&text);
  }
  return texts;
}

std::vector<std::string> PlaceholdersIn(const std::string& text) {
  std::vector<std::string> names;
  for (size_t open = 0; (open = text.find('{', open)) != std::string::npos; ++open) {
    const size_t close = text.find('}', open);
    if (close == std::string::npos) Fail("'{}' has a '{{' with no '}}'", text);
    names.push_back(text.substr(open + 1, close - open - 1));
  }
  return names;
}

std::vector<std::string> NamesIn(const std::string& placeholder) {
  const auto operands = OperandsOf(placeholder);
  if (operands.size() == 1) return {placeholder};
  std::vector<std::string> names;
  for (const auto& [sign, operand] : operands) {
    if (operand.empty()) return {placeholder};
    if (!WholeNumber(operand)) names.push_back(operand);
  }
  return names;
}

std::string FilledIn(std::string text, const Values& values) {
  for (size_t open = 0; (open = text.find('{', open)) != std::string::npos;) {
    const size_t close = text.find('}', open);
    if (close == std::string::npos) break;
    const std::string placeholder = text.substr(open + 1, close - open - 1);
    const auto is_known = [&](const std::string& name) { return values.contains(name); };
    if (!is_known(placeholder) && !std::ranges::all_of(NamesIn(placeholder), is_known)) {
      open = close;
      continue;
    }
    const std::string value =
        is_known(placeholder) ? values.at(placeholder) : std::to_string(ResultOf(placeholder, values));
    text.replace(open, close + 1 - open, value);
    open += value.size();
  }
  return text;
}

CallText FilledIn(CallText call, const Values& values) {
  for (std::string* text : TextsOf(call)) *text = FilledIn(std::move(*text), values);
  return call;
}

bool IsFamily(std::string_view name, std::string_view family) {
  return name.starts_with(family) && name.find_first_not_of("0123456789", family.size()) == std::string_view::npos;
}

Sweep WithInputs(Sweep sweep, const OperatorInfo& info) {
  if (!sweep.call.inputs.empty()) return sweep;
  for (const OperatorParameter& input : info.inputs) {
    if (input.presence == OperatorParameter::Presence::kOptional) continue;
    const size_t number = sweep.call.inputs.size() + 1;
    sweep.call.inputs.push_back(
        fmt::format("{}={{dtype{}}}:{{shape}}", input.name, number > 1 ? std::to_string(number) : ""));
  }
  return sweep;
}

}  // namespace ascsim::sweeps
