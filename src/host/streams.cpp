#include "host/streams.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/crash_scope.h"
#include "base/line_table.h"
#include "host/framework.h"
#include "host/host_watch.h"
#include "host/library_call.h"
#include "host/program.h"
#include "machine/findings.h"
#include "observers/check/wording.h"

namespace ascsim::program {
namespace {

// Older work counts as complete, which bounds the memory and the search of a program that never waits.
constexpr size_t kMostPendingTasks = 1024;

constexpr char kWaitFirst[] = "call aclrtSynchronizeStream first, or aclrtSynchronizeEvent on an event after that work";

// For each stream, the number of the last task that is known to come before.
using StreamClock = std::map<Stream, uint64_t>;

struct PendingTask : Work {
  uint64_t number = 0;
  std::vector<HostWatch> watches;

  bool Precedes(const StreamClock& clock) const {
    const auto known = clock.find(queue());
    return known != clock.end() && number <= known->second;
  }
  Stream queue() const { return stream.value_or(nullptr); }
  bool UsesHost() const { return std::ranges::any_of(uses, &MemoryUse::on_host); }
};

struct Clash {
  const MemoryUse* use;
  const MemoryUse* pending;
  ByteRange bytes;
};

std::optional<Clash> FindClash(const Work& work, const Work& pending) {
  for (const MemoryUse& use : work.uses) {
    for (const MemoryUse& other : pending.uses) {
      if (use.kind == other.kind && use.kind != isa::AccessKind::kWrite) continue;
      if (!isa::Overlap(use.bytes.extent(), other.bytes.extent())) continue;
      if (const auto bytes = CommonRun(use.bytes, other.bytes)) return Clash{&use, &other, *bytes};
    }
  }
  return std::nullopt;
}

std::string DescribeBytes(ByteRange bytes) {
  const std::optional<GlobalBuffer> buffer = FindAllocation(reinterpret_cast<const void*>(bytes.begin));
  return buffer ? check::Describe(buffer->allocation(), bytes) : fmt::format("{} bytes of host memory", bytes.size());
}

std::string_view Doing(const MemoryUse& use) { return use.kind == isa::AccessKind::kRead ? "reading" : "writing"; }
std::string_view RoleOf(bool is_destination) { return is_destination ? "destination" : "source"; }

bool IsDefault(Stream stream) { return stream == nullptr || framework::IsDefaultStream(stream); }

std::atomic<size_t> tasks_on_host_memory = 0;

// Every thread may wait for any stream, so one thread's wait counts for all.
class PendingWork {
 public:
  void Submit(Work work, const RunOptions& options, const std::function<void()>& perform) {
    severities_ = options.severities;
    for (StreamClock unordered; FindRace(work, unordered); unordered.clear()) {
      // It goes on as if it had waited, so that one missing wait is one finding.
      work.stream ? Join(streams_[*work.stream], unordered) : Complete(unordered);
    }
    for (const MemoryUse& use : work.uses) {
      if (use.on_host) EndWatchesOn(use);
    }
    perform();
    if (work.stream && !work.uses.empty()) Enqueue(std::move(work));
  }

  void OnHostRelease(const char* call, const SourceLine& where, ByteRange bytes) {
    const Work release = {call, where, std::nullopt, {{StridedSet(bytes), isa::AccessKind::kWrite, true}}};
    for (auto task = tasks_.begin(); task != tasks_.end();) {
      const std::optional<Clash> clash = task->UsesHost() ? FindClash(release, *task) : std::nullopt;
      if (!clash) {
        ++task;
        continue;
      }
      if (where.file.empty()) {
        const bool is_destination = clash->pending->kind != isa::AccessKind::kRead;
        ReportAtTask(*task, fmt::format("its {} is freed", RoleOf(is_destination)), LineOfCaller(), "freed here");
      } else {
        ReportClash(release, "frees", *task, *clash);
      }
      Complete(streams_[task->queue()]);
      task = tasks_.begin();
    }
  }

