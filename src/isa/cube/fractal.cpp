#include "isa/cube/fractal.h"

#include <algorithm>
#include <utility>

#include "base/names.h"
#include "isa/instruction_set.h"

namespace ascsim::isa {
namespace {

// Indices that are evenly spaced: `groups` times `count` of them. Strides count elements.
struct EvenPart {
  int64_t offset;
  Axis inner;
  Axis outer;
};

// A partial group, whole groups, and another partial group. Any may be empty.
std::array<EvenPart, 3> SplitEvenly(const num::Stepping& side, uint32_t count) {
  const uint32_t head = std::min(count, (side.group - side.first % side.group) % side.group);
  const uint32_t groups = (count - head) / side.group;
  const uint32_t tail = head + groups * side.group;
  return {{{side.Offset(0), {head, side.step}, {1, 0}},
           {side.Offset(head), {groups > 0 ? side.group : 0, side.step}, {groups, side.jump}},
           {side.Offset(tail), {count - tail, side.step}, {1, 0}}}};
}

}  // namespace

void AddMatrix(Plan& plan, AccessKind kind, const Operand& operand, uint32_t element_bits,
               const num::MatrixLayout& layout, uint32_t lines, uint32_t depth, Axis extra) {
  for (const EvenPart& line : SplitEvenly(layout.line, lines)) {
    if (line.inner.count == 0) continue;
    for (const EvenPart& along : SplitEvenly(layout.depth, depth)) {
      if (along.inner.count == 0) continue;
      std::array axes = {along.inner, line.inner, along.outer, line.outer};
      if (along.inner.stride != 1) std::swap(axes[0], axes[1]);
      const uint64_t run = axes[0].stride == 1 ? std::exchange(axes[0].count, 1) : 1;
      for (Axis& axis : axes) axis = {axis.stride == 0 ? 1 : axis.count, axis.stride * element_bits / 8};
      std::ranges::sort(axes, {}, &Axis::stride);
      const int64_t first_bit = (line.offset + along.offset) * element_bits;
      plan.Add(kind, operand, first_bit / 8, DivideUp(first_bit % 8 + run * element_bits, 8),
               {axes[0], axes[1], axes[2], axes[3], extra});
    }
  }
}

bool IsWidenedBias(const Soc& soc, DType type) {
  return type == DType::kFloat16 || (type == DType::kBfloat16 && InstructionsOf(soc).cube_works_in_strips);
}

void DemandBoundary(Plan& plan, const Operand& operand, std::string_view role, uint32_t bytes) {
  if (operand.address % bytes == 0) return;
  plan.warnings.push_back({Code::kMisaligned, Severity::kError,
                           fmt::format("{}: {} is at byte {} of {}, which is not a multiple of {}", plan.name(), role,
                                       static_cast<uint32_t>(operand.address), Name(operand.space), bytes),
                           "round the sizes of the buffers before it, and offsets into it, up to that multiple"});
}

}  // namespace ascsim::isa
