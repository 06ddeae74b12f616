#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "ascsim/diff.h"
#include "support/tensors.h"

namespace ascsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// "name: text" for each.
std::vector<std::string> PatternsOf(const TensorDiff& diff) {
  std::vector<std::string> found;
  found.reserve(diff.patterns.size());
  for (const Pattern& pattern : diff.patterns) found.push_back(pattern.name + ": " + pattern.text);
  return found;
}

auto Only(const char* name, const char* text) { return ElementsAre(AllOf(testing::StartsWith(name), HasSubstr(text))); }

// Eight cores, which write equal parts.
std::vector<WrittenRange> EqualShares(uint64_t bytes) {
  std::vector<WrittenRange> ranges;
  for (uint64_t core = 8; core-- > 0;)
    ranges.push_back({{bytes * core / 8, bytes * (core + 1) / 8}, fmt::format("core {}", core), "k.h:7"});
  return ranges;
}

class Patterns : public testing::Test {
 protected:
  static constexpr uint64_t kColumns = 500;
  static constexpr uint64_t kSize = 16 * kColumns;

  Patterns() {
    for (uint64_t i = 0; i < kSize; ++i) expected_.SetBits(i, AnyHalf());
    actual_ = test::CopyOfTensor(expected_);
  }

  // Of either sign, from 1/8 to 8.
  uint64_t AnyHalf() {
    const uint64_t magnitude = 0x3000 + random_() % 0x1800;
    return magnitude | (random_() & 0x8000);
  }

  void Spoil(const std::function<bool(uint64_t)>& where) {
    for (uint64_t i = 0; i < kSize; ++i) actual_.SetBits(i, where(i) ? AnyHalf() : expected_.Bits(i));
  }

  void Scatter(const std::function<void(uint64_t)>& change) {
    actual_ = test::CopyOfTensor(expected_);
    for (int i = 0; i < 200; ++i) change(random_() % kSize);
  }

  void ScatterPair(uint64_t expected, uint64_t actual) {
    Scatter([&](uint64_t i) {
      expected_.SetBits(i, expected);
      actual_.SetBits(i, actual);
    });
  }

  std::vector<std::string> Found(const DiffOptions& options = {}) const {
    return PatternsOf(DiffTensors(expected_, actual_, options));
  }

  std::mt19937 random_{5};
  Tensor expected_{DType::kFloat16, {16, kColumns}};
  Tensor actual_;
};

TEST_F(Patterns, Tail) {
  Spoil([](uint64_t i) { return i >= kSize - 13; });
  EXPECT_THAT(Found(), Only("tail", "the last 13 of 8000 elements, from [15,487]"));
  Spoil([](uint64_t i) { return i == kSize - 1; });
  EXPECT_THAT(Found(), Only("tail", "the last 1 of"));
  Spoil([](uint64_t i) { return i % kColumns >= 496; });
  EXPECT_THAT(Found(), Only("tail", "each row: the last 4 of 500 columns"));
  Spoil([](uint64_t i) { return i % kColumns == 499; });
  EXPECT_THAT(Found(), Only("tail", "each row: the last 1 of"));
}

TEST_F(Patterns, NoiseWithinTheToleranceDoesNotHideATail) {
  Scatter([&](uint64_t i) { actual_.SetBits(i, expected_.Bits(i) ^ 1); });
  for (uint64_t i = kSize - 32; i < kSize; ++i) actual_.SetBits(i, AnyHalf());
  EXPECT_THAT(Found({ParseRule("ulp:1")}), Only("tail", "the last 32"));
}

TEST_F(Patterns, OneCoresShare) {
  Spoil([](uint64_t i) { return i / 1000 == 3; });
  EXPECT_THAT(Found(), Only("one-range", "[6,0] to [7,499], which is part 3 of 8"));
  const TensorDiff diff = DiffTensors(expected_, actual_, {.writers = EqualShares(2 * kSize)});
  EXPECT_THAT(PatternsOf(diff), Only("one-core", "the 1000 elements that core 3 writes"));
  EXPECT_THAT(FormatReport(diff),
              HasSubstr(fmt::format("written by  k.h:7 on core 3 ({} elements)\n", diff.different)));

  Spoil([](uint64_t i) { return i == 10 || i == 7000 || i == 7100; });
  EXPECT_THAT(FormatReport(DiffTensors(expected_, actual_, {.writers = EqualShares(2 * kSize)})),
              AllOf(HasSubstr("k.h:7 on core 7 (2 elements); k.h:7 on core 0 (1 element)"), Not(HasSubstr("pattern"))));
}

