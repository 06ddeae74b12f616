// An operator's attributes, in the order of its definition.
#pragma once

#include <new>
#include <utility>

#include "exe_graph/runtime/tensor.h"
#include "securec.h"

namespace gert {

class ContinuousVector {
 public:
  // The vendor's has room for one word in itself, and tests use such a one for the workspace's size.
  ContinuousVector() : data_(&own_word_), size_(0), capacity_(1) {}
  ContinuousVector(const void* data, size_t size) : data_(data), size_(size), capacity_(size) {}

  // An empty vector at the start of the bytes, with room for its elements behind it. Null if that is too large.
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t& total_bytes) {
    if (ge::MulOverflow(capacity, sizeof(T), total_bytes)) return nullptr;
    if (ge::AddOverflow(total_bytes, sizeof(ContinuousVector), total_bytes)) return nullptr;
    std::unique_ptr<uint8_t[]> bytes(new (std::nothrow) uint8_t[total_bytes]());
    if (bytes) (new (bytes.get()) ContinuousVector(nullptr, 0))->Init(capacity);
    return bytes;
  }
  template <typename T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    size_t total_bytes = 0;
    return Create<T>(capacity, total_bytes);
  }
  void Init(size_t capacity) {
    data_ = this + 1;
    size_ = 0;
    capacity_ = capacity;
  }

  size_t GetSize() const { return size_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_FAILED;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  size_t GetCapacity() const { return capacity_; }
  void* MutableData() { return const_cast<void*>(data_); }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  size_t size_;
  size_t capacity_;
  uint64_t own_word_ = 0;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

// A list whose elements are lists.
class ContinuousVectorVector : private TypedContinuousVector<ContinuousVector> {
 public:
  using ContinuousVector::GetSize;
  const ContinuousVector* Get(size_t index) const { return index < GetSize() ? GetData() + index : nullptr; }
};

// As on the device, the caller names the type and nothing checks it. An index past the end gives null.
class RuntimeAttrs {
 public:
  size_t GetAttrNum() const { return values_.size(); }
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return static_cast<const T*>(At(index));
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }
  const ContinuousVectorVector* GetListListFloat(size_t index) const { return GetListListInt(index); }
  // A definition cannot declare such an attribute. This is not defined, so a call fails by name.
  const Tensor* GetTensor(size_t index) const;

  // Ours.
  void Append(const void* value) { values_.push_back(value); }

 private:
  const void* At(size_t index) const;

  std::vector<const void*> values_;
};

}  // namespace gert
