// Routine work gets no plan, and its logs are deferred. The full path is the oracle: it must find just the same.
#include <fmt/format.h>

#include <map>
#include <set>

#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kBufferBytes = 4096;

// A loop over random statements. Each has a line of its own, and moves on through its tensors at each turn.
class RandomLoop {
 public:
  RandomLoop(uint64_t seed, const Gm<float>& gm) : seed_(seed), gm_(gm.tensor()) {
    for (LocalTensor<float>& buffer : buffers_) buffer = Ub<float>(kBufferBytes / sizeof(float));
    for (size_t i = 0; i < buffers_.size(); ++i) DataCopy(buffers_[i], gm_, i == seed % 8 ? 256 : 1024);
    PipeBarrier<PIPE_ALL>();
  }

  void Run() {
    for (turn_ = 0; turn_ < 8; ++turn_) {
      Dice dice(seed_);
      for (uint32_t line = 1; line < 10; ++line) {
        const Site site("loop", line);
        dice.Below(3) > 0 ? Call(dice, site) : Move(dice, site);
        for (uint32_t events = dice.Below(4); events > 0; --events) Order(dice, site);
      }
    }
    PipeBarrier<PIPE_ALL>();
    for (size_t i = 0; i < buffers_.size(); ++i) DataCopy(gm_[1024 * (4 * GetBlockIdx() + i + 2)], buffers_[i], 1024);
  }

 private:
  // The largest step takes it out of its buffer in the end.
  LocalTensor<float> Tensor(Dice& dice) const {
    const LocalTensor<float>& buffer = buffers_[dice.Below(buffers_.size())];
    const uint32_t first = dice.Pick({0, 0, 0, 8, 64});
    return buffer[first + turn_ * dice.Pick({0, 0, 0, 8, 64, 64, 128})];
  }

  void Call(Dice& dice, Site site) const {
    const LocalTensor<float> z = Tensor(dice);
    const LocalTensor<float> x = dice.Below(4) == 0 ? z : Tensor(dice);
    const LocalTensor<float> y = Tensor(dice);
    std::array<uint64_t, 2> mask = dice.Mask(64);
    const uint8_t repeats = dice.Pick({1, 1, 2, 3});
    const auto block = [&] { return dice.Pick({1, 1, 1, 1, 0, 2}); };
    const auto repeat = [&] { return dice.Pick({8, 8, 8, 0, 1, 16}); };
    const BinaryRepeatParams binary = {block(), block(), block(), repeat(), repeat(), repeat()};
    const UnaryRepeatParams unary = {block(), block(), repeat(), repeat()};
    const int count = dice.Pick({1, 37, 64, 128, 200});
    const auto bits = y.ReinterpretCast<uint8_t>();
    switch (dice.Below(16)) {
      case 0: return Add(z, x, y, mask.data(), repeats, binary, site);
      case 1: return Max(z, x, y, count, site);
      case 2: return Muls(z, x, static_cast<float>(turn_ % 3), mask.data(), repeats, unary, site);
      case 3: return Duplicate(z, static_cast<float>(turn_), mask.data(), repeats, block(), repeat(), site);
      case 4: return Cast(z.ReinterpretCast<half>(), x, RoundMode::CAST_RINT, mask.data(), repeats, unary, site);
      case 5: return Cast(z, x.ReinterpretCast<half>(), RoundMode::CAST_NONE, count, site);
      case 6: return MulAddDst(z, x, y, mask.data(), repeats, binary, site);
      case 7: return Axpy(z, x, 2.0F, count, site);
      case 8: return WholeReduceSum(z, x, mask.data(), repeats, 1, block(), repeat(), site);
      case 9: return BlockReduceMax(z, x, repeats, mask.data(), 1, block(), repeat(), site);
      case 10: return Compare(z.ReinterpretCast<uint8_t>(), x, y, CMPMODE::LT, mask.data(), repeats, binary, site);
      case 11: return Select(z, bits, x, x, SELMODE::VSEL_TENSOR_TENSOR_MODE, mask.data(), repeats, binary, site);
      case 12: return Brcb(z, x, repeats, {block(), repeat()}, site);
      case 13: return Copy(z, x, mask.data(), repeats, {block(), block(), repeat(), repeat()}, site);
      case 14: return Exp<float, false>(z, x, MASK_PLACEHOLDER, repeats, unary, site);
      default:
        SetMaskCount(site);
        SetVectorMask<float, MaskMode::COUNTER>(0, count, site);
        Sub<float, false>(z, x, y, MASK_PLACEHOLDER, 1, binary, site);
        SetMaskNorm(site);
        ResetMask(site);
    }
  }

