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

// The position in C order as "[3,17]".
std::string FormatIndex(const Shape& shape, uint64_t position);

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

  // One element by its position in C order, as bits that are zero-extended to 64.
  uint64_t Bits(uint64_t position) const;
  void SetBits(uint64_t position, uint64_t bits);

 private:
  DType dtype_ = DType::kUint8;
  Shape shape_ = {0};
  std::shared_ptr<uint8_t> bytes_;
};

enum class TensorFormat : uint8_t { kNd, kFractalNz, kNc1hwc0 };

// Accepts ND, FRACTAL_NZ or NZ, and NC1HWC0 or 5HD, in any case. Throws Error otherwise.
TensorFormat ParseFormat(std::string_view name);

// How a file arranges a tensor. Padding is dropped when the file is loaded, and needs the tensor's shape.
struct Layout {
  TensorFormat format = TensorFormat::kNd;
  uint64_t c0 = 0;           // Innermost size of the blocked formats. 0 means as many elements as fill 32 bytes.
  uint64_t row_pitch = 0;    // ND: elements from the start of one row to the next. 0 means dense.
  bool padded_tail = false;  // The file may go on after the tensor.

  bool operator==(const Layout&) const = default;
};

// What the caller knows about a file. A raw file needs the dtype, and is flat without a shape. Any other must agree
// with what is given.
struct TensorHint {
  std::optional<DType> dtype;
  std::optional<Shape> shape;
  Layout layout;
  std::string member;  // Which tensor of an .npz or .safetensors file. Not needed if there is only one.
};

// Reads .npy, .npz, .safetensors, or raw bytes under any other extension. Where the file holds the tensor's bytes as
// they are, it is mapped and not copied; changing the tensor never changes the file.
Tensor LoadTensor(const std::filesystem::path& file, const TensorHint& hint = {});

// Whether the extension is that of a file with several named tensors. LoadTensor takes "file.npz:name" for one of them.
bool IsArchive(const std::filesystem::path& file);
std::vector<std::string> ListArchive(const std::filesystem::path& file);

// Whether the file is there, leaving aside a ":name" after it.
bool TensorFileExists(const std::filesystem::path& file);

// Whether LoadTensor takes the file for bare elements, with no header.
bool IsRaw(const std::filesystem::path& file);

// Writes .npy or raw .bin, by the extension, atomically. In .npy, bfloat16 is '<V2', as ml_dtypes writes it,
// and int4 is widened to int8; load it with the dtype as a hint to have it packed again.
void SaveTensor(const std::filesystem::path& file, const Tensor& tensor);

}  // namespace ascsim
