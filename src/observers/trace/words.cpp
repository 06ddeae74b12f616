#include "observers/trace/words.h"

#include <fmt/format.h>

#include "base/names.h"
#include "base/text.h"
#include "numerics/measure.h"

namespace ascsim::trace {

std::string ShortLine(const SourceLine& where) {
  return fmt::format("{}:{}", Printable(std::string_view(where.file).substr(where.file.rfind('/') + 1)), where.line);
}

std::string Describe(TypedBits value, uint32_t width) {
  if (width == 1) return fmt::format("{} (one bit)", value.bits);
  if (value.type == DType::kOpaque || width != BitWidth(value.type))
    return fmt::format("0x{:X} ({} bits)", value.bits, width);
  return fmt::format("{} ({} {})", FormatValue(value.type, value.bits), KernelName(value.type),
                     FormatBits(value.type, value.bits));
}

std::string Describe(const InnerOperation& operation) {
  std::vector<std::string> operands;
  operands.reserve(operation.operands.size());
  for (const TypedBits operand : operation.operands) operands.push_back(FormatValue(operand.type, operand.bits));
  return fmt::format("{}({}) = {}", operation.name, fmt::join(operands, ", "), Describe(operation.result));
}

std::string_view MemoryWord(Space space) {
  switch (space) {
    case Space::kBiasTable: return "bias-table";
    case Space::kFixBuffer: return "fix-buffer";
    case Space::kResults: return "results";
    case Space::kScratch: return "scratch";
    case Space::kRegisters: return "registers";
    default: return Name(space);
  }
}

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace ascsim::trace
