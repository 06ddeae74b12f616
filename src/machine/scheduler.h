// Decides which cores run, and carries their signals.
//
// Each core has a round, which grows whenever it gives way: at a wait, past the round of those who signalled it. Cores
// run in the order of (round, index). With one thread that order is the serial schedule. With more, a core can ask
// for its turn, and then goes on only when no core before it has work left.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "machine/worker.h"

namespace ascsim {

// One completed meeting of cores: the nth on its channel. Observers join clocks by it.
struct SyncToken {
  uint64_t channel = 0;
  uint64_t generation = 0;

  auto operator<=>(const SyncToken&) const = default;
};

// Where tokens wait for a core.
struct Mailbox {
  static constexpr uint32_t kAnyCore = UINT32_MAX;

  uint32_t core = kAnyCore;
  uint64_t id = 0;

  auto operator<=>(const Mailbox&) const = default;
};

// When `senders` cores have each signalled on the channel once more, every receiver gets a token.
struct Signal {
  uint64_t channel = 0;
  uint32_t senders = 1;
  std::vector<Mailbox> receivers;
};

class Scheduler {
 public:
  using CoreBody = std::function<void(uint32_t core, LocalMemories& memories)>;

  // Only `resident` cores exist at a time: core i + resident starts when core i ends.
  Scheduler(uint32_t cores, uint32_t resident, uint32_t threads, CoreBody body);

  // Returns when no core can go on. Until then it calls `tick` once in each period.
  void Run(std::chrono::milliseconds period, const std::function<void()>& tick);

  // The rest is called by a core's body, with its own index.

  // Names the meeting that a signal will be part of, so that observers hear of it before any receiver can.
  SyncToken NextToken(uint32_t core, const Signal& signal);
  // A core that is far ahead of its receivers pauses here, so that their tokens do not pile up. Its round stays.
  void Post(uint32_t core, const Signal& signal, SyncToken token);

  // Gives way until a token is there. It returns nothing if none can ever come, and the core must then end.
  std::optional<SyncToken> Await(uint32_t core, Mailbox mailbox);

  // Returns false if the host has failed the launch, and the core must then end.
  bool GiveWay(uint32_t core);
  void AwaitTurn(uint32_t core);

 private:
  enum class State : uint8_t { kUnborn, kReady, kRunning, kAwaitingTurn, kFarAhead, kBlocked, kDone };

  struct Slot {
    State state = State::kUnborn;
    uint64_t round = 0;
    std::condition_variable* wake = nullptr;  // While its thread sleeps.
    std::optional<SyncToken> received;
  };

  struct Meeting {
    uint32_t arrived = 0;
    uint64_t round = 0;
  };

  using Key = std::pair<uint64_t, uint32_t>;
  using Lock = std::unique_lock<std::mutex>;

  void SetState(uint32_t core, State state, uint64_t round);
  void Deliver(Mailbox mailbox);
  void ResumeOneFarAhead();
  bool Start(uint32_t core);
  std::optional<uint32_t> NextToRun();
  std::optional<uint32_t> Dispatch(bool caller_is_free);
  void Sleep(Lock& lock, uint32_t core);
  void Work(uint32_t core, LocalMemories& memories);

  const uint32_t resident_;
  const uint32_t threads_;
  const CoreBody body_;

  std::mutex mutex_;
  std::condition_variable all_idle_;
  std::vector<Slot> slots_;
  std::set<Key> active_;  // Neither blocked nor done.
  std::set<Key> ready_;
  std::deque<uint32_t> far_ahead_;  // In the order in which they paused.
  uint32_t running_ = 0;
  uint32_t workers_ = 0;
  bool stuck_ = false;
  std::exception_ptr host_failure_;

  std::map<std::pair<uint64_t, uint32_t>, uint64_t> signals_sent_;  // By channel and sender.
  std::map<SyncToken, Meeting> meetings_;
  std::map<Mailbox, std::deque<std::pair<SyncToken, uint64_t>>> tokens_;  // With the round of their last sender.
  std::multimap<Mailbox, uint32_t> waiting_;
};

}  // namespace ascsim
