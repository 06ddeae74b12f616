// The contexts of an operator's tiling functions.
#pragma once

#include <type_traits>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "platform/platform_infos_def.h"

namespace gert {

struct Dim3 {
  Dim3(uint32_t along_x, uint32_t along_y = 1, uint32_t along_z = 1) : x(along_x), y(along_y), z(along_z) {}
  uint32_t x, y, z;
};

// clang-format off
enum class AttrDataType : int32_t {
  kBool, kString, kInt32, kInt64, kUint32, kFloat32, kFloat16, kListBool, kListString, kListInt32, kListInt64,
  kListUint32, kListFloat32, kListFloat16, kListListInt32, kListListInt64, kBfloat16, kInt8, kInt16, kListInt8,
  kListInt16, kListListBool, kListListFloat16, kListBfloat16, kListListBfloat16, kListListFloat32, kListListInt8,
  kListListInt16, kUint8, kListUint8, kListListUint8, kUint16, kListUint16, kListListUint16, kListListUint32, kUint64,
  kListUint64, kListListUint64, kTypeEnd,
};
// clang-format on

// The bytes that the kernel receives.
class TilingData {
 public:
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}

  // An empty TilingData at the start of the bytes, with its room behind it. Null if that is too large.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);
  static ge::graphStatus CalcTotalSize(size_t capacity, size_t& total_bytes) {
    return ge::AddOverflow(capacity, sizeof(TilingData), total_bytes) ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
  }
  void Init(size_t capacity, void* data) { *this = TilingData(data, capacity); }

  void* GetData() { return data_; }
  const void* GetData() const { return data_; }
  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) {
    size_ = size;
    if (size > largest_size_) largest_size_ = size;
  }

  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    return AppendBytes(values, count * sizeof(T));
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return AppendBytes(&value, sizeof(T));
  }
  // Appends `count` bytes without writing them, and returns their address. Null if they do not fit.
  void* Expand(size_t count);
  // Not defined, so a call fails by name.
  ge::graphStatus AppendConvertedAttrVal(const RuntimeAttrs* attributes, size_t index, AttrDataType from,
                                         AttrDataType to);

  // Ours. Bytes that were written beyond it were never meant to be dropped.
  size_t largest_size() const { return size_ > largest_size_ ? size_ : largest_size_; }

 private:
  ge::graphStatus AppendBytes(const void* bytes, size_t count);

  void* data_;
  size_t capacity_;
  size_t size_ = 0;
  size_t largest_size_ = 0;
};

template <typename T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

}  // namespace gert

