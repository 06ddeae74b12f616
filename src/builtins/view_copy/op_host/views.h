// The two views of a ViewCopy call: read from its inputs, checked, and paired axis by axis.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "log/log.h"

namespace view_copy {

constexpr size_t kMaxRank = 8;

// A view's storage is followed by its sizes, its strides and its offset.
enum InputIndex : size_t { kDst = 0, kSrc = 4 };

struct Axis {
  int64_t size;
  int64_t dst_stride;
  int64_t src_stride;
};

struct Views {
  std::vector<Axis> axes;  // Innermost first.
  int64_t dst_offset;
  int64_t src_offset;
};

struct View {
  bool IsEmpty() const { return std::count(sizes.begin(), sizes.end(), 0) > 0; }

  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  int64_t offset;
};

inline std::vector<int64_t> IntegersOf(const gert::Tensor& tensor) {
  const int64_t count = tensor.GetShapeSize();
  if (tensor.GetDataType() == ge::DT_INT32) return {tensor.GetData<int32_t>(), tensor.GetData<int32_t>() + count};
  return {tensor.GetData<int64_t>(), tensor.GetData<int64_t>() + count};
}

inline bool StaysInside(const View& view, int64_t storage) {
  if (view.IsEmpty()) return true;
  if (view.offset < 0 || view.offset >= storage) return false;
  int64_t room_before = view.offset;
  int64_t room_after = storage - 1 - view.offset;
  for (size_t i = 0; i < view.sizes.size(); ++i) {
    const int64_t steps = view.sizes[i] - 1;
    if (steps == 0) continue;
    if (view.strides[i] > room_after / steps || view.strides[i] < -(room_before / steps)) return false;
    (view.strides[i] < 0 ? room_before : room_after) -= std::abs(view.strides[i]) * steps;
  }
  return true;
}

inline std::optional<View> ReadView(const gert::TilingContext* context, InputIndex input) {
  const char* name = input == kDst ? "dst" : "src";
  const int64_t storage = context->GetInputTensor(input)->GetShapeSize();
  const std::vector<int64_t> offset = IntegersOf(*context->GetInputTensor(input + 3));
  OP_CHECK_IF(offset.size() != 1,
              OP_LOGE(context, "%s_storage_offset has %zu values; it needs one", name, offset.size()), return {});
  View view{IntegersOf(*context->GetInputTensor(input + 1)), IntegersOf(*context->GetInputTensor(input + 2)),
            offset[0]};
  OP_CHECK_IF(view.sizes.size() > kMaxRank || view.strides.size() != view.sizes.size(),
              OP_LOGE(context, "%s has %zu sizes and %zu strides; it needs as many of each, and at most %zu", name,
                      view.sizes.size(), view.strides.size(), kMaxRank),
              return {});
  OP_CHECK_IF(std::any_of(view.sizes.begin(), view.sizes.end(), [](int64_t size) { return size < 0; }),
              OP_LOGE(context, "%s_size has a negative value; sizes are 0 or more", name), return {});
  OP_CHECK_IF(!StaysInside(view, storage),
              OP_LOGE(context, "the view of %s reaches outside its %ld elements", name, storage), return {});
  return view;
}

// The axes are sorted by their strides in dst, none of which is negative.
inline bool WritesAnElementTwice(const std::vector<Axis>& axes) {
  int64_t reach = 0;
  bool nests = true;
  for (const Axis& axis : axes) {
    if (axis.dst_stride == 0) return true;
    nests = nests && axis.dst_stride > reach;
    reach += (axis.size - 1) * axis.dst_stride;
  }
  if (nests) return false;
  // Axes may interleave and still not meet. Each one repeats the set of elements that those before it write.
  std::vector<bool> written(reach + 1);
  written[0] = true;
  for (const Axis& axis : axes) {
    for (int64_t at = reach; at >= 0; --at) {
      if (!written[at]) continue;
      for (int64_t step = 1; step < axis.size; ++step) {
        if (written[at + step * axis.dst_stride]) return true;
        written[at + step * axis.dst_stride] = true;
      }
    }
  }
  return false;
}

// Orders the axes as dst has them in memory, and merges those that continue one another in both views.
inline void Simplify(Views& views) {
  std::vector<Axis> axes;
  for (Axis axis : views.axes) {
    if (axis.dst_stride < 0) {
      views.dst_offset += (axis.size - 1) * axis.dst_stride;
      views.src_offset += (axis.size - 1) * axis.src_stride;
      axis = {axis.size, -axis.dst_stride, -axis.src_stride};
    }
    axes.push_back(axis);
  }
  std::stable_sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) { return a.dst_stride < b.dst_stride; });
  views.axes.clear();
  for (const Axis& axis : axes) {
    Axis* inner = views.axes.empty() ? nullptr : &views.axes.back();
    if (inner != nullptr && axis.dst_stride > 0 && axis.dst_stride == inner->size * inner->dst_stride &&
        axis.src_stride == inner->size * inner->src_stride) {
      inner->size *= axis.size;
    } else {
      views.axes.push_back(axis);
    }
  }
}

// No axis has the size 1. Empty views are one axis of size 0.
inline std::optional<Views> ReadViews(const gert::TilingContext* context) {
  const std::optional<View> dst = ReadView(context, kDst);
  const std::optional<View> src = ReadView(context, kSrc);
  if (!dst || !src) return {};
  OP_CHECK_IF(src->sizes.size() > dst->sizes.size(),
              OP_LOGE(context, "src has %zu axes; it may have as many as dst, %zu, or fewer", src->sizes.size(),
                      dst->sizes.size()),
              return {});
  Views views{{}, dst->offset, src->offset};
  const size_t missing = dst->sizes.size() - src->sizes.size();
  for (size_t i = 0; i < dst->sizes.size(); ++i) {
    const int64_t src_size = i < missing ? 1 : src->sizes[i - missing];
    OP_CHECK_IF(src_size != 1 && src_size != dst->sizes[i],
                OP_LOGE(context, "axis %zu of dst has the size %ld, so src needs that or 1, and not %ld", i,
                        dst->sizes[i], src_size),
                return {});
    if (dst->sizes[i] > 1)
      views.axes.push_back({dst->sizes[i], dst->strides[i], src_size == 1 ? 0 : src->strides[i - missing]});
  }
  if (dst->IsEmpty()) return Views{{{0, 1, 1}}, 0, 0};
  Simplify(views);
  OP_CHECK_IF(WritesAnElementTwice(views.axes),
              OP_LOGE(context, "the view of dst holds an element twice; only src may do that"), return {});
  return views;
}

}  // namespace view_copy
