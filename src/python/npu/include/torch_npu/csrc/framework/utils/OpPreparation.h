// The helpers with which bindings make and check their tensors.
#pragma once

#include <ATen/ATen.h>
#include <ATen/MemoryOverlap.h>

#include "torch_npu/csrc/framework/OpCommand.h"

namespace at_npu::native {

struct CalcuOpUtil {
  // ACL_DT_UNDEFINED for a type that ACL lacks.
  static aclDataType ConvertToAclDataType(at::ScalarType type) {
    // By name, since each release of PyTorch has more types.
    static constexpr std::pair<std::string_view, aclDataType> kTypes[] = {{"Bool", ACL_BOOL},
                                                                          {"Byte", ACL_UINT8},
                                                                          {"Char", ACL_INT8},
                                                                          {"Short", ACL_INT16},
                                                                          {"Int", ACL_INT32},
                                                                          {"Long", ACL_INT64},
                                                                          {"UInt16", ACL_UINT16},
                                                                          {"UInt32", ACL_UINT32},
                                                                          {"UInt64", ACL_UINT64},
                                                                          {"Half", ACL_FLOAT16},
                                                                          {"BFloat16", ACL_BF16},
                                                                          {"Float", ACL_FLOAT},
                                                                          {"Double", ACL_DOUBLE},
                                                                          {"ComplexHalf", ACL_COMPLEX32},
                                                                          {"ComplexFloat", ACL_COMPLEX64},
                                                                          {"ComplexDouble", ACL_COMPLEX128},
                                                                          {"Float8_e5m2", ACL_FLOAT8_E5M2},
                                                                          {"Float8_e4m3fn", ACL_FLOAT8_E4M3FN},
                                                                          {"Float8_e8m0fnu", ACL_FLOAT8_E8M0}};
    for (const auto& [name, acl_type] : kTypes) {
      if (name == c10::toString(type)) return acl_type;
    }
    return ACL_DT_UNDEFINED;
  }

  static c10::Scalar ConvertTensorToScalar(const at::Tensor& tensor) { return tensor.item(); }
  static at::Tensor CopyTensorHostToDevice(const at::Tensor& tensor) {
    return tensor.to(c10::Device(c10::DeviceType::PrivateUse1, c10_npu::current_device()));
  }
  static at::Tensor CopyScalarToDevice(const c10::Scalar& value, at::ScalarType type) {
    return CopyTensorHostToDevice(at::scalar_tensor(value, type));
  }
  static int64_t GetTensorNpuFormat(const at::Tensor& tensor) { return get_npu_format(tensor); }
  static bool IsScalarWrappedToTensor(const at::Tensor& tensor) {
    return tensor.unsafeGetTensorImpl()->is_wrapped_number() && !tensor.is_privateuseone();
  }
};

struct OpPreparation {
  using Tensors = std::initializer_list<at::Tensor>;

  static aclDataType convert_to_acl_data_type(at::ScalarType type) { return CalcuOpUtil::ConvertToAclDataType(type); }
  static at::Tensor copy_tensor_host_to_device(const at::Tensor& tensor) {
    return CalcuOpUtil::CopyTensorHostToDevice(tensor);
  }
  static at::Tensor copy_scalar_to_device(const c10::Scalar& value, at::ScalarType type) {
    return CalcuOpUtil::CopyScalarToDevice(value, type);
  }
  static bool is_scalar_wrapped_to_tensor(const at::Tensor& tensor) {
    return CalcuOpUtil::IsScalarWrappedToTensor(tensor);
  }
  static bool IsCPUScalar(const at::Tensor& tensor) { return tensor.dim() == 0 && !tensor.is_privateuseone(); }
  static int64_t get_tensor_npu_format(const at::Tensor& tensor) { return get_npu_format(tensor); }

  static at::Tensor apply_tensor_without_format(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like, c10::IntArrayRef sizes) {
    return at::empty(sizes, like.options());
  }
  static at::Tensor apply_tensor_without_format(const at::Tensor& like) {
    return at::empty(like.sizes(), like.options());
  }
  static at::Tensor apply_tensor_with_sizes(c10::IntArrayRef sizes, const c10::TensorOptions& options) {
    return at::empty(sizes, options);
  }

  static at::Tensor apply_tensor_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                             bool keep_format = false) {
    return empty_with_format(sizes, options, format, keep_format);
  }
  static at::Tensor apply_tensor_with_format(const at::Tensor& like, c10::IntArrayRef sizes, int64_t format,
                                             bool keep_format = false) {
    return empty_with_format(sizes, like.options(), format, keep_format);
  }
  static at::Tensor apply_tensor_with_format(const at::Tensor& like, int64_t format, bool keep_format = false) {
    return empty_with_format(like.sizes(), like.options(), format, keep_format);
  }

  // These take the format of `like`.
  static at::Tensor apply_tensor(c10::IntArrayRef sizes, const c10::TensorOptions& options, const at::Tensor& like) {
    return empty_with_format(sizes, options, get_npu_format(like));
  }
  static at::Tensor apply_tensor(const at::Tensor& like, const c10::TensorOptions& options) {
    return apply_tensor(like.sizes(), options, like);
  }
  static at::Tensor apply_tensor(const at::Tensor& like, c10::IntArrayRef sizes) {
    return apply_tensor(sizes, like.options(), like);
  }
  static at::Tensor apply_tensor(const at::Tensor& like) { return apply_tensor(like, like.sizes()); }

  static at::Tensor unsafe_empty_workspace(uint64_t bytes, aclrtStream stream = nullptr) {
    return allocate_workspace(bytes, stream);
  }

  static void check_memory(const Tensors& inputs, const Tensors& outputs) {
    for (const at::Tensor& output : outputs) {
      at::assert_no_internal_overlap(output);
      for (const at::Tensor& input : inputs) {
        if (input.defined()) at::assert_no_partial_overlap(output, input);
      }
    }
  }
  static void check_tensor(const Tensors& inputs, at::Tensor& output, at::ScalarType type, c10::IntArrayRef sizes) {
    check_memory(inputs, {output});
    torch_npu::utils::torch_check_npu(output);
    TORCH_CHECK(output.scalar_type() == type, "expected dtype ", type, " but got dtype ", output.scalar_type());
    if (output.sizes() != sizes) output.resize_(sizes);
  }
  static void check_tensor(const Tensors& inputs, at::Tensor& output, c10::IntArrayRef sizes) {
    check_tensor(inputs, output, output.scalar_type(), sizes);
  }
  static void check_tensor(const Tensors& inputs, at::Tensor& output, const at::Tensor& like, c10::IntArrayRef sizes) {
    check_tensor(inputs, output, like.scalar_type(), sizes);
  }
  static void check_tensor(const Tensors& inputs, at::Tensor& output, const at::Tensor& like) {
    check_tensor(inputs, output, like, like.sizes());
  }
};

// No operator is compiled by the toolkit here.
namespace env {
inline bool CheckJitDisable() { return true; }
inline bool CheckOpHookEnable() { return false; }
}  // namespace env

}  // namespace at_npu::native
