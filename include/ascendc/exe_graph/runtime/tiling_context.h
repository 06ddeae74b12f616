// The contexts of an operator's tiling functions.
#pragma once

#include <type_traits>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "platform/platform_infos_def.h"

namespace gert {

// The bytes that the kernel receives.
class TilingData {
 public:
  TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}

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

  // Ours. Bytes that were written beyond it were never meant to be dropped.
  size_t largest_size() const { return size_ > largest_size_ ? size_ : largest_size_; }

 private:
  ge::graphStatus AppendBytes(const void* bytes, size_t count);

  void* data_;
  size_t capacity_;
  size_t size_ = 0;
  size_t largest_size_ = 0;
};

}  // namespace gert

namespace ascsim::op {

// What a tiling function is given besides its tensors, and what it decides.
struct TilingState {
  fe::PlatFormInfos* platform;
  void* compile_info;
  gert::TilingData data;
  uint64_t key = 0;
  uint32_t blocks = 0;
  uint32_t schedule_mode = 0;
  uint32_t local_memory_bytes = 0;
  bool need_atomic = false;
  size_t workspace_count = 0;
  size_t workspace_bytes[16] = {};
};

}  // namespace ascsim::op

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(ComputeNodeInfo& node, ascsim::op::TilingState& state) : ExtendedKernelContext(node), state_(&state) {}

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
  // The device's default: determinism is not asked for.
  int32_t GetDeterministic() const { return 0; }

  TilingData* GetRawTilingData() { return &state_->data; }
  template <typename T>
  T* GetTilingData() {
    if (sizeof(T) > state_->data.GetCapacity()) return nullptr;
    state_->data.SetDataSize(sizeof(T));
    return static_cast<T*>(state_->data.GetData());
  }

  size_t* GetWorkspaceSizes(size_t count);
  size_t GetWorkspaceNum() const { return state_->workspace_count; }
  uint64_t GetTilingKey() const { return state_->key; }
  uint32_t GetBlockDim() const { return state_->blocks; }
  uint32_t GetSimdNumBlocks() const { return state_->blocks; }
  uint32_t GetScheduleMode() const { return state_->schedule_mode; }
  uint32_t GetLocalMemorySize() const { return state_->local_memory_bytes; }
  bool NeedAtomic() const { return state_->need_atomic; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(state_->key, key); }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(state_->blocks, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return Set(state_->blocks, blocks); }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(state_->schedule_mode, mode); }
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return Set(state_->local_memory_bytes, bytes); }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return Set(state_->local_memory_bytes, bytes); }
  ge::graphStatus SetNeedAtomic(bool need) { return Set(state_->need_atomic, need); }

 private:
  template <typename T>
  static ge::graphStatus Set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  ascsim::op::TilingState* state_;
};

// Given to TilingParse, which runs once before the tiling function to fill the compile info.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(ComputeNodeInfo& node, ascsim::op::TilingState& state)
      : ExtendedKernelContext(node), state_(&state) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return state_->platform; }
  const char* GetCompiledJson() const { return "{}"; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(state_->compile_info);
  }

 private:
  ascsim::op::TilingState* state_;
};

}  // namespace gert
