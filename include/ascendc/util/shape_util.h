// The marks of shapes that a graph does not know yet.
#pragma once

#include "log/log.h"

namespace Ops::Base {

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

// Whether the axis, which may count from the end, exists. A scalar has the axis 0.
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto count = static_cast<int64_t>(rank);
  const auto index = static_cast<int64_t>(axis);
  return index == 0 || (index >= -count && index < count);
}

}  // namespace Ops::Base
