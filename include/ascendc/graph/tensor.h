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

class TensorDesc {
 public:
  TensorDesc() = default;
  explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
      : shape_(std::move(shape)), format_(format), type_(type) {}

  void Update(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT) {
    shape_ = shape;
    format_ = format;
    type_ = type;
  }
  Shape GetShape() const { return shape_; }
  Shape GetOriginShape() const { return origin_shape_; }
  Format GetFormat() const { return format_; }
  Format GetOriginFormat() const { return origin_format_; }
  DataType GetDataType() const { return type_; }
  void SetShape(const Shape& shape) { shape_ = shape; }
  void SetOriginShape(const Shape& shape) { origin_shape_ = shape; }
  void SetFormat(Format format) { format_ = format; }
  void SetOriginFormat(Format format) { origin_format_ = format; }
  void SetDataType(DataType type) { type_ = type; }

  // These serve a graph. They are not defined, so a call fails by name.
  graphStatus SetUnknownDimNumShape();
  graphStatus SetShapeRange(const std::vector<std::pair<int64_t, int64_t>>& range);
  graphStatus GetShapeRange(std::vector<std::pair<int64_t, int64_t>>& range) const;
  std::string GetName() const;
  graphStatus GetName(AscendString& name) const;
  void SetName(const std::string& name);
  int64_t GetSize() const;
  void SetSize(int64_t bytes);
  int64_t GetRealDimCnt() const;
  void SetRealDimCnt(int64_t rank);
  Placement GetPlacement() const;
  void SetPlacement(Placement placement);
  void SetConstData(std::unique_ptr<uint8_t[]> data, const size_t& bytes);
  bool GetConstData(uint8_t** data, size_t& bytes) const;
  void SetExpandDimsRule(const AscendString& rule);
  graphStatus GetExpandDimsRule(AscendString& rule) const;
  void SetReuseInputIndex(uint32_t input);

 private:
  Shape shape_;
  Shape origin_shape_;
  Format format_ = FORMAT_ND;
  Format origin_format_ = FORMAT_ND;
  DataType type_ = DT_FLOAT;
};

// A constant of a graph. Its functions are not defined, so a call fails by name.
class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(const TensorDesc& description, const std::vector<uint8_t>& data = {});
  Tensor(const TensorDesc& description, const uint8_t* data, size_t bytes);

  TensorDesc GetTensorDesc() const;
  graphStatus SetTensorDesc(const TensorDesc& description);
  const uint8_t* GetData() const;
  uint8_t* GetData();
  size_t GetSize() const;
  graphStatus SetData(const std::vector<uint8_t>& data);
  graphStatus SetData(const uint8_t* data, size_t bytes);
  graphStatus SetData(const std::string& text);
  graphStatus IsValid();
  Tensor Clone() const;

  size_t GetShapeDimNum() const;
  size_t GetOriginShapeDimNum() const;
  int64_t GetShapeDim(size_t axis) const;
  int64_t GetOriginShapeDim(size_t axis) const;
  Format GetFormat() const;
  Format GetOriginFormat() const;
  DataType GetDataType() const;
  Placement GetPlacement() const;
  graphStatus SetShapeDimNum(size_t rank);
  graphStatus SetOriginShapeDimNum(size_t rank);
  graphStatus SetShapeDim(size_t axis, int64_t size);
  graphStatus SetOriginShapeDim(size_t axis, int64_t size);
  graphStatus SetFormat(const Format& format);
  graphStatus SetOriginFormat(const Format& format);
  graphStatus SetDataType(const DataType& type);
  graphStatus SetPlacement(const Placement& placement);
};

class Operator;

}  // namespace ge
