// The order in which the threads of one block run.
//
// A thread runs until it ends or waits, and then the lowest one that can go on takes over. So a warp runs until all its
// lanes have ended or are at a barrier. Only a thread that waits keeps a stack: the next one then starts on a new
// fiber.
#pragma once

#include <deque>
#include <exception>
#include <optional>
#include <vector>

#include "machine/core.h"
#include "machine/simt/fiber.h"
#include "machine/simt/thread_order.h"

// The facade declares these as threadIdx, blockDim, blockIdx and gridDim.
extern "C" {
__attribute__((tls_model("initial-exec"))) extern constinit thread_local ascsim::simt::Extent ascsim_place_of_thread,
    ascsim_place_threads, ascsim_place_of_block, ascsim_place_blocks;
}

namespace ascsim::simt {

__attribute__((tls_model("initial-exec"))) extern constinit thread_local const Frame* innermost_frame;

// Why lanes wait for each other.
enum class Rendezvous : uint8_t {
  kLockStep,  // Before a volatile access.
  kRejoin,    // At the end of a loop's turn.
  kFence,
  kExchange,  // A vote, a shuffle or a reduction.
};

// What the lanes of one warp call have brought.
struct Meeting {
  uint32_t lanes = 0;
  std::array<uint64_t, kWarpSize> values{};
  std::optional<uint64_t> result;  // For the first lane that works it out.
};

class Schedule {
 public:
  Schedule(Core& core, ThreadOrder& order, Windows& windows) : core_(core), order_(order), windows_(windows) {}

  void Run(Extent threads, void (*body)(void*), void* closure);

  // The rest is called by the thread that runs.

  uint32_t thread() const { return thread_; }
  uint32_t count() const { return count_; }
  const std::array<uint16_t, 3>& threads() const { return shape_; }

  void Barrier(Site site);
  Meeting& Meet(Rendezvous kind, uint64_t value, Site site);

  // In a loop with the block's size as its stride, each thread would walk through whole tensors on its own. So threads
  // take turns, for as long as no result can depend on that.
  void EndSlice();

  // Before anything whose result depends on the order of threads. It returns when the slices have been made up for.
  void AwaitTurn();
  // As that, and also in the serial schedule of the cores.
  void AwaitTurnInGm();

  // After an atomic or a volatile access. A thread that only ever looks is waiting, and has to let the others run.
  void OnChange(bool may_lock);
  void OnLook(uintptr_t address, bool in_gm);

  // Whether threads have only spun for many rounds. They may then be waiting for a lane that waits for them.
  bool is_stalled() const { return idle_rounds_ > 64; }

  // See RunningThreads.
  void Abandon(CoreEnd::Kind kind);

 private:
  static constexpr uint32_t kNoThread = UINT32_MAX;

  struct Thread {
    Fiber* fiber;
    Extent index;
    Rendezvous kind;
    const Frame* frame;
    uint64_t place;  // A hash of the frames and the call at which it waits.
    uint64_t value;
    Site site;
  };

  struct Looks {
    uintptr_t latest;
    uint32_t impatience;
  };

  // One bit for each lane. A lane that runs, or has ended, is in none.
  struct Warp {
    uint32_t ready = 0;
    uint32_t sliced = 0;
    uint32_t meeting = 0;
    uint32_t spinning = 0;
    uint32_t at_barrier = 0;
    uint32_t may_hold_lock = 0;
    Meeting last;
  };

  void StartThread();
  void Work();
  [[noreturn]] void WorkOnNewFiber();
  void SwitchTo(Fiber& next);
  void Wait(uint32_t Warp::*state);
  void PrepareToWait();
  uint32_t NextThread();
  bool Wake(uint32_t Warp::*state);
  void EndMeeting(Warp& warp);
  uint32_t EarliestLanes(uint32_t lanes) const;
  bool WakeSpinners();
  bool EndBarrier();
  void ReportDivergence(uint32_t first, uint32_t arrived);

  Core& core_;
  ThreadOrder& order_;
  Windows& windows_;
  void (*body_)(void*) = nullptr;
  void* closure_ = nullptr;
  std::array<uint16_t, 3> shape_{};
  uint32_t count_ = 0;
  uint32_t started_ = 0;
  Extent next_index_{};
  uint32_t thread_ = 0;

  bool has_waited_ = false;  // Until then, the next two are not kept.
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  uint32_t warp_ = 0;

  bool is_slicing_ = false;
  bool has_sliced_ = false;
  bool has_turn_in_gm_ = false;
  bool spins_on_gm_ = false;
  bool last_thread_locked_ = false;  // Before the first wait.
  std::vector<Looks> looks_;         // By thread.
  uint32_t idle_rounds_ = 0;

  Fiber home_;
  Fiber* fiber_ = &home_;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_fibers_;
  std::optional<CoreEnd::Kind> leaving_;
  std::exception_ptr failure_;
};

}  // namespace ascsim::simt
