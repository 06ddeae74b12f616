#include "machine/simt/schedule.h"

#include <algorithm>
#include <utility>

#include "base/align.h"
#include "isa/threads.h"

// g++ takes the model from the definition.
__attribute__((tls_model("initial-exec"))) constinit thread_local ascsim::simt::Extent ascsim_place_of_thread{},
    ascsim_place_threads{}, ascsim_place_of_block{}, ascsim_place_blocks{};

namespace ascsim::simt {
namespace {

// A thread spins when its looks add up to the first number. Each adds 1, or the second if it is at the same address.
constexpr uint32_t kPatience = 4096;
constexpr uint32_t kRepeatedLook = 1024;

// Outermost first. A lane that has left a function comes after one that is still in it.
std::vector<uint32_t> PathTo(const Frame* frame) {
  std::vector<uint32_t> path = {UINT32_MAX};
  for (; frame != nullptr; frame = frame->caller) path.push_back(frame->position);
  std::ranges::reverse(path);
  return path;
}

bool IsSameLine(Site a, Site b) {
  return a.line() == b.line() && (a.file() == b.file() || std::string_view(a.file()) == b.file());
}

}  // namespace

__attribute__((tls_model("initial-exec"))) constinit thread_local const Frame* innermost_frame = nullptr;

[[gnu::always_inline]] inline void Schedule::StartThread() {
  thread_ = started_++;
  windows_.EndTurn();
  ascsim_place_of_thread = next_index_;
  if (++next_index_.x == shape_[0]) [[unlikely]] {
    next_index_.x = 0;
    if (++next_index_.y == shape_[1]) next_index_ = {0, 0, next_index_.z + 1};
  }
  body_(closure_);
}

void Schedule::Run(Extent threads, void (*body)(void*), void* closure) {
  body_ = body;
  closure_ = closure;
  shape_ = {static_cast<uint16_t>(threads.x), static_cast<uint16_t>(threads.y), static_cast<uint16_t>(threads.z)};
  count_ = threads.x * threads.y * threads.z;
  started_ = idle_rounds_ = 0;
  next_index_ = {};
  has_waited_ = has_sliced_ = has_turn_in_gm_ = false;
  is_slicing_ = count_ > 1;
  looks_.clear();
  ascsim_place_threads = threads;
  const Frame* const outer = std::exchange(innermost_frame, nullptr);
  order_.OnStart();
  while (started_ < count_ && !has_waited_) {
    last_thread_locked_ = false;
    StartThread();
  }
  if (has_waited_) Work();
  innermost_frame = outer;
  idle_fibers_.clear();
  fibers_.clear();
}

// On a stack that no thread uses. It returns, on the core's own stack, when all threads have ended.
void Schedule::Work() {
  for (;;) {
    const uint32_t next = NextThread();
    if (next == kNoThread) {
      if (fiber_ == &home_) return;
      SwitchTo(home_);
    } else if (next >= started_) {
      innermost_frame = nullptr;
      StartThread();
      idle_rounds_ = 0;
    } else {
      thread_ = next;
      idle_fibers_.push_back(fiber_);
      SwitchTo(*threads_[next].fiber);
    }
  }
}

void Schedule::WorkOnNewFiber() {
  try {
    Work();
  } catch (...) {
    failure_ = std::current_exception();
  }
  SwitchTo(home_);
  __builtin_unreachable();
}

[[gnu::always_inline]] inline void Schedule::SwitchTo(Fiber& next) {
  std::exchange(fiber_, &next)->SwitchTo(next);
  if (leaving_) [[unlikely]] {
    core_.Leave(*leaving_);
  }
  if (failure_) [[unlikely]] {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void Schedule::Abandon(CoreEnd::Kind kind) {
  if (fiber_ == &home_) return;
  leaving_ = kind;
  SwitchTo(home_);
}

void Schedule::PrepareToWait() {
  has_waited_ = true;
  threads_.resize(count_, {.site = Site()});
  warps_.assign(DivideUp(count_, kWarpSize), {});
  for (uint32_t thread = started_; thread < count_; ++thread)
    warps_[thread / kWarpSize].ready |= 1U << thread % kWarpSize;
  warp_ = thread_ / kWarpSize;
  if (last_thread_locked_) warps_[warp_].may_hold_lock = 1U << thread_ % kWarpSize;
}

void Schedule::Wait(uint32_t Warp::*state) {
  if (!has_waited_) PrepareToWait();
  const uint32_t me = thread_;
  warps_[me / kWarpSize].*state |= 1U << me % kWarpSize;
  Thread& thread = threads_[me];
  thread.fiber = fiber_;
  thread.frame = innermost_frame;
  thread.index = ascsim_place_of_thread;
  if (state == &Warp::ready) warp_ = 0;

  const uint32_t next = NextThread();
  if (next == me) return;
  if (next < started_) {
    thread_ = next;
    SwitchTo(*threads_[next].fiber);
  } else {
    warps_[warp_].ready |= 1U << next % kWarpSize;  // For Work to find again.
    if (idle_fibers_.empty()) {
      const auto work = [](void* self) { static_cast<Schedule*>(self)->WorkOnNewFiber(); };
      idle_fibers_.push_back(&fibers_.emplace_back(fibers_.size(), work, this));
    }
    Fiber& idle = *idle_fibers_.back();
    idle_fibers_.pop_back();
    SwitchTo(idle);
  }
  windows_.EndTurn();
  innermost_frame = thread.frame;
  ascsim_place_of_thread = thread.index;
}

// It is then no longer ready.
uint32_t Schedule::NextThread() {
  do {
    for (; warp_ < warps_.size(); ++warp_) {
      Warp& warp = warps_[warp_];
      if (warp.ready == 0 && warp.meeting != 0) EndMeeting(warp);
      if (warp.ready == 0) continue;
      const uint32_t lane = std::countr_zero(warp.ready);
      warp.ready &= warp.ready - 1;
      return warp_ * kWarpSize + lane;
    }
    warp_ = 0;
  } while (Wake(&Warp::sliced) || WakeSpinners() || EndBarrier());
  return kNoThread;
}

// Returns whether any thread was in that state.
bool Schedule::Wake(uint32_t Warp::*state) {
  uint32_t any = 0;
  for (Warp& warp : warps_) {
    any |= warp.*state;
    warp.ready |= std::exchange(warp.*state, 0);
  }
  return any != 0;
}

// ---- Warps

Meeting& Schedule::Meet(Rendezvous kind, uint64_t value, Site site) {
  AwaitTurn();
  if (!has_waited_) PrepareToWait();
  Thread& thread = threads_[thread_];
  thread.kind = kind;
  thread.value = value;
  thread.site = site;
  thread.place = uint64_t{site.line()} << 8 | static_cast<uint8_t>(kind);
  for (const Frame* frame = innermost_frame; frame != nullptr; frame = frame->caller)
    thread.place = (thread.place ^ thread.place >> 32) * 0x9E3779B97F4A7C15 + frame->position;
  Wait(&Warp::meeting);
  return warps_[thread_ / kWarpSize].last;
}

// Those that are furthest behind in the program, since the others are waiting for them to catch up.
uint32_t Schedule::EarliestLanes(uint32_t lanes) const {
  const Thread* const first = &threads_[size_t{warp_} * kWarpSize];
  const auto order = [](const Thread& thread) {
    return std::tuple(PathTo(thread.frame), thread.site.line(), thread.kind);
  };
  const Thread* earliest = nullptr;
  uint32_t chosen = 0;
  while (lanes != 0) {
    const Thread& leader = first[std::countr_zero(lanes)];
    uint32_t group = 0;
    ForEachLane(lanes, [&](uint32_t lane) { group |= first[lane].place == leader.place ? 1U << lane : 0; });
    lanes &= ~group;
    if (earliest != nullptr && order(*earliest) <= order(leader)) continue;
    earliest = &leader;
    chosen = group;
  }
  return chosen;
}

void Schedule::EndMeeting(Warp& warp) {
  const Thread* const first = &threads_[size_t{warp_} * kWarpSize];
  // A lane that spins has yet to come, unless it waits for one of these.
  uint32_t lanes = warp.spinning == 0 || is_stalled() ? warp.meeting : warp.meeting & warp.may_hold_lock;
  if (warp.spinning != 0) {
    ForEachLane(lanes,
                [&](uint32_t lane) { lanes &= first[lane].kind == Rendezvous::kExchange ? ~(1U << lane) : ~0U; });
  }
  if (lanes == 0) return;
  lanes = EarliestLanes(lanes);
  warp.meeting &= ~lanes;
  warp.ready = lanes;
  const Rendezvous kind = first[std::countr_zero(lanes)].kind;
  if (kind != Rendezvous::kRejoin) order_.OnMeeting(warp_, lanes);
  if (kind != Rendezvous::kExchange) return;
  warp.may_hold_lock &= ~lanes;
  warp.last.lanes = lanes;
  warp.last.result.reset();
  ForEachLane(lanes, [&](uint32_t lane) { warp.last.values[lane] = first[lane].value; });
}

// ---- Turns

void Schedule::EndSlice() {
  if (!is_slicing_) return;
  has_sliced_ = true;
  Wait(&Warp::sliced);
}

// The threads that have run ahead have done nothing that the others could tell.
void Schedule::AwaitTurn() {
  is_slicing_ = false;
  if (!std::exchange(has_sliced_, false)) return;
  Wake(&Warp::sliced);
  Wait(&Warp::ready);
}

void Schedule::AwaitTurnInGm() {
  AwaitTurn();
  if (!std::exchange(has_turn_in_gm_, true)) core_.machine().scheduler().AwaitTurn(core_.index());
}

void Schedule::OnChange(bool may_lock) {
  idle_rounds_ = 0;
  if (!looks_.empty()) looks_[thread_].impatience = 0;
  if (!may_lock) return;
  last_thread_locked_ = true;
  if (has_waited_) warps_[thread_ / kWarpSize].may_hold_lock |= 1U << thread_ % kWarpSize;
}

void Schedule::OnLook(uintptr_t address, bool in_gm) {
  looks_.resize(count_);
  Looks& looks = looks_[thread_];
  looks.impatience += std::exchange(looks.latest, address) == address ? kRepeatedLook : 1;
  if (looks.impatience < kPatience) return;
  looks.impatience = 0;
  spins_on_gm_ |= in_gm;
  AwaitTurn();
  Wait(&Warp::spinning);
}

bool Schedule::WakeSpinners() {
  if (std::ranges::all_of(warps_, [](const Warp& warp) { return warp.spinning == 0; })) return false;
  ++idle_rounds_;
  if (is_stalled()) {
    for (warp_ = 0; warp_ < warps_.size(); ++warp_) EndMeeting(warps_[warp_]);
    warp_ = 0;
  }
  if (std::exchange(spins_on_gm_, false)) {
    has_turn_in_gm_ = false;
    Machine& machine = core_.machine();
    if (machine.faulted() || !machine.scheduler().GiveWay(core_.index())) core_.Leave(CoreEnd::Kind::kFaulted);
  }
  return Wake(&Warp::spinning);
}

// ---- Barriers

void Schedule::Barrier(Site site) {
  if (!has_waited_) PrepareToWait();
  threads_[thread_].site = site;
  Wait(&Warp::at_barrier);
}

bool Schedule::EndBarrier() {
  const auto lowest = std::ranges::find_if(warps_, [](const Warp& warp) { return warp.at_barrier != 0; });
  if (lowest == warps_.end()) return false;
  if (core_.run_options().check) {
    const uint32_t first = (lowest - warps_.begin()) * kWarpSize + std::countr_zero(lowest->at_barrier);
    uint32_t arrived = 0;
    for (uint32_t warp = 0; warp < warps_.size(); ++warp) {
      ForEachLane(warps_[warp].at_barrier, [&](uint32_t lane) {
        arrived += IsSameLine(threads_[warp * kWarpSize + lane].site, threads_[first].site) ? 1 : 0;
      });
    }
    if (arrived < count_) ReportDivergence(first, arrived);
  }
  order_.OnBarrier();
  idle_rounds_ = 0;
  is_slicing_ = count_ > 1;
  for (Warp& warp : warps_) warp.may_hold_lock = 0;
  return Wake(&Warp::at_barrier);
}

// Whether the device waits for a thread that has returned is not known.
void Schedule::ReportDivergence(uint32_t first, uint32_t arrived) {
  const Site site = threads_[first].site;
  const auto waits = [&](uint32_t thread) {
    return (warps_[thread / kWarpSize].at_barrier >> thread % kWarpSize & 1) != 0;
  };
  uint32_t absent = kNoThread;
  for (uint32_t thread = count_; thread-- > 0;) {
    const bool is_elsewhere = waits(thread) && !IsSameLine(threads_[thread].site, site);
    if (is_elsewhere || (!waits(thread) && (absent == kNoThread || !waits(absent)))) absent = thread;
  }
  const uint32_t running = std::exchange(thread_, first);
  const Site other = waits(absent) ? threads_[absent].site : Site();
  const FindingKind kind = {Code::kDivergentBarrier, waits(absent) ? Severity::kError : Severity::kWarning, site,
                            other};
  core_.Report(kind, [&](Diagnostic& found) {
    const std::string name = isa::NameOfThread(absent, shape_);
    found.text = fmt::format("only {} of the block's {} threads reach this barrier: {} {}", arrived, count_, name,
                             waits(absent) ? "waits at another" : "has returned");
    if (waits(absent)) found.notes.push_back({LineOf(other), name + " waits here"});
    found.help = "let every thread reach the barrier, and keep only its work under the condition";
  });
  thread_ = running;
}

}  // namespace ascsim::simt
