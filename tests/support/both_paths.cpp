#include "support/both_paths.h"

#include <algorithm>
#include <cmath>

#include "base/align.h"
#include "support/turns.h"

namespace ascsim::test {

void ExpectOnBothPaths(const Memory& start, const Memory& expected, const UbKernel& kernel, bool checked) {
  // In the third of three turns, the calls come from the decode cache.
  for (const auto& [fast_paths, turns] : {std::pair(true, 1), {true, 3}, {false, 1}}) {
    const Gm<uint8_t> memory(start.bytes());
    LaunchConfig config = checked && fast_paths ? Blocks(1) : Unchecked();
    config.run.fast_paths = fast_paths;
    const LaunchResult result = Launch(config, [&, turns = turns] { RunInTurns(memory, kernel, turns); });
    EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
    const std::vector<uint8_t> actual = memory.values();
    if (actual == expected.bytes()) continue;
    const auto wrong = std::ranges::mismatch(actual, expected.bytes());
    ADD_FAILURE() << "byte " << wrong.in1 - actual.begin() << " is " << int{*wrong.in1} << ", not " << int{*wrong.in2}
                  << (turns > 1    ? ", from the cache"
                      : fast_paths ? ", by the fast path"
                                   : ", by the definition");
  }
}

void ExpectRefusal(const char* text, const UbKernel& kernel) {
  const Gm<uint8_t> memory(std::vector<uint8_t>(4096, 0x3C));
  const LaunchResult result = Launch(Unchecked(), [&] { kernel(Load(memory)); });
  ASSERT_EQ(result.diagnostics.size(), 1) << text;
  EXPECT_EQ(result.diagnostics[0].severity, Severity::kFatal);
  EXPECT_THAT(result.diagnostics[0].text, ::testing::HasSubstr(text));
}

std::array<uint64_t, 2> Dice::Mask(uint32_t lanes) {
  const uint32_t kind = Below(6);
  if (kind >= 4) {  // Evenly spaced runs, the last of which may be cut short or moved.
    const uint32_t period = 2 + Below(12);
    const uint32_t length = 1 + Below(period - 1);
    std::array<uint64_t, 2> mask{};
    const uint32_t first = Below(20);
    const uint32_t end = lanes - Below(20);
    for (uint32_t lane = first; lane < end; ++lane)
      mask[lane / 64] |= uint64_t{(lane - first) % period < length} << lane % 64;
    if (Below(4) == 0) mask[end / 64 % (lanes / 64)] |= uint64_t{1} << end % 64;
    return mask;
  }
  const uint32_t count = kind == 0 ? 1 + Below(lanes) : lanes;
  const auto word = [&](uint32_t bits) {
    return LowBits(bits) & (kind == 1 ? (Bits() & ~(0xFFFFULL << 16)) | 1 : ~uint64_t{0});
  };
  return {word(count), count > 64 ? word(count - 64) : 0};
}

Memory Dice::Bytes(size_t bytes) {
  Memory memory(bytes);
  for (size_t i = 0; i < bytes / 8; ++i) memory.Set(i, Bits());
  return memory;
}

Memory Dice::Numbers(DType type, size_t count, bool special) {
  constexpr float kSpecial[] = {0.0F, -0.0F, INFINITY, -INFINITY, NAN};
  Memory memory(ByteSize(type, count));
  for (size_t i = 0; i < count; ++i) {
    float value =
        Below(4) == 0 ? static_cast<float>(Below(5)) * 8 - 16 : static_cast<float>(Below(1 << 24)) * 0x1p-19F - 16;
    if (special && Below(60) == 0) value = kSpecial[Below(5)];
    type == DType::kFloat16 ? memory.Set<half>(i, value) : memory.Set(i, value);
  }
  return memory;
}

}  // namespace ascsim::test
