// Explanations, profiles and traces as JSON. Values are text, because JSON has neither NaN nor 64-bit integers.
#include <nlohmann/json.hpp>

#include "base/names.h"
#include "base/source_text.h"
#include "numerics/measure.h"
#include "observers/trace/trace_entry.h"

namespace ascsim {
namespace trace {
namespace {

using Json = nlohmann::ordered_json;

std::string JsonText(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

// One entry a line, so that a long chain is never held as a tree.
template <typename List, typename Convert>
std::string JsonList(const List& list, Convert convert) {
  std::string text = "[";
  for (size_t i = 0; i < list.size(); ++i) text += (i == 0 ? "\n" : ",\n") + JsonText(convert(list[i], i));
  return text + "\n]";
}

Json ValueJson(TypedBits value) {
  const DType shown = value.type == DType::kOpaque ? DType::kUint64 : value.type;
  return {{"dtype", Name(value.type)},
          {"value", FormatValue(shown, value.bits)},
          {"bits", FormatBits(value.type, value.bits)}};
}

Json StepJson(const ChainStep& step, size_t index) {
  Json json = {{"step", index + 1},
               {"kind", Name(step.kind)},
               {"place", step.place},
               {"memory", step.memory},
               {"bit_offset", static_cast<int64_t>(step.offset)},
               {"width", step.width}};
  json.update(ValueJson(step.value));
  if (step.instruction) json["instruction"] = *step.instruction;
  Json& operands = json["operands"] = Json::array();
  for (const size_t operand : step.operands) operands.push_back(operand + 1);
  if (step.kind != ChainStep::Kind::kComputed) return json;
  json["operations"] = step.operations;
  json["rounding"] = step.rounding ? Json(Name(*step.rounding)) : Json();
  json["error_ulps"] = step.error_ulps ? Json(*step.error_ulps) : Json();
  json["losses"] = step.losses.Names();
  return json;
}

Json InstructionJson(const ChainInstruction& instruction, SourceQuotes& quotes) {
  Json json = {{"name", instruction.name},       {"file", instruction.where.file},
               {"line", instruction.where.line}, {"source", quotes.Of(instruction.where)},
               {"core", instruction.core},       {"number", instruction.number}};
  if (!instruction.behaviour.empty())
    json.update({{"behaviour", instruction.behaviour}, {"evidence", Name(instruction.evidence)}});
  if (!instruction.scalar) return json;
  json["scalar"] = ValueJson(*instruction.scalar);
  Json& reads = json["reads"] = Json::array();
  for (const ScalarRead& read : instruction.reads) {
    reads.push_back({{"name", read.call},
                     {"file", read.where.file},
                     {"line", read.where.line},
                     {"number", read.number},
                     {"step", read.step + 1}});
  }
  return json;
}

Json LineJson(const LinePrecision& line, size_t /*index*/) {
  Json json = {{"file", line.where.file},
               {"line", line.where.line},
               {"instruction", line.instruction},
               {"dtype", Name(line.type)},
               {"results", line.results}};
  for (size_t i = 0; i < kLossCount; ++i) json[std::string(Name(static_cast<Loss>(i)))] = line.counts[i];
  json.update({{"worst_ulps", line.worst_ulps},
               {"total_relative_error", line.total_relative_error},
               {"most_cancelled_bits", line.most_cancelled_bits}});
  if (line.effect) json["effect_ulps"] = *line.effect;
  return json;
}

Json OperandJson(const TracedOperand& operand) {
  Json json = {{"access", operand.access}, {"memory", operand.memory}, {"offset", operand.offset},
               {"bytes", operand.bytes},   {"span", operand.span},     {"dtype", Name(operand.type)}};
  if (!operand.buffer.empty()) json["buffer"] = operand.buffer;
  Json& values = json["values"] = Json::array();
  for (const uint64_t bits : operand.values) values.push_back(FormatValue(operand.type, bits));
  return json;
}

}  // namespace

std::string FormatJson(const TraceEntry& entry) {
  Json json = {{"launch", entry.launch},   {"core", entry.core}, {"number", entry.number},  {"file", entry.where.file},
               {"line", entry.where.line}, {"name", entry.name}, {"pipe", Name(entry.pipe)}};
  if (!entry.detail.empty()) json["detail"] = entry.detail;
  if (entry.scalar) json["scalar"] = ValueJson(*entry.scalar);
  Json& operands = json["operands"] = Json::array();
  for (const TracedOperand& operand : entry.operands) operands.push_back(OperandJson(operand));
  return JsonText(json) + '\n';
}

}  // namespace trace

std::string FormatJson(const Explanation& explanation) {
  SourceQuotes quotes(explanation.encoding);
  const auto quoted = [&](const ChainInstruction& one, size_t /*index*/) {
    return trace::InstructionJson(one, quotes);
  };
  return "{\"steps\": " + trace::JsonList(explanation.steps, trace::StepJson) +
         ", \"instructions\": " + trace::JsonList(explanation.instructions, quoted) +
         ", \"notes\": " + trace::JsonText(explanation.notes) + "}\n";
}

std::string FormatJson(const PrecisionProfile& profile) {
  return "{\"lines\": " + trace::JsonList(profile.lines, trace::LineJson) + "}\n";
}

}  // namespace ascsim
