// Instructions that overwrite their own source before they have read it.
#pragma once

#include <array>

#include "machine/core.h"

namespace ascsim::check {

class OverlapCheck {
 public:
  explicit OverlapCheck(Core& core) : core_(core) {}

  void Check(const isa::Plan& plan) {
    if (plan.pipe != Pipe::kVector) return;
    for (const isa::Access& write : plan.accesses) {
      if (write.kind == isa::AccessKind::kRead) continue;
      for (const isa::Access& read : plan.accesses) {
        if (read.kind == isa::AccessKind::kRead && isa::Overlap(read.extent, write.extent) &&
            !IsPlainlyInPlace(plan, read, write)) {
          return Examine(plan);
        }
      }
    }
  }

 private:
  // A source byte that an earlier repeat has overwritten. The offset counts from the last access.
  struct Verdict {
    uint64_t shape = 0;  // A hash of all that it depends on.
    std::optional<Severity> severity;
    int64_t offset = 0;
    uint32_t source = 0;
  };

  // Results trail their sources, as they do in x = f(x) and in a narrowing Cast.
  static bool IsPlainlyInPlace(const isa::Plan& plan, const isa::Access& read, const isa::Access& write) {
    if (read.operand == write.operand) return true;
    return plan.instruction->opcode <= Opcode::kCastDequant && plan.accesses.size() <= 4 && read.region.rank == 0 &&
           write.region.rank == 0 && write.extent.begin <= read.extent.begin && write.region.bytes <= read.region.bytes;
  }

  void Examine(const isa::Plan& plan);

  Core& core_;
  std::array<Verdict, 32> verdicts_{};  // The search goes lane by lane, so loops must not repeat it.
};

}  // namespace ascsim::check
