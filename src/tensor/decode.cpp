// From a file's byte order, axis order and spelling of a type to a Tensor.
#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "numerics/elements.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

Tensor FromFortranOrder(const Tensor& stored) {
  const Shape& shape = stored.shape();
  Tensor tensor(stored.dtype(), shape);
  std::vector<uint64_t> strides(shape.size(), 1);
  for (size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];
  Shape index(shape.size());
  uint64_t from = 0;
  for (uint64_t to = 0, count = tensor.size(); to < count; ++to) {
    tensor.SetBits(to, stored.Bits(from));
    for (size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return tensor;
}

Tensor InHostOrder(const StoredTensor& stored) {
  Tensor tensor(stored.dtype, stored.shape, stored.bytes.data);
  const size_t width = ByteSize(PartOf(stored.dtype), 1);
  if (stored.big_endian || reinterpret_cast<uintptr_t>(tensor.data()) % width != 0) {
    tensor = Tensor(stored.dtype, stored.shape);
    std::memcpy(tensor.data(), stored.bytes.data.get(), stored.bytes.size);
  }
  if (stored.big_endian) {
    for (uint64_t at = 0; at < stored.bytes.size; at += width)
      std::reverse(tensor.data() + at, tensor.data() + at + width);
  }
  return stored.fortran_order && stored.shape.size() > 1 ? FromFortranOrder(tensor) : tensor;
}

// Dump tools widen bfloat16, because NumPy has no such type.
Tensor NarrowToBfloat16(const Tensor& wide) {
  Tensor tensor(DType::kBfloat16, wide.shape());
  for (uint64_t i = 0, count = wide.size(); i < count; ++i) {
    const uint64_t bits = wide.Bits(i);
    if ((bits & 0xFFFF) != 0) {
      Fail("it holds float32, not bfloat16: element {} has more bits than a widened bfloat16",
           FormatIndex(wide.shape(), i));
    }
    tensor.SetBits(i, bits >> 16);
  }
  return tensor;
}

// ml_dtypes keeps a 4-bit element in the low half of a byte; as int8, an int4 is sign-extended.
Tensor PackNibbles(const Tensor& bytes, DType dtype, bool untyped) {
  Tensor tensor(dtype, bytes.shape());
  for (uint64_t i = 0, count = bytes.size(); i < count; ++i) {
    const auto value = static_cast<int8_t>(bytes.data()[i]);
    if (value < (IsSignedInteger(dtype) ? -8 : 0) || value > (untyped ? 15 : 7)) {
      Fail("element {} is {}, which is no {}; if the file packs two in a byte, give the unpacked shape",
           FormatIndex(bytes.shape(), i), value, Name(dtype));
    }
    tensor.SetBits(i, bytes.data()[i]);
  }
  return tensor;
}

// Frameworks without 4-bit types hand them over packed in bytes or in int32.
bool HoldsPacked(const Tensor& tensor, DType packed, const TensorHint& hint) {
  const DType type = tensor.dtype();
  if (!hint.shape || (type != DType::kUint8 && type != DType::kInt8 && type != DType::kInt32)) return false;
  const uint64_t count = StoredCount(packed, *hint.shape, hint.layout);
  return tensor.byte_size() == ByteSize(packed, count) && (count > 1 || type == DType::kUint8);
}

}  // namespace

void CheckStoredSize(const StoredTensor& stored) {
  const uint64_t needed = ByteSize(stored.dtype, ElementCount(stored.shape));
  if (stored.bytes.size == needed) return;
  Fail("it is {}: its header promises {} {}, which is {} bytes, but it holds {}",
       stored.bytes.size < needed ? "truncated" : "too long", stored.untyped ? "untyped" : Name(stored.dtype),
       FormatShape(stored.shape), needed, stored.bytes.size);
}

void CheckShape(const Shape& shape, const TensorHint& hint) {
  if (hint.shape && hint.layout == Layout() && shape != *hint.shape) {
    Fail("its shape is {}, not {}", FormatShape(shape), FormatShape(*hint.shape));
  }
}

Tensor ViewAs(const Tensor& tensor, DType dtype, Shape shape) {
  const auto owner = std::make_shared<Tensor>(tensor);
  return {dtype, std::move(shape), {owner, owner->data()}};
}

Tensor Decode(const StoredTensor& stored, const TensorHint& hint) {
  const DType held = stored.dtype;
  if (stored.untyped && !hint.dtype) {
    Fail("it holds untyped {}-byte elements; name their dtype, as in --dtype {}", BitWidth(held) / 8,
         held == DType::kUint32   ? "complex32"
         : held == DType::kUint16 ? "bfloat16"
                                  : "int4 or --dtype float8_e4m3fn");
  }
  const DType wanted = hint.dtype.value_or(held);
  Tensor tensor = InHostOrder(stored);
  if (wanted == held) return tensor;
  // Integers carry the bits of the floats that NumPy lacks.
  const bool same_bits = stored.untyped ||
                         (wanted == DType::kBfloat16 && (held == DType::kInt16 || held == DType::kUint16)) ||
                         (num::IsTinyFloat(wanted) && (held == DType::kInt8 || held == DType::kUint8));
  if (same_bits && BitWidth(wanted) == BitWidth(held)) return ViewAs(tensor, wanted, tensor.shape());
  if (wanted == DType::kBfloat16 && held == DType::kFloat32) return NarrowToBfloat16(tensor);
  if (BitWidth(wanted) < 8 && hint.shape && HoldsPacked(tensor, wanted, hint)) {
    const auto count = static_cast<int64_t>(StoredCount(wanted, *hint.shape, hint.layout));
    return ViewAs(tensor, wanted, hint.layout == Layout() ? *hint.shape : Shape{count});
  }
  if (BitWidth(wanted) < 8 &&
      (stored.untyped ? held == DType::kUint8 : held == DType::kInt8 && IsSignedInteger(wanted))) {
    return PackNibbles(tensor, wanted, stored.untyped);
  }
  Fail("it holds {}, not {}",
       stored.untyped ? fmt::format("untyped {}-byte elements", BitWidth(held) / 8) : std::string(Name(held)),
       Name(wanted));
}

}  // namespace ascsim