  // The documents forbid it, but one of the vendor's own examples does it, so it is only a warning.
  void OnDeviceRelease(const char* call, const SourceLine& where, ByteRange bytes) {
    const Work release = {call, where, std::nullopt, {{StridedSet(bytes), isa::AccessKind::kWrite}}};
    for (PendingTask& task : tasks_) {
      const std::optional<Clash> clash = FindClash(release, task);
      if (clash && !IsDefault(task.queue())) ReportClash(release, "frees", task, *clash, Severity::kWarning);
    }
    Forget(bytes);
  }

  // A later allocation may get the same addresses.
  void Forget(ByteRange bytes) {
    for (PendingTask& task : tasks_)
      std::erase_if(task.uses, [&](const MemoryUse& use) { return isa::Overlap(use.bytes.extent(), bytes); });
  }

  // Whether the address was in a guarded destination, which is then the program's again.
  bool OnFault(uintptr_t address) {
    for (const PendingTask& task : tasks_) {
      for (const HostWatch& watch : task.watches) {
        if (!isa::Contains(watch.guarded(), {address, address + 1})) continue;
        ReportAtTask(task, "the host uses its destination", LineOfCaller(), "used here");
        Complete(streams_[task.queue()]);
        return true;
      }
    }
    return false;
  }

  void RecordEvent(StreamEvent event, Stream stream) { events_[event] = streams_[stream]; }
  void MakeStreamWait(Stream stream, StreamEvent event) { Join(streams_[stream], events_[event]); }
  void ForgetEvent(StreamEvent event) { events_.erase(event); }
  void WaitForEvent(StreamEvent event) { Complete(events_[event]); }
  void WaitFor(std::optional<Stream> stream) { Complete(ClockOf(stream)); }

  void EndStreams(const char* call, std::optional<Stream> stream, bool waits) {
    const StreamClock clock = ClockOf(stream);
    for (const PendingTask& task : tasks_) {
      for (const HostWatch& watch : task.watches) {
        // An early use of a destination that is guarded as a whole would have been noticed.
        if (!task.Precedes(clock) || !watch.is_destination() ||
            (waits && isa::Contains(watch.guarded(), watch.bytes())))
          continue;
        const std::string text =
            waits ? fmt::format("nothing waits for {} before {}, so its destination held poison until then", task.name,
                                call)
                  : fmt::format("nothing waits for {}, and {} may drop it", task.name, call);
        Report({Code::kStreamRace, waits ? Severity::kWarning : Severity::kError, task.where, text});
      }
    }
    Complete(clock);
    if (!stream) return;
    streams_.erase(*stream);
    for (auto* clocks : {&streams_, &events_}) {
      for (auto& entry : *clocks) entry.second.erase(*stream);
    }
  }

  void LiftGuards() {
    for (PendingTask& task : tasks_) std::ranges::for_each(task.watches, &HostWatch::Abandon);
  }

  void OnExit() {
    for (PendingTask& task : tasks_) {
      for (HostWatch& watch : task.watches) {
        watch.Abandon();
        if (!watch.is_destination()) continue;
        Report({Code::kStreamRace, Severity::kError, task.where,
                fmt::format("the program ends without waiting for {}, so its destination never got the bytes",
                            task.name)});
      }
    }
    tasks_.clear();
    tasks_on_host_memory = 0;
  }

 private:
  static void Join(StreamClock& clock, const StreamClock& other) {
    for (const auto& [stream, number] : other) clock[stream] = std::max(clock[stream], number);
  }

  StreamClock ClockOf(std::optional<Stream> stream) {
    if (stream) return streams_[*stream];
    StreamClock all;
    for (const auto& entry : streams_) Join(all, entry.second);
    return all;
  }

  // Reports the latest task that clashes with the work and does not precede it, and gives the clock of its stream.
  bool FindRace(const Work& work, StreamClock& unordered) {
    const StreamClock known = work.stream ? streams_[*work.stream] : StreamClock();
    for (auto task = tasks_.rbegin(); task != tasks_.rend(); ++task) {
      const std::optional<Clash> clash = task->Precedes(known) ? std::nullopt : FindClash(work, *task);
      if (!clash) continue;
      // Small programs count on a blocking call to wait for the default stream.
      if (work.stream || !IsDefault(task->queue()) || clash->use->on_host) {
        ReportClash(work, check::Verb(clash->use->kind), *task, *clash);
      }
      unordered = streams_[task->queue()];
      return true;
    }
    return false;
  }

