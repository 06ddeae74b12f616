#include <algorithm>

#include "base/align.h"
#include "high_level/functions.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/value.h"
#include "numerics/elements.h"

namespace ascsim::library {
namespace {

// The scalar unit has no half arithmetic.
double ProgressionTerm(DType type, double first, double step, uint32_t index) {
  if (!IsFloat(type)) return first + step * index;
  return static_cast<float>(first) + static_cast<float>(step) * static_cast<float>(index);
}

}  // namespace

// The scalar unit writes the first block. Each further block of the first repeat is the one before plus a step, and so
// is each further repeat: rounding errors add up. Past one block, the device writes whole blocks.
void Arange(const Caller& caller, const TensorArgument& dst, uint64_t first_bits, uint64_t step_bits, int32_t count) {
  const DType type = dst.type();
  Call::Run(CallId::kArange, caller, type, [&](Call& call) {
    if (call.is_on_registers()) return on_registers::Arange(dst, first_bits, step_bits, count);
    const double first = num::ToDouble(type, first_bits);
    const double step = num::ToDouble(type, step_bits);
    const uint32_t block = PerBlock(type);
    const auto length = static_cast<uint32_t>(std::max(count, 0));
    const Value terms = Value::Row(dst, length <= block ? length : RoundUp(length, block));
    call.Synchronize(Pipe::kVector, Pipe::kScalar);
    for (uint32_t i = 0; i < std::min(length, block); ++i)
      SetElement(terms, 0, i, ProgressionTerm(type, first, step, i));
    call.Synchronize(Pipe::kScalar, Pipe::kVector);
    for (uint32_t done = block; done < terms.columns();) {
      const uint32_t distance = done < PerRepeat(type) ? block : PerRepeat(type);
      const uint32_t lanes = std::min(distance, terms.columns() - done);
      Compute(Opcode::kAdds, terms.Columns(done, lanes), terms.Columns(done - distance, lanes), {},
              ScalarBits(type, step * distance));
      done += lanes;
    }
    if (length <= block) return call.KeepMask();
    call.NeedNormalMask();
    const uint32_t rest = RoundUp(length % PerRepeat(type), block);
    if (length <= PerRepeat(type) || rest != 0)
      call.LeaveMask(isa::FirstLanes(length <= PerRepeat(type) ? block : rest));
  });
}

}  // namespace ascsim::library
