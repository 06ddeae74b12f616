// What SIMT code asks of its core: blocks of threads, barriers, warp calls and atomics.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim::simt {

inline constexpr uint32_t kWarpSize = 32;

struct Extent {
  uint32_t x;
  uint32_t y;
  uint32_t z;
};

// Runs `body` once for each thread of one block, on the calling core. `declares_bound` says whether the body would call
// DeclareBound, if its function has one.
void RunThreads(Extent threads, void (*body)(void*), void* closure, bool declares_bound, Site site);

// In a pure SIMT launch, each core is told the launch's shape and then runs its block. Outside a kernel, the first does
// nothing.
void DeclareGrid(Extent blocks, Extent threads, Site site);
void RunBlockOfGrid(void (*body)(void*), void* closure);

// The first thread of a function with __launch_bounds__ or __maxnreg__ calls one of these.
void DeclareBound(int64_t threads, Site site);
void DeclareRegisters(int64_t registers, Site site);

uint32_t ThreadNumber();  // In its block.

void Barrier(Site site);
void Fence(bool reaches_other_blocks, Site site);

// Warp calls act on the lanes that reach them together.
enum class Shuffle : uint8_t { kFrom, kUp, kDown, kXor };
enum class Reduction : uint8_t { kSum, kMax, kMin };

struct Votes {
  uint32_t active;
  uint32_t yes;
};

Votes Vote(bool predicate, Site site);
uint64_t ShuffleInWarp(Shuffle shuffle, uint64_t bits, int64_t lane, int32_t width, Site site);
uint64_t ReduceInWarp(Reduction reduction, DType type, uint64_t bits, Site site);

enum class Update : uint8_t { kAdd, kSub, kMax, kMin, kInc, kDec, kAnd, kOr, kXor, kExchange, kCompareAndSwap };

struct Atomic {
  Update update;
  DType type;
  uint32_t elements;  // 2 for a pair of 16-bit floats.
  uint64_t value;
  uint64_t expected;
};

// Returns the old bits.
uint64_t UpdateAtomically(void* address, const Atomic& atomic, Site site);

void LoadUncached(void* to, const void* address, uint32_t bytes, Site site);

bool IsIn(Space space, const void* address);

// Where a thread is in its program, which tells the lanes of a warp when they are together again. ascsim's compiler
// adds one of these to each function that can lead to a warp call. A position grows along the function's text.
class Frame {
 public:
  Frame();
  ~Frame();
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  const Frame* const caller;
  uint32_t position = 0;
};

// One turn of a loop in such a function. At its end, a lane waits for those that are still inside it.
class Turn {
 public:
  Turn(Frame& frame, uint32_t begin, uint32_t end) : frame_(frame), begin_(begin), end_(end) {}
  ~Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  Frame& frame_;
  uint32_t begin_;
  uint32_t end_;
};

}  // namespace ascsim::simt
