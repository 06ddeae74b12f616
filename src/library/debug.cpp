// What kernels print. Each call writes its text at once, so that the lines of two cores do not mix.
#include "basic/debug.h"

#include <fmt/printf.h>

#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>

#include "ascsim/dtype.h"
#include "base/files.h"
#include "base/names.h"
#include "machine/core.h"
#include "machine/mute.h"
#include "numerics/elements.h"

namespace ascsim::facade {
namespace {

int64_t IntegerOf(const Printable& value) {
  if (value.type == DType::kOpaque) return static_cast<int64_t>(value.bits);
  if (IsFloat(PartOf(value.type)))
    return static_cast<int64_t>(
        num::FromDouble(DType::kInt64, num::ToDouble(value.type, value.bits), Rounding::kTrunc));
  return static_cast<int64_t>(num::IntegerValue(value.type, value.bits));
}

// `flags` is a conversion without its length and letter, such as "%-8.3".
std::string Converted(const std::string& flags, char letter, const Printable& value) {
  const std::string conversion = flags + letter;
  if (letter == 's' && value.is_text && value.bits != 0) {
    return fmt::sprintf(conversion, reinterpret_cast<const char*>(value.bits));
  }
  if (letter == 's' || letter == 'p') return fmt::format("{:#x}", value.bits);
  if (std::strchr("aAeEfFgG", letter) != nullptr) {
    return fmt::sprintf(conversion, IsFloat(PartOf(value.type)) ? num::ToDouble(value.type, value.bits)
                                                                : static_cast<double>(IntegerOf(value)));
  }
  if (std::strchr("cdi", letter) != nullptr)
    return fmt::sprintf(flags + (letter == 'c' ? "c" : "ld"), IntegerOf(value));
  const bool narrow = value.type != DType::kOpaque && BitWidth(value.type) <= 32;
  return fmt::sprintf(flags + 'l' + letter,
                      static_cast<uint64_t>(IntegerOf(value)) & (narrow ? UINT32_MAX : UINT64_MAX));
}

// A conversion that is malformed, or has no argument left, stays as it is written.
std::string Formatted(std::string_view format, std::span<const Printable> arguments) {
  std::string text;
  size_t next = 0;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' || (format.substr(at, 2) == "%%" && ++at != 0)) {
      text += format[at];
      continue;
    }
    const size_t length = format.find_first_not_of("-+ #0123456789.*", at + 1);
    const size_t letter = format.find_first_not_of("hlLjzt", length);
    if (letter == std::string_view::npos || std::strchr("aAcdeEfFgGiopsuxX", format[letter]) == nullptr) {
      text += '%';
      continue;
    }
    std::string flags;
    for (const char flag : format.substr(at, length - at)) {
      flags +=
          flag == '*' && next < arguments.size() ? std::to_string(IntegerOf(arguments[next++])) : std::string(1, flag);
    }
    try {
      text += next < arguments.size() ? Converted(flags, format[letter], arguments[next++])
                                      : std::string(format.substr(at, letter + 1 - at));
    } catch (const fmt::format_error&) {
      text += format.substr(at, letter + 1 - at);
    }
    at = letter;
  }
  return text;
}

int PrintAtOnce(const std::string& text) {
  if (kernel_output_is_muted) return static_cast<int>(text.size());
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
}

// Opens or closes the brackets of every dimension that starts at this element.
std::string Brackets(char bracket, const AscendC::ShapeInfo& shape, uint64_t element) {
  std::string brackets;
  uint64_t inner = 1;
  for (int i = std::min(shape.shapeDim, AscendC::ShapeInfo::kMostDimensions) - 1; i >= 0; --i) {
    inner *= std::max(shape.shape[i], 1U);
    if (element % inner == 0) brackets += bracket;
  }
  return brackets;
}

// Dumps read memory directly: on the device they wait for every pipe, and showing unwritten bytes is no fault. Returns
// the tensor's offset in its memory, or nothing if the elements do not lie in it.
std::optional<uint64_t> PrepareToShow(std::string_view call, const Operand& tensor, uint32_t count, Site site) {
  Core& core = Core::Current();
  IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kAll);
  ByteRange memory;
  if (tensor.space != Space::kGm) {
    memory = {core.Base(tensor.space), core.Base(tensor.space) + core.plan().soc->Capacity(tensor.space)};
  } else if (const GmAllocation* allocation = core.machine().gm().Near(tensor.address)) {
    memory = allocation->with_slack();
  }
  if (isa::Contains(memory, {tensor.address, tensor.address + ByteSize(tensor.type, count)})) {
    return tensor.address - memory.begin;
  }
  core.Report({Code::kOutOfBounds, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format("{} of {} elements reads past the tensor's memory", call, count);
  });
  return std::nullopt;
}

