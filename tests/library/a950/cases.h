// Seeded calls of the Ascend950's library, in each type and with each config.
#pragma once

#define ASCSIM_ARCH 3510

#include <limits>

#include "library/high_level/testing.h"

namespace ascsim::test {

inline LaunchConfig On950() {
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend950");
  config.auto_sync = false;
  return config;
}

inline std::vector<Diagnostic> FindingsOn950(const std::function<void()>& kernel) {
  return Launch(On950(),
                [&] {
                  const AscendC::TPipe pipe;
                  kernel();
                })
      .diagnostics;
}

template <typename T>
std::vector<T> ResultsOn950(size_t count, const std::function<void(const LocalTensor<T>&)>& call) {
  std::vector<T> results;
  EXPECT_THAT(FindingsOn950([&] {
                const LocalTensor<T> dst = Ub<T>(count + kRepeatBytes);
                call(dst);
                results = Out(dst, count);
              }),
              testing::IsEmpty());
  return results;
}

// What one call of a case works with.
class Trial {
 public:
  explicit Trial(uint32_t seed) : random_(seed) {}

  // In [-1, 1).
  double Unit() { return static_cast<double>(random_() >> 11) * 0x1p-52 - 1; }

  // Special values, any bits, and numbers in the ranges where formulas change. Some are whole, or halves.
  template <typename T>
  std::vector<T> Mixed(size_t count) {
    std::vector<T> values(count);
    for (T& value : values) value = Any<T>();
    return values;
  }

  // Numbers whose sums and products stay finite, and depend on their order.
  template <typename T>
  std::vector<T> Moderate(size_t count) {
    if constexpr (std::is_integral_v<T>) return Mixed<T>(count);
    std::vector<T> values(count);
    for (T& value : values)
      value = static_cast<T>(static_cast<float>((random_() % 2 == 0 ? 1 : -1) * (1 + Unit() / 8)));
    return values;
  }

  template <typename T>
  T Any() {
    constexpr float kInf = std::numeric_limits<float>::infinity();
    constexpr float kSpecial[] = {0,   0,      1,         1,     2,        0.5F,     3,    kInf,
                                  NAN, 1e-40F, 0x1p-126F, 65504, 0x1p-24F, 0x1p-70F, 3e38F};
    constexpr double kReach[] = {1.1, 4, 12, 110};
    const uint64_t choice = random_() % 8;
    const uint64_t bits = random_();
    T value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    if constexpr (std::is_same_v<T, bool>) {
      return bits % 2 == 0;
    } else if constexpr (std::is_integral_v<T>) {
      return choice < 3 ? value : static_cast<T>(static_cast<int>(bits % (choice < 6 ? 5 : 41)) - 2);
    } else {
      if (choice < 2) return value;
      const float special = kSpecial[bits % std::size(kSpecial)];
      if (choice == 2) return static_cast<T>(bits >> 63 != 0 ? -special : special);
      if (choice == 3) return static_cast<T>(static_cast<float>(static_cast<int>(bits % 49) - 24) / 2);
      return static_cast<T>(static_cast<float>(Unit() * kReach[choice - 4]));
    }
  }

  template <typename T>
  LocalTensor<T> Source(size_t count) {
    if constexpr (std::is_same_v<T, bool>) {
      std::vector<uint8_t> bytes(count);
      for (uint8_t& byte : bytes) byte = Any<bool>();
      return In(bytes).template ReinterpretCast<bool>();
    } else {
      return In(Mixed<T>(count));
    }
  }

  // A tensor for `count` results, with marked bytes after them.
  template <typename T>
  LocalTensor<T> Result(size_t count) {
    const LocalTensor<uint8_t> bytes = In(std::vector<uint8_t>(count * sizeof(T) + kMargin + 2 * kRepeatBytes, kMark));
    results_.emplace_back(reinterpret_cast<const char*>(bytes.operand().address), count * sizeof(T));
    return bytes.ReinterpretCast<T>();
  }

  // The bytes of all results. After each comes the number of bytes that the call wrote past it.
  std::string Outcome() const {
    std::string outcome;
    for (const std::string_view result : results_) {
      const std::string_view margin(result.data() + result.size(), kMargin);
      outcome.append(result).push_back(static_cast<char>(margin.find_last_not_of(kMark) + 1));
    }
    return outcome;
  }

 private:
  static constexpr char kMark = 0x5A;
  static constexpr size_t kMargin = 255;

  std::mt19937_64 random_;
  std::vector<std::string_view> results_;
};

struct Case {
  std::string_view call;  // As in the catalogue.
  DType type;             // Of the main source.
  std::string form;       // Its config, and whatever else tells it from the call's other cases.
  std::function<void(Trial&)> kernel;
};

using Cases = std::vector<Case>;

template <typename... Types, typename Visit>
void ForEachType(const Visit& visit) {
  (visit(Types{}), ...);
}

#define ASCSIM_INTEGERS int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t
#define ASCSIM_NUMBERS ASCSIM_INTEGERS, half, bfloat16_t, float

void AddElementwiseCases(Cases& cases);
void AddShapedCases(Cases& cases);
void AddSoftMaxCases(Cases& cases);
void AddNormCases(Cases& cases);
void AddSortCases(Cases& cases);
void AddQuantAndPadCases(Cases& cases);
void AddPolicyCases(Cases& cases);

}  // namespace ascsim::test
