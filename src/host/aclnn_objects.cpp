#include "host/aclnn_objects.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <typeinfo>

#include "host/op/types.h"

struct aclTensorDesc {
  aclDataType type;
  ascsim::Shape shape;
  aclFormat format;
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

// Each of these is its Tensor, which is what ValuesOf relies on.
struct aclScalar : ascsim::Tensor {};
struct aclIntArray : ascsim::Tensor {};
struct aclFloatArray : ascsim::Tensor {};
struct aclBoolArray : ascsim::Tensor {};
struct aclScalarList : ascsim::Tensor {
  std::vector<const aclScalar*> members;
};

namespace ascsim::aclnn {
namespace {

// Programs often destroy a list's members as well as the list, so a handle that is gone is passed over.
class LiveObjects {
 public:
  template <class Object>
  static Object* Add(Object object) {
    const std::lock_guard lock(Get().mutex_);
    auto* handle = new Object(std::move(object));
    Get().handles_[handle] = &typeid(Object);
    return handle;
  }

  template <class Object>
  static aclnnStatus Destroy(const Object* handle) {
    const std::lock_guard lock(Get().mutex_);
    if (Get().handles_.erase(handle) == 0) return OK;
    if constexpr (requires { handle->members; }) {
      for (const auto* member : handle->members) Destroy(member);
    }
    delete handle;
    return OK;
  }

  // The symbol of a type outside any namespace is its name, after its length.
  static std::string_view TypeOf(const void* handle) {
    const std::lock_guard lock(Get().mutex_);
    const auto found = Get().handles_.find(handle);
    if (found == Get().handles_.end()) return "";
    const std::string_view symbol = found->second->name();
    return symbol.substr(symbol.find_first_not_of("0123456789"));
  }

 private:
  static LiveObjects& Get() {
    static auto* objects = new LiveObjects;
    return *objects;
  }

