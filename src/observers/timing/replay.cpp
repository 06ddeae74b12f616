// The scalar pipe issues a core's steps into the queues of the other pipes, which each work in order. Only what cores
// share has to be taken in the order of time. So a core runs on by itself until all its pipes stand at a transfer or
// wait for one, and the earliest transfer of all cores comes next.
#include "observers/timing/replay.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>

#include "base/fail.h"
#include "observers/timing/gm_path.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kQueueDepth = 64;  // Assumed.
constexpr uint32_t kKeptReplies = 256;
constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr double kLanesOfAVectorCall = 64;

// A flag that is up, or that a pipe will raise.
struct Raised {
  Moment when;
  double last_start = 0;  // Of the pipe's last work before it.
  bool is_up = false;
};

struct Entry {
  Step step;
  Moment issued;  // Once it has left the queue: when that was.
  Pooled<Raised> flag;
};

struct PipeState {
  bool empty() const { return pushed == popped; }
  Entry& head() { return queue[popped % kQueueDepth]; }

  std::array<Entry, kQueueDepth> queue;
  uint32_t pushed = 0;
  uint32_t popped = 0;
  Moment free;        // For the next entry.
  Moment done;        // All results are there.
  Moment least_done;  // Of the next work.
  double last_start = 0;
};

struct CoreState {
  CoreState(const Recording& recording, uint32_t index)
      : index(index),
        own(recording.spool, recording.cores[index].own),
        served(recording.spool, recording.cores[index].served),
        has_run(recording.lines.size()) {}

  PipeState& scalar() { return pipes[0]; }

  uint32_t index;
  StepReader own;
  StepReader served;
  std::vector<uint8_t> has_run;  // By line.
  StepReader* source = &own;
  const Step* next = nullptr;  // Read, and not yet issued.
  std::array<PipeState, kPipeCount> pipes;
  uint32_t waiting_pipes = 0;  // A bit for each whose queue has entries.
  std::vector<Pooled<Raised>> flags;
  // By line and turn: with one more buffer, the next round waits for these.
  std::map<std::pair<uint32_t, uint64_t>, Pooled<Raised>> held_flags;
  double share = 1;   // Of each step's time that is left under the change.
  uint64_t turn = 0;  // Tells its present entry in the agenda from stale ones.
  bool has_ended = false;

  CoreState* server = nullptr;
  CoreState* client = nullptr;  // Whose request it is serving.
  std::vector<CoreState*> clients;
  std::deque<Moment> requests;
  std::vector<Moment> replies;  // The last few.
  uint64_t replied = 0;
};

struct Meeting {
  Moment when;
  uint32_t signals = 0;
  uint32_t waits = 0;
  std::vector<uint32_t> waiting;
};

// The next thing of a core that has to wait for its turn: a pipe's transfer, or a client's request.
struct Turn {
  double time = kNever;
  uint32_t pipe = 0;
  CoreState* client = nullptr;
};

class Replayer {
 public:
  Replayer(const Recording& recording, const Request& request, L2Cache& cache)
      : recording_(recording),
        request_(request),
        costs_(request.costs),
        change_(request.change),
        gm_(request, cache, outcome_),
        path_(recording.lines.size()),
        cores_of_a_block_(recording.CoresOfABlock()),
        cores_(recording.cores.size()) {
    outcome_.cores.resize(cores_.size());
    outcome_.lines.resize(recording.lines.size());
    outcome_.allocations.resize(recording.allocations.size());
  }

  Outcome Run() {
    const size_t resident = std::min<size_t>(cores_.size(), size_t{recording_.resident_blocks} * cores_of_a_block_);
    for (uint32_t first = 0; first < resident; first += cores_of_a_block_) StartBlock(first, {});
    for (;;) {
      while (!woken_.empty()) {
        const uint32_t index = woken_.front();
        woken_.pop_front();
        if (cores_[index]) Advance(*cores_[index]);
      }
      if (agenda_.empty()) break;
      const auto [time, index, turn] = agenda_.top();
      agenda_.pop();
      if (!cores_[index] || cores_[index]->turn != turn) continue;
      Take(*cores_[index], NextTurn(*cores_[index]));
      Advance(*cores_[index]);
    }
    if (ended_ != cores_.size()) Fail("timing cannot follow how these cores wait for each other");
    outcome_.end = last_.time;
    if (request_.follows_path) outcome_.path = path_.SharesUpTo(last_);
    return std::move(outcome_);
  }

