// Sorting in descending order. A sorted tensor holds records of 8 bytes: a score, and at byte 4 its index.
#pragma once

#include "basic/sort.h"
#include "high_level/call.h"
#include "high_level/options.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

// `outter` rows of `n` scores, padded to `inner`.
struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace ascsim::library {

inline constexpr uint32_t kSortRecordBytes = 8;

struct TopKArguments {
  TensorArgument values;
  TensorArgument indices;
  TensorArgument src;
  TensorArgument src_indices;  // Without them, an element's index is its place in its row.
  TensorArgument finished;     // If given, a flag for each row that replaces the row's indices with `n`.
  int32_t k;
  AscendC::TopKInfo shape;
  AscendC::TopKMode mode;
  bool is_largest;
};

// A repeat is 32 scores. Unless `is_full`, each repeat is sorted by itself.
void Sort(const Caller& caller, const TensorArgument& dst, const TensorArgument& scores, const TensorArgument& indices,
          int32_t repeats, bool is_full);
void Extract(const Caller& caller, const TensorArgument& scores, const TensorArgument& indices,
             const TensorArgument& sorted, int32_t repeats);
void TopK(const Caller& caller, const TopKArguments& arguments);

}  // namespace ascsim::library

namespace AscendC {

// A2 sorts the scores as they are.
template <typename T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/, int32_t /*repeats*/) {
  concat = src;
}

template <typename T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
          const LocalTensor<T>& tmp, int32_t repeats, ASCSIM_SITE) {
  ascsim::library::Sort({site, tmp}, dst, scores, indices, repeats, isFullSort);
}

template <typename T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const uint16_t lengths[4], uint32_t taken[4],
             uint16_t valid_lists, int32_t repeats, ASCSIM_SITE) {
  MrgSort(dst, lists, MrgSort4Info(lengths, isExhaustedSuspension, valid_lists, repeats), site);
  if constexpr (isExhaustedSuspension) {
    ascsim::Synchronize({ascsim::Pipe::kVector, ascsim::Pipe::kScalar}, site);
    uint16_t counts[4] = {};
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3], site);
    for (int list = 0; list < 4; ++list) taken[list] = counts[list];
  }
}

template <typename T>
void Extract(const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices, const LocalTensor<T>& sorted,
             int32_t repeats, ASCSIM_SITE) {
  ascsim::library::Extract({site}, scores, indices, sorted, repeats);
}

template <typename T>
constexpr uint32_t GetSortLen(uint32_t records) {
  return records * (ascsim::library::kSortRecordBytes / sizeof(PrimT<T>));
}

template <typename T>
constexpr uint32_t GetSortOffset(uint32_t record) {
  return GetSortLen<T>(record);
}

ASCSIM_OPTIONAL_TMP((template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
                               TopKMode topkMode = TopKMode::TOPK_NORMAL>
                     void TopK),
                    (const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
                     const LocalTensor<int32_t>& src_indices, const LocalTensor<bool>& finished),
                    (int32_t k, const TopkTiling&, const TopKInfo& shape, bool is_largest = true),
                    const ascsim::library::TensorArgument none;
                    ascsim::library::TopK(caller, {values, indices, src, isInitIndex ? src_indices : none,
                                                   isHasfinish ? finished : none, k, shape, topkMode, is_largest}))

}  // namespace AscendC
