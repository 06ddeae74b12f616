// Tensors on the host.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ascsim/dtype.h"

namespace ascsim {

using Shape = std::vector<int64_t>;

// Throws Error for a negative size, or a product that does not fit.
uint64_t ElementCount(const Shape& shape);

// "8x2048", and back. A scalar's shape is "scalar".
std::string FormatShape(const Shape& shape);
Shape ParseShape(std::string_view text);

// Dense, in C order, little-endian. int4 is packed two to a byte, as on the device. Copies share their bytes.
class Tensor {
 public:
  Tensor() = default;
  Tensor(DType dtype, Shape shape);  // Filled with zeros.
  Tensor(DType dtype, Shape shape, std::shared_ptr<uint8_t> bytes);

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  uint64_t size() const { return ElementCount(shape_); }
  uint64_t byte_size() const { return ByteSize(dtype_, size()); }
  uint8_t* data() { return bytes_.get(); }
  const uint8_t* data() const { return bytes_.get(); }

 private:
  DType dtype_ = DType::kUint8;
  Shape shape_ = {0};
  std::shared_ptr<uint8_t> bytes_;
};

// What the caller knows about a file. A raw file needs both; any other must agree with what is given.
struct TensorHint {
  std::optional<DType> dtype;
  std::optional<Shape> shape;
};

Tensor LoadTensor(const std::filesystem::path& file, const TensorHint& hint = {});

// Writes .npy or raw .bin, by the extension, atomically.
void SaveTensor(const std::filesystem::path& file, const Tensor& tensor);

}  // namespace ascsim