  void Enqueue(Work work) {
    if (tasks_.size() == kMostPendingTasks) Retire(tasks_.begin());
    PendingTask& task = tasks_.emplace_back(PendingTask{std::move(work), ++submitted_});
    streams_[task.queue()][task.queue()] = task.number;
    if (task.UsesHost()) ++tasks_on_host_memory;
    // Poison changes what a faulty program computes, which the user may have chosen to put up with.
    const bool may_poison = ChosenSeverity(severities_, Code::kStreamRace, Severity::kError) == Severity::kError;
    for (const MemoryUse& use : task.uses) {
      if (!use.on_host) continue;
      if (use.kind == isa::AccessKind::kRead) {
        task.watches.push_back(HostWatch::OfSource(use.bytes.extent()));
      } else if (may_poison) {
        task.watches.push_back(HostWatch::OfDestination(use.bytes.extent(), use.own_end));
      }
    }
  }

  // Later work on the same bytes has to find them as the earlier work leaves them.
  void EndWatchesOn(const MemoryUse& use) {
    for (PendingTask& task : tasks_) {
      for (auto watch = task.watches.begin(); watch != task.watches.end();) {
        const bool is_hit = isa::Overlap(watch->bytes(), use.bytes.extent()) &&
                            (watch->is_destination() || use.kind != isa::AccessKind::kRead);
        if (is_hit) EndWatch(task, *watch);
        watch = is_hit ? task.watches.erase(watch) : watch + 1;
      }
    }
  }

  void EndWatch(const PendingTask& task, HostWatch& watch) {
    const HostWatch::Outcome outcome = watch.End();
    if (outcome == HostWatch::Outcome::kIntact) return;
    ReportAtTask(task, fmt::format("its {} is {}", RoleOf(watch.is_destination()),
                                   outcome == HostWatch::Outcome::kGone ? "freed or out of scope"
                                                                        : "overwritten or out of scope"));
  }

  std::list<PendingTask>::iterator Retire(std::list<PendingTask>::iterator task) {
    for (HostWatch& watch : task->watches) EndWatch(*task, watch);
    if (task->UsesHost()) --tasks_on_host_memory;
    return tasks_.erase(task);
  }

  void Complete(const StreamClock& clock) {
    for (auto task = tasks_.begin(); task != tasks_.end();)
      task = task->Precedes(clock) ? Retire(task) : std::next(task);
  }

  void ReportClash(const Work& work, std::string_view verb, const PendingTask& task, const Clash& clash,
                   Severity severity = Severity::kError) {
    Diagnostic found = {Code::kStreamRace, severity, work.where,
                        fmt::format("{} {} {}, which {}{} may still be {}", work.name, verb, DescribeBytes(clash.bytes),
                                    task.name, work.stream ? " on another stream" : "", Doing(*clash.pending))};
    if (!task.where.file.empty()) found.notes.push_back({task.where, "submitted here"});
    if (work.stream) {
      found.help = framework::IsAttached() ? "order the two streams with wait_stream, or with an event"
                                           : "order the two streams with aclrtRecordEvent and aclrtStreamWaitEvent";
    }
    Report(std::move(found));
  }

  // For what the host's own code does. Its line is known only in a program that was built with -g.
  void ReportAtTask(const PendingTask& task, std::string_view deed, Site site = Site(), const char* note = "") {
    Diagnostic found = {Code::kStreamRace, Severity::kError, task.where,
                        fmt::format("{} may still be pending when {}", task.name, deed)};
    if (site.line() != 0) found.notes.push_back({LineOf(site), note});
    Report(std::move(found));
  }

  void Report(Diagnostic found) {
    const std::optional<Severity> severity = ChosenSeverity(severities_, found.code, found.severity);
    const bool is_new = reported_.emplace(found.where.file, found.where.line, found.severity).second;
    // A framework's process runs many tests, and each has to hear of its own race.
    if (!severity || (!is_new && !framework::IsAttached())) return;
    found.severity = *severity;
    if (found.help.empty()) found.help = kWaitFirst;
    ReportFindings({std::move(found)});
  }

