#include "machine/scheduler.h"

#include <algorithm>

namespace ascsim {
namespace {

// A hardware flag counts only to 15, so a kernel that keeps to that never pauses.
constexpr uint64_t kMostSignalsAhead = 64;

}  // namespace

Scheduler::Scheduler(uint32_t cores, uint32_t resident, uint32_t threads, CoreBody body)
    : resident_(resident), threads_(threads), body_(std::move(body)), slots_(cores) {}

void Scheduler::Run(std::chrono::milliseconds period, const std::function<void()>& tick) {
  Lock lock(mutex_);
  for (uint32_t core = 0; core < std::min<size_t>(resident_, slots_.size()); ++core) SetState(core, State::kReady, 0);
  Dispatch(false);
  while (!all_idle_.wait_for(lock, period, [&] { return workers_ == 0; })) tick();
  if (host_failure_) std::rethrow_exception(host_failure_);
}

SyncToken Scheduler::NextToken(uint32_t core, const Signal& signal) {
  const Lock lock(mutex_);
  const uint32_t sender = signal.senders == 1 ? Mailbox::kAnyCore : core;
  return {signal.channel, signals_sent_[{signal.channel, sender}]++};
}

void Scheduler::Post(uint32_t core, const Signal& signal, SyncToken token) {
  Lock lock(mutex_);
  Meeting& meeting = meetings_[token];
  meeting.round = std::max(meeting.round, slots_[core].round);
  bool is_far_ahead = meetings_.contains({token.channel, token.generation - kMostSignalsAhead});
  if (++meeting.arrived >= signal.senders) {
    for (const Mailbox receiver : signal.receivers) {
      auto& tokens = tokens_[receiver];
      tokens.emplace_back(token, meeting.round);
      is_far_ahead |= tokens.size() > kMostSignalsAhead;
      Deliver(receiver);
    }
    meetings_.erase(token);
    Dispatch(false);
  }
  if (!is_far_ahead) return;
  SetState(core, State::kFarAhead, slots_[core].round);
  far_ahead_.push_back(core);
  Sleep(lock, core);
}

void Scheduler::ResumeOneFarAhead() {
  if (far_ahead_.empty()) return;
  SetState(far_ahead_.front(), State::kReady, slots_[far_ahead_.front()].round);
  far_ahead_.pop_front();
}

std::optional<SyncToken> Scheduler::Await(uint32_t core, Mailbox mailbox) {
  Lock lock(mutex_);
  slots_[core].received.reset();
  SetState(core, State::kBlocked, slots_[core].round);
  waiting_.emplace(mailbox, core);
  Deliver(mailbox);
  Sleep(lock, core);
  return slots_[core].received;
}

bool Scheduler::GiveWay(uint32_t core) {
  Lock lock(mutex_);
  SetState(core, State::kReady, slots_[core].round + 1);
  ResumeOneFarAhead();  // It may be the one that this core polls for.
  Sleep(lock, core);
  return host_failure_ == nullptr;
}

void Scheduler::AwaitTurn(uint32_t core) {
  Lock lock(mutex_);
  if (active_.begin()->second == core) return;
  SetState(core, State::kAwaitingTurn, slots_[core].round);
  Sleep(lock, core);
}

void Scheduler::SetState(uint32_t core, State state, uint64_t round) {
  Slot& slot = slots_[core];
  running_ -= slot.state == State::kRunning ? 1 : 0;
  active_.erase({slot.round, core});
  ready_.erase({slot.round, core});
  slot.state = state;
  slot.round = round;
  running_ += state == State::kRunning ? 1 : 0;
  if (state == State::kReady) ready_.insert({round, core});
  if (state != State::kBlocked && state != State::kDone) active_.insert({round, core});
}

void Scheduler::Deliver(Mailbox mailbox) {
  const auto tokens = tokens_.find(mailbox);
  const auto waiter = waiting_.lower_bound(mailbox);
  if (tokens == tokens_.end() || waiter == waiting_.end() || waiter->first != mailbox) return;
  const uint32_t core = waiter->second;
  const auto [token, round] = tokens->second.front();
  slots_[core].received = token;
  SetState(core, State::kReady, std::max(slots_[core].round, round) + 1);
  waiting_.erase(waiter);
  tokens->second.pop_front();
  if (tokens->second.empty()) tokens_.erase(tokens);
}

std::optional<uint32_t> Scheduler::NextToRun() {
  if (active_.empty() && !waiting_.empty()) {
    // Nobody is left to signal. The waiters wake up empty-handed, and end.
    stuck_ = true;
    for (const auto& [mailbox, core] : waiting_) SetState(core, State::kReady, slots_[core].round);
    waiting_.clear();
  }
  if (running_ >= threads_ || active_.empty()) return std::nullopt;
  if (const uint32_t first = active_.begin()->second; slots_[first].state == State::kAwaitingTurn) return first;
  if (ready_.empty() && running_ == 0) ResumeOneFarAhead();
  if (ready_.empty()) return std::nullopt;
  return ready_.begin()->second;
}

// A worker that has just finished a core takes a new one itself, which saves a switch and keeps its memories warm.
std::optional<uint32_t> Scheduler::Dispatch(bool caller_is_free) {
  std::optional<uint32_t> for_caller;
  while (const std::optional<uint32_t> core = NextToRun()) {
    Slot& slot = slots_[*core];
    SetState(*core, State::kRunning, slot.round);
    if (slot.wake != nullptr) {
      slot.wake->notify_one();
    } else if (caller_is_free && !for_caller) {
      for_caller = core;
    } else if (!Start(*core)) {
      break;
    }
  }
  return for_caller;
}

// Returns false if the core has to wait for the thread of one that is still running.
bool Scheduler::Start(uint32_t core) {
  const uint64_t round = slots_[core].round;
  try {
    if (host_failure_ == nullptr) {
      RunOnWorker([this, core](LocalMemories& memories) { Work(core, memories); },
                  [this] {
                    const Lock lock(mutex_);
                    if (--workers_ == 0) all_idle_.notify_one();
                  });
      ++workers_;
      return true;
    }
  } catch (...) {
    if (running_ > 1) {
      SetState(core, State::kReady, round);
      return false;
    }
    host_failure_ = std::current_exception();
  }
  SetState(core, State::kDone, round);
  return true;
}

void Scheduler::Sleep(Lock& lock, uint32_t core) {
  std::condition_variable wake;
  slots_[core].wake = &wake;
  Dispatch(false);
  wake.wait(lock, [&] { return slots_[core].state == State::kRunning; });
  slots_[core].wake = nullptr;
}

void Scheduler::Work(uint32_t core, LocalMemories& memories) {
  for (std::optional<uint32_t> next = core; next;) {
    core = *next;
    std::exception_ptr failure;
    try {
      body_(core, memories);
    } catch (...) {
      failure = std::current_exception();
    }
    const Lock lock(mutex_);
    if (failure) host_failure_ = std::move(failure);
    const uint64_t round = slots_[core].round;
    SetState(core, State::kDone, round);
    if (!stuck_ && host_failure_ == nullptr && core + resident_ < slots_.size())
      SetState(core + resident_, State::kReady, round);
    next = Dispatch(true);
  }
}

}  // namespace ascsim