 private:
  void Extend(Moment& moment, uint32_t line, bool is_issue = false, double idle = 0) {
    if (request_.follows_path) path_.Extend(moment, line, is_issue, idle);
  }

  void Show(const CoreState& core, Pipe pipe, uint32_t line, double start, double end) {
    if (end <= start) return;
    ++outcome_.slices;
    if (request_.on_slice) request_.on_slice(core.index, pipe, line, start, end);
  }

  void StartBlock(uint32_t first, const Moment& start) {
    for (uint32_t index = first; index < first + cores_of_a_block_; ++index) {
      CoreState& core = *(cores_[index] = std::make_unique<CoreState>(recording_, index));
      if (change_.doubles_vector_cores && recording_.cores[index].identity.kind == CoreKind::kVector) core.share = 0.5;
      if (!core.served.empty()) {
        core.server = cores_[first].get();
        core.server->clients.push_back(&core);
        core.replies.resize(kKeptReplies);
      }
      outcome_.cores[index].start = start.time;
      Moment& now = core.scalar().free = start;
      Extend(now, kStartOfCore, true);
      Issue(core, kStartOfCore, costs_[Cost::kCoreStart] * costs_[Cost::kClock]);
      woken_.push_back(index);
    }
  }

  void End(CoreState& core) {
    core.has_ended = true;
    ++ended_;
    for (const PipeState& pipe : core.pipes) core.scalar().free.Reach(pipe.done);
    outcome_.cores[core.index].end = core.scalar().free.time;
    last_.Reach(core.scalar().free);
    const uint32_t first = core.index / cores_of_a_block_ * cores_of_a_block_;
    const std::span block(cores_.data() + first, cores_of_a_block_);
    if (!std::ranges::all_of(block, &CoreState::has_ended)) return;
    Moment end;
    for (std::unique_ptr<CoreState>& member : block) end.Reach(std::exchange(member, nullptr)->scalar().free);
    const uint64_t next = first + uint64_t{recording_.resident_blocks} * cores_of_a_block_;
    if (next < cores_.size()) StartBlock(next, end);
  }

  void Issue(CoreState& core, uint32_t line, double cycles) {
    Moment& now = core.scalar().free;
    Show(core, Pipe::kScalar, line, now.time, now.time + cycles);
    now.time += cycles;
    outcome_.cores[core.index].busy[0] += cycles;
    outcome_.lines[line].issue += cycles;
  }

  double FixedShare(const Step& step) const {
    return change_.fixed_shares.empty() ? 1 : change_.fixed_shares[step.line];
  }

  Pooled<Raised> FlagOf(CoreState& core, const Step& step) {
    if (core.flags.size() <= step.id) core.flags.resize(step.id + 1);
    if (step.action == Action::kSet) return core.flags[step.id] = flags_.Make();
    Pooled<Raised> flag = std::move(core.flags[step.id]);
    if (change_.adds_buffers && step.Has(Step::kReusesBuffer))
      std::swap(flag, core.held_flags[{step.line, step.value}]);
    return flag;
  }

