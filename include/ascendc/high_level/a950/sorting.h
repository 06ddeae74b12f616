// The Ascend950's Sort of plain elements, and its TopK with a choice of algorithm.
#pragma once

#include "high_level/a950/sort_configs.h"
#include "high_level/sorting.h"

namespace ascsim::library {

struct SortArguments {
  TensorArgument dst;
  TensorArgument dst_indices;  // May be left out.
  TensorArgument src;
  TensorArgument src_indices;  // Without them, an element's index is its place.
  uint32_t count;
};

void SortElements(const Caller& caller, const SortArguments& given, const AscendC::SortConfig& config);
void TopK(const Caller& caller, const TopKArguments& given, const AscendC::TopKConfig& config);

}  // namespace ascsim::library

namespace AscendC {

inline constexpr SortConfig DEFAULT_SORT_CONFIG = {};
inline constexpr TopKConfig defaultTopKConfig = {};

#define ASCSIM_SORT(types, tensors, ...)                                                                          \
  ASCSIM_OPTIONAL_TMP(                                                                                            \
      (template <ASCSIM_UNWRAP types, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG> \
       void Sort),                                                                                                \
      tensors, (uint32_t count),                                                                                  \
      ascsim::library::SortElements(caller.Lending(isReuseSource), {__VA_ARGS__, count}, ASCSIM_COPY_OF(config)))
ASCSIM_SORT((typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), dst, {}, src, {})
ASCSIM_SORT((typename T),
            (const LocalTensor<T>& dst, const LocalTensor<uint32_t>& dst_indices, const LocalTensor<T>& src), dst,
            dst_indices, src, {})
ASCSIM_SORT((typename T, typename U),
            (const LocalTensor<T>& dst, const LocalTensor<U>& dst_indices, const LocalTensor<T>& src,
             const LocalTensor<U>& src_indices),
            dst, dst_indices, src, src_indices)
#undef ASCSIM_SORT

ASCSIM_OPTIONAL_TMP((template <typename T, bool isInitIndex, bool isHasfinish, bool isReuseSrc, TopKMode topkMode,
                               const TopKConfig& config>
                     void TopK),
                    (const LocalTensor<T>& values, const LocalTensor<int32_t>& indices, const LocalTensor<T>& src,
                     const LocalTensor<int32_t>& src_indices, const LocalTensor<bool>& finished),
                    (int32_t k, const TopkTiling&, const TopKInfo& shape, bool is_largest = true),
                    static_assert(!isHasfinish || config.algo == TopKAlgo::MERGE_SORT,
                                  "TopK with RADIX_SELECT takes no flags of finished rows");
                    const ascsim::library::TensorArgument none;
                    ascsim::library::TopK(caller.Lending(isReuseSrc),
                                          {values, indices, src, isInitIndex ? src_indices : none,
                                           isHasfinish ? finished : none, k, shape, topkMode, is_largest},
                                          ASCSIM_COPY_OF(config)))

}  // namespace AscendC
