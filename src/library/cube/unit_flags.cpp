#include "library/cube/unit_flags.h"

#include <bitset>
#include <optional>
#include <utility>

#include "basic/cube.h"
#include "isa/cube/fractal.h"
#include "library/cube/refuse.h"
#include "library/events.h"

namespace ascsim::facade {
namespace {

// With unitFlag, each 512 bytes of L0C have a flag: Mmad waits for it to be clear, and Fixpipe for it to be set.
struct UnitFlags {
  static constexpr uint32_t kUnitBytes = 512;
  static constexpr int32_t kEventId = 7;  // Kernels are told to leave it alone.

  std::bitset<512> full;
  std::optional<Site> raised_at;
};

class UnitFlagsAtReturn final : public CoreObserver {
 public:
  bool SkipsRoutine() const override { return true; }

  void OnReturn() override {
    Core& core = Core::Current();
    const UnitFlags& flags = core.State<UnitFlags>();
    if (flags.full.none()) return;
    core.Report({Code::kLeftoverState, Severity::kWarning, flags.raised_at.value()}, [&](Diagnostic& found) {
      found.text =
          fmt::format("the kernel ends with the unit flags of {} bytes of L0C up, and the next kernel may hang",
                      flags.full.count() * UnitFlags::kUnitBytes);
      found.help = "give unitFlag 3 to a Fixpipe that reads all that such an Mmad wrote";
    });
  }
};

}  // namespace

// The wait becomes an event.
void AwaitUnitFlags(Pipe pipe, uint8_t mode, const Operand& l0c, uint32_t rows, uint32_t columns, uint32_t strip_rows,
                    Site site) {
  const bool reads = pipe == Pipe::kFixpipe;
  const std::string_view name = reads ? "Fixpipe" : "Mmad";
  if (mode == 0 || rows == 0 || columns == 0 || ThisCore().kind != CoreKind::kCube) return;
  if (mode != 2 && mode != 3) RefuseCall(Code::kBadArgument, site, "{}: unitFlag is {}, not 0, 2 or 3", name, mode);
  Core& core = Core::Current();
  auto& [full, raised_at] = core.State<UnitFlags>();
  if (mode == 3 && !reads && !std::exchange(raised_at, site) && core.run_options().check) {
    core.Attach(std::make_unique<UnitFlagsAtReturn>());
  }
  const uint64_t first = static_cast<uint32_t>(l0c.address);
  for (uint64_t strip = 0; strip < DivideUp(columns, num::kStripColumns); ++strip) {
    const uint64_t begin = first + strip * strip_rows * isa::kAccumulatorRowBytes;
    const uint64_t end = begin + uint64_t{isa::WholeFractalRows(rows)} * isa::kAccumulatorRowBytes;
    for (uint64_t unit = begin / UnitFlags::kUnitBytes; unit < std::min(end / UnitFlags::kUnitBytes, full.size());
         ++unit) {
      if (full[unit] != reads) {
        core.Report({Code::kEventMisuse, Severity::kError, site}, [&](Diagnostic& found) {
          found.text =
              fmt::format("{} with unitFlag waits for byte {} of L0C, which no earlier {} with unitFlag 3 has {}", name,
                          unit * UnitFlags::kUnitBytes, reads ? "Mmad" : "Fixpipe", reads ? "filled" : "emptied");
          found.help = "give 3 to the last Mmad into a tile and to the Fixpipe out of it, and 2 to the other Mmads";
        });
      }
      if (mode == 3) full[unit] = !reads;
    }
  }
  const Event event = {reads ? Pipe::kMatrix : Pipe::kFixpipe, pipe};
  SetEvent(event, UnitFlags::kEventId, timing::EventMaker::kUnitFlag, site);
  WaitEvent(event, UnitFlags::kEventId, timing::EventMaker::kUnitFlag, site);
}

void ClearUnitFlags() { Core::Current().State<UnitFlags>().full.reset(); }

}  // namespace ascsim::facade