  // Returns whether it issued anything.
  bool IssueSteps(CoreState& core) {
    bool has_issued = false;
    for (; core.scalar().empty(); core.next = nullptr, has_issued = true) {
      if (core.next == nullptr) {
        if (core.source->empty()) break;
        core.next = &core.source->Read();
      }
      const Step& step = *core.next;
      if (step.action == Action::kEndOfRequest) {
        core.source = &core.own;
        continue;
      }
      if (step.action == Action::kBarrier && !change_.dropped_barriers.empty() && change_.dropped_barriers[step.line])
        continue;
      const auto index = static_cast<uint32_t>(step.pipe);
      PipeState& pipe = core.pipes[index];
      if (pipe.pushed - pipe.popped == kQueueDepth) break;
      Entry& entry = pipe.queue[pipe.pushed % kQueueDepth];
      Moment& now = core.scalar().free;
      now.Reach(entry.issued);
      double cycles = costs_[step.issue] * step.calls * core.share * FixedShare(step);
      if (change_.vectorizes && step.Has(Step::kOnElements)) cycles /= kLanesOfAVectorCall;
      if (cycles > 0) Extend(now, step.line, true);
      Issue(core, step.line, cycles);
      LineTimes& line = outcome_.lines[step.line];
      line.count += step.calls;
      line.cores += core.has_run[step.line] == 0 ? 1 : 0;
      core.has_run[step.line] = 1;
      line.is_on_elements |= step.Has(Step::kOnElements);
      if (step.action == Action::kWork && step.pipe == Pipe::kScalar) continue;
      entry.step = step;
      entry.issued = now;
      if (step.action == Action::kSet || step.action == Action::kWait) entry.flag = FlagOf(core, step);
      if (step.action == Action::kReply) entry.step.id = core.client->index;
      ++pipe.pushed;
      core.waiting_pipes |= 1U << index;
      if (pipe.pushed - pipe.popped == 1) Drain(core, index);
    }
    return has_issued;
  }

  // Returns whether an entry left the queue.
  bool Drain(CoreState& core, uint32_t index) {
    PipeState& pipe = core.pipes[index];
    const uint32_t before = pipe.popped;
    while (!pipe.empty() && Try(core, pipe, pipe.head())) ++pipe.popped;
    if (pipe.empty()) core.waiting_pipes &= ~(1U << index);
    return pipe.popped != before;
  }

  void Advance(CoreState& core) {
    if (core.has_ended) return;
    for (bool moves = true; moves;) {
      moves = IssueSteps(core);
      for (uint32_t pipes = core.waiting_pipes; pipes != 0; pipes &= pipes - 1)
        moves |= Drain(core, std::countr_zero(pipes));
    }
    if (const double time = NextTurn(core).time; time != kNever) return agenda_.emplace(time, core.index, ++core.turn);
    const auto is_served = [](const CoreState* client) { return client->served.empty(); };
    if (core.waiting_pipes == 0 && core.own.empty() && std::ranges::all_of(core.clients, is_served)) End(core);
  }

  static Turn NextTurn(CoreState& core) {
    Turn turn;
    for (uint32_t pipes = core.waiting_pipes; pipes != 0; pipes &= pipes - 1) {
      const auto index = static_cast<uint32_t>(std::countr_zero(pipes));
      PipeState& pipe = core.pipes[index];
      const double time = std::max(pipe.free.time, pipe.head().issued.time);
      if (pipe.head().step.action == Action::kTransfer && time < turn.time) turn = {time, index};
    }
    if (core.clients.empty() || core.source != &core.own || !core.own.empty() || !core.scalar().empty()) return turn;
    CoreState* first = nullptr;
    for (CoreState* client : core.clients) {
      if (!client->requests.empty() && (first == nullptr || client->requests[0].time < first->requests[0].time))
        first = client;
    }
    const double time = first != nullptr ? std::max(first->requests[0].time, core.scalar().free.time) : kNever;
    return time < turn.time ? Turn{time, 0, first} : turn;
  }

  void Take(CoreState& core, const Turn& turn) {
    if (turn.client != nullptr) {
      core.scalar().free.Reach(turn.client->requests.front());
      turn.client->requests.pop_front();
      core.client = turn.client;
      core.source = &turn.client->served;
      return;
    }
    PipeState& pipe = core.pipes[turn.pipe];
    Transfer(core, pipe, pipe.head());
    ++pipe.popped;
    Drain(core, turn.pipe);
  }

