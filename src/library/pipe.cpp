// TPipe: handing out a core's local memories, from the lowest address up.
#include <utility>

#include "base/align.h"
#include "base/names.h"
#include "library/events.h"
#include "library/queues.h"
#include "machine/core.h"

namespace ascsim {
namespace {

// On a cube core, a pipe keeps the first ids of this event raised for its whole life.
constexpr Event kPresetEvent = {Pipe::kMatrix, Pipe::kMte1};
constexpr int32_t kPresetIds = 3;

struct PipeState {
  void* pipe = nullptr;
  std::array<uint64_t, kSpaceCount> reserved{};
  uint64_t static_ub_bytes = 0;  // A new pipe starts above them.
  std::map<std::tuple<const char*, uint32_t, size_t>, uintptr_t> static_ub;
};

PipeState& ThisPipe() { return Core::Current().State<PipeState>(); }

}  // namespace

void BeginPipe(void* pipe, Site site) {
  PipeState& state = ThisPipe();
  if (state.pipe != nullptr) EndPipe(site);
  state.pipe = pipe;
  state.reserved = {};
  state.reserved[static_cast<size_t>(Space::kUb)] = state.static_ub_bytes;
  ReleaseAllEventIds();
  if (ThisCore().kind != CoreKind::kCube) return;
  for (int32_t i = 0; i < kPresetIds; ++i) SetEvent(kPresetEvent, ReserveEventId(kPresetEvent, site), site);
}

void EndPipe(Site site) {
  if (std::exchange(ThisPipe().pipe, nullptr) == nullptr) return;
  WaitForAllFreedBuffers(site);
  for (int32_t id = 0; id < kPresetIds && ThisCore().kind == CoreKind::kCube; ++id) {
    WaitEvent(kPresetEvent, id, site);
    ReleaseEventId(kPresetEvent, id, site);
  }
  IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kAll);
}

void* CurrentPipe() { return ThisPipe().pipe; }

uintptr_t ReserveLocal(Space space, uint64_t bytes, Site site) {
  if (space == Space::kGm) FailBadArgument("InitBuffer: a buffer cannot be in GM", site);
  Core& core = Core::Current();
  uint64_t& reserved = ThisPipe().reserved[static_cast<size_t>(space)];
  const uint32_t capacity = core.plan().soc->Capacity(space);
  if (bytes > capacity - reserved) {
    core.Fault(Code::kOutOfMemory, site, [&](Diagnostic& found) {
      found.text = fmt::format("{} is full: {} bytes are asked for, and {} of its {} are left", Name(space), bytes,
                               capacity - reserved, capacity);
      found.help = "use smaller tiles or fewer buffers";
    });
  }
  return core.Base(space) + std::exchange(reserved, reserved + RoundUp(bytes, kBlockBytes));
}

LocalView SpareLocal(Space space, Site site) {
  Core& core = Core::Current();
  const uint64_t reserved = ThisPipe().reserved[static_cast<size_t>(space)];
  return MakeBuffer(space, core.Base(space) + reserved, core.plan().soc->Capacity(space) - reserved, site);
}

LocalView MakeBuffer(Space space, uintptr_t address, uint32_t bytes, Site site) {
  Buffers& buffers = Core::Current().buffers();
  return {address, buffers.HandleOf(buffers.Add(space, {address, address + bytes}, site)), bytes, space};
}

void* AllocateStaticUb(size_t bytes, Site site) {
  PipeState& state = ThisPipe();
  uintptr_t& address = state.static_ub[{site.file(), site.line(), bytes}];
  if (address == 0) {
    address = ReserveLocal(Space::kUb, bytes, site);
    state.static_ub_bytes = state.reserved[static_cast<size_t>(Space::kUb)];
  }
  return reinterpret_cast<void*>(address);
}

}  // namespace ascsim
