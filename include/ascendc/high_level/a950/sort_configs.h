// The options of the Ascend950's Sort and TopK, which kernels and their tiling code both name.
#pragma once

namespace AscendC {

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;  // Only the host reads these two.
  bool hasDstIndex = false;
};

enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
struct TopKConfig {
  TopKAlgo algo = TopKAlgo::MERGE_SORT;
  TopKOrder order = TopKOrder::UNSET;  // MERGE_SORT ignores these two.
  bool sorted = true;
};

}  // namespace AscendC
