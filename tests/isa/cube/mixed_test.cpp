// Mixed kernels, and the barriers and signals between their cores.
#include <mutex>
#include <set>

#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr size_t kSlot = 8;  // A block of int32.

TEST(MixedKernels, NumberTheirCoresByKind) {
  const auto cores_of = [](KernelType type) {
    std::mutex mutex;
    std::multiset<std::string> cores;
    Launch(Blocks(2, type), [&] {
      const std::lock_guard lock(mutex);
      cores.insert(std::string(ASCEND_IS_AIC ? "C" : "") + (ASCEND_IS_AIV ? "V" : "") + std::to_string(GetBlockIdx()) +
                   "." + std::to_string(GetSubBlockIdx()) + "/" + std::to_string(GetBlockNum() * GetTaskRatio()));
    });
    return cores;
  };
  EXPECT_THAT(cores_of(KernelType::kVector), ElementsAre("V0.0/2", "V1.0/2"));
  EXPECT_THAT(cores_of(KernelType::kCube), ElementsAre("C0.0/2", "C1.0/2"));
  EXPECT_THAT(cores_of(KernelType::kMix1To1), ElementsAre("C0.0/2", "C1.0/2", "V0.0/2", "V1.0/2"));
  EXPECT_THAT(cores_of(KernelType::kMix1To2), ElementsAre("C0.0/2", "C1.0/2", "V0.0/4", "V1.1/4", "V2.0/4", "V3.1/4"));
}

// Copies one slot of GM to another, through the memory that this kind of core has.
void CopySlot(const Gm<int32_t>& to, size_t to_slot, const Gm<int32_t>& from, size_t from_slot) {
  const LocalTensor<int32_t> local(ASCEND_IS_AIC ? TPosition::A1 : TPosition::VECCALC, 1024, kSlot);
  DataCopy(local, from.tensor()[from_slot * kSlot], kSlot);
  PipeBarrier<PIPE_ALL>();
  DataCopy(to.tensor()[to_slot * kSlot], local, kSlot);
  PipeBarrier<PIPE_ALL>();
}

// In two blocks of 1:2, cores 0 to 3 are vector cores and 4 and 5 cube cores.
size_t CoreNumber() { return GetBlockIdx() + (ASCEND_IS_AIC ? 4 : 0); }

// Every core publishes a slot, meets the others, and takes the slot of `source`, unless that is -1. Without the
// meeting they race.
void ExpectExchange(const std::array<int, 6>& source, const std::function<void()>& meet) {
  for (const uint32_t threads : {0, 1, 2}) {
    const Gm<int32_t> x(Iota<int32_t>(6 * kSlot));
    const Gm<int32_t> published(std::vector<int32_t>(6 * kSlot, -1));
    const Gm<int32_t> taken(std::vector<int32_t>(6 * kSlot, -1));
    LaunchConfig config = Blocks(2, KernelType::kMix1To2);
    config.run.threads = std::max(threads, 1U);
    const LaunchResult result = Launch(config, [&] {
      CopySlot(published, CoreNumber(), x, CoreNumber());
      if (threads > 0) meet();
      if (source[CoreNumber()] >= 0) CopySlot(taken, CoreNumber(), published, source[CoreNumber()]);
    });
    if (threads == 0) {
      EXPECT_THAT(result.diagnostics, testing::Contains(HasCode(Code::kCoreRace)));
      continue;
    }
    EXPECT_THAT(result.diagnostics, IsEmpty());
    for (size_t core = 0; core < 6; ++core) {
      EXPECT_EQ(taken.values()[core * kSlot], source[core] < 0 ? -1 : source[core] * static_cast<int>(kSlot));
    }
  }
}

template <uint8_t kMode>
void SetAndWait() {
  CrossCoreSetFlag<kMode, PIPE_MTE3>(3);
  CrossCoreWaitFlag(3);
}

TEST(MixedKernels, CrossCoreFlagsJoinTheCoresOfTheirMode) {
  ExpectExchange({3, 2, 1, 0, 5, 4}, SetAndWait<0>);
  ExpectExchange({1, 0, 3, 2, -1, -1}, [] {
    if ASCEND_IS_AIV
      SetAndWait<1>();
  });
  ExpectExchange({4, 4, 5, 5, 1, 2}, SetAndWait<2>);
  ExpectExchange({4, 4, 5, 5, 1, 2}, [] {
    NotifyEvent<PIPE_MTE3>(3);
    AscendC::WaitEvent(3);
  });
}