  // The pipe starts the entry's work now, and is free again after `held` cycles.
  void Occupy(CoreState& core, PipeState& pipe, Entry& entry, double held, double until_done) {
    const Step& step = entry.step;
    Moment& now = pipe.free;
    entry.issued = now;
    Extend(now, step.line);
    const double begin = std::max(now.time, pipe.done.time);
    if (now.time + until_done > pipe.done.time) pipe.done = {now.time + until_done, now.cause};
    if (pipe.least_done.time > pipe.done.time) pipe.done = pipe.least_done;
    pipe.last_start = now.time;
    now.time += held;
    outcome_.cores[core.index].busy[static_cast<size_t>(step.pipe)] += pipe.done.time - begin;
    outcome_.lines[step.line].busy += pipe.done.time - begin;
    Show(core, step.pipe, step.line, begin, pipe.done.time);
  }

  void Work(CoreState& core, PipeState& pipe, Entry& entry) {
    const Step& step = entry.step;
    const double work = step.rate != Cost::kNone ? step.amount / costs_[step.rate] : step.amount;
    const double held =
        (costs_[step.head] * FixedShare(step) + work + (change_.drops_bank_conflicts ? 0 : step.stall)) * core.share;
    if (step.rate == Cost::kNone) outcome_.cores[core.index].arithmetic += work;
    outcome_.lines[step.line].stall += step.stall;
    // The profiler does not count this as busy.
    if (step.Has(Step::kSetsMask)) pipe.free.time += costs_[Cost::kMaskSetting] * core.share * FixedShare(step);
    Occupy(core, pipe, entry, held, held + costs_[step.latency]);
  }

  void Transfer(CoreState& core, PipeState& pipe, Entry& entry) {
    const Step& step = entry.step;
    pipe.free.Reach(entry.issued);
    const double vectorized = change_.vectorizes && step.Has(Step::kOnElements) ? kLanesOfAVectorCall : 1;
    const auto [held, until_done] =
        gm_.Transfer(step, core.index, pipe.free.time, core.share, FixedShare(step) * core.share / vectorized);
    Occupy(core, pipe, entry, held, until_done);
  }

  bool GuardsBuffer(const Step& step) const {
    return step.action == Action::kMeet && recording_.lines[step.line].guards_buffer == true;
  }

  // The pipe goes on `delay` after the moment, unless it is past that.
  void Await(PipeState& pipe, const Step& step, const Moment& moment, double delay) {
    const double idle = moment.time + delay - pipe.free.time;
    if (idle <= 0) return;
    if (step.Has(Step::kReusesBuffer) || GuardsBuffer(step)) outcome_.lines[step.line].reuse_wait += idle;
    if (step.action == Action::kBarrier) outcome_.lines[step.line].barrier_wait += idle;
    pipe.free = moment;
    Extend(pipe.free, step.line, false, idle);
    pipe.free.time += delay;
  }

  static Moment AfterWorkOf(const PipeState& pipe) { return pipe.done.time > pipe.free.time ? pipe.done : pipe.free; }

  bool TryWait(PipeState& pipe, Entry& entry) {
    if (!entry.flag) return true;
    const Raised& flag = *entry.flag.get();
    if (!flag.is_up) return false;
    if (entry.step.Has(Step::kByUnitFlag)) {
      Await(pipe, entry.step, {std::min(flag.last_start, flag.when.time), flag.when.cause}, 0);
      pipe.least_done = flag.when;
    } else {
      Await(pipe, entry.step, flag.when, costs_[Cost::kEvent] * FixedShare(entry.step));
    }
    return true;
  }

  bool TryBarrier(CoreState& core, PipeState& pipe, const Step& step) {
    if (step.pipe == Pipe::kScalar && core.waiting_pipes != 1) return false;
    // Kernels with a barrier after each Mmad are measured to lose nothing by it.
    Moment end = step.pipe == Pipe::kMatrix ? pipe.free : pipe.done;
    for (size_t other = 1; step.pipe == Pipe::kScalar && other < kPipeCount; ++other)
      end.Reach(AfterWorkOf(core.pipes[other]));
    Await(pipe, step, end, 0);
    return true;
  }

  void Signal(const PipeState& pipe, const Step& step) {
    Meeting& meeting = meetings_[{step.id, step.value}];
    meeting.when.Reach(AfterWorkOf(pipe));
    if (++meeting.signals < recording_.channels[step.id].senders) return;
    woken_.insert(woken_.end(), meeting.waiting.begin(), meeting.waiting.end());
  }

