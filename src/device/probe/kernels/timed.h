// What the timing probes share: a loop that runs twice, of which the second run is timed.
#pragma once

#include "kernel_operator.h"
#include "timed_work.h"

namespace probe {

struct Loop {
  // Where a round reads or writes, in halves. Each block goes round a span of its own.
  __aicore__ inline uint64_t At(uint64_t round) const {
    return (AscendC::GetBlockIdx() * span + (round * bytes & (span - 1))) / 2;
  }

  uint64_t bytes;
  uint64_t span;  // A power of two.
  uint64_t rounds;
  uint64_t runs;
};

// Writes the ticks of the last run to the block's line of the results.
template <bool kWaits, class Work>
__aicore__ inline void Time(const Loop& loop, GM_ADDR results, Work& work) {
  int64_t start = 0;
  for (uint64_t run = 0; run < loop.runs; ++run) {
    AscendC::PipeBarrier<PIPE_ALL>();
    start = AscendC::GetSystemCycle();
    for (uint64_t round = 0; round < loop.rounds; ++round) {
      work.Round(loop.At(round), loop.bytes / 2);
      if constexpr (kWaits) AscendC::PipeBarrier<PIPE_ALL>();
    }
  }
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::GlobalTensor<int64_t> ticks;
  ticks.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(results) + AscendC::GetBlockIdx() * kWordsOfABlock);
  ticks.SetValue(0, AscendC::GetSystemCycle() - start);
  AscendC::DataCacheCleanAndInvalid<int64_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(ticks);
}

template <class Work>
__aicore__ inline void Time(const Loop& loop, bool waits, GM_ADDR results, Work& work) {
  waits ? Time<true>(loop, results, work) : Time<false>(loop, results, work);
}

}  // namespace probe
