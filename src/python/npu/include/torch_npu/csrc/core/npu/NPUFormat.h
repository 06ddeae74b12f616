// The formats of storage. Of the blocked ones, only FRACTAL_NZ is modelled.
#pragma once

#include <vector>

#include "torch_npu/csrc/core/NPUStorageImpl.h"

namespace at_npu::native {

int64_t get_npu_format(const at::Tensor& self);
std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self);
at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format);
at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                             bool keep_format = false);

namespace env {
bool CheckForbidInternalFormat();
}

struct FormatHelper {
  static aclFormat GetFormat(const at::Tensor& tensor) { return static_cast<aclFormat>(get_npu_format(tensor)); }
  static bool IsBaseFormatType(aclFormat format) {
    return format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW || format == ACL_FORMAT_NHWC ||
           format == ACL_FORMAT_NCDHW;
  }
  static bool IsBaseFormatType(const at::Tensor& tensor) { return IsBaseFormatType(GetFormat(tensor)); }
  static bool IsOpInputBaseFormat(const at::Tensor& tensor) {
    return !tensor.is_privateuseone() || IsBaseFormatType(tensor);
  }
};

}  // namespace at_npu::native
