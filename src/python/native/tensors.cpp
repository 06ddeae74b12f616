#include <nanobind/ndarray.h>

#include <algorithm>

#include "ascsim/generate.h"
#include "binding.h"
#include "tensor/input.h"

namespace ascsim::python {
namespace {

// NumPy's bytes. They are the device's too, except that ml_dtypes gives each element of 4 bits a byte.
using ByteView = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Tensor CopyIn(std::string_view dtype, const Shape& shape, const ByteView& bytes) {
  const nb::gil_scoped_release released;
  Tensor tensor = ZerosForInput(ParseDType(dtype), shape);
  const bool is_packed = BitWidth(tensor.dtype()) < 8;
  if (bytes.size() != (is_packed ? tensor.size() : tensor.byte_size())) throw Error("the bytes do not fit the shape");
  if (!is_packed) std::copy_n(bytes.data(), bytes.size(), tensor.data());
  for (size_t i = 0; is_packed && i < bytes.size(); ++i) tensor.SetBits(i, bytes.data()[i] & 0xF);
  return tensor;
}

// Shares the tensor's memory.
nb::ndarray<nb::numpy, uint8_t, nb::ndim<1>> BytesOf(const Tensor& tensor) {
  auto held = std::make_unique<Tensor>(tensor);
  if (BitWidth(tensor.dtype()) < 8) {
    *held = Tensor(DType::kUint8, tensor.shape());
    for (size_t i = 0, size = tensor.size(); i < size; ++i) held->data()[i] = tensor.Bits(i);
  }
  uint8_t* data = held->data();
  const size_t size = held->byte_size();
  return {data, {size}, nb::capsule(held.release(), [](void* owned) noexcept { delete static_cast<Tensor*>(owned); })};
}

Tensor Load(const std::filesystem::path& file, const std::optional<std::string>& dtype, std::optional<Shape> shape) {
  return LoadTensor(file, {dtype ? std::optional(ParseDType(*dtype)) : std::nullopt, std::move(shape)});
}

}  // namespace

void BindTensors(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_static("copy_in", &CopyIn)
      .def_static("load", &Load, nb::arg(), nb::arg().none(), nb::arg().none(), ReleaseGil())
      .def_static(
          "generate",
          [](std::string_view generator, std::string_view dtype, const Shape& shape, uint64_t seed,
             std::string_view name) { return Generate(generator, ParseDType(dtype), shape, seed, name); },
          ReleaseGil())
      .def(
          "save", [](const Tensor& tensor, const std::filesystem::path& file) { SaveTensor(file, tensor); },
          ReleaseGil())
      .def("bytes", &BytesOf)
      .def_prop_ro("dtype", [](const Tensor& tensor) { return Name(tensor.dtype()); })
      .def_prop_ro("shape", &Tensor::shape);
  module.def("dtype_name", [](std::string_view spelling) { return Name(ParseDType(spelling)); });
}

}  // namespace ascsim::python
