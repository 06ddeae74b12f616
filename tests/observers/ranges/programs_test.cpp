// Seeded programs of vector calls. Every intermediate result of a stand-in device has to lie in its range.
#include <random>

#include "observers/ranges/held.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): the steps are Ascend C.
using Floats = LocalTensor<float>;

constexpr int kLanes = 256;
constexpr int kSteps = 10;

// A step writes all of `z`, which may be `x` or `y`, and may use the spare tensors.
struct Operands {
  template <typename T>
  static LocalTensor<T> As(const Floats& tensor) {
    return tensor.ReinterpretCast<T>();
  }

  Floats z;
  Floats x;
  Floats y;
  Floats spare;
  Floats other;
  uint32_t choice;
};

struct NamedStep {
  const char* name;
  void (*run)(const Operands& o);
};

constexpr auto kHalves = &Operands::As<half>;
constexpr auto kWords = &Operands::As<int32_t>;
constexpr auto kShorts = &Operands::As<uint16_t>;
constexpr auto kBytes = &Operands::As<uint8_t>;

RoundMode ModeOf(const Operands& o) {
  constexpr RoundMode kModes[] = {RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL,
                                  RoundMode::CAST_ROUND, RoundMode::CAST_TRUNC};
  return kModes[o.choice % 5];
}

void CompareRounded(const Operands& o) {
  Cast(o.spare, o.x, RoundMode::CAST_RINT, kLanes);
  Compare(kBytes(o.other), o.choice % 12 < 6 ? o.spare : o.x, o.y, static_cast<CMPMODE>(o.choice % 6), kLanes);
}

