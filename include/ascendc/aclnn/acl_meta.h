// The arguments of aclnn calls. `ascsim cc --op` generates the calls themselves.
#pragma once

#include <initializer_list>

#include "acl/acl.h"

using aclnnStatus = int32_t;

inline constexpr aclnnStatus OK = 0;

struct aclOpExecutor;
struct aclTensor;
struct aclTensorList;
struct aclScalar;
struct aclScalarList;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;

// Extensions of PyTorch find these with dlsym.
extern "C" {

aclnnStatus aclnnInit(const char* configPath);
aclnnStatus aclnnFinalize();

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData);
aclScalar* aclCreateScalar(void* value, aclDataType dataType);
aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size);
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size);
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size);

// A list owns its members.
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size);
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size);

aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
aclnnStatus aclDestroyTensorList(const aclTensorList* array);
aclnnStatus aclDestroyScalarList(const aclScalarList* array);

// The caller frees the sizes with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);

// An executor serves one call, unless it is made repeatable.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

}  // extern "C"

namespace ascsim::aclnn {

inline constexpr aclnnStatus kNullParameter = 161001;
inline constexpr aclnnStatus kInvalidParameter = 161002;

// One argument of a generated call. All but one field stay empty.
struct CallArgument {
  CallArgument() : is_left_out(true) {}
  CallArgument(const aclTensor* tensor) : tensor(tensor) {}
  CallArgument(const aclTensorList* list) : list(list) {}
  CallArgument(const aclScalar* values) : values(values) {}
  CallArgument(const aclScalarList* values) : values(values) {}
  CallArgument(const aclIntArray* values) : values(values) {}
  CallArgument(const aclFloatArray* values) : values(values) {}
  CallArgument(const aclBoolArray* values) : values(values) {}
  CallArgument(const char* text) : text(text) {}
  CallArgument(int64_t whole) : whole(whole) {}
  CallArgument(bool truth) : whole(truth ? 1 : 0) {}
  CallArgument(double real) : real(real) {}

  const aclTensor* tensor = nullptr;
  const aclTensorList* list = nullptr;
  const void* values = nullptr;
  const char* text = nullptr;
  int64_t whole = 0;
  double real = 0;
  bool is_left_out = false;  // By an earlier version of the call.
};

struct OperatorPlace {
  const char* folder;
  const char* type;
  std::initializer_list<const char*> include_dirs;
  std::initializer_list<const char*> defines;
  std::initializer_list<const char*> libraries;
};

// The arguments are the inputs, the attributes, and the outputs that are not also inputs.
aclnnStatus Prepare(const OperatorPlace& place, std::initializer_list<CallArgument> arguments, uint64_t* workspace_size,
                    aclOpExecutor** executor, Site site);
aclnnStatus Execute(void* workspace, uint64_t workspace_size, aclOpExecutor* executor, aclrtStream stream, Site site);

}  // namespace ascsim::aclnn