TEST(MixedKernels, SyncAllJoinsVectorCoresOrAllCores) {
  ExpectExchange({3, 2, 1, 0, -1, -1}, [] {
    if ASCEND_IS_AIV
      SyncAll();
  });
  ExpectExchange({5, 2, 4, 0, 3, 0}, [] { SyncAll<false>(); });
}

LocalTensor<int32_t> FlagScratch() { return {TPosition::VECCALC, 0, 5 * kSlot}; }

TEST(SoftwareSync, SyncAllJoinsTheCoresThatItIsToldOf) {
  const Gm<int32_t> flags(std::vector<int32_t>(4 * kSlot));
  ExpectExchange({3, 2, 1, 0, -1, -1}, [&] { SyncAll<false>(flags.tensor(), FlagScratch()); });
  ExpectExchange({2, 0, 1, -1, -1, -1}, [&] {
    if (CoreNumber() < 3) SyncAll<false>(flags.tensor(), FlagScratch(), 3);
  });
}

TEST(SoftwareSync, IbSetReleasesTheCoreThatWaitsForIt) {
  const Gm<int32_t> flags(std::vector<int32_t>(8 * kSlot));
  ExpectExchange({1, 2, 3, 0, -1, -1}, [&] {
    const auto self = static_cast<int32_t>(GetBlockIdx());
    IBSet<false>(flags.tensor(), FlagScratch(), self, 1);
    IBWait<false>(flags.tensor(), FlagScratch(), (self + 1) % 4, 1);
  });
}

TEST(SoftwareSync, AGroupBarrierHoldsItsWaitersForEveryArrival) {
  const Gm<uint8_t> flags(std::vector<uint8_t>(1024));
  ExpectExchange({-1, -1, 1, 0, -1, -1}, [&] {
    if ASCEND_IS_AIC
      return;
    GroupBarrier<PipeMode::MTE3_MODE> barrier(flags.address(), 2, 2);
    CoreNumber() < 2 ? barrier.Arrive(CoreNumber()) : barrier.Wait(CoreNumber() - 2);
  });
}

TEST(SoftwareSync, BlocksTakeTurnsInOrder) {
  const Gm<int32_t> flags(3 * kSlot);
  std::vector<int64_t> turns;
  const LaunchResult result = Launch(Blocks(3), [&] {
    InitDetermineComputeWorkspace(flags.tensor(), FlagScratch());
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(flags.tensor(), FlagScratch());
      turns.push_back(GetBlockIdx());
      NotifyNextBlock(flags.tensor(), FlagScratch());
    }
  });
  EXPECT_THAT(result.diagnostics, IsEmpty());
  EXPECT_THAT(turns, ElementsAre(0, 1, 2, 0, 1, 2));
}

TEST(SoftwareSync, AnAreaThatWasNotZeroedIsFound) {
  ExpectOnlyWhenFaulty(Code::kUninitialized, Severity::kWarning, "nothing has written", [](bool fixed) {
    const Gm<int32_t> zeros(std::vector<int32_t>(2 * kSlot));
    const Gm<int32_t> unwritten(2 * kSlot);
    return Launch(Blocks(2), [&] { BLAMED(SyncAll((fixed ? zeros : unwritten).tensor(), FlagScratch())); });
  });
  ExpectOnlyWhenFaulty(Code::kDeadlock, Severity::kFatal, "zeros", [](bool fixed) {
    const Gm<int32_t> flags(std::vector<int32_t>(kSlot, fixed ? 0 : 7));
    return Launch(Blocks(1), [&] {
      BLAMED(IBSet(flags.tensor(), FlagScratch(), 0, 0));
      IBWait(flags.tensor(), FlagScratch(), 0, 0);
    });
  });
}

TEST(SoftwareSync, AWaitForTheWrongEventIsADeadlock) {
  const Gm<int32_t> flags(std::vector<int32_t>(4 * kSlot));
  ExpectOnlyWhenFaulty(Code::kDeadlock, Severity::kFatal, "IBWait", Blocks(2), [&](bool fixed) {
    if (GetBlockIdx() == 0) return IBSet(flags.tensor(), FlagScratch(), 0, 1);
    BLAMED(IBWait(flags.tensor(), FlagScratch(), 0, fixed ? 1 : 0));
  });
}

}  // namespace
}  // namespace ascsim::test