TEST_F(Patterns, EveryNth) {
  Spoil([](uint64_t i) { return i % 2 == 1; });
  EXPECT_THAT(Found(), Only("every-nth", "n = 2, from [0,1]"));
  Spoil([](uint64_t i) { return i % 7 == 3; });
  EXPECT_THAT(Found(), Only("every-nth", "n = 7, from [0,3]"));
  Spoil([](uint64_t i) { return i % kColumns == 17; });
  EXPECT_THAT(Found(), Only("every-nth", "one column"));
  Spoil([](uint64_t i) { return i % 128 >= 64; });
  EXPECT_THAT(Found(), Only("every-nth", "every 128 elements, as a wrong mask or stride would give: 64 to 127"));
}

TEST_F(Patterns, RoundingBias) {
  const auto step = [&](int if_positive, int if_negative) {
    Scatter([&](uint64_t i) {
      actual_.SetBits(i, expected_.Bits(i) + (expected_.Bits(i) < 0x8000 ? if_positive : if_negative));
    });
    return Found();
  };
  EXPECT_THAT(step(-1, -1), Only("bias", "towards zero"));
  EXPECT_THAT(step(1, 1), Only("bias", "away from zero"));
  EXPECT_THAT(step(1, -1), Only("bias", "ULP up"));
  EXPECT_THAT(step(-1, 1), Only("bias", "ULP down"));
}

TEST_F(Patterns, SaturationAndFlushing) {
  ScatterPair(0xFC00, 0xFBFF);
  EXPECT_THAT(Found(), Only("saturation", "where infinity is expected"));
  ScatterPair(0x7BFF, 0x7C00);
  EXPECT_THAT(Found(), Only("saturation", "are infinite"));
  ScatterPair(0x0123, 0x0000);
  EXPECT_THAT(Found(), Only("flushed", "where a subnormal is expected"));
  ScatterPair(0x8000, 0x83FF);
  EXPECT_THAT(Found(), Only("flushed", "where zero is expected"));
}

TEST_F(Patterns, NeverWritten) {
  Scatter([&](uint64_t i) { actual_.SetBits(i, 0x4B4B); });
  EXPECT_THAT(Found(), Only("never-written", "poison"));
  Scatter([&](uint64_t i) { actual_.SetBits(i, 0); });
  EXPECT_THAT(Found(), Only("never-written", "are zero"));
  Scatter([&](uint64_t i) { actual_.SetBits(i, 0xFFFF); });
  EXPECT_THAT(Found(), Only("never-written", "0xFF"));
  Spoil([](uint64_t) { return true; });
  EXPECT_THAT(Found({.initial = actual_}), Only("never-written", "before the run"));
  EXPECT_THAT(PatternsOf(DiffTensors({DType::kInt4, {6}}, test::TensorOfBits(DType::kInt4, {0xB, 4, 0xB, 4, 0xB, 4}))),
              Only("never-written", "poison"));
}

TEST_F(Patterns, Shifted) {
  const auto rotate = [&](uint64_t by) {
    for (uint64_t i = 0; i < kSize; ++i) actual_.SetBits((i + by) % kSize, expected_.Bits(i));
    return Found();
  };
  EXPECT_THAT(rotate(1), Only("shifted", "1 element later"));
  EXPECT_THAT(rotate(kSize - 16), Only("shifted", "16 elements earlier"));
  EXPECT_THAT(rotate(2 * kColumns), Only("shifted", "1000 elements later"));
}

TEST(PatternsInNoise, AreNotNamed) {
  std::mt19937_64 random(11);
  const std::vector<Shape> shapes = {{1000}, {32, 64}, {300, 3}, {4, 5, 100}};
  for (const DType type : {DType::kFloat16, DType::kFloat32, DType::kInt8, DType::kInt4, DType::kBool}) {
    for (int round = 0; round < 160; ++round) {
      Tensor expected(type, shapes[round % shapes.size()]);
      const uint64_t size = expected.size();
      const uint64_t mask = type == DType::kBool ? 1 : ~uint64_t{0};
      for (uint64_t i = 0; i < size; ++i) expected.SetBits(i, random() & mask);
      Tensor actual = test::CopyOfTensor(expected);
      const bool slight = random() % 2 == 0;
      for (uint64_t left = uint64_t{2} << random() % 11; left > 0; --left) {
        const uint64_t at = random() % size;
        actual.SetBits(at, slight ? expected.Bits(at) ^ 1 : random() & mask);
      }
      const TensorDiff diff = DiffTensors(expected, actual, {.writers = EqualShares(expected.byte_size())});
      EXPECT_THAT(PatternsOf(diff), IsEmpty()) << FormatReport(diff);
    }
  }
}

}  // namespace
}  // namespace ascsim
