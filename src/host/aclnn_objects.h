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
  uint8_t* address;  // Of the view's first element.
  bool is_contiguous;
};

struct aclTensorList {
  std::vector<const aclTensor*> members;
};

namespace ascsim::aclnn {

// The values of a scalar, a scalar list or an array, given its handle.
inline const Tensor& ValuesOf(const void* handle) { return *static_cast<const Tensor*>(handle); }

}  // namespace ascsim::aclnn
