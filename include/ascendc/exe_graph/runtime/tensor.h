// One input or output of an operator, as its host code sees it.
#pragma once

#include <utility>

#include "exe_graph/runtime/shape.h"

namespace gert {

using TensorAddress = void*;
using ConstTensorAddress = void* const;
using ConstTensorAddressPtr = const void*;

enum TensorVersion : uint8_t { kTensorV1, kTensorV2 };
enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };
enum TensorOperateType { kGetTensorAddress, kFreeTensor, kPlusShareCount, kTensorOperateType };
using TensorAddrManager = ge::graphStatus (*)(TensorAddress, TensorOperateType, void**);

struct TensorPlacementUtils {
  static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm || place == kOnDeviceP2p; }
  static bool IsOnDeviceHbm(TensorPlacement place) { return place == kOnDeviceHbm; }
  static bool IsOnDeviceP2p(TensorPlacement place) { return place == kOnDeviceP2p; }
  static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
  static bool IsOnHostFollowing(TensorPlacement place) { return place == kFollowing; }
  static bool IsOnHostNotFollowing(TensorPlacement place) { return place == kOnHost; }
};

// Until the origin format is set, it follows the storage format.
class StorageFormat {
 public:
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& expansion)
      : origin_(origin), storage_(storage), expansion_(expansion) {}

  ge::Format GetOriginFormat() const { return origin_ != ge::FORMAT_MAX ? origin_ : storage_; }
  ge::Format GetStorageFormat() const { return storage_; }
  ExpandDimsType GetExpandDimsType() const { return expansion_; }
  ExpandDimsType& MutableExpandDimsType() { return expansion_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }
  void SetExpandDimsType(const ExpandDimsType& expansion) { expansion_ = expansion; }

  bool operator==(const StorageFormat& other) const {
    return GetOriginFormat() == other.GetOriginFormat() && storage_ == other.storage_ && expansion_ == other.expansion_;
  }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_MAX;
  ge::Format storage_ = ge::FORMAT_ND;
  ExpandDimsType expansion_;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  StorageFormat& MutableFormat() { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
  void SetExpandDimsType(const ExpandDimsType& expansion) { format_.SetExpandDimsType(expansion); }
  // An absent tensor has no description at all.
  bool IsExist() const { return true; }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

// Where a tensor's bytes are. It does not own them.
class TensorData {
 public:
  explicit TensorData(TensorAddress address = nullptr, std::nullptr_t /*manager*/ = nullptr, size_t bytes = 0,
                      TensorPlacement place = kTensorPlacementEnd)
      : address_(address), bytes_(bytes), place_(place) {}

  TensorAddress GetAddr() const { return address_; }
  size_t GetSize() const { return bytes_; }
  TensorPlacement GetPlacement() const { return place_; }
  void SetSize(size_t bytes) { bytes_ = bytes; }
  void SetPlacement(TensorPlacement place) { place_ = place; }

 private:
  TensorAddress address_;
  size_t bytes_;
  TensorPlacement place_;
};

}  // namespace gert

namespace ascsim::op {

// A tensor begins with its shape, and tests cast one to the other.
struct ShapeOfTensor {
  gert::StorageShape shape_;
};

}  // namespace ascsim::op

namespace gert {

class Tensor : private ascsim::op::ShapeOfTensor, public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : Tensor(shape, format, kTensorPlacementEnd, type, nullptr) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement place, ge::DataType type,
         TensorAddress address, std::nullptr_t /*manager*/ = nullptr)
      : ShapeOfTensor{shape}, data_(address), place_(place) {
    MutableFormat() = format;
    SetDataType(type);
  }

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  TensorPlacement GetPlacement() const { return place_; }
  void SetPlacement(TensorPlacement place) { place_ = place; }
  TensorVersion GetVersion() const { return kTensorV1; }

  const void* GetAddr() const { return place_ == kFollowing ? this + 1 : data_; }
  void* GetAddr() { return const_cast<void*>(std::as_const(*this).GetAddr()); }
  void SetAddr(const void* data) { data_ = data; }
  template <typename T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <typename T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }
  TensorData GetTensorData() const { return TensorData(const_cast<void*>(GetAddr()), nullptr, GetSize(), place_); }
  void SetData(const TensorData& data) {
    data_ = data.GetAddr();
    place_ = data.GetPlacement();
  }

  // A tensor at the start of the bytes, with room for its values behind it. Null if that is too large.
  static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t count, ge::DataType type, size_t& total_bytes);
  static std::unique_ptr<uint8_t[]> CreateFollowing(ge::DataType type, size_t bytes, size_t& total_bytes);

  // These manage the graph engine's memory. They are not defined, so a call fails by name.
  TensorData& MutableTensorData();
  void SetSize(size_t bytes);

 private:
  const void* data_ = nullptr;
  TensorPlacement place_ = kOnHost;
};

// A view. No context holds one, and its functions are not defined, so a call fails by name.
class TensorV2 : public Tensor {
 public:
  using Tensor::Tensor;

  const Stride& GetStride() const;
  Stride& MutableStride();
  int64_t GetOffset() const;
  void SetOffset(int64_t offset);
};

}  // namespace gert
