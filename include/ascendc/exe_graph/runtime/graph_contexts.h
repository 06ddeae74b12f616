// The contexts of callbacks that only the graph engine calls. None is ever made, and their functions are not defined.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"

using aclrtExceptionInfo = struct rtExceptionInfo;

namespace gert {

class InferFormatContext : public InferShapeContext {
 public:
  InferFormatContext() = delete;

  StorageFormat* GetInputFormat(size_t index);
  StorageFormat* GetRequiredInputFormat(size_t declared);
  StorageFormat* GetOptionalInputFormat(size_t declared);
  StorageFormat* GetDynamicInputFormat(size_t declared, size_t member);
  StorageFormat* GetOutputFormat(size_t index);
  StorageFormat* GetRequiredOutputFormat(size_t declared);
  StorageFormat* GetDynamicOutputFormat(size_t declared, size_t member);
};

class OpCheckContext : public ExtendedKernelContext {
 public:
  OpCheckContext() = delete;

  bool IsConstInput(const ge::AscendString& name) const;
  const StorageShape* GetInputShape(int64_t index) const;
  const StorageShape* GetOutputShape(int64_t index) const;
};

enum class ExecuteMode { kStaticOffloadExecute, kDynamicExecute, kEnd };
enum class SyncResType { SYNC_RES_EVENT, SYNC_RES_NOTIFY, END };

struct StreamInfo {
  ge::AscendString name;
  ge::AscendString reuse_key;
  std::vector<int64_t> depend_value_input_indices;
  bool required = true;
  bool is_valid = false;
  int64_t stream_id = -1;
};

struct SyncResInfo {
  SyncResType type;
  ge::AscendString name;
  ge::AscendString reuse_key;
  bool required = true;
  bool is_valid = false;
  int32_t sync_res_id = -1;
};

class ExeResGenerationContext : public OpCheckContext {
 public:
  ExecuteMode GetExecuteMode() const;
  int64_t GetOpId() const;
  int64_t GetStreamId() const;
  std::vector<StreamInfo> GetAttachedStreamInfos() const;
  std::vector<SyncResInfo> GetSyncResInfos() const;
  std::vector<int64_t> GetWorkspaceBytes() const;
  ge::graphStatus SetAttachedStreamInfos(std::vector<StreamInfo>& streams) const;
  ge::graphStatus SetSyncResInfos(std::vector<SyncResInfo>& resources) const;
  void SetWorkspaceBytes(const std::vector<int64_t>& sizes) const;
  ge::graphStatus SetListStr(const std::string& attribute, const std::vector<std::string>& values) const;
  bool GetStrAttrVal(const char* attribute, ge::AscendString& value) const;
  bool SetStrAttrVal(const char* attribute, const char* value) const;
  bool GetIntAttrVal(const char* attribute, int64_t& value) const;
  bool SetIntAttrVal(const char* attribute, int64_t value) const;
};

using rtStream = void*;

class OpExecuteContext : public ExtendedKernelContext {
 public:
  OpExecuteContext() = delete;

  const Tensor* GetOutputTensor(size_t index) const;
  const Tensor* GetRequiredOutputTensor(size_t declared) const;
  const Tensor* GetDynamicOutputTensor(size_t declared, size_t member) const;
  rtStream GetStream() const;
  void* GetOpExecuteFunc() const;
  void* MallocWorkspace(size_t bytes);
  void FreeWorkspace();
  bool GetDeterministic() const;
  const char* GetAllowHf32() const;
  int32_t GetPrecisionMode() const;
};

class OpExecutePrepareContext : public OpExecuteContext {
 public:
  ge::graphStatus SetOpApiParams(void* parameters, Chain::Deleter deleter);
  ge::graphStatus SetWorkspaceSizes(const std::vector<size_t>& sizes);
};

class OpExecuteLaunchContext : public OpExecuteContext {
 public:
  void* GetOpApiParams() const;
  const TypedContinuousVector<TensorData*>* GetWorkspaceAddrs() const;
  const TypedContinuousVector<size_t>* GetWorkspaceSizes() const;
};

}  // namespace gert
