// A tensor as a file holds it, and the steps from there to a Tensor.
// Errors here do not name the file; LoadTensor puts that in front.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ascsim/tensor.h"
#include "base/files.h"

namespace ascsim {

// The rank that NumPy allows.
inline constexpr size_t kMostAxes = 64;

struct StoredTensor {
  SharedBytes bytes;  // Exactly the elements.
  Shape shape;
  DType dtype = DType::kUint8;
  bool untyped = false;  // NumPy's void, for which `dtype` is the unsigned integer of that width.
  bool big_endian = false;
  bool fortran_order = false;
};

// Refuses bytes that are more or fewer than the header promises.
void CheckStoredSize(const StoredTensor& stored);

// Refuses a shape that is not the hint's, unless the hint has a layout.
void CheckShape(const Shape& shape, const TensorHint& hint);

StoredTensor ParseNpy(const SharedBytes& file);

// `member` is one of the names listed. A shape that is not the hint's is refused before anything is inflated.
std::vector<std::string> ListNpz(const SharedBytes& file);
StoredTensor ReadNpz(const SharedBytes& file, const std::string& member, const TensorHint& hint);

std::vector<std::string> ListSafetensors(const SharedBytes& file);
StoredTensor ReadSafetensors(const SharedBytes& file, const std::string& member);

// What precedes the elements in an .npy file. There, a float of 4 bits takes a byte.
std::string NpyHeader(DType dtype, const Shape& shape);

// Makes the elements little-endian and C-ordered, and gives them the dtype of the hint if they are a spelling of it.
Tensor Decode(const StoredTensor& stored, const TensorHint& hint);

// Elements, padding included, in which `layout` stores `shape`. A padded tail comes on top.
uint64_t StoredCount(DType dtype, const Shape& shape, const Layout& layout);

// Picks the tensor of this shape out of `storage`, whose own shape does not matter.
Tensor Unpad(const Tensor& storage, const Shape& shape, const Layout& layout);

// Another shape or type over the same bytes.
Tensor ViewAs(const Tensor& tensor, DType dtype, Shape shape);

}  // namespace ascsim
