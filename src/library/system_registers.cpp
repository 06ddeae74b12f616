#include "basic/system_registers.h"

#include "library/register_loops.h"
#include "machine/core.h"

namespace ascsim::facade {
namespace {

using Guard = AscendC::CheckLocalMemoryIAParam;

// A block's number has 16 bits. Those above come from where the model maps UB.
uint64_t EndOfBlock(uint32_t block) { return (uint64_t{block & 0xFFFF} + 1) * kBlockBytes; }

bool Forbids(const Guard& guard, Pipe pipe, bool writes) {
  if (pipe == Pipe::kScalar) return writes ? guard.isScalarWrite : guard.isScalarRead;
  if (pipe == Pipe::kVector) return writes ? guard.isVectorWrite : guard.isVectorRead;
  return writes ? guard.isMteWrite : guard.isMteRead;
}

// It ends the core, as the device's exception does, and so it watches even with the checks off.
class UbGuards : public CoreObserver {
 public:
  void Before(const isa::Plan& plan) override {
    for (const Guard& guard : guards) {
      if (!guard.isEnable) continue;
      for (const isa::Access& access : plan.accesses) Check(plan, access, guard);
    }
  }

  std::array<Guard, 4> guards;

 private:
  static void Check(const isa::Plan& plan, const isa::Access& access, const Guard& guard) {
    const bool writes = access.kind != isa::AccessKind::kRead;
    if (access.space != Space::kUb || !Forbids(guard, plan.pipe, writes)) return;
    const uintptr_t base = plan.bases[static_cast<size_t>(Space::kUb)];
    const ByteRange guarded = {base + EndOfBlock(guard.startAddr), base + EndOfBlock(guard.endAddr)};
    if (guarded.begin >= guarded.end) return;
    access.region.ForEachRun([&](uintptr_t run) {
      if (!isa::Overlap(guarded, {run, run + access.region.bytes})) return;
      isa::Refuse(Code::kAssertion, "{} {} bytes [{}, {}) of UB, and CheckLocalMemoryIA guards [{}, {})", plan.name(),
                  writes ? "writes" : "reads", run - base, run - base + access.region.bytes, guarded.begin - base,
                  guarded.end - base);
    });
  }
};

}  // namespace

SystemRegisters& ThisCoresSystemRegisters() { return Core::Current().State<SystemRegisters>(); }

void GuardUb(const Guard& guard, Site site) {
  if (LoopsOverRegisters()) FailUnsupported("CheckLocalMemoryIA, which this chip does not have,", site);
  Core& core = Core::Current();
  UbGuards*& watcher = core.State<UbGuards*>();
  if (watcher == nullptr) {
    auto made = std::make_unique<UbGuards>();
    watcher = made.get();
    core.Attach(std::move(made));
  }
  if (guard.enableBit >= watcher->guards.size()) FailBadArgument("CheckLocalMemoryIA has the registers 0 to 3", site);
  watcher->guards[guard.enableBit] = guard;
}

}  // namespace ascsim::facade
