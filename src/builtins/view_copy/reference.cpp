// The exact result of ViewCopy, an element at a time.
#include <cstring>

#include "register/op_reference.h"

namespace {

void Reference(ascsim::op::ReferenceContext& context) {
  const gert::Tensor& before = *context.GetInputTensor(0);
  const char* src = context.GetInputTensor(4)->GetData<char>();
  auto* dst = static_cast<char*>(context.ExactResult(0));
  if (before.GetSize() == 0) return;
  std::memcpy(dst, before.GetAddr(), before.GetSize());

  // The tiling has checked the views against their storage, so a double holds each number that is used.
  const std::vector<double> sizes = context.Values(1);
  const std::vector<double> dst_strides = context.Values(2);
  const std::vector<double> src_sizes = context.Values(5);
  std::vector<double> src_strides = context.Values(6);
  for (size_t axis = 0; axis < src_sizes.size(); ++axis) {
    if (src_sizes[axis] == 1) src_strides[axis] = 0;
  }
  src_strides.insert(src_strides.begin(), sizes.size() - src_sizes.size(), 0);

  const size_t element = ge::GetSizeByDataType(before.GetDataType());
  const auto copy = [&](const auto& self, size_t axis, double to, double from) -> void {
    if (axis == sizes.size()) {
      std::memcpy(dst + static_cast<size_t>(to) * element, src + static_cast<size_t>(from) * element, element);
      return;
    }
    const double size = sizes[axis], dst_stride = dst_strides[axis], src_stride = src_strides[axis];
    for (int64_t i = 0; i < size; ++i) self(self, axis + 1, to + i * dst_stride, from + i * src_stride);
  };
  for (const double size : sizes) {
    if (size == 0) return;
  }
  copy(copy, 0, context.Values(3)[0], context.Values(7)[0]);
}

}  // namespace

ASCSIM_OP_REFERENCE(ViewCopy, Reference);
