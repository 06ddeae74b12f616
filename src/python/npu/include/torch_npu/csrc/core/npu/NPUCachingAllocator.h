// Memory on the device. Each block is an allocation of its own, so that the checks see its true end.
#pragma once

#include <ATen/core/Tensor.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

namespace NPUCachingAllocator {

c10::Allocator* get();
void emptyCache(bool check_error = true);

inline void* raw_alloc(size_t bytes) { return get()->raw_allocate(bytes); }
inline void* raw_alloc_with_stream(size_t bytes, aclrtStream /*stream*/) { return raw_alloc(bytes); }
inline void raw_delete(void* address) { get()->raw_deallocate(address); }

// A block is never given out again, so no stream needs to hold one.
inline void recordStream(const c10::DataPtr& /*block*/, NPUStream /*stream*/) {}

}  // namespace NPUCachingAllocator

namespace NPUWorkspaceAllocator {

using NPUCachingAllocator::get;

inline c10::DataPtr malloc_with_stream(size_t bytes, aclrtStream /*stream*/) { return get()->allocate(bytes); }

}  // namespace NPUWorkspaceAllocator
}  // namespace c10_npu

namespace at_npu::native {

at::Tensor allocate_workspace(uint64_t workspace_size, aclrtStream stream);

}  // namespace at_npu::native
