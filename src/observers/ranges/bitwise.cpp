// Logic is written for 16-bit integers, but kernels use it on masks and on the bits of floats. So it is followed in the
// type in which its sources were written, and its results keep that type.
#include "observers/ranges/follow.h"
#include "observers/ranges/lane_batches.h"

namespace ascsim::ranges {
namespace {

// The results for two runs of bit patterns, in either order. `logic` acts on each bit alone.
template <typename Logic>
num::Interval OfRuns(num::Interval x, num::Interval y, const Logic& logic) {
  const uint64_t open_x = num::OpenBits(x);
  const uint64_t open_y = num::OpenBits(y);
  const uint64_t cleared = logic(x.low & ~open_x, y.low & ~open_y);
  const uint64_t set = logic(x.low | open_x, y.low | open_y);
  // Where one operand is fixed, only the lowest of the other's open bits are lost, and all the rest or none are
  // flipped, the order is kept or reversed.
  const uint64_t lost = (open_x | open_y) & ~(cleared ^ set);
  const bool flips_alike = (cleared & ~set) == 0 || (set & ~cleared) == 0;
  if ((open_x == 0 || open_y == 0) && (lost & (lost + 1)) == 0 && flips_alike)
    return {logic(x.low, y.low), logic(x.high, y.high)};
  const uint64_t mixed = logic(x.low & ~open_x, y.low | open_y);
  return {cleared & set & mixed, cleared | set | mixed};
}

DType ViewOfSources(Step& step) {
  const auto& vector = step.plan().As<VectorInstruction>();
  const Tag views = step.sources() & kViews;
  if ((views & ViewOf(num::kMaskBits)) != 0) return num::kMaskBits;
  const isa::Grid grid = isa::GridOf(step.plan());
  const DType view = views != 0 ? WidestView(views) : vector.dst.type;
  const uint32_t lanes = std::max(BitWidth(view) / BitWidth(vector.dst.type), 1U);
  bool covers_elements = grid.tail % lanes == 0;
  grid.mask.ForEachRun([&](uint32_t first, uint32_t end) { covers_elements &= (first | end) % lanes == 0; });
  return covers_elements && BitWidth(view) >= 8 ? view : vector.dst.type;
}

}  // namespace

void FollowBitwise(Step& step) {
  const isa::Plan& plan = step.plan();
  const DType view = ViewOfSources(step);
  for (Place& place : step.places()) step.ViewAs(place, view);
  const num::Rules rules = plan.rules();
  const DType type = view == num::kMaskBits ? plan.As<VectorInstruction>().dst.type : view;
  const auto logic = [&](uint64_t x, uint64_t y) { return plan.definition->function->bits(type, x, y, rules); };
  LaneBatches lanes(step);
  while (lanes.Next()) {
    const LaneBatches::Source& first = lanes.sources[0];
    const LaneBatches::Source& last = lanes.sources[plan.definition->shape.sources - 1];
    const size_t count = lanes.count * BitWidth(plan.As<VectorInstruction>().dst.type) / BitWidth(type);
    for (size_t i = 0; i < count; ++i) {
      const num::Interval x = {num::LoadElement(type, first.low, i), num::LoadElement(type, first.high, i)};
      num::Interval y = {num::LoadElement(type, last.low, i), num::LoadElement(type, last.high, i)};
      if (&first == &last) y = {0, 0};
      const uint64_t at_low = logic(x.low, y.low);
      const uint64_t at_high = logic(x.high, y.high);
      const uint64_t mixed = logic(x.low, y.high);
      num::Interval result = {at_low & at_high & mixed, at_low | at_high | mixed};
      if (view != num::kMaskBits && !(x.is_point() && y.is_point())) {
        result = {at_low, at_low};
        for (const num::Interval x_run : num::PatternsOf(type, x)) {
          for (const num::Interval y_run : num::PatternsOf(type, y))
            result = num::Hull(type, result, OfRuns(x_run, y_run, logic));
        }
        if (result == num::WholeInterval(type)) step.result |= kMayBeWhole;
      }
      num::StoreElement(type, lanes.low, i, result.low);
      num::StoreElement(type, lanes.high, i, result.high);
    }
  }
  step.result |= ViewOf(view);
}

}  // namespace ascsim::ranges
