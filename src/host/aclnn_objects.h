// What the handles of aclnn calls stand for.
#pragma once

#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "ascsim/tensor.h"

struct aclTensor {
  ascsim::DType dtype;
  ascsim::Shape shape;
  aclFormat format;
  uint8_t* address;              // Of the view's first element.
  std::vector<int64_t> strides;  // Empty if it is contiguous.
  bool is_blocked;               // Whether it has a format such as FRACTAL_NZ, and its storage another shape.
};

struct aclTensorList {
  std::vector<const aclTensor*> members;
};

namespace ascsim::aclnn {

// Such as "aclTensor". Empty unless it is a live handle.
std::string_view HandleTypeOf(const void* handle);

// The values of a scalar, a scalar list or an array, given its handle.
inline const Tensor& ValuesOf(const void* handle) { return *static_cast<const Tensor*>(handle); }

}  // namespace ascsim::aclnn
