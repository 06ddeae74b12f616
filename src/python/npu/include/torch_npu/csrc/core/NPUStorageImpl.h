// The storage of a tensor on the device. Projects declare their own copies of these structs and cast to them, so the
// order and the types of the fields are fixed.
#pragma once

#include <ATen/core/Tensor.h>

#include "torch_npu/csrc/core/npu/NPUException.h"

namespace torch_npu {

struct NPUStorageDesc {
  struct use_byte_size_t {};

  c10::SmallVector<int64_t, 5> base_sizes_;
  c10::SmallVector<int64_t, 5> base_strides_;
  c10::SmallVector<int64_t, 5> storage_sizes_;
  int64_t base_offset_ = 0;
  use_byte_size_t base_dtype_;
  aclFormat origin_format_ = ACL_FORMAT_ND;
  aclFormat npu_format_ = ACL_FORMAT_ND;
  caffe2::TypeMeta data_type_ = caffe2::TypeMeta::Make<uint8_t>();
};

struct NPUStorageImpl : c10::StorageImpl {
  using StorageImpl::StorageImpl;

  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

struct NPUBridge {
  static NPUStorageImpl* GetNpuStorageImpl(c10::StorageImpl* storage);
  static NPUStorageImpl* GetNpuStorageImpl(const at::Tensor& tensor) {
    return GetNpuStorageImpl(tensor.storage().unsafeGetStorageImpl());
  }
  static NPUStorageDesc& GetNpuStorageImplDesc(const at::Tensor& tensor) {
    return GetNpuStorageImpl(tensor)->npu_desc_;
  }
};

}  // namespace torch_npu
