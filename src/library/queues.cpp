// TQue: buffers that pass from one pipe to another and back, with the events that order them.
#include "library/queues.h"

#include <algorithm>
#include <optional>

#include "ascsim/kernel/mutex.h"
#include "isa/control.h"
#include "isa/instruction_set.h"
#include "library/events.h"
#include "machine/core.h"

namespace ascsim {
namespace {

struct PendingEvent {
  Event event;
  int32_t id;
  bool is_mutex = false;
};

struct QueueSlot {
  uint32_t buffer;
  std::optional<PendingEvent> freed = std::nullopt;
};

struct Queue {
  Event forward{};
  int32_t depth = 0;  // 0 sets no limit.
  std::vector<QueueSlot> slots;
  uint32_t cursor = 0;
  std::vector<std::pair<uint32_t, PendingEvent>> enqueued;  // Buffers, oldest first.
};

struct QueueTable {
  std::vector<Queue> by_first_buffer;
  std::map<uint64_t, int32_t> user_tags;
};

Queue& QueueOf(Core& core, QueueId id, Site site) {
  std::vector<Queue>& queues = core.State<QueueTable>().by_first_buffer;
  const uint32_t index = static_cast<uint32_t>(id) - 1;
  if (index >= queues.size() || queues[index].slots.empty()) {
    core.Fault(Code::kQueueMisuse, site, [](Diagnostic& found) {
      found.text = "this queue has no buffers";
      found.help = "call InitBuffer on it first";
    });
  }
  return queues[index];
}

// On a chip with mutexes, each buffer in UB has one, and takes no event ids.
PendingEvent RaiseEvent(Core& core, uint32_t buffer, Event event, Site site) {
  constexpr uint32_t kQueueMutexes = 1024;  // More than the buffers that can be in use at once.
  if (isa::InstructionsOf(*core.plan().soc).Find(Opcode::kUnlock) != nullptr && event.from != event.to &&
      core.buffers()[buffer].space == Space::kUb) {
    const auto id = static_cast<int32_t>(isa::kMutexCount + buffer % kQueueMutexes);
    IssueMutex(Opcode::kUnlock, site, event.from, id, MutexUser::kQueue);
    return {event, id, true};
  }
  const int32_t id = event.from == event.to ? 0 : ReserveEventId(event, site);
  SetEvent(event, id, timing::EventMaker::kQueue, site);
  return {event, id};
}

void ConsumeEvent(PendingEvent pending, Site site) {
  if (pending.is_mutex) return IssueMutex(Opcode::kLock, site, pending.event.to, pending.id, MutexUser::kQueue);
  WaitEvent(pending.event, pending.id, timing::EventMaker::kQueue, site);
  ReleaseEventId(pending.event, pending.id, site);
}

void WaitUntilFreed(QueueSlot& slot, Site site) {
  if (slot.freed) ConsumeEvent(*slot.freed, site);
  slot.freed.reset();
}

LocalView HandOut(Core& core, uint32_t index, Site site) {
  Buffer& buffer = core.buffers()[index];
  buffer.state = Buffer::State::kAllocated;
  buffer.changed_at = site;
  return {buffer.range.begin, core.buffers().HandleOf(index), static_cast<uint32_t>(buffer.range.size()), buffer.space};
}

void ReportMisuse(Core& core, Site site, std::string_view call, std::string_view fault, Site other, const char* note) {
  core.Report({Code::kQueueMisuse, Severity::kError, site, other}, [&](Diagnostic& found) {
    found.text = fmt::format("{} {}", call, fault);
    if (other.line() != 0) found.notes.push_back({LineOf(other), note});
  });
}

// The slot of a tensor that the kernel holds. After misuse there is none, and the call does nothing.
QueueSlot* HeldSlot(Core& core, Queue& queue, uint64_t owner, std::string_view call, Site site) {
  const Buffer* buffer = core.buffers().Find(owner);
  const auto slot = std::ranges::find(queue.slots, Buffers::IndexOf(owner), &QueueSlot::buffer);
  if (slot == queue.slots.end()) {
    ReportMisuse(core, site, call, "of a tensor that is not from this queue",
                 buffer != nullptr ? buffer->sized_at : Site(), "its buffer was made here");
  } else if (buffer->state == Buffer::State::kFree) {
    ReportMisuse(core, site, call, "of a tensor that was already freed", buffer->freed_at, "freed here");
  } else {
    return &*slot;
  }
  return nullptr;
}

template <typename RangeOf>
QueueId AddQueue(Space space, uint32_t count, RangeOf&& range_of, int32_t depth, Event event, Site site) {
  if (count == 0) FailBadArgument("InitBuffer: a queue needs at least one buffer", site);
  Core& core = Core::Current();
  Queue queue = {event, depth};
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t index = core.buffers().Add(space, range_of(i), site, i + 1);
    core.buffers()[index].state = Buffer::State::kFree;
    queue.slots.push_back({index});
  }
  std::vector<Queue>& queues = core.State<QueueTable>().by_first_buffer;
  const uint32_t first = queue.slots[0].buffer;
  if (queues.size() <= first) queues.resize(first + 1);
  queues[first] = std::move(queue);
  return static_cast<QueueId>(first + 1);
}

}  // namespace

QueueId MakeQueue(Space space, uintptr_t address, uint32_t count, uint32_t bytes, int32_t depth, Event event,
                  Site site) {
  const auto range_of = [&](uint64_t i) { return ByteRange{address + i * bytes, address + (i + 1) * bytes}; };
  return AddQueue(space, count, range_of, depth, event, site);
}

