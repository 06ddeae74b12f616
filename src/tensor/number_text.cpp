#include "tensor/number_text.h"

#include <charconv>
#include <cmath>
#include <optional>

#include "ascsim/dtype.h"
#include "base/fail.h"

namespace ascsim {
namespace {

constexpr std::string_view kBitsPrefix = "bits:";

bool RemovePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <class T, class Mode>
std::optional<T> ReadAll(std::string_view text, Mode mode) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, mode);
  if (error != std::errc() || end != text.data() + text.size() || text.starts_with('-')) return std::nullopt;
  return value;
}

struct Digits {
  explicit Digits(std::string_view number) : text(number == "true" ? "1" : number == "false" ? "0" : number) {
    negative = RemovePrefix(text, "-");
    if (!negative) RemovePrefix(text, "+");
    hexadecimal = RemovePrefix(text, "0x") || RemovePrefix(text, "0X");
  }

  std::string_view text;
  bool negative = false;
  bool hexadecimal = false;
};

uint64_t WidthMask(DType dtype) { return ~uint64_t{0} >> (64 - BitWidth(dtype)); }

uint64_t ParseComplex(std::string_view text, DType part) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j')) return ParseElement(text, part);
  text.remove_suffix(1);
  // The imaginary part starts at the last sign that is not an exponent's.
  size_t start = text.find_last_of("+-");
  while (start != std::string_view::npos && start > 0 &&
         std::string_view("eEpP").find(text[start - 1]) != std::string_view::npos)
    start = text.find_last_of("+-", start - 1);
  if (start == std::string_view::npos) start = 0;
  const uint64_t real = start == 0 ? 0 : ParseElement(text.substr(0, start), part);
  return real | ParseElement(text.substr(start), part) << BitWidth(part);
}

}  // namespace

WideInt LowestOf(DType dtype) { return IsSignedInteger(dtype) ? -HighestOf(dtype) - 1 : 0; }

WideInt HighestOf(DType dtype) { return dtype == DType::kBool ? 1 : WidthMask(dtype) >> IsSignedInteger(dtype); }

double ParseReal(std::string_view text) {
  const Digits digits(text);
  const auto value =
      ReadAll<double>(digits.text, digits.hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (!value) Fail("'{}' is not a number", text);
  return digits.negative ? -*value : *value;
}

WideInt ParseWhole(std::string_view text, DType dtype) {
  const Digits digits(text);
  WideInt value = 0;
  if (const auto magnitude = ReadAll<uint64_t>(digits.text, digits.hexadecimal ? 16 : 10)) {
    value = digits.negative ? -WideInt{*magnitude} : WideInt{*magnitude};
  } else {
    const double real = ParseReal(text);
    if (real != std::trunc(real)) Fail("{} is not a whole number, as {} requires", text, Name(dtype));
    // Past 2^53, the digits may have been rounded on their way here.
    if (std::abs(real) > 0x1p53) Fail("{} is out of range for {}, or must be written in full", text, Name(dtype));
    value = static_cast<int64_t>(real);
  }
  if (value < LowestOf(dtype) || value > HighestOf(dtype)) {
    Fail("{} is out of range for {}, which holds {} to {}", text, Name(dtype), LowestOf(dtype), HighestOf(dtype));
  }
  return value;
}

uint64_t ParseElement(std::string_view text, DType dtype) {
  if (RemovePrefix(text, kBitsPrefix)) {
    const auto bits = static_cast<uint64_t>(ParseWhole(text, DType::kUint64));
    if (bits > WidthMask(dtype)) Fail("{} has more bits than {}", text, Name(dtype));
    return bits;
  }
  if (IsComplex(dtype)) return ParseComplex(text, PartOf(dtype));
  if (!IsFloat(dtype)) return static_cast<uint64_t>(ParseWhole(text, dtype)) & WidthMask(dtype);
  const double value = ParseReal(text);
  const uint64_t bits = RoundTo(FloatFormatOf(dtype), value);
  // A format without infinities or NaN gives another kind of value, or its largest number.
  const num::Unpacked held = num::Unpack(FloatFormatOf(dtype), bits);
  if (held.kind != num::UnpackNumber(value).kind ||
      (std::isfinite(value) &&
       std::abs(value) > std::ldexp(static_cast<double>(held.significand) + 0.5, held.exponent))) {
    Fail("{} is out of range for {}", text, Name(dtype));
  }
  return bits;
}

std::string FormatElement(uint64_t bits, DType dtype) {
  if (IsComplex(dtype)) {
    const DType part = PartOf(dtype);
    const std::string imaginary = FormatElement(bits >> BitWidth(part), part);
    std::string text = fmt::format("{}{}{}j", FormatElement(bits & WidthMask(part), part),
                                   imaginary.starts_with('-') ? "" : "+", imaginary);
    if (text.find(kBitsPrefix) == std::string::npos) return text;
  } else if (!IsFloat(dtype)) {
    const WideInt value = bits;
    if (value <= HighestOf(dtype)) return fmt::to_string(bits);
    if (IsSignedInteger(dtype)) return fmt::to_string(value - WidthMask(dtype) - 1);
  } else {
    const auto value =
        FromBits<double>(num::Pack(num::kDoubleFormat, num::Unpack(FloatFormatOf(dtype), bits), Rounding::kNone));
    for (std::string text : {fmt::to_string(static_cast<float>(value)), fmt::to_string(value)}) {
      if (ParseElement(text, dtype) == bits) return text;
    }
  }
  return fmt::format("{}{:#x}", kBitsPrefix, bits);
}

uint64_t ParseByteCount(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = ReadAll<uint64_t>(text.substr(0, digits), 10);
  const std::string_view unit = text.substr(digits);
  int shift = 0;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "iB";
    if (count && matches && *count <= UINT64_MAX >> shift) return *count << shift;
    shift += 10;
  }
  Fail("'{}' is not a size, such as 4096, 512M or 16G", text);
}

}  // namespace ascsim