// clang-format off
const NamedStep kNamedSteps[] = {
    {"Exp", [](const Operands& o) { Exp(o.z, o.x, kLanes); }},
    {"Ln", [](const Operands& o) { Ln(o.z, o.x, kLanes); }},
    {"Sqrt", [](const Operands& o) { Sqrt(o.z, o.x, kLanes); }},
    {"Rsqrt", [](const Operands& o) { Abs(o.z, o.x, kLanes); Rsqrt(o.z, o.z, kLanes); }},
    {"Reciprocal", [](const Operands& o) { Reciprocal(o.z, o.x, kLanes); }},
    {"cancel", [](const Operands& o) { Reciprocal(o.spare, o.x, kLanes); Mul(o.z, o.spare, o.x, kLanes); Adds(o.z, o.z, -1.0F, kLanes); Muls(o.z, o.z, -700.0F, kLanes); }},
    {"Add", [](const Operands& o) { Add(o.z, o.x, o.y, kLanes); }},
    {"Sub", [](const Operands& o) { Sub(o.z, o.x, o.y, kLanes); }},
    {"Mul", [](const Operands& o) { Mul(o.z, o.x, o.y, kLanes); }},
    {"Div", [](const Operands& o) { Div(o.z, o.x, o.y, kLanes); }},
    {"Max", [](const Operands& o) { Max(o.z, o.x, o.y, kLanes); }},
    {"Mins", [](const Operands& o) { Mins(o.z, o.x, 0.5F, kLanes); }},
    {"Abs", [](const Operands& o) { Abs(o.z, o.x, kLanes); }},
    {"LeakyRelu", [](const Operands& o) { LeakyRelu(o.z, o.x, -0.3F, kLanes); }},
    {"SubRelu", [](const Operands& o) { SubRelu(o.z, o.x, o.y, kLanes); }},
    {"Axpy", [](const Operands& o) { Axpy(o.z, o.x, -1.1F, kLanes); }},
    {"MulAddDst", [](const Operands& o) { MulAddDst(o.z, o.x, o.y, kLanes); }},
    {"FusedMulAdd", [](const Operands& o) { FusedMulAdd(o.z, o.x, o.y, kLanes); }},
    {"masked", [](const Operands& o) { const uint64_t mask[] = {0x9E3779B97F4A7C15 * (o.choice | 1), 0}; Mul(o.z, o.x, o.y, mask, 4, {1, 1, 1, 8, 8, 8}); }},
    {"accumulate", [](const Operands& o) { Adds(o.spare, o.x, 0.0F, kLanes); Add(o.z, o.spare, o.z, 60, 4, {1, 1, 1, 0, 8, 0}); }},
    {"integral", [](const Operands& o) { Cast(o.z, o.x, ModeOf(o), kLanes); }},
    {"half", [](const Operands& o) { Cast(kHalves(o.spare), o.x, ModeOf(o), kLanes); Sqrt(kHalves(o.spare), kHalves(o.spare), kLanes); Cast(o.z, kHalves(o.spare), RoundMode::CAST_NONE, kLanes); }},
    {"MulCast", [](const Operands& o) { Cast(kHalves(o.spare), o.x, ModeOf(o), kLanes); MulCast(kBytes(o.other), kHalves(o.spare), kHalves(o.spare), kLanes); Cast(kHalves(o.spare), kBytes(o.other), RoundMode::CAST_NONE, kLanes); Cast(o.z, kHalves(o.spare), RoundMode::CAST_NONE, kLanes); }},
    {"wrap", [](const Operands& o) { Cast(kWords(o.spare), o.x, ModeOf(o), kLanes); Muls(kWords(o.spare), kWords(o.spare), 0x30000001, kLanes); Cast(o.z, kWords(o.spare), RoundMode::CAST_RINT, kLanes); }},
    {"shifts", [](const Operands& o) { ShiftLeft(kWords(o.z), kWords(o.x), static_cast<int32_t>(o.choice % 12), kLanes); ShiftRight(kWords(o.z), kWords(o.z), 1, kLanes); }},
    {"scaled", [](const Operands& o) { SetDeqScale(half(-0.0137F)); Cast(kHalves(o.spare), kWords(o.x), RoundMode::CAST_NONE, kLanes); Cast(o.z, kHalves(o.spare), RoundMode::CAST_NONE, kLanes); }},
    {"halves of floats", [](const Operands& o) { Adds(Operands::As<int16_t>(o.z), Operands::As<int16_t>(o.x), int16_t{3}, 2 * kLanes); }},
    {"And", [](const Operands& o) { constexpr int32_t kMasks[] = {0x7FFFFFFF, INT32_MIN, -0x10000, 0x3F80FFFF}; Duplicate(kWords(o.spare), kMasks[o.choice % 4], kLanes); And(kShorts(o.z), kShorts(o.x), kShorts(o.spare), 2 * kLanes); }},
    {"Or", [](const Operands& o) { Or(kShorts(o.z), kShorts(o.x), kShorts(o.y), 2 * kLanes); }},
    {"Not", [](const Operands& o) { Not(kShorts(o.z), kShorts(o.x), 2 * kLanes); }},
    {"Select", [](const Operands& o) { CompareRounded(o); Select(o.z, kBytes(o.other), o.x, o.y, SELMODE::VSEL_TENSOR_TENSOR_MODE, kLanes); }},
    {"Select a scalar", [](const Operands& o) { CompareScalar(kBytes(o.other), o.x, 0.5F, CMPMODE::GT, kLanes); Not(kShorts(o.other), kShorts(o.other), kLanes / 16); Select(o.z, kBytes(o.other), o.y, 3.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, kLanes); }},
    {"is NaN", [](const Operands& o) { Compare(kBytes(o.other), o.x, o.x, CMPMODE::EQ, kLanes); Select(o.z, kBytes(o.other), o.y, 3.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, kLanes); }},
    {"GatherMask", [](const Operands& o) { CompareRounded(o); uint64_t kept = 0; Duplicate(o.spare, 1.0F, kLanes); GatherMask(o.spare, o.y, Operands::As<uint32_t>(o.other), true, kLanes, {1, 1, 8, 1}, kept); Adds(o.z, o.spare, 0.0F, kLanes); }},
    {"Gather", [](const Operands& o) { Cast(kWords(o.spare), o.x, ModeOf(o), kLanes); Maxs(kWords(o.spare), kWords(o.spare), 0, kLanes); Mins(kWords(o.spare), kWords(o.spare), kLanes - 1, kLanes); Muls(kWords(o.spare), kWords(o.spare), 4, kLanes); Gather(o.other, o.y, Operands::As<uint32_t>(o.spare), 0, kLanes); Adds(o.z, o.other, 0.0F, kLanes); }},
    {"sums", [](const Operands& o) { BlockReduceSum(o.spare, o.x, 4, 64, 1, 1, 8); Brcb(o.z, o.spare, 4, {1, 8}); }},
    {"extremes", [](const Operands& o) { o.choice % 2 == 0 ? WholeReduceMax(o.spare, o.x, 8, 32, 1, 1, 1) : WholeReduceMin(o.spare, o.x, 8, 32, 1, 1, 1); uint64_t kept = 0; GatherMask(o.z, o.spare, 1, false, 0, {1, 1, 8, 8}, kept); GatherMask(o.other, o.spare, 2, false, 0, {1, 1, 8, 8}, kept); Cast(o.z[32], kWords(o.other), RoundMode::CAST_RINT, 32); }},
    {"Sort32", [](const Operands& o) { CreateVecIndex(kWords(o.other), 0, 128); Sort32(o.spare, o.x, Operands::As<uint32_t>(o.other), 4); Extract(o.z, Operands::As<uint32_t>(o.other), o.spare, 4); Cast(o.z[128], kWords(o.other), RoundMode::CAST_RINT, 128); }},
    {"Sin", [](const Operands& o) { Sin(o.spare, o.x, kLanes); Adds(o.z, o.spare, 0.0F, kLanes); }},
    {"Tanh", [](const Operands& o) { Tanh(o.spare, o.x, kLanes); Adds(o.z, o.spare, 0.0F, kLanes); }},
};
// clang-format on

