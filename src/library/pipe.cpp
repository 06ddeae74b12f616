// TPipe: handing out a core's local memories, from the lowest address up.
#include <utility>

#include "base/align.h"
#include "base/names.h"
#include "basic/cube_calls.h"
#include "basic/registers.h"
#include "chips/library.h"
#include "library/events.h"
#include "library/queues.h"
#include "machine/core.h"

namespace ascsim {
namespace {

// On a cube core, a pipe keeps the first ids of this event raised for its whole life.
constexpr Event kPresetEvent = {Pipe::kMatrix, Pipe::kMte1};
constexpr int32_t kPresetIds = 3;

constexpr uint32_t kMostBuffers = 64;

struct PipeState {
  void* pipe = nullptr;
  uint32_t buffers = 0;
  uint8_t* spill_area = nullptr;
  std::array<uint64_t, kSpaceCount> reserved{};
  uint64_t static_ub_bytes = 0;  // A new pipe starts above them.
  std::map<std::tuple<const char*, uint32_t, size_t>, uintptr_t> static_ub;
  std::array<uint64_t, kSpaceCount> static_cube_bytes{};
  std::map<std::tuple<const char*, uint32_t, size_t, Space>, uintptr_t> static_of_cube;
  uint64_t late_static_bytes = 0;  // Those at the top of UB.
  std::optional<uint64_t> declared_dynamic_bytes;
  uintptr_t dynamic_ub = 0;
};

PipeState& ThisPipe() { return Core::Current().State<PipeState>(); }

uint64_t UbOfThreads(Core& core) {
  const Soc& soc = *core.plan().soc;
  return chips::OfferedBytes(soc, Space::kUb) - soc.architecture->library->least_simt_cache_bytes;
}

uint64_t EndWithin(std::string_view name, uint64_t capacity, uint64_t offset, uint64_t bytes, Site site) {
  const uint64_t left = capacity - std::min(offset, capacity);
  if (bytes <= left) return offset + RoundUp(bytes, kBlockBytes);
  Core::Current().Fault(Code::kOutOfMemory, site, [&](Diagnostic& found) {
    found.text =
        fmt::format("{} is full: {} bytes are asked for, and {} of its {} are left", name, bytes, left, capacity);
    found.help = "use smaller tiles or fewer buffers";
  });
}

// Only the call that passes the limit is reported.
void CountWithin(std::string_view owner, uint32_t most, uint32_t& buffers, uint32_t more, const char* help, Site site) {
  const uint32_t before = std::exchange(buffers, buffers + more);
  if (before > most || buffers <= most) return;
  Core::Current().Report({Code::kOutOfMemory, Severity::kError, site}, [&](Diagnostic& found) {
    found.text = fmt::format("InitBuffer makes {} buffers, but {} has room for {}", buffers, owner, most);
    found.help = help;
  });
}

}  // namespace

void BeginPipe(void* pipe, Site site) {
  PipeState& state = ThisPipe();
  if (state.pipe != nullptr) EndPipe(site);
  state.pipe = pipe;
  state.buffers = 0;
  state.reserved = state.static_cube_bytes;
  state.reserved[static_cast<size_t>(Space::kUb)] = state.static_ub_bytes;
  ReleaseAllEventIds();
  facade::ResetChipState(site);
  if (ThisCore().kind != CoreKind::kCube) return;
  for (int32_t i = 0; i < kPresetIds; ++i) SetEvent(kPresetEvent, ReserveEventId(kPresetEvent, site), site);
}

void EndPipe(Site site, bool with_barrier) {
  if (std::exchange(ThisPipe().pipe, nullptr) == nullptr) return;
  WaitForFreedBuffersIn({0, UINT64_MAX}, site);
  for (int32_t id = 0; id < kPresetIds && ThisCore().kind == CoreKind::kCube; ++id) {
    WaitEvent(kPresetEvent, id, site);
    ReleaseEventId(kPresetEvent, id, site);
  }
  if (with_barrier) IssueControl(Opcode::kPipeBarrier, site, 0, 0, Pipe::kAll);
}

// A static TPipe is destroyed outside any kernel.
void* CurrentPipe() { return Core::CurrentOrNull() != nullptr ? ThisPipe().pipe : nullptr; }

uint8_t*& SpillArea() { return ThisPipe().spill_area; }

uint32_t StaticBytes(Space space) { return space == Space::kUb ? ThisPipe().static_ub_bytes : 0; }

uint32_t EndOfAllocation(Space space, uint32_t offset, uint64_t bytes, Site site) {
  if (space == Space::kGm) FailBadArgument("InitBuffer: a buffer cannot be in GM", site);
  return EndWithin(Name(space), chips::OfferedBytes(*Core::Current().plan().soc, space), offset, bytes, site);
}

uintptr_t ReserveLocal(Space space, uint64_t bytes, Site site) {
  uint64_t& reserved = ThisPipe().reserved[static_cast<size_t>(space)];
  return LocalAddress(space, std::exchange(reserved, EndOfAllocation(space, reserved, bytes, site)));
}

uintptr_t ReserveInPool(Pool& pool, Space space, uint64_t bytes, Site site) {
  if (pool.address == 0) FailBadArgument("this TBufPool has no memory; call InitBufPool on it first", site);
  if (space != pool.space) FailBadArgument("a TBufPool hands out only the memory that it is in", site);
  return pool.address +
         std::exchange(pool.reserved, EndWithin("this TBufPool", pool.bytes, pool.reserved, bytes, site));
}

void CountBuffers(uint32_t more, Site site) {
  CountWithin("a TPipe", kMostBuffers, ThisPipe().buffers, more,
              "a TBuf counts as one, and so does each buffer of a queue; let several tensors share a TBuf", site);
}

void CountBuffers(Pool& pool, uint32_t most, uint32_t more, Site site) {
  CountWithin("this TBufPool", most, pool.buffers, more, "raise bufIDSize, the pool's second template argument", site);
}

void ResetPool(Pool& pool, Site site) {
  WaitForFreedBuffersIn({pool.address, pool.address + pool.bytes}, site);
  pool.reserved = 0;
  pool.buffers = 0;
}

LocalView SpareLocal(Space space, Site site) {
  Core& core = Core::Current();
  const uint64_t reserved = ThisPipe().reserved[static_cast<size_t>(space)];
  const Soc& soc = *core.plan().soc;
  const uint64_t end =
      chips::OfferedBytes(soc, space) - (space == Space::kUb ? soc.architecture->library->ub_message_bytes : 0);
  return MakeBuffer(space, core.Base(space) + reserved, end - std::min(reserved, end), site);
}

LocalView MakeBuffer(Space space, uintptr_t address, uint32_t bytes, Site site) {
  Core& core = Core::Current();
  const uint64_t end = uint64_t{static_cast<uint32_t>(address)} + bytes;
  const uint32_t offered = chips::OfferedBytes(*core.plan().soc, space);
  // The vendor's own examples do this, and run on a device.
  if (end > offered && end <= core.plan().soc->Capacity(space)) {
    core.Report({Code::kOutOfMemory, Severity::kWarning, site}, [&](Diagnostic& found) {
      found.text =
          fmt::format("this tensor ends at byte {} of UB, and the compiler keeps the bytes from {} on", end, offered);
      found.help = "end it before those: a vector function that runs out of registers stores them there";
    });
  }
  Buffers& buffers = core.buffers();
  return {address, buffers.HandleOf(buffers.Add(space, {address, address + bytes}, site)), bytes, space};
}

uint64_t PartOfBuffer(uint64_t whole, uint32_t offset, uint32_t bytes, Site site) {
  Core& core = Core::Current();
  return core.run_options().check ? core.buffers().AddPart(whole, offset, bytes, site) : whole;
}

uint64_t WidenPart(const LocalView& view) {
  Core* core = Core::CurrentOrNull();
  return core != nullptr ? core->buffers().Widened(view.owner, view.address + view.bytes) : view.owner;
}

void* AllocateStaticUb(size_t bytes, Site site) {
  PipeState& state = ThisPipe();
  uintptr_t& address = state.static_ub[{site.file(), site.line(), bytes}];
  if (address != 0) return reinterpret_cast<void*>(address);
  Core& core = Core::Current();
  if (core.runs_threads() || state.dynamic_ub != 0) {
    // The device's compiler would have put it first, but the kernel is using those bytes by now.
    const uint64_t used = state.static_ub_bytes + state.declared_dynamic_bytes.value_or(0);
    state.late_static_bytes = EndWithin("UB", UbOfThreads(core), used + state.late_static_bytes, bytes, site) - used;
    address = core.Base(Space::kUb) + chips::OfferedBytes(*core.plan().soc, Space::kUb) - state.late_static_bytes;
  } else {
    address = ReserveLocal(Space::kUb, bytes, site);
    state.static_ub_bytes = state.reserved[static_cast<size_t>(Space::kUb)];
  }
  ExposeBuffer(MakeBuffer(Space::kUb, address, bytes, site).owner);
  return reinterpret_cast<void*>(address);
}

void* facade::AllocateStatic(Space space, size_t bytes, Site site) {
  PipeState& state = ThisPipe();
  uintptr_t& address = state.static_of_cube[{site.file(), site.line(), bytes, space}];
  if (address == 0) {
    const uint64_t alignment = space == Space::kL1                            ? kBlockBytes
                               : space == Space::kL0C                         ? 1024
                               : space == Space::kL0A || space == Space::kL0B ? 512
                                                                              : 128;
    uint64_t& reserved = state.reserved[static_cast<size_t>(space)];
    reserved = RoundUp(reserved, alignment);
    address = ReserveLocal(space, bytes, site);
    state.static_cube_bytes[static_cast<size_t>(space)] = reserved;
  }
  return reinterpret_cast<void*>(address);
}

void DeclareDynamicUb(uint64_t bytes) {
  if (Core::CurrentOrNull() != nullptr) ThisPipe().declared_dynamic_bytes = bytes;
}

void* DynamicUb(Site site) {
  PipeState& state = ThisPipe();
  if (state.dynamic_ub == 0) {
    Core& core = Core::Current();
    const uint64_t used = state.static_ub_bytes + state.late_static_bytes;
    const uint64_t bytes = state.declared_dynamic_bytes.value_or(UbOfThreads(core) - std::min(UbOfThreads(core), used));
    EndWithin("UB", UbOfThreads(core), used, bytes, site);
    state.dynamic_ub = core.Base(Space::kUb) + state.static_ub_bytes;
    ExposeBuffer(MakeBuffer(Space::kUb, state.dynamic_ub, bytes, site).owner);
  }
  return reinterpret_cast<void*>(state.dynamic_ub);
}

}  // namespace ascsim
