// An explanation for a person to read.
#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/names.h"
#include "base/source_text.h"
#include "numerics/measure.h"
#include "numerics/ops.h"
#include "observers/trace/words.h"

namespace ascsim {
namespace trace {
namespace {

constexpr size_t kMostOperandsListed = 4;

class ChainReport {
 public:
  ChainReport(const Explanation& explanation, const ChainView& view)
      : explanation_(explanation), steps_(explanation.steps), view_(view) {}

  std::string Write() {
    ChooseSteps();
    for (const size_t step : shown_) WriteStep(step);
    WriteSummary();
    return std::move(text_);
  }

 private:
  using Kind = ChainStep::Kind;

  template <typename... Args>
  void Line(fmt::format_string<Args...> format, Args&&... args) {
    text_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }

  const ChainInstruction* InstructionOf(const ChainStep& step) const {
    return step.instruction ? &explanation_.instructions[*step.instruction] : nullptr;
  }

  bool IsOpen(size_t step) const { return view_.all || std::ranges::find(view_.open, step + 1) != view_.open.end(); }
  static bool IsWide(const ChainStep& step) { return step.operands.size() > kMostOperandsListed; }

  void ChooseSteps() {
    for (size_t step = 0; view_.all && step < steps_.size(); ++step) shown_.insert(step);
    ChooseFrom(0);
    for (const size_t number : view_.open) {
      if (number < 1 || number > steps_.size())
        Fail("there is no step {}; the chain has {}", number, Counted(steps_.size(), "step"));
      ChooseFrom(number - 1);
    }
  }

  void ChooseFrom(size_t first) {
    std::deque<size_t> queue = {first};
    for (size_t budget = std::max<size_t>(view_.most_steps, 1); budget > 0 && !queue.empty(); queue.pop_front()) {
      const ChainStep& step = steps_[queue.front()];
      if (!shown_.insert(queue.front()).second && queue.front() != first) continue;
      --budget;
      if (!IsWide(step)) queue.insert(queue.end(), step.operands.begin(), step.operands.end());
      if (const ChainInstruction* instruction = InstructionOf(step)) {
        for (const ScalarRead& read : instruction->reads) {
          if (steps_[read.step].kind != Kind::kNotFollowed) queue.push_back(read.step);
        }
      }
    }
  }

  std::string Reference(size_t step) const {
    return fmt::format("#{} = {}", step + 1, Describe(steps_[step].value, steps_[step].width));
  }

  std::string Origin(size_t step) const {
    const ChainInstruction* instruction = InstructionOf(steps_[step]);
    if (instruction == nullptr) return fmt::format("#{}, {}", step + 1, steps_[step].place);
    return fmt::format("#{}, {} at {}", step + 1, instruction->name, ShortLine(instruction->where));
  }

  void WriteStep(size_t index) {
    const ChainStep& step = steps_[index];
    const ChainInstruction* instruction = InstructionOf(step);
    Line("{:<4} {} = {}", fmt::format("#{}", index + 1), step.place, Describe(step.value, step.width));
    if (instruction != nullptr) {
      Line("     {}: {}, on {}, instruction {}", ShortLine(instruction->where), instruction->name, instruction->core,
           instruction->number);
      if (const std::string source = quotes_.Of(instruction->where); !source.empty()) Line("     | {}", source);
    }
    switch (step.kind) {
      case Kind::kComputed: WriteOperands(index, "from"); break;
      case Kind::kCopied: Line("     copied from #{}{}", step.operands[0] + 1, HiddenMark(step.operands[0])); break;
      case Kind::kReinterpreted: WriteOperands(index, "made of the bits of"); break;
      case Kind::kInput: Line("     an input"); break;
      case Kind::kScalar: WriteCut(step.value, step.width, *instruction); break;
      case Kind::kPointerWrite:
        Line("     the chain is cut here: the kernel's C++ wrote this through a pointer or a reference");
        break;
      case Kind::kUndefined:
        Line("     undefined: {}", instruction != nullptr ? "the device leaves any bytes here" : "nothing wrote it");
        break;
      case Kind::kNotFollowed: Line("     not followed"); break;
    }
    if (step.kind != Kind::kComputed) return;
    if (IsOpen(index)) WriteOperations(index);
    WriteArithmetic(step, *instruction);
    if (instruction->scalar) WriteCut(*instruction->scalar, BitWidth(instruction->scalar->type), *instruction);
  }

