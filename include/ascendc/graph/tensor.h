// The graph library's value types, which the scratch-size functions and support checks take.
#pragma once

#include <utility>

#include "graph/types.h"

namespace ge {

class Shape {
 public:
  Shape() = default;
  explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

  size_t GetDimNum() const { return dims_.size(); }
  int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
  std::vector<int64_t> GetDims() const { return dims_; }
  graphStatus SetDim(size_t axis, int64_t size);
  // Unlike gert::Shape, a shape without axes has no elements.
  int64_t GetShapeSize() const;

 private:
  std::vector<int64_t> dims_;
};

class AscendString {
 public:
  AscendString() = default;
  AscendString(const char* text) : text_(text != nullptr ? text : "") {}

  const char* GetString() const { return text_.c_str(); }
  size_t GetLength() const { return text_.size(); }
  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }

 private:
  std::string text_;
};

// A node of a graph. No graph is built here, so callbacks that take one are registered and never called.
class Operator;

}  // namespace ge