  bool TryMeet(const CoreState& core, PipeState& pipe, const Step& step) {
    const bool lags = change_.adds_buffers && GuardsBuffer(step);
    if (lags && step.value == 0) return true;
    const auto entry = meetings_.try_emplace({step.id, step.value - (lags ? 1 : 0)}).first;
    Meeting& meeting = entry->second;
    const Channel& channel = recording_.channels[step.id];
    if (meeting.signals < channel.senders) {
      if (std::ranges::count(meeting.waiting, core.index) == 0) meeting.waiting.push_back(core.index);
      return false;
    }
    Await(pipe, step, meeting.when, costs_[Cost::kCrossCore]);
    if (++meeting.waits == channel.receivers) meetings_.erase(entry);
    return true;
  }

  Moment Message(const PipeState& pipe, const Step& step) {
    Moment arrival = AfterWorkOf(pipe);
    Extend(arrival, step.line);
    arrival.time += costs_[Cost::kMatmulMessage];
    return arrival;
  }

  // Returns false if the entry has to wait, or needs its turn.
  bool Try(CoreState& core, PipeState& pipe, Entry& entry) {
    const Step& step = entry.step;
    pipe.free.Reach(entry.issued);
    switch (step.action) {
      case Action::kWork: Work(core, pipe, entry); return true;
      case Action::kTransfer: return false;
      case Action::kSet: *entry.flag.get() = {AfterWorkOf(pipe), pipe.last_start, true}; break;
      case Action::kWait:
        if (!TryWait(pipe, entry)) return false;
        break;
      case Action::kBarrier:
        if (!TryBarrier(core, pipe, step)) return false;
        break;
      case Action::kSignal: Signal(pipe, step); break;
      case Action::kMeet:
        if (!TryMeet(core, pipe, step)) return false;
        break;
      case Action::kRequest:
        core.requests.push_back(Message(pipe, step));
        woken_.push_back(core.server->index);
        break;
      case Action::kReply: {
        CoreState& client = *cores_[step.id];
        client.replies[++client.replied % kKeptReplies] = Message(pipe, step);
        woken_.push_back(client.index);
        break;
      }
      case Action::kAwait:
        if (core.replied < step.value) return false;
        if (core.replied - step.value < kKeptReplies) Await(pipe, step, core.replies[step.value % kKeptReplies], 0);
        break;
      case Action::kEndOfRequest: break;
    }
    entry.flag = {};
    entry.issued = pipe.free;
    return true;
  }

  const Recording& recording_;
  const Request& request_;
  const chips::CostValues costs_;
  const Change& change_;
  Outcome outcome_;
  GmPath gm_;
  CriticalPath path_;  // These two outlive all moments and flags.
  Pool<Raised> flags_;
  const uint32_t cores_of_a_block_;
  std::vector<std::unique_ptr<CoreState>> cores_;  // Null unless its block is running.
  std::deque<uint32_t> woken_;
  using Appointment = std::tuple<double, uint32_t, uint64_t>;
  std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
  std::map<std::pair<uint32_t, uint64_t>, Meeting> meetings_;
  size_t ended_ = 0;
  Moment last_;
};

}  // namespace

Outcome Replay(const Recording& recording, const Request& request) {
  L2Cache cache(static_cast<uint64_t>(request.costs[Cost::kL2Size] * (1 << 20)), recording.allocations);
  if (request.warm) Replayer(recording, {request.costs, false, request.change}, cache).Run();
  Outcome outcome = Replayer(recording, request, cache).Run();
  std::tie(outcome.distinct_read_bytes, outcome.distinct_written_bytes) = cache.DistinctBytes();
  return outcome;
}

double Microseconds(const Recording& recording, const chips::CostValues& costs, double end) {
  return costs[Cost::kLaunch] + (recording.CoresOfABlock() > 1 ? costs[Cost::kMixedLaunch] : 0) +
         end / costs[Cost::kClock];
}

}  // namespace ascsim::timing
