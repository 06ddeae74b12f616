// EXEC_NPU_CMD, for the bindings that do not bring a copy of their own.
#pragma once

#include <dlfcn.h>

#include <memory>
#include <type_traits>

#include "aclnn/acl_meta.h"
#include "op_plugin/utils/KernelNpuOutputSize.h"
#include "torch_npu/csrc/framework/utils/OpPreparation.h"

// Null unless the operator has been named to ascsim.
inline void* GetOpApiFuncAddr(const char* name) {
  void* library = dlopen("libopapi.so", RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr ? dlsym(library, name) : nullptr;
}

namespace ascsim::npu {

// Converts the arguments of one aclnn call, and owns the results.
class CallArguments {
 public:
  template <class T>
  auto operator()(const T& value) {
    if constexpr (std::is_same_v<T, at::Tensor>) {
      return Keep(Describe(value), aclDestroyTensor);
    } else if constexpr (std::is_same_v<T, at::Scalar>) {
      return Keep(Describe(value), aclDestroyScalar);
    } else if constexpr (std::is_same_v<T, at::ScalarType>) {
      return int64_t{TypeOf(value)};
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<int64_t>(value);
    } else if constexpr (std::is_pointer_v<std::decay_t<T>> || std::is_null_pointer_v<T>) {
      return static_cast<const void*>(value);
    } else {
      return ListOf(value.data(), value.size());
    }
  }

  template <class T>
  auto operator()(const std::optional<T>& value) {
    return value ? (*this)(*value) : decltype((*this)(*value))();
  }
  template <class T>
  auto operator()(const c10::OptionalArrayRef<T>& values) {
    return values ? (*this)(*values) : nullptr;
  }
  const void* operator()(std::nullopt_t) { return nullptr; }

 private:
  static aclDataType TypeOf(at::ScalarType type) {
    const aclDataType converted = at_npu::native::CalcuOpUtil::ConvertToAclDataType(type);
    TORCH_CHECK(converted != ACL_DT_UNDEFINED, "aclnn has no type for ", type);
    return converted;
  }

  template <class Handle>
  const void* Keep(Handle* handle, aclnnStatus (*destroy)(const Handle*)) {
    owned_.emplace_back(handle, destroy);
    return handle;
  }

  aclTensor* Describe(const at::Tensor& given) {
    using at_npu::native::FormatHelper;
    if (!given.defined()) return nullptr;
    const bool is_number = at_npu::native::OpPreparation::IsCPUScalar(given);
    const at::Tensor& tensor =
        tensors_.emplace_back(is_number ? at_npu::native::CalcuOpUtil::CopyTensorHostToDevice(given) : given);
    torch_npu::utils::torch_check_npu(tensor);
    const std::vector<int64_t> stored = at_npu::native::get_npu_storage_sizes(tensor);
    const aclFormat plain = tensor.dim() == 3   ? ACL_FORMAT_NCL
                            : tensor.dim() == 4 ? ACL_FORMAT_NCHW
                            : tensor.dim() == 5 ? ACL_FORMAT_NCDHW
                                                : ACL_FORMAT_ND;
    return aclCreateTensor(tensor.sizes().data(), tensor.dim(), TypeOf(tensor.scalar_type()), tensor.strides().data(),
                           tensor.storage_offset(),
                           FormatHelper::IsBaseFormatType(tensor) ? plain : FormatHelper::GetFormat(tensor),
                           stored.data(), stored.size(), const_cast<void*>(tensor.storage().data()));
  }

  static aclScalar* Describe(const at::Scalar& value) {
    return aclCreateScalar(at::scalar_tensor(value, value.type()).data_ptr(), TypeOf(value.type()));
  }

  template <class T>
  auto DescribeAll(const T* values, size_t count) {
    std::vector<decltype(Describe(*values))> members(count);
    for (size_t i = 0; i < count; ++i) members[i] = Describe(values[i]);
    return members;
  }

  const void* ListOf(const at::Tensor* values, size_t count) {
    return Keep(aclCreateTensorList(DescribeAll(values, count).data(), count), aclDestroyTensorList);
  }
  const void* ListOf(const at::Scalar* values, size_t count) {
    return Keep(aclCreateScalarList(DescribeAll(values, count).data(), count), aclDestroyScalarList);
  }
  const void* ListOf(const int64_t* values, size_t count) {
    return Keep(aclCreateIntArray(values, count), aclDestroyIntArray);
  }
  const void* ListOf(const bool* values, size_t count) {
    return Keep(aclCreateBoolArray(values, count), aclDestroyBoolArray);
  }
  const void* ListOf(const float* values, size_t count) {
    return Keep(aclCreateFloatArray(values, count), aclDestroyFloatArray);
  }
  const void* ListOf(const double* values, size_t count) {
    return ListOf(std::vector<float>(values, values + count).data(), count);
  }
  const void* ListOf(const char* text, size_t count) {
    const auto copy = std::make_shared<std::string>(text, count);
    owned_.push_back(copy);
    return copy->c_str();
  }

  std::vector<at::Tensor> tensors_;
  std::vector<std::shared_ptr<const void>> owned_;
};

template <class... Arguments>
void CallOperator(const std::string& name, const Arguments&... arguments) {
  void* first = GetOpApiFuncAddr((name + "GetWorkspaceSize").c_str());
  void* second = GetOpApiFuncAddr(name.c_str());
  TORCH_CHECK_NOT_IMPLEMENTED(first != nullptr && second != nullptr, name,
                              " is not a call of any operator that ascsim was given; name the operator's folder with "
                              "--ascsim-op. The toolkit's own operators are not modelled");
  CallArguments convert;
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  const auto prepare = reinterpret_cast<int (*)(decltype(convert(arguments))..., uint64_t*, aclOpExecutor**)>(first);
  const int status = prepare(convert(arguments)..., &bytes, &executor);
  TORCH_CHECK(status == 0, "call ", name, " failed, detail:", c10_npu::acl::AclGetErrMsg());
  const aclrtStream stream = c10_npu::getCurrentNPUStream();
  const at::Tensor workspace = at_npu::native::allocate_workspace(bytes, stream);
  const auto execute = reinterpret_cast<int (*)(void*, uint64_t, aclOpExecutor*, aclrtStream)>(second);
  at_npu::native::OpCommand::RunOpApi(name, [&] { return execute(workspace.data_ptr(), bytes, executor, stream); });
}

}  // namespace ascsim::npu

#define EXEC_NPU_CMD(call, ...) ::ascsim::npu::CallOperator(#call, __VA_ARGS__)
#define EXEC_NPU_CMD_EXT EXEC_NPU_CMD
#define EXEC_NPU_NO_FORMAT_CHECK_CMD EXEC_NPU_CMD
