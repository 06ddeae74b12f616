// The exact result of Cast, in scalar C++. It departs from a framework's cast where the vendor's operator does.
#include <algorithm>
#include <cmath>
#include <limits>

#include "ascsim/kernel/numbers.h"
#include "register/op_reference.h"

namespace {

// It holds every value of every type.
using Exact = long double;

// Towards zero, saturating. NaN gives 0.
template <typename Integer>
Integer Truncated(Exact x) {
  using Limits = std::numeric_limits<Integer>;
  return std::isnan(x) ? 0 : static_cast<Integer>(std::clamp<Exact>(x, Limits::min(), Limits::max()));
}

// Every floating-point result is rounded to float first. From int64, that breaks ties away from zero.
float Narrowed(Exact x, ge::DataType from) {
  const auto nearest = static_cast<float>(x);
  if (from != ge::DT_INT64) return nearest;
  const float further = std::nextafter(nearest, x < 0 ? -HUGE_VALF : HUGE_VALF);
  return x - nearest == further - x ? further : nearest;
}

// NaN is false, and so is a negative bfloat16 that is smaller than any half.
bool IsTrue(Exact x, ge::DataType from) { return x > 0 || (from == ge::DT_BF16 ? x <= -0x1p-24 : x < 0); }

template <typename T>
void Store(void* y, size_t index, T value) {
  static_cast<T*>(y)[index] = value;
}

void Reference(ascsim::op::ReferenceContext& context) {
  const gert::Tensor& input = *context.GetInputTensor(0);
  const ge::DataType from = input.GetDataType();
  const ge::DataType to = context.Output(0)->GetDataType();
  const std::vector<double> values = context.Values(0);
  void* y = context.ExactResult(0);
  for (size_t i = 0; i < values.size(); ++i) {
    const Exact x = from == ge::DT_INT64 ? static_cast<Exact>(input.GetData<int64_t>()[i]) : values[i];
    switch (to) {
      case ge::DT_BOOL: Store(y, i, IsTrue(x, from)); break;
      case ge::DT_INT8:
      case ge::DT_UINT8: Store(y, i, static_cast<uint8_t>(Truncated<int16_t>(x))); break;
      case ge::DT_INT16: Store(y, i, Truncated<int16_t>(x)); break;
      case ge::DT_INT32: Store(y, i, Truncated<int32_t>(x)); break;
      case ge::DT_INT64: Store(y, i, Truncated<int64_t>(x)); break;
      case ge::DT_FLOAT16: Store(y, i, ascsim::Half(Narrowed(x, from))); break;
      case ge::DT_BF16: Store(y, i, ascsim::Bfloat16(Narrowed(x, from))); break;
      default: Store(y, i, Narrowed(x, from)); break;
    }
  }
}

}  // namespace

ASCSIM_OP_REFERENCE(Cast, Reference);
