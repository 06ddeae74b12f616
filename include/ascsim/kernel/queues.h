// Buffers, queues and event ids. Their state lives in the core; a kernel holds only these numbers.
#pragma once

#include "ascsim/kernel/types.h"

namespace ascsim {

// A piece of local memory, as a tensor holds it.
struct LocalView {
  uintptr_t address = 0;
  uint64_t owner = 0;  // The buffer's handle.
  uint32_t bytes = 0;
  Space space = Space::kUb;
};

struct Event {
  Pipe from;
  Pipe to;
};

enum class QueueId : uint32_t { kNone };

// Starts and ends the life of a TPipe. `pipe` is what CurrentPipe returns in between.
void BeginPipe(void* pipe, Site site);
void EndPipe(Site site, bool with_barrier = true);
void* CurrentPipe();

// Takes the next bytes of a local memory, rounded up to a block. A full memory is a fatal finding.
uintptr_t ReserveLocal(Space space, uint64_t bytes, Site site);

// The bytes of a local memory that static arrays take.
uint32_t StaticBytes(Space space);

// `offset + bytes`, rounded up to a block. Passing the end of the memory is a fatal finding.
uint32_t EndOfAllocation(Space space, uint32_t offset, uint64_t bytes, Site site);

// A part of a local memory that is handed out like the whole.
struct Pool {
  Space space = Space::kUb;
  uintptr_t address = 0;
  uint64_t bytes = 0;
  uint64_t reserved = 0;
  uint32_t buffers = 0;
};
uintptr_t ReserveInPool(Pool& pool, Space space, uint64_t bytes, Site site);

// A pipe and a pool each keep their buffers in a table of fixed length. Passing its end is an error.
void CountBuffers(uint32_t more, Site site);
void CountBuffers(Pool& pool, uint32_t most, uint32_t more, Site site);

// Waits for the freed buffers of its queues, and hands it out from the start again.
void ResetPool(Pool& pool, Site site);

// The GM that a pipe spills buffers to.
uint8_t*& SpillArea();

// What nobody has reserved, as scratch.
LocalView SpareLocal(Space space, Site site);

// Declares a buffer, which accesses through the view are then checked against.
LocalView MakeBuffer(Space space, uintptr_t address, uint32_t bytes, Site site);

// The handle for a tensor that takes only `bytes` of a TBuf, from `offset` on. `whole` is the TBuf's handle.
uint64_t PartOfBuffer(uint64_t whole, uint32_t offset, uint32_t bytes, Site site);

// The view's handle, or for such a part one that reaches at least to the end of the view.
uint64_t WidenPart(const LocalView& view);

// A queue of `count` buffers that follow each other from `address`. Data flows along `event`.
QueueId MakeQueue(Space space, uintptr_t address, uint32_t count, uint32_t bytes, int32_t depth, Event event,
                  Site site);

// The same with buffers anywhere, each given by its offset and its length.
QueueId MakeQueue(Space space, const uint32_t (*buffers)[2], uint32_t count, int32_t depth, Event event, Site site);

void AddToQueue(QueueId queue, uint32_t offset, uint32_t bytes, Site site);

LocalView AllocFromQueue(QueueId queue, Site site);
void FreeToQueue(QueueId queue, uint64_t owner, Site site);
bool Enqueue(QueueId queue, uint64_t owner, Event event, Site site);
LocalView Dequeue(QueueId queue, Site site);
void WaitForFreedBuffers(QueueId queue, Site site);

struct QueueCounts {
  int32_t enqueued;
  int32_t idle;
};
QueueCounts CountQueue(QueueId queue, Site site);

// A value that travels with a buffer through its queue.
int32_t& UserTag(uint64_t owner);

// An event within one pipe is a barrier on that pipe.
void SetEvent(Event event, int32_t id, Site site);
void WaitEvent(Event event, int32_t id, Site site);

// Sets an event and waits for it, as composite calls do between their steps.
void Synchronize(Event event, Site site);

// The lowest id that is not reserved.
int32_t FetchEventId(Event event, Site site);
int32_t ReserveEventId(Event event, Site site);
void ReleaseEventId(Event event, int32_t id, Site site);

}  // namespace ascsim