  std::recursive_mutex mutex_;
  std::map<const void*, const std::type_info*> handles_;
};

std::optional<DType> TypeOfAcl(aclDataType type) { return op::ToDType(static_cast<ge::DataType>(type)); }

bool IsShape(const int64_t* sizes, uint64_t count) {
  return count == 0 || (sizes != nullptr && std::all_of(sizes, sizes + count, [](int64_t size) { return size >= 0; }));
}

bool IsDense(const Shape& shape, const int64_t* strides) {
  int64_t expected = 1;
  for (size_t axis = shape.size(); strides != nullptr && axis-- > 0; expected *= shape[axis]) {
    if (shape[axis] > 1 && strides[axis] != expected) return false;
  }
  return true;
}

bool IsPlain(aclFormat format) {
  constexpr aclFormat kPlain[] = {ACL_FORMAT_UNDEFINED, ACL_FORMAT_ND,    ACL_FORMAT_NC,
                                  ACL_FORMAT_NCL,       ACL_FORMAT_NCHW,  ACL_FORMAT_NHWC,
                                  ACL_FORMAT_HWCN,      ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC};
  return std::ranges::count(kPlain, format) > 0;
}

template <class Handle>
Handle* CopyValues(const void* values, DType dtype, Shape shape) {
  Tensor tensor(dtype, std::move(shape));
  if (values == nullptr && tensor.size() > 0) return nullptr;
  std::copy_n(static_cast<const uint8_t*>(values), tensor.byte_size(), tensor.data());
  return LiveObjects::Add(Handle{tensor});
}

}  // namespace

std::string_view HandleTypeOf(const void* handle) { return LiveObjects::TypeOf(handle); }

}  // namespace ascsim::aclnn

using ascsim::DType;
using ascsim::aclnn::CopyValues;
using ascsim::aclnn::kNullParameter;
using ascsim::aclnn::LiveObjects;
using ascsim::aclnn::TypeOfAcl;

aclnnStatus aclnnInit(const char* /*configPath*/) { return OK; }
aclnnStatus aclnnFinalize() { return OK; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
  const std::optional<DType> dtype = TypeOfAcl(dataType);
  if (!dtype || offset < 0 || !ascsim::aclnn::IsShape(viewDims, viewDimsNum)) return nullptr;
  const ascsim::Shape shape(viewDims, viewDims + viewDimsNum);
  uint8_t* first = tensorData == nullptr ? nullptr : static_cast<uint8_t*>(tensorData) + ByteSize(*dtype, offset);
  const std::vector<int64_t> strides(stride, stride + (ascsim::aclnn::IsDense(shape, stride) ? 0 : viewDimsNum));
  const bool has_two_shapes =
      storageDims != nullptr && ascsim::Shape(storageDims, storageDims + storageDimsNum) != shape;
  return LiveObjects::Add(
      aclTensor{*dtype, shape, format, first, strides, has_two_shapes && !ascsim::aclnn::IsPlain(format)});
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  const std::optional<DType> dtype = TypeOfAcl(dataType);
  return dtype ? CopyValues<aclScalar>(value, *dtype, {}) : nullptr;
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CopyValues<aclIntArray>(value, DType::kInt64, {static_cast<int64_t>(size)});
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CopyValues<aclFloatArray>(value, DType::kFloat32, {static_cast<int64_t>(size)});
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CopyValues<aclBoolArray>(value, DType::kBool, {static_cast<int64_t>(size)});
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  if (size > 0 && (value == nullptr || std::count(value, value + size, nullptr) > 0)) return nullptr;
  return LiveObjects::Add(aclTensorList{{value, value + size}});
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  if (size == 0 || value == nullptr || std::count(value, value + size, nullptr) > 0) return nullptr;
  ascsim::Tensor values(value[0]->dtype(), {static_cast<int64_t>(size)});
  for (uint64_t i = 0; i < size; ++i) {
    if (value[i]->dtype() != values.dtype()) return nullptr;
    values.SetBits(i, value[i]->Bits(0));
  }
  return LiveObjects::Add(aclScalarList{values, {value, value + size}});
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return LiveObjects::Destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return LiveObjects::Destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return LiveObjects::Destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return LiveObjects::Destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return LiveObjects::Destroy(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return LiveObjects::Destroy(array); }
aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return LiveObjects::Destroy(array); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  if (tensor == nullptr || viewDims == nullptr || viewDimsNum == nullptr) return kNullParameter;
  *viewDimsNum = tensor->shape.size();
  *viewDims = new int64_t[tensor->shape.size()];
  std::ranges::copy(tensor->shape, *viewDims);
  return OK;
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  if (tensor == nullptr || dataType == nullptr) return kNullParameter;
  *dataType = static_cast<aclDataType>(ascsim::op::ToGeType(tensor->dtype));
  return OK;
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  if (tensor == nullptr || format == nullptr) return kNullParameter;
  *format = tensor->format;
  return OK;
}

size_t aclDataTypeSize(aclDataType dataType) {
  const std::optional<DType> dtype = TypeOfAcl(dataType);
  return dtype ? ByteSize(*dtype, 1) : 0;
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
  if (numDims < 0 || !ascsim::aclnn::IsShape(dims, numDims)) return nullptr;
  return LiveObjects::Add(aclTensorDesc{dataType, {dims, dims + numDims}, format});
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { LiveObjects::Destroy(desc); }
aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc != nullptr ? desc->type : ACL_DT_UNDEFINED; }
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc != nullptr ? desc->shape.size() : 0; }

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc != nullptr ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  return desc != nullptr ? ascsim::ElementCount(desc->shape) : 0;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  const std::optional<DType> dtype = TypeOfAcl(aclGetTensorDescType(desc));
  return dtype ? ByteSize(*dtype, aclGetTensorDescElementCount(desc)) : 0;
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  return index < aclGetTensorDescNumDims(desc) ? desc->shape[index] : -1;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  if (dimSize == nullptr || index >= aclGetTensorDescNumDims(desc)) return ACL_ERROR_INVALID_PARAM;
  *dimSize = desc->shape[index];
  return ACL_SUCCESS;
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return LiveObjects::Add(aclDataBuffer{data, size}); }
aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) { return LiveObjects::Destroy(dataBuffer); }
void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}
size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return dataBuffer != nullptr ? dataBuffer->size : 0; }