  std::string HiddenMark(size_t step) const {
    return shown_.contains(step) ? "" : fmt::format("; --open {} goes on", step + 1);
  }

  void WriteOperands(size_t index, std::string_view lead) {
    const ChainStep& step = steps_[index];
    if (!IsWide(step)) {
      for (const size_t operand : step.operands) Line("     {} {}{}", lead, Reference(operand), HiddenMark(operand));
    } else if (IsOpen(index)) {
      Line("     {} {}:", lead, Counted(step.operands.size(), "value"));
      for (const size_t operand : step.operands)
        Line("       {} by {}", Describe(steps_[operand].value, steps_[operand].width), Origin(operand));
    } else {
      Line("     {} {}{}; --open {} lists them", lead, Counted(step.operands.size(), "value"), RangeOfOperands(step),
           index + 1);
    }
  }

  std::string RangeOfOperands(const ChainStep& step) const {
    const auto number = [](TypedBits value) { return num::ToDouble(value.type, value.bits); };
    std::vector<TypedBits> values;
    for (const size_t operand : step.operands) {
      const TypedBits value = steps_[operand].value;
      if (value.type != DType::kOpaque && !std::isnan(number(value))) values.push_back(value);
    }
    if (values.empty()) return {};
    const auto [least, most] = std::ranges::minmax(values, {}, number);
    return fmt::format(" between {} and {}", FormatValue(least.type, least.bits), FormatValue(most.type, most.bits));
  }

  static std::vector<std::string> LossWords(LossSet losses, std::optional<double> error_ulps) {
    std::vector<std::string> words;
    for (const std::string_view name : losses.Names()) {
      if (name != Name(Loss::kRounded)) words.push_back(LossPhrase(name));
    }
    if (error_ulps && *error_ulps != 0) words.push_back(fmt::format("error {:+.4g} ULP", *error_ulps));
    if (error_ulps && words.empty()) words.emplace_back("exact");
    return words;
  }

  static std::string LossPhrase(std::string_view name) {
    return name == Name(Loss::kNan)        ? "NaN is born"
           : name == Name(Loss::kInfinite) ? "infinity is born"
                                           : std::string(name);
  }

  void WriteOperations(size_t index) {
    if (steps_[index].operations < 2) return;
    Line("     in order:");
    for (const InnerOperation& operation : explanation_.OperationsOf(index)) {
      const std::vector<std::string> words = LossWords(operation.losses, operation.error_ulps);
      Line("       {}{}{}", Describe(operation), words.empty() ? "" : "; ", fmt::join(words, "; "));
    }
  }

  void WriteArithmetic(const ChainStep& step, const ChainInstruction& instruction) {
    std::vector<std::string> words;
    if (step.operations > 1) words.push_back(Counted(step.operations, "operation"));
    if (step.rounding) {
      const bool is_nearest =
          *step.rounding == Rounding::kNearestEven && instruction.name.find("Cast") == std::string::npos;
      words.emplace_back(is_nearest ? "to nearest even" : Name(*step.rounding));
    }
    for (std::string& word : LossWords(step.losses, step.error_ulps)) words.push_back(std::move(word));
    if (!instruction.behaviour.empty())
      words.push_back(fmt::format("{} ({})", Name(instruction.evidence), instruction.behaviour));
    if (!words.empty()) Line("     {}", fmt::join(words, "; "));
  }

  void WriteCut(TypedBits scalar, uint32_t width, const ChainInstruction& instruction) {
    Line("     scalar {}: the chain is cut here, because the kernel's C++ made it", Describe(scalar, width));
    if (instruction.reads.empty()) Line("       that code read no memory before it");
    for (const ScalarRead& read : instruction.reads) {
      const ChainStep& value = steps_[read.step];
      has_unfollowed_reads_ |= value.kind == Kind::kNotFollowed;
      Line("       before it, {} at {} (instruction {}) read {}{} = {}", read.call, ShortLine(read.where), read.number,
           value.kind == Kind::kNotFollowed ? "" : fmt::format("#{}, ", read.step + 1), value.place,
           Describe(value.value, value.width));
    }
  }

