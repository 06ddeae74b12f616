// Tensors in simulated GM, and pinned memory.
#include <ATen/EmptyTensor.h>
#include <c10/core/CPUAllocator.h>

#include <cstring>
#include <deque>
#include <map>
#include <mutex>

#include "ascsim/framework.h"
#include "backend.h"
#include "torch_npu/csrc/aten/common/from_blob.h"
#include "torch_npu/csrc/core/npu/NPUCachingAllocator.h"

namespace ascsim::npu {
namespace {

// Bindings launch on temporaries that they have already freed, which torch_npu's cache of blocks forgives. So a freed
// block stays in GM until this many, or this many bytes, have been freed after it.
constexpr size_t kMostFreedBlocks = 64;
constexpr size_t kMostFreedBytes = size_t{512} << 20;

struct Heap {
  std::mutex mutex;
  std::map<void*, size_t> live;
  std::deque<std::pair<void*, size_t>> freed;  // Oldest first.
  size_t freed_bytes = 0;
  MemoryFigures figures;
  std::map<const void*, size_t> pinned;

  void ReleaseOldest() {
    framework::Release(freed.front().first);
    freed_bytes -= freed.front().second;
    freed.pop_front();
  }
};

// Never destroyed: tensors may outlive the library's globals.
Heap& TheHeap() {
  static auto* heap = new Heap;
  return *heap;
}

void FreeBlock(void* address) {
  Heap& heap = TheHeap();
  const std::lock_guard lock(heap.mutex);
  const auto block = heap.live.extract(address);
  if (block.empty()) return;
  heap.figures.bytes -= static_cast<int64_t>(block.mapped());
  heap.freed.emplace_back(address, block.mapped());
  heap.freed_bytes += block.mapped();
  while (heap.freed.size() > kMostFreedBlocks || heap.freed_bytes - heap.freed.front().second > kMostFreedBytes)
    heap.ReleaseOldest();
}

c10::DataPtr NewBlock(size_t bytes, c10::Device device, const std::string& dtype = "", c10::IntArrayRef sizes = {}) {
  if (bytes == 0) return {nullptr, nullptr, FreeBlock, device};
  Heap& heap = TheHeap();
  const std::lock_guard lock(heap.mutex);
  const uint64_t room = framework::DeviceMemoryBytes() * c10_npu::device_count();
  TORCH_CHECK_WITH(OutOfMemoryError, bytes <= room && heap.figures.bytes + bytes <= room, "NPU out of memory: ", bytes,
                   " more bytes are needed, and ", heap.figures.bytes, " of ", room, " are in use");
  void* address = framework::Allocate(bytes, dtype.empty() ? nullptr : dtype.c_str(), sizes.data(), sizes.size());
  TORCH_CHECK_WITH(OutOfMemoryError, address != nullptr, "NPU out of memory: ", c10_npu::acl::AclGetErrMsg());
  heap.live[address] = bytes;
  heap.figures.bytes += static_cast<int64_t>(bytes);
  heap.figures.peak_bytes = std::max(heap.figures.peak_bytes, heap.figures.bytes);
  return {address, address, FreeBlock, device};
}

class DeviceAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override { return NewBlock(bytes, DeviceAt(-1)); }
  c10::DeleterFnPtr raw_deleter() const override { return FreeBlock; }
  void copy_data(void* to, const void* from, size_t bytes) const override { framework::Carry(to, from, bytes); }
};

class HostAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    void* address = nullptr;
    if (bytes > 0) {
      NPU_CHECK_ERROR(aclrtMallocHost(&address, bytes));
      const std::lock_guard lock(TheHeap().mutex);
      TheHeap().pinned[address] = bytes;
    }
    return {address, address, Free, c10::kCPU};
  }
  c10::DeleterFnPtr raw_deleter() const override { return Free; }
  void copy_data(void* to, const void* from, size_t bytes) const override { std::memcpy(to, from, bytes); }

 private:
  static void Free(void* address) {
    const std::lock_guard lock(TheHeap().mutex);
    if (TheHeap().pinned.erase(address) > 0) aclrtFreeHost(address);
  }
};

c10::intrusive_ptr<c10::StorageImpl> MakeStorage(c10::StorageImpl::use_byte_size_t tag, c10::SymInt size,
                                                 c10::DataPtr block, c10::Allocator* allocator, bool resizable) {
  const int64_t bytes = size.expect_int();
  if (block == nullptr && bytes > 0) block = allocator->allocate(bytes);
  if (block == nullptr && !block.device().is_privateuseone()) block = NewBlock(0, DeviceAt(-1));
  auto storage =
      c10::make_intrusive<torch_npu::NPUStorageImpl>(tag, std::move(size), std::move(block), allocator, resizable);
  storage->npu_desc_.base_sizes_ = storage->npu_desc_.storage_sizes_ = {bytes};
  storage->npu_desc_.base_strides_ = {1};
  return storage;
}

at::Tensor TensorIn(c10::DataPtr block, const at::TensorBase& form, size_t bytes, bool resizable) {
  at::Tensor tensor = TensorOn(
      MakeStorage({}, static_cast<int64_t>(bytes), std::move(block), c10_npu::NPUCachingAllocator::get(), resizable),
      form);
  torch_npu::NPUStorageDesc& description = torch_npu::NPUBridge::GetNpuStorageImplDesc(tensor);
  description.base_sizes_.assign(form.sizes().begin(), form.sizes().end());
  description.base_strides_.assign(form.strides().begin(), form.strides().end());
  description.storage_sizes_ = description.base_sizes_;
  description.npu_format_ = form.dim() == 4 ? ACL_FORMAT_NCHW : form.dim() == 5 ? ACL_FORMAT_NCDHW : ACL_FORMAT_ND;
  description.origin_format_ = description.npu_format_;
  description.data_type_ = form.dtype();
  return tensor;
}

}  // namespace