std::string ElementText(const Operand& tensor, uint64_t index, char float_letter) {
  const uint64_t bits = num::LoadElement(tensor.type, reinterpret_cast<const void*>(tensor.address), index);
  if (IsComplex(tensor.type)) {
    const DType part = PartOf(tensor.type);
    return Converted("%", float_letter, {part, bits & num::AllBits(part)}) +
           Converted("%+", float_letter, {part, bits >> BitWidth(part)}) + 'j';
  }
  const char integer_letter = IsSignedInteger(tensor.type) ? 'd' : 'u';
  return Converted("%", IsFloat(tensor.type) ? float_letter : integer_letter, {tensor.type, bits});
}

}  // namespace

int PrintFormatted(const char* format, const Printable* arguments, size_t count) {
  return PrintAtOnce(Formatted(format, {arguments, count}));
}

void FailFormatted(Site site, const char* condition, const char* format, const Printable* arguments, size_t count) {
  const auto describe = [&] {
    if (condition == nullptr) return std::string("the kernel called Trap");
    std::string message = Formatted(format, {arguments, count});
    message.erase(message.find_last_not_of(" \n") + 1);
    return fmt::format("assertion `{}' failed{}{}", condition, message.empty() ? "" : ": ", message);
  };
  Core* core = nullptr;
  try {
    core = &Core::Current();
  } catch (const Error&) {
    fmt::print(stderr, "{}:{}: {}\n", site.file(), site.line(), describe());
    std::abort();  // The host's own assert.
  }
  core->Fault(Code::kAssertion, site, [&](Diagnostic& found) { found.text = describe(); });
}

void WarnOfAssertion(Site site, const char* condition) {
  Core::Current().Report({Code::kAssertion, Severity::kWarning, site}, [&](Diagnostic& found) {
    found.text = fmt::format("ASSERT({}) failed; a device does not test it, and goes on", condition);
  });
}

void DumpElements(const Operand& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape, Site site) {
  const std::optional<uint64_t> offset = PrepareToShow("DumpTensor", tensor, count, site);
  if (!offset) return;
  const std::string_view position = tensor.space == Space::kBiasTable   ? "BIAS"
                                    : tensor.space == Space::kFixBuffer ? "FIXBUF"
                                                                        : Name(tensor.space);
  std::string text = fmt::format("DumpTensor: desc={}, addr={:x}, data_type={}, position={}, dump_size={}\n", label,
                                 *offset, Name(tensor.type), position, count);
  const AscendC::ShapeInfo flat(1, &count);
  const AscendC::ShapeInfo& layout = shape != nullptr && shape->shapeDim > 0 ? *shape : flat;
  const uint64_t shown = std::min<uint64_t>(count, AscendC::GetShapeSize(layout));
  for (uint64_t i = 0; i < shown; ++i) {
    const std::string closing = Brackets(']', layout, i + 1 < shown ? i + 1 : 0);
    text += Brackets('[', layout, i);
    text += ElementText(tensor, i, 'f');
    text += closing + (i + 1 == shown ? "\n" : closing.empty() ? ", " : ",\n");
  }
  PrintAtOnce(text);
}

void PrintBlocks(const Operand& tensor, uint32_t count, Site site) {
  if (!PrepareToShow("Print", tensor, count, site)) return;
  const uint32_t per_block = kBlockBytes * 8 / BitWidth(tensor.type);
  std::string text;
  for (uint32_t i = 0; i < count; ++i) {
    if (i % per_block == 0) text += fmt::format("{:04}:", i);
    text += ' ' + ElementText(tensor, i, 'g');
    if ((i + 1) % per_block == 0 || i + 1 == count) text += '\n';
  }
  PrintAtOnce(text);
}

int32_t WriteToFile(const Operand& tensor, uint32_t count, const char* file, Site site) {
  if (!PrepareToShow("ToFile", tensor, count, site)) return -1;
  try {
    WriteFile(file, {reinterpret_cast<const char*>(tensor.address), ByteSize(tensor.type, count)});
    return 0;
  } catch (const Error& error) {
    Core::Current().Report({Code::kBadArgument, Severity::kWarning, site},
                           [&](Diagnostic& found) { found.text = fmt::format("ToFile failed: {}", error.what()); });
    return -1;
  }
}

}  // namespace ascsim::facade
