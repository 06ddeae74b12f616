// Shapes, as shape inference and tiling see them.
#pragma once

#include <array>
#include <initializer_list>
#include <limits>

#include "graph/types.h"
#include "utils/extern_math_util.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

  Shape() = default;
  Shape(const std::initializer_list<int64_t>& dims) {
    for (int64_t size : dims) AppendDim(size);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
  void SetDim(size_t axis, int64_t size);
  Shape& AppendDim(int64_t size);
  // kInvalidDimValue if the product does not fit.
  int64_t GetShapeSize() const;

  const int64_t& operator[](size_t axis) const { return dims_[axis]; }
  int64_t& operator[](size_t axis) { return dims_[axis]; }
  bool operator==(const Shape& other) const;
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

// The distances between neighbours along each axis of a view, in elements.
class Stride {
 public:
  static constexpr size_t kMaxDimNum = Shape::kMaxDimNum;
  static constexpr int64_t kInvalidStrideValue = Shape::kInvalidDimValue;

  Stride() = default;
  Stride(const std::initializer_list<int64_t>& steps) : steps_(steps) {}

  size_t GetDimNum() const { return steps_.GetDimNum(); }
  void SetDimNum(size_t rank) { steps_.SetDimNum(rank); }
  int64_t GetStride(size_t axis) const { return steps_.GetDim(axis); }
  void SetStride(size_t axis, int64_t step) { steps_.SetDim(axis, step); }
  Stride& AppendStride(int64_t step) {
    steps_.AppendDim(step);
    return *this;
  }

  const int64_t& operator[](size_t axis) const { return steps_[axis]; }
  int64_t& operator[](size_t axis) { return steps_[axis]; }
  bool operator==(const Stride& other) const { return steps_ == other.steps_; }
  bool operator!=(const Stride& other) const { return steps_ != other.steps_; }

 private:
  Shape steps_;
};

// Where axes of size 1 go, to give a shape the rank of its format. The text "1001" puts one at each end of two axes.
class ExpandDimsType {
 public:
  using AxisIndex = uint64_t;
  static constexpr size_t kMaxExpandSize = 56;

  ExpandDimsType() = default;
  explicit ExpandDimsType(const char* marks);
  // The rank is in the top byte, and the marks in the lowest.
  explicit ExpandDimsType(int64_t packed) : rank_(static_cast<uint64_t>(packed) >> 56), marks_(packed & 0xFF) {}

  AxisIndex GetFullSize() const { return rank_; }
  void SetExpandIndex(AxisIndex axis) { marks_ |= uint64_t{1} << axis; }
  bool IsExpandIndex(AxisIndex axis) const { return axis < kMaxExpandSize && (marks_ >> axis & 1) != 0; }
  ge::graphStatus Expand(const Shape& shape, Shape& result) const;
  ge::graphStatus Expand(Shape& shape) const { return Expand(shape, shape); }
  bool operator==(const ExpandDimsType& other) const { return rank_ == other.rank_ && marks_ == other.marks_; }

 private:
  uint64_t rank_ = 0;
  uint64_t marks_ = 0;
};

class StorageShape {
 public:
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  const Shape& GetShape() const { return origin_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

template <typename T>
class Range {
 public:
  Range() = default;
  Range(T* min, T* max) : min_(min), max_(max) {}
  explicit Range(T* both) : Range(both, both) {}

  const T* GetMin() const { return min_; }
  const T* GetMax() const { return max_; }
  T* GetMin() { return min_; }
  T* GetMax() { return max_; }
  void SetMin(T* min) { min_ = min; }
  void SetMax(T* max) { max_ = max; }
  bool operator==(const Range& other) const {
    const auto same = [](const T* a, const T* b) { return a == b || (a != nullptr && b != nullptr && *a == *b); };
    return same(min_, other.min_) && same(max_, other.max_);
  }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

}  // namespace gert