void StartMemory() {
  c10::SetAllocator(kDeviceType, c10_npu::NPUCachingAllocator::get());
  c10::SetStorageImplCreate(kDeviceType, MakeStorage);
}

MemoryFigures ReadMemoryFigures() {
  const std::lock_guard lock(TheHeap().mutex);
  TheHeap().figures.blocks = static_cast<int64_t>(TheHeap().live.size());
  return TheHeap().figures;
}

void ResetPeak() {
  const std::lock_guard lock(TheHeap().mutex);
  TheHeap().figures.peak_bytes = TheHeap().figures.bytes;
}

c10::Allocator* PinnedAllocator() {
  static auto* allocator = new HostAllocator;
  return allocator;
}

bool IsPinned(const void* address) {
  const std::lock_guard lock(TheHeap().mutex);
  const auto after = TheHeap().pinned.upper_bound(address);
  return after != TheHeap().pinned.begin() &&
         address < static_cast<const char*>(std::prev(after)->first) + std::prev(after)->second;
}

c10::Storage NewStorage(size_t bytes, c10::Device device) {
  return MakeStorage({}, static_cast<int64_t>(bytes), NewBlock(bytes, device), c10_npu::NPUCachingAllocator::get(),
                     true);
}

void ResizeStorage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  TORCH_CHECK_NOT_IMPLEMENTED(!IsBlocked(storage), "resizing a storage in FRACTAL_NZ is not modelled");
  c10::DataPtr block = NewBlock(bytes, storage.device());
  framework::Carry(block.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(block));
  storage.set_nbytes(bytes);
}

at::Tensor NewTensor(const at::TensorBase& form, c10::Device device) {
  const size_t bytes =
      at::detail::computeStorageNbytes(form.sizes(), form.strides(), form.itemsize(), form.storage_offset());
  const std::string dtype(c10::getDtypeNames(form.scalar_type()).first);
  const int64_t count = form.numel();
  return TensorIn(NewBlock(bytes, device, dtype, form.is_contiguous() ? form.sizes() : c10::IntArrayRef(count)), form,
                  bytes, true);
}

at::Tensor TensorOn(c10::Storage storage, const at::TensorBase& form) {
  const c10::DispatchKey key = storage.device().is_cpu() ? c10::DispatchKey::CPU : c10::DispatchKey::PrivateUse1;
  at::Tensor tensor =
      at::detail::make_tensor<c10::TensorImpl>(std::move(storage), c10::DispatchKeySet(key), form.dtype());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(form.sizes(), form.strides(), form.storage_offset());
  tensor._set_conj(form.is_conj());
  tensor._set_neg(form.is_neg());
  return tensor;
}

c10::Storage HostAliasOf(const c10::Storage& storage) {
  return {{}, storage.nbytes(), c10::DataPtr(storage.mutable_data(), c10::kCPU), c10::GetCPUAllocator(), true};
}

}  // namespace ascsim::npu

c10::Allocator* c10_npu::NPUCachingAllocator::get() {
  static auto* allocator = new ascsim::npu::DeviceAllocator;
  return allocator;
}

void c10_npu::NPUCachingAllocator::emptyCache(bool /*check_error*/) {
  ascsim::npu::Heap& heap = ascsim::npu::TheHeap();
  const std::lock_guard lock(heap.mutex);
  while (!heap.freed.empty()) heap.ReleaseOldest();
}

torch_npu::NPUStorageImpl* torch_npu::NPUBridge::GetNpuStorageImpl(c10::StorageImpl* storage) {
  auto* own = dynamic_cast<NPUStorageImpl*>(storage);
  TORCH_CHECK(own != nullptr, "expected a storage that the device npu has made, and got one on ", storage->device());
  return own;
}

at::Tensor at_npu::native::allocate_workspace(uint64_t workspace_size, aclrtStream /*stream*/) {
  return ascsim::npu::NewTensor(at::detail::empty_meta({static_cast<int64_t>(workspace_size)}, at::kByte),
                                ascsim::npu::DeviceAt(-1));
}

at::Tensor at_npu::native::from_blob(void* data, at::IntArrayRef sizes, at::OptionalIntArrayRef strides,
                                     int64_t storage_offset, const BlobDeleter& deleter,
                                     const at::TensorOptions& options, std::optional<c10::Device> target_device) {
  const c10::Device device = ascsim::npu::DeviceAt(target_device.value_or(options.device()).index());
  const at::ScalarType type = options.dtype().toScalarType();
  const at::TensorBase form =
      strides ? at::detail::empty_strided_meta(sizes, *strides, type) : at::detail::empty_meta(sizes, type);
  form.unsafeGetTensorImpl()->set_storage_offset(storage_offset);
  const size_t bytes = at::detail::computeStorageNbytes(sizes, form.strides(), form.itemsize(), storage_offset);
  return ascsim::npu::TensorIn(
      deleter ? c10::InefficientStdFunctionContext::makeDataPtr(data, deleter, device) : c10::DataPtr(data, device),
      form, bytes, false);
}
