#include "base/align.h"
#include "high_level/a950/runtime.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"

namespace ascsim::library {

// Each axis to repeat is one step, from the innermost on.
void on_registers::Broadcast(Call& call, const TensorArgument& dst, const TensorArgument& src,
                             const uint32_t* dst_shape, const uint32_t* src_shape, uint32_t rank) {
  call.Require(rank >= 1 && rank <= kMostBroadcastAxes, "it takes 1 to {} axes, not {}", kMostBroadcastAxes, rank);
  uint32_t given = 1;
  uint64_t wanted = 1;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    call.Require(src_shape[axis] == 1 || src_shape[axis] == dst_shape[axis], "axis {} of {} elements cannot become {}",
                 axis, src_shape[axis], dst_shape[axis]);
    given *= src_shape[axis];
    wanted *= dst_shape[axis];
    call.Require(wanted <= INT32_MAX, "its shape is larger than UB");
  }
  if (wanted == 0) return;
  Value x = Copy(Value::Row(src, given));
  uint32_t inner = 1;
  for (uint32_t axis = rank; axis-- > 0; inner *= dst_shape[axis]) {
    if (src_shape[axis] == dst_shape[axis]) continue;
    const uint32_t times = dst_shape[axis];
    const Value repeated = Value::Scratch(x.type(), 1, x.columns() * times);
    Rearrange(repeated, x, inner, {{times, inner, 0}, {x.columns() / inner, inner * times, inner}});
    x = repeated;
  }
  Store(Value::Row(dst, x.columns()), x);
  const uint64_t bytes = ByteSize(dst.type(), wanted);
  if (given == wanted) call.WritePast(dst, bytes, RoundUp(bytes, kBlockBytes) - bytes, "when the shapes are equal");
}

void BroadcastAxes(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
                   const uint32_t* dst_shape, const uint32_t* src_shape, uint32_t rank) {
  Call::Run(CallId::kBroadcast, caller, src.type(),
            [&](Call& call) { on_registers::Broadcast(call, dst, src, dst_shape, src_shape, rank); });
}

}  // namespace ascsim::library