  std::list<PendingTask> tasks_;  // Oldest first.
  uint64_t submitted_ = 0;
  std::map<const void*, StreamClock> streams_;
  std::map<const void*, StreamClock> events_;
  std::map<Code, std::optional<Severity>> severities_;
  std::set<std::tuple<std::string, uint32_t, Severity>> reported_;
};

// A wrapped free or a fault can bring a thread back here while it has the lock.
[[gnu::tls_model("initial-exec")]] thread_local bool holds_pending_work = false;

void WithPendingWork(const std::function<void(PendingWork&)>& action) {
  struct Shared {
    std::mutex mutex;
    PendingWork work;
  };
  // Never destroyed: a program may wait in the destructor of a global.
  static auto* shared = new Shared;
  if (holds_pending_work) return;
  const std::lock_guard lock(shared->mutex);
  struct Mark {
    Mark() { holds_pending_work = true; }
    ~Mark() { holds_pending_work = false; }
  } const mark;
  action(shared->work);
}

bool ResolveFault(const void* address) {
  bool is_resolved = false;
  WithPendingWork([&](PendingWork& work) { is_resolved = work.OnFault(reinterpret_cast<uintptr_t>(address)); });
  // Another thread may just have lifted the guard, so each address is tried twice.
  thread_local const void* retried = nullptr;
  return is_resolved || std::exchange(retried, address) != address;
}

// A leak checker reads all memory before a library's destructors run, and cannot handle a fault.
void LiftGuardsAtExit() {
  [[maybe_unused]] static const int once = std::atexit([] { WithPendingWork(&PendingWork::LiftGuards); });
}

__attribute__((destructor)) void ReportWorkLeftPending() {
  if (HasPendingHostMemory()) WithPendingWork([](PendingWork& work) { work.OnExit(); });
}

}  // namespace

void Submit(Work work, const std::function<void()>& perform) {
  // The library's user reads the results of a host function when it has returned.
  if (LibraryCall::Current() != nullptr) return perform();
  const RunOptions options = RunOptions::FromEnvironment();
  if (!options.check || !ChosenSeverity(options.severities, Code::kStreamRace, Severity::kError)) return perform();
  // A framework frees host memory where no wrapped call shows it, so that cannot be watched.
  if (framework::IsAttached()) {
    std::erase_if(work.uses, [](const MemoryUse& use) { return use.on_host; });
  } else if (work.stream) {
    OfferFaultsTo(ResolveFault);
    LiftGuardsAtExit();
  }
  WithPendingWork([&](PendingWork& pending) { pending.Submit(std::move(work), options, perform); });
}

void CheckRelease(const char* call, const SourceLine& where, ByteRange bytes, bool on_host) {
  WithPendingWork([&](PendingWork& work) {
    on_host ? work.OnHostRelease(call, where, bytes) : work.OnDeviceRelease(call, where, bytes);
  });
}

void ForgetWorkOn(ByteRange bytes) {
  WithPendingWork([&](PendingWork& work) { work.Forget(bytes); });
}

bool HasPendingHostMemory() { return tasks_on_host_memory.load(std::memory_order_relaxed) != 0; }

void RecordEvent(StreamEvent event, Stream stream) {
  WithPendingWork([&](PendingWork& work) { work.RecordEvent(event, stream); });
}

void MakeStreamWait(Stream stream, StreamEvent event) {
  WithPendingWork([&](PendingWork& work) { work.MakeStreamWait(stream, event); });
}

void ForgetEvent(StreamEvent event) {
  WithPendingWork([&](PendingWork& work) { work.ForgetEvent(event); });
}

void WaitForEvent(StreamEvent event) {
  WithPendingWork([&](PendingWork& work) { work.WaitForEvent(event); });
}

void WaitForStream(Stream stream) {
  WithPendingWork([&](PendingWork& work) { work.WaitFor(stream); });
}

void WaitForDevice() {
  WithPendingWork([](PendingWork& work) { work.WaitFor(std::nullopt); });
}

void EndStreams(const char* call, std::optional<Stream> stream, bool waits) {
  WithPendingWork([&](PendingWork& work) { work.EndStreams(call, stream, waits); });
}

}  // namespace ascsim::program