namespace ascsim::op {

// What a tiling function is given besides its tensors, and what it decides.
struct TilingState {
  fe::PlatFormInfos* platform = nullptr;
  void* compile_info = nullptr;
  gert::TilingData* data = nullptr;
  gert::ContinuousVector* workspaces = nullptr;  // Of size_t.
  const char* compiled_json = "{}";
  // The device's default: determinism is not asked for.
  int32_t deterministic = 0;
  int32_t deterministic_level = 0;
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory_bytes = 0;
  bool need_atomic = false;
  // Only the tiling itself reads these back.
  int32_t condition = 0;
  uint32_t cpu_blocks = 0;
  gert::Dim3 threads = {0, 0, 0};
  gert::Dim3 grid = {0, 0, 0};
};

}  // namespace ascsim::op

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(ComputeNodeInfo& node, ascsim::op::TilingState& state) : ExtendedKernelContext(node, &state) {}

  const StorageShape* GetInputShape(size_t index) const;
  const StorageShape* GetRequiredInputShape(size_t declared) const { return GetDynamicInputShape(declared, 0); }
  const StorageShape* GetOptionalInputShape(size_t declared) const { return GetDynamicInputShape(declared, 0); }
  const StorageShape* GetDynamicInputShape(size_t declared, size_t member) const;
  const StorageShape* GetOutputShape(size_t index) const;

  fe::PlatFormInfos* GetPlatformInfo() const { return state_->platform; }
  const void* GetCompileInfo() const { return state_->compile_info; }
  template <typename T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(GetCompileInfo());
  }
  int32_t GetDeterministic() const { return state_->deterministic; }
  int32_t GetDeterministicLevel() const { return state_->deterministic_level; }

  // Every tensor is contiguous, so none is a view, which alone has strides and an offset.
  bool InputIsView(size_t) const { return false; }
  bool RequiredInputIsView(size_t) const { return false; }
  bool OptionalInputIsView(size_t) const { return false; }
  bool DynamicInputIsView(size_t, size_t) const { return false; }
  bool OutputIsView(size_t) const { return false; }
  const Stride* GetInputStride(size_t) const { return nullptr; }
  const Stride* GetRequiredInputStride(size_t) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t) const { return nullptr; }
  const Stride* GetDynamicInputStride(size_t, size_t) const { return nullptr; }
  const Stride* GetOutputStride(size_t) const { return nullptr; }
  int64_t GetInputOffset(size_t) const { return -1; }
  int64_t GetRequiredInputOffset(size_t) const { return -1; }
  int64_t GetOptionalInputOffset(size_t) const { return -1; }
  int64_t GetDynamicInputOffset(size_t, size_t) const { return -1; }
  int64_t GetOutputOffset(size_t) const { return -1; }

  TilingData* GetRawTilingData() { return state_->data; }
  template <typename T>
  T* GetTilingData() {
    if (state_->data == nullptr || sizeof(T) > state_->data->GetCapacity()) return nullptr;
    state_->data->SetDataSize(sizeof(T));
    return static_cast<T*>(state_->data->GetData());
  }

  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const { return state_->workspaces != nullptr ? state_->workspaces->GetSize() : 0; }
  uint64_t GetTilingKey() const { return state_->key; }
  uint32_t GetBlockDim() const { return state_->blocks; }
  uint32_t GetSimdNumBlocks() const { return state_->blocks; }
  uint32_t GetScheduleMode() const { return state_->schedule_mode; }
  uint32_t GetLocalMemorySize() const { return state_->local_memory_bytes; }
  uint32_t GetDynUBufSize() const { return state_->local_memory_bytes; }
  int32_t GetTilingCond() const { return state_->condition; }
  uint32_t GetAicpuBlockDim() const { return state_->cpu_blocks; }
  uint32_t GetAicpuNumBlocks() const { return state_->cpu_blocks; }
  const Dim3* GetSimtBlockDim() const { return &state_->threads; }
  const Dim3* GetSimtGridDim() const { return &state_->grid; }
  bool NeedAtomic() const { return state_->need_atomic; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(state_->key, key); }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(state_->blocks, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return Set(state_->blocks, blocks); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(state_->schedule_mode, mode); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(state_->local_memory_bytes, bytes); }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return Set(state_->local_memory_bytes, bytes); }
  ge::graphStatus SetNeedAtomic(bool need) { return Set(state_->need_atomic, need); }
  ge::graphStatus SetTilingCond(int32_t condition) { return Set(state_->condition, condition); }
  ge::graphStatus SetAicpuBlockDim(uint32_t blocks) { return Set(state_->cpu_blocks, blocks); }
  ge::graphStatus SetAicpuNumBlocks(uint32_t blocks) { return Set(state_->cpu_blocks, blocks); }
  ge::graphStatus SetSimtBlockDim(const Dim3& threads) { return Set(state_->threads, threads); }
  ge::graphStatus SetSimtGridDim(const Dim3& grid) { return Set(state_->grid, grid); }

 private:
  template <typename T>
  static ge::graphStatus Set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }
};

// Given to TilingParse, which runs once before the tiling function to fill the compile info.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(ComputeNodeInfo& node, ascsim::op::TilingState& state) : ExtendedKernelContext(node, &state) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return state_->platform; }
  const char* GetCompiledJson() const { return state_->compiled_json; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(state_->compile_info);
  }
};

}  // namespace gert
