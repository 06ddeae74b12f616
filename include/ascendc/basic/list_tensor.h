// Tensor lists: how a kernel finds the members of a DYNAMIC input or output.
//
// A list is an array of 64-bit words in GM. The first is the byte offset of the members' addresses. A description of
// each member follows it: one word with the rank in its low half, and then the sizes. The high half of that word is the
// member's index, except that the first may hold the count. Members of rank 0 share one description of two words.
#pragma once

#include "kernel_operator.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  // Room for the sizes, which GetDesc fills.
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  T* GetDataPtr() const { return data_; }

  uint64_t GetShape(uint32_t axis, ascsim::Site site = ascsim::Site::Here()) const {
    if (axis >= rank_) ascsim::FailBadArgument("GetShape asks for an axis that the tensor does not have", site);
    return sizes_[axis];
  }

  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) count *= sizes_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* sizes_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  static constexpr uint32_t kUnchecked = 0xFFFFFFFF;

  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked,
                 ascsim::Site site = ascsim::Site::Here()) {
    Init(list, bytes, count, site);
  }

  void Init(void* list, uint32_t bytes = kUnchecked, uint32_t count = kUnchecked,
            ascsim::Site site = ascsim::Site::Here()) {
    if (list == nullptr) ascsim::FailBadArgument("the tensor list is null", site);
    words_ = static_cast<const uint64_t*>(list);
    addresses_ = Word(0, site) / sizeof(uint64_t);
    const uint64_t first = Word(1, site);
    rank_ = static_cast<uint32_t>(first);
    count_ = static_cast<uint32_t>(first >> 32);
    if (count_ == 0) count_ = static_cast<uint32_t>(Word(addresses_ - (rank_ == 0 ? 2 : rank_ + 1), site) >> 32) + 1;
    if (bytes != kUnchecked && count != kUnchecked && count != count_) {
      ascsim::FailBadArgument("the tensor list does not have the stated number of members", site);
    }
  }

  uint32_t GetSize() const { return count_; }

  template <class T>
  __gm__ T* GetDataPtr(uint32_t index, ascsim::Site site = ascsim::Site::Here()) const {
    if (index >= count_) ascsim::FailBadArgument("the index is past the last member of the tensor list", site);
    return reinterpret_cast<T*>(Word(addresses_ + index, site));
  }

  // As on the device, every member is taken to have the first one's rank.
  template <class T>
  void GetDesc(TensorDesc<T>& description, uint32_t index, ascsim::Site site = ascsim::Site::Here()) const {
    description.data_ = GetDataPtr<T>(index, site);
    if (description.sizes_ == nullptr) ascsim::FailBadArgument("GetDesc needs SetShapeAddr to come first", site);
    description.rank_ = rank_;
    description.index_ = index;
    for (uint32_t axis = 0; axis < rank_; ++axis)
      description.sizes_[axis] = Word(2 + uint64_t{index} * (rank_ + 1) + axis, site);
  }

 private:
  uint64_t Word(uint64_t index, ascsim::Site site) const {
    uint64_t word = 0;
    ascsim::LoadTiling(&word, words_ + index, sizeof(word), site);
    return word;
  }

  const uint64_t* words_ = nullptr;
  uint64_t addresses_ = 0;  // In words.
  uint32_t rank_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