class Program {
 public:
  explicit Program(uint32_t seed) {
    std::mt19937 random(seed);
    for (int i = 0; i < 3 * kLanes; ++i) {
      constexpr float kSpecials[] = {0.0F, -0.0F, 1.0F, 0.5F, INFINITY, -INFINITY, NAN, 1e-40F, 3e38F, 2.0F};
      inputs_.push_back(i % 64 == 0 ? kSpecials[random() % 10] : static_cast<float>(random() % 8001) / 1000 - 3);
    }
    for (int i = 0; i < kSteps; ++i)
      choices_.push_back({static_cast<uint32_t>(random() % std::size(kNamedSteps)), static_cast<uint32_t>(random())});
  }

  const char* NameOf(int step) const { return kNamedSteps[choices_[step].first].name; }

  // The results are those of all the steps.
  Held Run(uint32_t seed) const {
    const Gm<float> x(inputs_);
    return RunWithRanges<float>(
        Blocks(1), std::vector<float>(size_t{kSteps} * kLanes),
        [&](const Gm<float>& results) {
          TPipe pipe;
          TBuf<TPosition::VECCALC> buffer;
          pipe.InitBuffer(buffer, 5 * kLanes * sizeof(float));
          const auto slot = [&](uint32_t i) { return buffer.Get<float>()[i * kLanes]; };
          DataCopy(slot(0), x.tensor(), 3 * kLanes);
          for (int i = 0; i < kSteps; ++i) {
            const auto [step, choice] = choices_[i];
            kNamedSteps[step].run(
                {slot(choice % 3), slot(choice / 3 % 3), slot(choice / 9 % 3), slot(3), slot(4), choice / 27});
            DataCopy(results.tensor()[i * kLanes], slot(choice % 3), kLanes);
          }
        },
        seed);
  }

 private:
  std::vector<float> inputs_;
  std::vector<std::pair<uint32_t, uint32_t>> choices_;
};

TEST(RangesOfPrograms, HoldEveryResultOfAStandInDevice) {
  const uint32_t seeds = EnvironmentVariable("ASCSIM_EXHAUSTIVE").empty() ? 300 : 20000;
  uint64_t different = 0;
  uint64_t narrow = 0;
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Program program(seed);
    const Held held = program.Run(seed);
    const auto step = static_cast<int>(held.its_position / kLanes);
    ASSERT_EQ(held.first_outside, "") << "seed " << seed << ", step " << step << ": " << program.NameOf(step);
    different += held.different;
    narrow += held.narrow;
  }
  // Whole intervals would hold anything.
  EXPECT_GT(different, seeds * 500);
  EXPECT_GT(narrow, different * 8 / 10);
}

}  // namespace
}  // namespace ascsim::test
