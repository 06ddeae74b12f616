// A call that follows one of its kind goes through the decode cache, which must change nothing but the time.
#include "machine/core.h"
#include "support/both_paths.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.
using ::testing::ElementsAre;
using Bytes = LocalTensor<uint8_t>;

// Writes down all that an observer can read in each plan.
class PlanWriter final : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core&) override { return std::make_unique<Watcher>(plans); }

  std::vector<std::string> plans;

 private:
  struct Watcher final : CoreObserver {
    explicit Watcher(std::vector<std::string>& plans) : plans(plans) {}

    void Before(const isa::Plan& plan) override {
      if (plan.pipe != Pipe::kVector) return;
      const uintptr_t ub = plan.bases[static_cast<size_t>(Space::kUb)];
      std::string text = fmt::format("{} {} scalar {} {} mask {} {}", plan.name(),
                                     plan.behaviour != nullptr ? plan.behaviour->name : "", int(plan.scalar.type),
                                     plan.scalar.bits, plan.registers.mask.Word(0), plan.registers.counter_mode);
      for (const isa::Access& x : plan.accesses) {
        text += fmt::format(" [{} {} {} {} {} {} {}]", int(x.kind), x.extent.begin - ub, x.extent.end - ub,
                            x.region.address - ub, x.region.bytes, x.region.rank, x.alignment);
      }
      plans.push_back(text);
    }

    std::vector<std::string>& plans;
  };
};

// Operands often overlap, in place and otherwise, and the modes change between calls of one kind.
void RandomCalls(const Bytes& all, uint64_t seed) {
  Dice dice(seed);
  for (int call = 0; call < 400; ++call) {
    const auto at = [&]<typename T>(T) { return all[32 * dice.Pick({0, 0, 1, 40, 80, 120})].ReinterpretCast<T>(); };
    const int count = dice.Pick({0, 1, 7, 64, 64, 128, 200});
    const auto f = at(0.0F);
    const auto h = at(half());
    switch (dice.Below(12)) {
      case 0: Add(f, at(0.0F), at(0.0F), count); break;
      case 1: Mul(h, at(half()), at(half()), count); break;
      case 2: Muls(h, at(half()), static_cast<float>(dice.Below(900)), count); break;
      case 3: Exp(f, at(0.0F), count); break;
      case 4: Duplicate(f, static_cast<float>(dice.Below(99999)), count); break;
      case 5: Cast(h, at(0.0F), dice.Below(2) == 0 ? RoundMode::CAST_RINT : RoundMode::CAST_FLOOR, count); break;
      case 6: Cast(f, at(half()), RoundMode::CAST_NONE, count); break;
      case 7: Cast(h, at(int32_t{}), RoundMode::CAST_NONE, count); break;
      case 8: ShiftRight(at(int32_t{}), at(int32_t{}), dice.Below(32), count); break;
      case 9: SetDeqScale(half(dice.Pick({1, 1, 3}))); break;
      case 10: SetSaturationFlag<SaturationMode::FLOAT>(dice.Below(4) == 0); break;
      default:  // It uses the mask register as the last call left it.
        Adds<float, false>(f, f, 1, MASK_PLACEHOLDER, 1, {});
        SetVectorMask<float>(3);
    }
  }
}

TEST(DecodeCache, GivesTheBytesPlansAndFindingsOfTheDefinitions) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const auto run = [&](bool fast_paths, bool watched) {
      const Gm<uint8_t> memory(Dice(seed).Numbers(DType::kFloat32, 1280, true).bytes());
      LaunchConfig config = watched ? Blocks(1) : Unchecked();
      config.run.fast_paths = fast_paths;
      const auto writer = std::make_shared<PlanWriter>();
      if (watched) config.run.observers = {writer};
      const LaunchResult result = Launch(config, [&] {
        const Bytes all = Load(memory);
        RandomCalls(all, seed);
        Store(memory, all);
      });
      EXPECT_TRUE(result.completed());
      return std::tuple(memory.values(), result.instructions, result.evidence, writer->plans,
                        Format(result.diagnostics));
    };
    for (const bool watched : {false, true}) EXPECT_EQ(run(true, watched), run(false, watched)) << "seed " << seed;
  }
}

TEST(DecodeCache, DoesNotExcuseALaterCall) {
  const auto after_a_good_call = [](int32_t offset, int32_t count) {
    const auto kernel = [&] {
      const auto x = Ub<float>(64);
      Abs(x, x, 64);
      Abs(x, x[offset], count);
    };
    return Launch(Unchecked(), kernel).diagnostics;
  };
  EXPECT_THAT(after_a_good_call(0, -1), ElementsAre(IsFatal(Code::kBadArgument, "the count")));
  EXPECT_THAT(after_a_good_call(0, 1 << 20), ElementsAre(IsFatal(Code::kOutOfBounds, "of UB")));
  EXPECT_THAT(after_a_good_call(-64, 64), ElementsAre(IsFatal(Code::kOutOfBounds, "of UB")));
}

TEST(DecodeCache, DoesNotExcuseALaterEvent) {
  const auto kernel = [] {
    SetFlag<HardEvent::V_MTE3>(7);
    SetFlag<HardEvent::V_MTE3>(8);
  };
  EXPECT_THAT(Launch(Unchecked(), kernel).diagnostics, ElementsAre(IsFatal(Code::kBadArgument, "the event id")));
}

}  // namespace
}  // namespace ascsim::test
