#include "library/reserved_ub.h"

#include <algorithm>

#include "basic/utility.h"
#include "chips/library.h"
#include "library/steps.h"
#include "machine/core.h"

namespace ascsim {
namespace {

// A core's table of buffers only grows, so each is looked at once.
struct ReservedUbUse {
  size_t buffers_seen = 0;
  bool is_used = false;
};

bool HoldsABuffer(Core& core, ByteRange reserved) {
  auto& use = core.State<ReservedUbUse>();
  const std::vector<Buffer>& buffers = core.buffers().all();
  for (; use.buffers_seen < buffers.size(); ++use.buffers_seen) {
    use.is_used |= isa::Overlap(buffers[use.buffers_seen].range, reserved);
  }
  return use.is_used;
}

}  // namespace

void ClobberReservedUb(uint64_t bytes, Site site) {
  Core& core = Core::Current();
  if (!core.plan().soc->architecture->library->works_in_reserved_ub || core.identity().kind != CoreKind::kVector)
    return;
  const uintptr_t first = core.Base(Space::kUb) + AscendC::TMP_UB_OFFSET;
  if (bytes == 0 || !HoldsABuffer(core, {first, first + AscendC::TMP_UB_SIZE})) return;
  const uint64_t usable = core.plan().soc->Capacity(Space::kUb) - AscendC::TMP_UB_OFFSET;
  ClobberBytes(OperandAt(first, DType::kUint8, Space::kUb), std::min(bytes, usable), site);
}

}  // namespace ascsim
