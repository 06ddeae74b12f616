// The order of a program's streams. Work runs when it is submitted, but counts as pending until the program has waited
// for it, and whatever touches its memory meanwhile is a `stream-race`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/launch.h"
#include "machine/strided_set.h"

namespace ascsim::program {

using Stream = const void*;  // Null is the default stream.
using StreamEvent = const void*;

struct MemoryUse {
  StridedSet bytes;
  isa::AccessKind kind;
  bool on_host = false;
  uint64_t own_end = 0;  // For a destination on the host: see HostWatch.
};

struct Work {
  std::string name;
  SourceLine where;
  std::optional<Stream> stream;  // None for a call that is complete when it returns.
  std::vector<MemoryUse> uses;
};

// Checks the work against all that is pending, and then calls `perform`. Throws Error for a bad setting.
void Submit(
    Work work, const std::function<void()>& perform = [] {});

// Before memory is released. `where` is empty for the calls of C and C++.
void CheckRelease(const char* call, const SourceLine& where, ByteRange bytes, bool on_host);

// For device memory that is released with no fault, whatever is pending.
void ForgetWorkOn(ByteRange bytes);

// Whether a release of host memory can matter. It takes no lock.
bool HasPendingHostMemory();

void RecordEvent(StreamEvent event, Stream stream);
void MakeStreamWait(Stream stream, StreamEvent event);
void ForgetEvent(StreamEvent event);

void WaitForEvent(StreamEvent event);
void WaitForStream(Stream stream);
void WaitForDevice();

// For the calls that destroy one stream, or with none given all of them.
void EndStreams(const char* call, std::optional<Stream> stream, bool waits = true);

}  // namespace ascsim::program
