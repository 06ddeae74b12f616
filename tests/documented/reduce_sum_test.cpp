// Only statistics of a 910B's output are published for this set: how far its row sums are from two NumPy references.
#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "numerics/spans.h"
#include "support/kernel.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

constexpr size_t kRowLength = 384;
constexpr size_t kRowsInBatch = 256;
constexpr size_t kRows = 64 * kRowsInBatch;

struct InputSet {
  const char* name;
  double bound;
  std::array<uint64_t, 4> generator;  // The state and the increment of NumPy's PCG64 for the set's seed.
};

constexpr InputSet kInputSets[] = {
    {"random_finite", 1, {0xC91428BBD23774B2, 0xE457E14D7B1092E6, 0xBD21E3942C58E8D4, 0xB8E03729F89E1077}},
    {"large_values", 1e4, {0x59CA1B893FDFFE08, 0x0E14FBF2035DCE6C, 0xF9253A9D7CBD922C, 0x06F8C3377BF6653F}},
};

std::vector<uint16_t> UniformHalves(const InputSet& set) {
  const auto wide = [](uint64_t high, uint64_t low) { return static_cast<unsigned __int128>(high) << 64 | low; };
  const auto multiplier = wide(0x2360ED051FC65DA4, 0x4385DF649FCCF645);
  const auto increment = wide(set.generator[2], set.generator[3]);
  auto state = wide(set.generator[0], set.generator[1]);
  std::vector<uint16_t> halves(kRows * kRowLength);
  for (uint16_t& bits : halves) {
    state = state * multiplier + increment;
    const auto folded = static_cast<uint64_t>(state >> 64 ^ state);
    const auto turn = static_cast<int>(state >> 122);
    const uint64_t random = folded >> turn | folded << (-turn & 63);
    bits = num::FromDouble(DType::kFloat16, -set.bound + 2 * set.bound * (static_cast<double>(random >> 11) * 0x1p-53));
  }
  return halves;
}

float NumPySum(const float* x, size_t count) {
  if (count > 128) return NumPySum(x, count / 2) + NumPySum(x + count / 2, count / 2);
  float r[8] = {};
  for (size_t i = 0; i < count; ++i) r[i % 8] += x[i];
  return ((r[0] + r[1]) + (r[2] + r[3])) + ((r[4] + r[5]) + (r[6] + r[7]));
}

std::map<std::string, std::vector<half>> References(const std::vector<uint16_t>& x) {
  const NumericModel model;
  std::vector<half> in_float(kRows);
  std::vector<half> in_half(kRows, 0);
  for (size_t row = 0; row < kRows; ++row) {
    float wide[kRowLength];
    num::ConvertSpan({DType::kFloat16, DType::kFloat32, Rounding::kNone}, wide, &x[row * kRowLength], kRowLength,
                     {&model});
    in_float[row] = NumPySum(wide, kRowLength);
  }
  std::vector<uint16_t> column(kRows);
  for (size_t i = 0; i < kRowLength; ++i) {
    const uint16_t* from = &x[i];
    uint16_t* to = column.data();
    for (size_t row = 0; row < kRows; ++row) to[row] = from[row * kRowLength];
    num::ApplySpan(num::BinaryOp::kAdd, DType::kFloat16, in_half.data(), in_half.data(), to, kRows, {&model});
  }
  return {{"fp32_accum", in_float}, {"fp16_path", in_half}};
}

std::vector<half> SimulatedSums(const std::vector<uint16_t>& halves) {
  const Gm<uint16_t> x(halves);
  const Gm<half> sums(kRows);
  Launch(Unchecked(), [&] {
    const auto row = Ub<half>(kRowLength);
    const auto work = Ub<half>(kRowLength);
    const auto results = Ub<half>(kRows);
    for (uint32_t i = 0; i < kRows; ++i) {
      AscendC::DataCopy(row, x.tensor().ReinterpretCast<half>()[i * kRowLength], kRowLength);
      AscendC::ReduceSum(results[i], row, work, kRowLength);
    }
    Store(sums, results);
  });
  return sums.values();
}

TEST(DeviceData, ReduceSumReproducesEveryPublishedStatistic) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path folder = SharedDir() / "data/device/reducesum-fp16-910b-stats";
  const nlohmann::json runs = nlohmann::json::parse(std::ifstream(folder / "device_stats.json")).at("runs");
  int compared = 0;
  for (const InputSet& set : kInputSets) {
    const std::vector<uint16_t> x = UniformHalves(set);
    const std::string recorded = ReadFile(folder / fmt::format("input_{}.bin", set.name));
    ASSERT_EQ(std::memcmp(x.data(), recorded.data(), recorded.size()), 0) << "the generator differs from NumPy's";
    const std::vector<half> sums = SimulatedSums(x);
    for (const auto& [name, reference] : References(x)) {
      std::map<std::string, float> statistics;
      for (size_t row = 0, batches = 1; batches <= 64; batches *= 2) {
        for (; row < batches * kRowsInBatch; ++row) {
          const float distance = std::abs(sums[row] - reference[row]);
          statistics["mismatch_count"] += distance > 0.01F ? 1 : 0;
          statistics["max_abs_diff"] = std::max(statistics["max_abs_diff"], distance);
          statistics["max_rel_diff"] =
              std::max(statistics["max_rel_diff"], distance / (std::abs(float{reference[row]}) + 1e-12F));
        }
        const std::string run = fmt::format("b{}_{}", batches, set.name);
        for (const auto& published : runs.at(run).at(name).items()) {
          if (published.value().is_null()) continue;
          EXPECT_EQ(statistics.at(published.key()), published.value().get<float>())
              << run << ' ' << name << ' ' << published.key();
          ++compared;
        }
      }
    }
  }
  EXPECT_EQ(compared, 56);
}

}  // namespace
}  // namespace ascsim::test
