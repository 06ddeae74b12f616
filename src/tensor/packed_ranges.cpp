#include "tensor/packed_ranges.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "base/align.h"
#include "base/fail.h"
#include "tensor/parts.h"

namespace ascsim {
namespace {

// Code 0 is a block of single values. Any other gives each number 2 << code bits.
constexpr uint8_t kWidestCode = 5;
constexpr size_t BytesOfBlock(uint8_t code) { return code == 0 ? 0 : size_t{16} << code; }

// Calls visit(T{}) with the unsigned type of so many bits.
template <typename Visit>
void WithUnsigned(uint32_t bits, Visit&& visit) {
  bits <= 8 ? visit(uint8_t{}) : bits == 16 ? visit(uint16_t{}) : bits == 32 ? visit(uint32_t{}) : visit(uint64_t{});
}

template <class T>
void UnpackBlock(uint8_t code, const uint8_t* data, T* below, T* above) {
  if (code <= 1) {
    std::array<uint8_t, kRangeBlock> pairs{};
    std::memcpy(pairs.data(), data, BytesOfBlock(code));
    for (size_t i = 0; i < kRangeBlock; ++i) below[i] = pairs[i] & 15;
    for (size_t i = 0; i < kRangeBlock; ++i) above[i] = pairs[i] >> 4;
    return;
  }
  WithUnsigned(2 << code, [&]<class Stored>(Stored) {
    std::array<Stored, 2 * kRangeBlock> stored;
    std::memcpy(stored.data(), data, sizeof(stored));
    std::copy_n(stored.begin(), kRangeBlock, below);
    std::copy_n(stored.begin() + kRangeBlock, kRangeBlock, above);
  });
}

// Returns the code.
template <class T>
uint8_t PackBlock(const T* below, const T* above, uint8_t* data) {
  T any_bits = 0;
  for (size_t i = 0; i < kRangeBlock; ++i) any_bits |= below[i] | above[i];
  if (any_bits == 0) return 0;
  const uint32_t bits = std::bit_ceil(std::max<uint32_t>(std::bit_width(any_bits), 4));
  WithUnsigned(bits, [&]<class Stored>(Stored) {
    std::array<Stored, 2 * kRangeBlock> stored;
    if (bits == 4) {
      for (size_t i = 0; i < kRangeBlock; ++i) stored[i] = below[i] | above[i] << 4;
    } else {
      for (size_t i = 0; i < kRangeBlock; ++i) stored[i] = below[i];
      for (size_t i = 0; i < kRangeBlock; ++i) stored[kRangeBlock + i] = above[i];
    }
    std::memcpy(data, stored.data(), bits == 4 ? kRangeBlock : sizeof(stored));
  });
  return std::countr_zero(bits) - 1;
}

std::vector<uint8_t> PlacesOfPacked(DType type, const uint8_t* packed, uint64_t count) {
  std::vector<uint8_t> wide(count);
  for (uint64_t i = 0; i < count; ++i) wide[i] = num::PlaceOf(type, num::LoadElement(type, packed, i));
  return wide;
}

const uint8_t* CodesOf(const Tensor& packed) { return packed.size() == 0 ? nullptr : packed.data(); }

const uint8_t* BlocksOf(const Tensor& packed, const Tensor& output) {
  static constexpr uint8_t kNothing = 0;
  return packed.size() == 0 ? &kNothing : packed.data() + DivideUp(output.size(), kRangeBlock);
}

}  // namespace

void CheckPackedRanges(const Tensor& packed, uint64_t elements) {
  const uint64_t size = packed.size();
  const uint64_t blocks = DivideUp(elements, kRangeBlock);
  uint64_t needed = blocks;
  for (uint64_t i = 0; i < std::min(blocks, size); ++i)
    needed += packed.data()[i] <= kWidestCode ? BytesOfBlock(packed.data()[i]) : size;
  if (packed.dtype() != DType::kUint8 || (size != 0 && size != needed))
    Fail("these are not the ranges of {} elements", elements);
}

RangeReader::RangeReader(const Tensor& output, const Tensor& packed)
    : output_(output), codes_(CodesOf(packed)), data_(BlocksOf(packed, output)) {}

uint64_t RangeReader::MostSteps(uint64_t position) const {
  const uint8_t code = codes_ != nullptr ? codes_[position / kRangeBlock] : 0;
  return code == 0 ? 0 : code == kWidestCode ? UINT64_MAX : 2 * LowBits(2 << code);
}

void RangeReader::Load(uint64_t block) {
  block_ = block;
  if (codes_ == nullptr) return;
  for (; next_ < block; ++next_) data_ += BytesOfBlock(codes_[next_]);
  UnpackBlock(codes_[block], data_, below_.data(), above_.data());
}

num::Interval RangeReader::At(uint64_t position) {
  Seek(position);
  const DType type = output_.dtype();
  const uint64_t place = num::PlaceOf(type, output_.Bits(position));
  return {num::BitsAtPlace(type, place - std::min(below_[position % kRangeBlock], place)),
          num::BitsAtPlace(type, place + std::min(above_[position % kRangeBlock], num::AllBits(type) - place))};
}

bool RangeReader::Holds(uint64_t position, uint64_t bits) {
  const DType type = output_.dtype();
  const auto [low, high] = At(position);
  const uint64_t place = num::PlaceOf(type, bits);
  return num::PlaceOf(type, low) <= place && place <= num::PlaceOf(type, high);
}

RangePacker::RangePacker(const Tensor& output, const Tensor& earlier)
    : output_(output),
      earlier_codes_(CodesOf(earlier)),
      earlier_data_(BlocksOf(earlier, output)),
      bytes_(std::make_shared<std::vector<uint8_t>>()) {
  // Room that is never written takes no memory, and spares the copies of a growing vector.
  bytes_->reserve(2 * output.byte_size() + output.size() + 2 * BytesOfBlock(kWidestCode));
  bytes_->resize(DivideUp(output.size(), kRangeBlock));
}

void RangePacker::Add(const uint8_t* low, const uint8_t* high, uint64_t count) {
  const DType type = output_.dtype();
  const uint8_t* values = output_.data() + ByteSize(type, done_);
  if (BitWidth(type) < 8) {
    return AddAs<uint8_t>(DType::kUint8, PlacesOfPacked(type, values, count).data(),
                          PlacesOfPacked(type, low, count).data(), PlacesOfPacked(type, high, count).data(), count);
  }
  WithUnsigned(BitWidth(type), [&]<class T>(T) { AddAs<T>(type, values, low, high, count); });
}

template <class T>
void RangePacker::AddAs(DType type, const uint8_t* values, const uint8_t* low, const uint8_t* high, uint64_t count) {
  constexpr uint64_t kBatch = 32 * kRangeBlock;
  std::array<T, kBatch> below;
  std::array<T, kBatch> above;
  std::array<uint8_t, 2 * sizeof(below)> packed;
  for (uint64_t first = 0; first < count; first += kBatch) {
    const uint64_t batch = std::min(kBatch, count - first);
    const uint64_t block = (done_ + first) / kRangeBlock;
    for (uint64_t i = 0; i < batch; i += kRangeBlock) {
      const uint8_t code = earlier_codes_ != nullptr ? earlier_codes_[block + i / kRangeBlock] : 0;
      UnpackBlock(code, earlier_data_, &below[i], &above[i]);
      earlier_data_ += BytesOfBlock(code);
    }
    const uint64_t at = first * sizeof(T);
    grew_ |= num::MeasureSpan(type, below.data(), above.data(), values + at, low + at, high + at, batch);
    uint8_t* end = packed.data();
    for (uint64_t i = 0; i < batch; i += kRangeBlock)
      end += BytesOfBlock((*bytes_)[block + i / kRangeBlock] = PackBlock(&below[i], &above[i], end));
    bytes_->insert(bytes_->end(), packed.data(), end);
  }
  done_ += count;
}

Tensor RangePacker::Finish() {
  if (bytes_->size() == DivideUp(output_.size(), kRangeBlock)) return {};
  return {DType::kUint8, {std::ssize(*bytes_)}, {bytes_, bytes_->data()}};
}

std::string Describe(const RangeCause& cause) {
  return cause.site.empty() ? cause.behaviour : fmt::format("{} at {}", cause.instruction, cause.site);
}

bool OutputRanges::operator==(const OutputRanges& other) const {
  return causes == other.causes && reached == other.reached &&
         std::ranges::equal(std::span(packed.data(), packed.size()),
                            std::span(other.packed.data(), other.packed.size()));
}

std::pair<Tensor, Tensor> UnpackRanges(const Tensor& output, const OutputRanges& ranges) {
  std::pair ends(Tensor(output.dtype(), output.shape()), Tensor(output.dtype(), output.shape()));
  const Tensor parts = PartsOf(output);
  Tensor low = PartsOf(ends.first);
  Tensor high = PartsOf(ends.second);
  RangeReader reader(parts, ranges.packed);
  for (uint64_t i = 0, count = parts.size(); i < count; ++i) {
    const num::Interval range = reader.At(i);
    low.SetBits(i, range.low);
    high.SetBits(i, range.high);
  }
  return ends;
}

}  // namespace ascsim