  // The steps that feed the element, without those that only a GetValue read.
  std::vector<size_t> StepsOfElement() const {
    std::vector<bool> feeds(steps_.size());
    std::vector<size_t> feeding;
    for (size_t step = 0; step < steps_.size(); ++step) {
      if (step > 0 && !feeds[step]) continue;
      feeding.push_back(step);
      for (const size_t operand : steps_[step].operands) feeds[operand] = true;
    }
    return feeding;
  }

  template <typename Test>
  void WriteEarliest(const std::vector<size_t>& feeding, std::string_view what, Test test) {
    const auto passes = [&](size_t step) { return test(steps_[step]); };
    const auto earliest = std::find_if(feeding.rbegin(), feeding.rend(), passes);
    if (earliest == feeding.rend()) return;
    const auto others = std::ranges::count_if(feeding, passes) - 1;
    Line("  {}: {}{}", what, Origin(*earliest), others == 0 ? "" : ", and " + Counted(others, "other step"));
  }

  void WriteInputs(const std::vector<size_t>& feeding) {
    std::map<std::string, std::map<uint64_t, size_t>> inputs;
    for (const size_t step : feeding) {
      if (steps_[step].kind == Kind::kInput) inputs[steps_[step].memory].emplace(steps_[step].offset, step);
    }
    for (const auto& [memory, elements] : inputs) {
      const std::string& first = steps_[elements.begin()->second].place;
      const std::string& last = steps_[elements.rbegin()->second].place;
      Line("  input: {}",
           elements.size() == 1 ? first : fmt::format("{} elements, from {} to {}", elements.size(), first, last));
    }
  }

  void WriteSummary() {
    const std::vector<size_t> feeding = StepsOfElement();
    std::set<std::string_view> cores;
    std::set<std::string> assumed;
    std::optional<size_t> worst;
    const auto error_of = [&](size_t step) { return std::abs(steps_[step].error_ulps.value_or(0)); };
    for (const size_t step : feeding) {
      if (error_of(step) > (worst ? error_of(*worst) : 0)) worst = step;
      const ChainInstruction* instruction = InstructionOf(steps_[step]);
      if (instruction == nullptr) continue;
      cores.insert(instruction->core);
      if (instruction->evidence == Evidence::kAssumed) assumed.insert(instruction->behaviour);
    }
    Line("\n{} comes from {} on {}.", steps_[0].place, Counted(feeding.size(), "step"),
         Counted(std::max<size_t>(cores.size(), 1), "core"));
    WriteInputs(feeding);
    // What happened behind a followed read may have made the scalar.
    std::vector<size_t> all(steps_.size());
    std::iota(all.begin(), all.end(), 0);
    for (size_t i = 0; static_cast<Loss>(i) != Loss::kRounded; ++i) {
      WriteEarliest(all, LossPhrase(Name(static_cast<Loss>(i))),
                    [&](const ChainStep& step) { return step.losses.Has(static_cast<Loss>(i)); });
    }
    if (worst) Line("  largest error: {:.4g} ULP by {}", error_of(*worst), Origin(*worst));
    WriteEarliest(feeding, "undefined", [](const ChainStep& step) { return step.kind == Kind::kUndefined; });
    WriteEarliest(feeding, "not followed, as the chain is past --max-steps",
                  [](const ChainStep& step) { return step.kind == Kind::kNotFollowed; });
    if (!assumed.empty()) Line("  assumed: {}", fmt::join(assumed, "; "));
    if (has_unfollowed_reads_) Line("  --follow-reads also explains what GetValue read");
    for (const std::string& note : explanation_.notes) Line("note: {}", note);
  }

  const Explanation& explanation_;
  const std::vector<ChainStep>& steps_;
  const ChainView& view_;
  std::set<size_t> shown_;
  SourceQuotes quotes_{explanation_.encoding};
  bool has_unfollowed_reads_ = false;
  std::string text_;
};

}  // namespace
}  // namespace trace

std::string_view Name(ChainStep::Kind kind) {
  constexpr std::string_view kNames[] = {"computed", "copied",        "reinterpreted", "input",
                                         "scalar",   "pointer write", "undefined",     "not followed"};
  return kNames[static_cast<size_t>(kind)];
}

std::string Format(const Explanation& explanation, const ChainView& view) {
  return trace::ChainReport(explanation, view).Write();
}

}  // namespace ascsim
