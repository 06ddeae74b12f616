#include "ascsim/tensor.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "base/files.h"

namespace ascsim {

uint64_t ElementCount(const Shape& shape) {
  // Leaves room to count the bits of the widest type. Empty axes do not excuse the others, as strides multiply them.
  constexpr uint64_t kMostElements = uint64_t{1} << 56;
  uint64_t count = 1;
  bool empty = false;
  for (const int64_t size : shape) {
    if (size < 0) Fail("shape {} has a negative size", FormatShape(shape));
    empty = empty || size == 0;
    if (__builtin_mul_overflow(count, std::max<uint64_t>(size, 1), &count) || count > kMostElements) {
      Fail("shape {} has too many elements", FormatShape(shape));
    }
  }
  return empty ? 0 : count;
}

std::string FormatShape(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

Shape ParseShape(std::string_view text) {
  if (text == "scalar") return {};
  // Besides 8x2048, the forms that Python prints: (8, 2048), [8, 2048] and (8,).
  std::string bare(text);
  const bool bracketed =
      (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'));
  if (bracketed) bare = bare.substr(1, bare.size() - 2);
  if (bracketed && bare.ends_with(',')) bare.pop_back();
  if (bracketed && bare.empty()) return {};

  Shape shape;
  for (size_t start = 0; start <= bare.size();) {
    const size_t stop = std::min(bare.find_first_of("xX,", start), bare.size());
    std::string_view digits = std::string_view(bare).substr(start, stop - start);
    while (digits.starts_with(' ')) digits.remove_prefix(1);
    while (digits.ends_with(' ')) digits.remove_suffix(1);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), shape.emplace_back());
    if (error != std::errc() || end != digits.data() + digits.size()) {
      Fail("'{}' is not a shape; write it like 8x2048, or 'scalar'", text);
    }
    start = stop + 1;
  }
  ElementCount(shape);
  return shape;
}

std::string FormatIndex(const Shape& shape, uint64_t position) {
  std::vector<uint64_t> index(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    const auto size = std::max<uint64_t>(shape[axis], 1);
    index[axis] = position % size;
    position /= size;
  }
  return fmt::format("[{}]", fmt::join(index, ","));
}

Tensor::Tensor(DType dtype, Shape shape)
    : dtype_(dtype), shape_(std::move(shape)), bytes_(SharedBytes::Zeros(byte_size()).data) {}

Tensor::Tensor(DType dtype, Shape shape, std::shared_ptr<uint8_t> bytes)
    : dtype_(dtype), shape_(std::move(shape)), bytes_(std::move(bytes)) {
  ElementCount(shape_);
}

uint64_t Tensor::Bits(uint64_t position) const {
  const auto load = [&](auto bits) -> uint64_t {
    std::memcpy(&bits, data() + position * sizeof bits, sizeof bits);
    return bits;
  };
  switch (BitWidth(dtype_)) {
    case 4: return (data()[position / 2] >> (position % 2 * 4)) & 0xF;
    case 8: return load(uint8_t{});
    case 16: return load(uint16_t{});
    case 32: return load(uint32_t{});
    default: return load(uint64_t{});
  }
}

void Tensor::SetBits(uint64_t position, uint64_t bits) {
  const auto store = [&](auto narrow) { std::memcpy(data() + position * sizeof narrow, &narrow, sizeof narrow); };
  switch (BitWidth(dtype_)) {
    case 4: {
      const unsigned shift = position % 2 * 4;
      uint8_t& pair = data()[position / 2];
      pair = (pair & ~(0xF << shift)) | ((bits & 0xF) << shift);
      return;
    }
    case 8: return store(static_cast<uint8_t>(bits));
    case 16: return store(static_cast<uint16_t>(bits));
    case 32: return store(static_cast<uint32_t>(bits));
    default: return store(bits);
  }
}

}  // namespace ascsim
