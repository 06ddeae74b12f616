// Running vector calls on one piece of UB, by the fast paths and by the definitions.
#pragma once

#include <random>

#include "support/kernel.h"

namespace ascsim::test {

// The bytes of that piece, as a test expects or finds them.
class Memory {
 public:
  explicit Memory(size_t bytes) : bytes_(bytes) {}

  // Indices count elements of T, as those of the tensor that the kernel gets.
  template <typename T>
  T Get(size_t index) const {
    return FromBits<T>(Bits(index, sizeof(T)));
  }
  template <typename T>
  void Set(size_t index, T value) {
    std::memcpy(&bytes_.at((index + 1) * sizeof(T) - 1) + 1 - sizeof(T), &value, sizeof(T));
  }
  bool Bit(size_t index) const { return ((bytes_.at(index / 8) >> (index % 8)) & 1) != 0; }
  void SetBit(size_t index, bool value) { bytes_.at(index / 8) ^= (Bit(index) != value ? 1 : 0) << (index % 8); }

  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  uint64_t Bits(size_t index, size_t size) const {
    uint64_t bits = 0;
    std::memcpy(&bits, &bytes_.at((index + 1) * size - 1) + 1 - size, size);
    return bits;
  }

  std::vector<uint8_t> bytes_;
};

using UbKernel = std::function<void(const AscendC::LocalTensor<uint8_t>&)>;

// Expects both paths to turn `start` into `expected`. With `checked`, also that the checks find nothing.
void ExpectOnBothPaths(const Memory& start, const Memory& expected, const UbKernel& kernel, bool checked = true);

// Expects the kernel to end with a fatal finding whose text has this in it.
void ExpectRefusal(const char* text, const UbKernel& kernel);

// Seeded choices.
class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  uint64_t Bits() { return random_(); }
  uint32_t Below(uint32_t limit) { return random_() % limit; }
  uint8_t Pick(std::initializer_list<int> values) { return values.begin()[random_() % values.size()]; }

  // A mask for `lanes` lanes: full, a prefix, evenly spaced, or scattered.
  std::array<uint64_t, 2> Mask(uint32_t lanes);

  Memory Bytes(size_t bytes);

  // Elements of half or float with all their precision, many ties, and with `special` some zeros, infinities and NaNs.
  Memory Numbers(DType type, size_t count, bool special);

 private:
  std::mt19937_64 random_;
};

inline bool Active(const std::array<uint64_t, 2>& mask, uint32_t lane) {
  return ((mask[lane / 64] >> (lane % 64)) & 1) != 0;
}

// The element that a lane stands for.
template <typename T>
size_t LaneAt(size_t repeat, size_t lane, size_t block_stride, size_t repeat_stride) {
  constexpr size_t kBlock = kBlockBytes / sizeof(T);
  return (repeat * repeat_stride + lane / kBlock * block_stride) * kBlock + lane % kBlock;
}

// A result as the device writes it.
template <typename T>
T Rounded(float value) {
  return __builtin_isnan(value) ? FromBits<T>(sizeof(T) == 2 ? 0x7FFF : 0x7FFFFFFF) : T(value);
}

}  // namespace ascsim::test
