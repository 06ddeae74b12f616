// FRACTAL_NZ: a tensor (..., M, N) keeps its sizes, and is stored as (..., N1, M1, 16, N0) with zeros for padding.
#include <ATen/EmptyTensor.h>
#include <c10/core/CPUAllocator.h>

#include <atomic>
#include <cstring>

#include "backend.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace ascsim::npu {
namespace {

constexpr int64_t kFractalRows = 16;

std::atomic<bool> allows_blocked_formats = true;

const torch_npu::NPUStorageDesc& DescriptionOf(const c10::Storage& storage) {
  return torch_npu::NPUBridge::GetNpuStorageImpl(storage.unsafeGetStorageImpl())->npu_desc_;
}

// A vector counts as one column.
c10::SmallVector<int64_t, 5> AsMatrices(c10::IntArrayRef sizes) {
  c10::SmallVector<int64_t, 5> matrices(sizes.begin(), sizes.end());
  if (matrices.size() < 2) matrices.resize(2, 1);
  return matrices;
}

c10::SmallVector<int64_t, 5> BlockedSizes(c10::IntArrayRef sizes, size_t element_bytes) {
  c10::SmallVector<int64_t, 5> blocked = AsMatrices(sizes);
  const int64_t width = element_bytes == 1 ? 32 : 16;
  const int64_t columns = blocked.pop_back_val();
  const int64_t rows = blocked.pop_back_val();
  blocked.append({(columns + width - 1) / width, (rows + kFractalRows - 1) / kFractalRows, kFractalRows, width});
  return blocked;
}

// Calls visit(plain, blocked, bytes) with the offsets of each row of each fractal.
template <class Visit>
void ForEachFractalRow(const torch_npu::NPUStorageDesc& description, Visit visit) {
  const c10::SmallVector<int64_t, 5> sizes = AsMatrices(description.base_sizes_);
  const auto stored = description.storage_sizes_.rbegin();
  const auto element = static_cast<int64_t>(description.data_type_.itemsize());
  const int64_t rows = sizes.rbegin()[1];
  const int64_t row_bytes = sizes.back() * element;
  const int64_t piece = stored[0] * element;
  const int64_t all_rows = c10::multiply_integers(sizes.begin(), sizes.end() - 1);
  for (int64_t row = 0; row < all_rows; ++row) {
    for (int64_t column = 0; column < stored[3]; ++column) {
      visit(row * row_bytes + column * piece,
            ((row / rows * stored[3] + column) * stored[2] * kFractalRows + row % rows) * piece,
            std::min(piece, row_bytes - column * piece));
    }
  }
}

}  // namespace

void AllowBlockedFormats(bool allowed) { allows_blocked_formats = allowed; }

bool IsBlocked(const c10::Storage& storage) {
  const auto* own = dynamic_cast<const torch_npu::NPUStorageImpl*>(storage.unsafeGetStorageImpl());
  return own != nullptr && own->npu_desc_.npu_format_ == ACL_FORMAT_FRACTAL_NZ;
}

c10::Storage Unblock(const c10::Storage& storage) {
  c10::Storage plain({}, static_cast<int64_t>(storage.nbytes()), c10::GetCPUAllocator(), true);
  ForEachFractalRow(DescriptionOf(storage), [&](int64_t to, int64_t from, int64_t bytes) {
    std::memcpy(static_cast<char*>(plain.mutable_data()) + to, static_cast<const char*>(storage.data()) + from, bytes);
  });
  return plain;
}

void WriteBlocked(const c10::Storage& storage, const c10::Storage& plain) {
  if (storage.nbytes() > 0) std::memset(storage.mutable_data(), 0, storage.nbytes());
  ForEachFractalRow(DescriptionOf(storage), [&](int64_t from, int64_t to, int64_t bytes) {
    std::memcpy(static_cast<char*>(storage.mutable_data()) + to, static_cast<const char*>(plain.data()) + from, bytes);
  });
}

}  // namespace ascsim::npu

namespace at_npu::native {

bool env::CheckForbidInternalFormat() { return !ascsim::npu::allows_blocked_formats; }

int64_t get_npu_format(const at::Tensor& self) { return ascsim::npu::DescriptionOf(self.storage()).npu_format_; }

std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self) {
  const auto& sizes = ascsim::npu::DescriptionOf(self.storage()).storage_sizes_;
  return {sizes.begin(), sizes.end()};
}

at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                             bool keep_format) {
  namespace own = ascsim::npu;
  const bool is_plain = FormatHelper::IsBaseFormatType(static_cast<aclFormat>(format));
  TORCH_CHECK_NOT_IMPLEMENTED(is_plain || format == ACL_FORMAT_FRACTAL_NZ, "the format ", format,
                              " is not modelled; ascsim has ND, NCHW, NHWC, NCDHW and FRACTAL_NZ");
  const c10::Device device = own::DeviceAt(options.device().index());
  const at::TensorBase form = at::detail::empty_meta(sizes, options.dtype().toScalarType());
  if (!is_plain && !keep_format && env::CheckForbidInternalFormat()) {
    TORCH_WARN("allow_internal_format is off, so the tensor has a plain format");
    return own::NewTensor(form, device);
  }
  const at::Tensor stored = own::NewTensor(
      is_plain ? form : at::detail::empty_meta(own::BlockedSizes(sizes, form.itemsize()), form.scalar_type()), device);
  torch_npu::NPUStorageDesc& description = torch_npu::NPUBridge::GetNpuStorageImplDesc(stored);
  description.base_sizes_.assign(sizes.begin(), sizes.end());
  description.base_strides_.assign(form.strides().begin(), form.strides().end());
  description.npu_format_ = static_cast<aclFormat>(format);
  description.origin_format_ = is_plain ? description.npu_format_ : ACL_FORMAT_ND;
  return own::TensorOn(stored.storage(), form);
}

at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format) {
  if (get_npu_format(self) == acl_format) return self;
  return empty_with_format(self.sizes(), self.options(), acl_format).copy_(self);
}

}  // namespace at_npu::native