  void Move(Dice& dice, Site site) const {
    const LocalTensor<float> local = Tensor(dice);
    const GlobalTensor<float> global = gm_[1024 + 128 * dice.Below(4) + 8 * turn_ * dice.Below(2)];
    const uint32_t stride = dice.Pick({1, 2, 37});
    const uint32_t kind = dice.Below(6);
    if (kind < 2) return kind == 0 ? DataCopy(local, global, 64, site) : DataCopy(global, local, 64, site);
    for (uint32_t i = 0, count = dice.Pick({1, 40}); i < count; ++i) {
      const uint32_t at = i * stride % 101;
      const float value = kind % 2 == 0 ? local.GetValue(at, site) : global.GetValue(at, site);
      kind < 4 ? local.SetValue(at + 1, value, site) : global.SetValue(at + 1, value, site);
    }
  }

  static void Order(Dice& dice, Site site) {
    constexpr Pipe kPipes[] = {Pipe::kScalar, Pipe::kVector, Pipe::kVector, Pipe::kMte2, Pipe::kMte3};
    const Event event = {kPipes[dice.Below(5)], kPipes[dice.Below(5)]};
    if (dice.Below(4) == 0) return PipeBarrier<PIPE_ALL>(site);
    const uint32_t slip = dice.Below(60);
    if (slip != 0) SetEvent(event, 1, site);
    if (slip != 1) WaitEvent(event, 1, site);
  }

  uint64_t seed_;
  GlobalTensor<float> gm_;
  std::array<LocalTensor<float>, 4> buffers_;
  uint32_t turn_ = 0;
};

TEST(RoutineWork, GivesTheBytesAndFindingsOfTheFullPath) {
  std::map<Code, int> found;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const auto run = [&](bool fast_paths, bool check) {
      const Memory numbers = Dice(seed).Numbers(DType::kFloat32, 10240, false);
      std::vector<float> values(10240);
      std::memcpy(values.data(), numbers.bytes().data(), numbers.bytes().size());
      const Gm<float> gm(values);
      LaunchConfig config = Blocks(1 + seed / 2 % 2);
      config.auto_sync = seed % 2 == 0;
      config.run.threads = 1;
      config.run.fast_paths = fast_paths;
      config.run.check = check;
      const LaunchResult result = Launch(config, [&] { RandomLoop(seed, gm).Run(); });
      std::set<std::string> findings;
      for (const Diagnostic& one : result.diagnostics) {
        ++found[one.code];
        // Which lines a race between cores names depends on which records have replaced or absorbed others.
        findings.insert(one.code == Code::kCoreRace
                            ? "core-race"
                            : fmt::format("{} {} at line {} after line {}, {} times, {}", Name(one.code),
                                          int(one.severity), one.where.line,
                                          one.notes.empty() ? 0 : one.notes[0].where.line, one.count, one.context));
      }
      EXPECT_TRUE(result.completed()) << Format(result.diagnostics);
      const std::vector<uint8_t> bytes(gm.address(), gm.address() + numbers.bytes().size());
      return std::tuple(findings, result.instructions, result.evidence, bytes);
    };
    const auto expected = run(false, true);
    const auto checked = run(true, true);
    ASSERT_EQ(std::get<0>(checked), std::get<0>(expected)) << "seed " << seed;
    ASSERT_TRUE(checked == expected) << "seed " << seed;
    ASSERT_TRUE(std::get<3>(run(true, false)) == std::get<3>(expected)) << "seed " << seed;
  }
  for (const Code code : {Code::kPipeRace, Code::kCoreRace, Code::kOutOfBounds, Code::kOverlap, Code::kUninitialized,
                          Code::kEventMisuse, Code::kCacheLine}) {
    EXPECT_GT(found[code], 10) << Name(code);
  }
}

TEST(RoutineWork, StillFindsARaceWhenTheCacheHasBeenFull) {
  const Gm<float> gm(1024);
  const LaunchResult result = Launch(Blocks(1), [&] {
    const auto early = Ub<float>(64);
    const auto other = Ub<float>(1024);
    for (int i = 0; i < 4; ++i) Duplicate(early, 1.0F, 64, Site("early", 1 + i / 3));
    for (int i = 0; i < 3 * 1024; ++i) Duplicate(other, 2.0F, 1 + i / 3);
    DataCopy(gm.tensor(), early, 64);
  });
  ASSERT_THAT(result.diagnostics, ::testing::ElementsAre(::testing::Field(&Diagnostic::code, Code::kPipeRace)));
  EXPECT_EQ(result.diagnostics[0].notes.at(0).where.line, 2);
}

}  // namespace
}  // namespace ascsim::test