QueueId MakeQueue(Space space, const uint32_t (*buffers)[2], uint32_t count, int32_t depth, Event event, Site site) {
  const auto range_of = [&](uint32_t i) {
    const auto [offset, bytes] = buffers[i];
    return ByteRange{LocalAddress(space, offset), LocalAddress(space, EndOfAllocation(space, offset, bytes, site))};
  };
  return AddQueue(space, count, range_of, depth, event, site);
}

void AddToQueue(QueueId id, uint32_t offset, uint32_t bytes, Site site) {
  Core& core = Core::Current();
  Queue& queue = QueueOf(core, id, site);
  const Space space = core.buffers()[queue.slots[0].buffer].space;
  const ByteRange range = {LocalAddress(space, offset),
                           LocalAddress(space, EndOfAllocation(space, offset, bytes, site))};
  queue.slots.push_back({core.buffers().Add(space, range, site, queue.slots.size() + 1)});
  core.buffers()[queue.slots.back().buffer].state = Buffer::State::kFree;
}

LocalView AllocFromQueue(QueueId id, Site site) {
  Core& core = Core::Current();
  Queue& queue = QueueOf(core, id, site);
  const auto next = [&]() -> Buffer& { return core.buffers()[queue.slots[queue.cursor].buffer]; };
  const auto advance = [&] { queue.cursor = queue.cursor + 1 == queue.slots.size() ? 0 : queue.cursor + 1; };
  for (size_t tried = 0; tried < queue.slots.size() && next().state != Buffer::State::kFree; ++tried) advance();
  if (next().state != Buffer::State::kFree) {
    core.Report({Code::kQueueMisuse, Severity::kError, site}, [&](Diagnostic& found) {
      found.text = fmt::format("AllocTensor finds all {} of the queue's buffers in use, and would wait for ever",
                               queue.slots.size());
      found.notes.push_back({LineOf(next().changed_at), "a buffer was last taken or enqueued here"});
      found.notes.push_back({LineOf(next().sized_at), "queue sized here"});
      found.help = "call FreeTensor first, or give the queue more buffers";
    });
  }
  QueueSlot& slot = queue.slots[queue.cursor];
  advance();
  WaitUntilFreed(slot, site);
  return HandOut(core, slot.buffer, site);
}

void FreeToQueue(QueueId id, uint64_t owner, Site site) {
  Core& core = Core::Current();
  core.pointers().Settle();
  Queue& queue = QueueOf(core, id, site);
  QueueSlot* slot = HeldSlot(core, queue, owner, "FreeTensor", site);
  if (slot == nullptr) return;
  slot->freed = RaiseEvent(core, slot->buffer, {queue.forward.to, queue.forward.from}, site);
  Buffer& buffer = core.buffers()[slot->buffer];
  buffer.state = Buffer::State::kFree;
  buffer.changed_at = buffer.freed_at = site;
  ++buffer.generation;
  core.CloseUncheckedRanges();
}

bool Enqueue(QueueId id, uint64_t owner, Event event, Site site) {
  Core& core = Core::Current();
  Queue& queue = QueueOf(core, id, site);
  const QueueSlot* slot = HeldSlot(core, queue, owner, "EnQue", site);
  if (slot == nullptr) return false;
  Buffer& buffer = core.buffers()[slot->buffer];
  const bool full = queue.depth > 0 && std::ssize(queue.enqueued) >= queue.depth;
  if (full) {
    core.Report({Code::kQueueMisuse, Severity::kError, site}, [&](Diagnostic& found) {
      found.text = fmt::format("EnQue on a queue that already holds its depth of {}", queue.depth);
      found.help = "call DeQue first, or raise the queue's depth";
    });
  }
  queue.enqueued.emplace_back(slot->buffer, RaiseEvent(core, slot->buffer, event, site));
  buffer.state = Buffer::State::kEnqueued;
  buffer.changed_at = site;
  return !full;
}

LocalView Dequeue(QueueId id, Site site) {
  Core& core = Core::Current();
  Queue& queue = QueueOf(core, id, site);
  if (queue.enqueued.empty()) {
    core.Fault(Code::kQueueMisuse, site, [](Diagnostic& found) {
      found.text = "DeQue from an empty queue";
      found.help = "each DeQue needs an earlier EnQue on the same queue";
    });
  }
  const auto [buffer, pending] = queue.enqueued.front();
  queue.enqueued.erase(queue.enqueued.begin());
  ConsumeEvent(pending, site);
  return HandOut(core, buffer, site);
}

void WaitForFreedBuffers(QueueId id, Site site) {
  for (QueueSlot& slot : QueueOf(Core::Current(), id, site).slots) WaitUntilFreed(slot, site);
}

void WaitForFreedBuffersIn(ByteRange memory, Site site) {
  Core& core = Core::Current();
  for (Queue& queue : core.State<QueueTable>().by_first_buffer) {
    for (QueueSlot& slot : queue.slots) {
      if (isa::Contains(memory, core.buffers()[slot.buffer].range)) WaitUntilFreed(slot, site);
    }
  }
}

QueueCounts CountQueue(QueueId id, Site site) {
  Core& core = Core::Current();
  const Queue& queue = QueueOf(core, id, site);
  const auto is_idle = [&](const QueueSlot& slot) { return core.buffers()[slot.buffer].state == Buffer::State::kFree; };
  return {static_cast<int32_t>(queue.enqueued.size()),
          static_cast<int32_t>(std::ranges::count_if(queue.slots, is_idle))};
}

int32_t& UserTag(uint64_t owner) {
  Core& core = Core::Current();
  return core.State<QueueTable>().user_tags[Buffers::IndexOf(core.buffers().WholeOf(owner))];
}

}  // namespace ascsim
