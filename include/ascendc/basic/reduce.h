// Reductions of pairs, blocks, repeats and whole tensors, in their old and new spellings.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/vector_forms.h"
#include "pointers/intrinsics.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };

// In the order of ascsim::ExtremeLayout.
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

}  // namespace AscendC

namespace ascsim::facade {

// The sum, the maximum and the minimum follow each other among the opcodes.
constexpr Opcode ReduceOpcode(Opcode sum, AscendC::ReduceType type) {
  return static_cast<Opcode>(static_cast<int>(sum) + static_cast<int>(type));
}

// `dst_stride` counts the results of one repeat, and the source's strides count blocks.
void IssueReduce(Opcode opcode, Site site, const Lanes& lanes, const Operand& dst, const Operand& src,
                 int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,
                 AscendC::ReduceOrder order = AscendC::ReduceOrder::ORDER_VALUE_INDEX);

// Reduces all repeats to dst[0]. The index, if asked for, goes to dst[1].
void ReduceRepeats(AscendC::ReduceType type, Site site, const Lanes& lanes, const Operand& dst, const Operand& src,
                   const Operand& work, int32_t repeat_stride, bool with_index);
void ReduceToExtreme(AscendC::ReduceType type, Site site, int32_t count, const Operand& dst, const Operand& src,
                     const Operand& work, bool with_index);
void ReduceToRunningSum(Site site, const Lanes& lanes, const Operand& dst, const Operand& src);

}  // namespace ascsim::facade

namespace AscendC {

template <ReduceType type, typename T, typename U, bool isSetMask = true, typename Mask>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Mask& mask, int32_t repeats,
                  int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_SITE) {
  ascsim::facade::IssueReduce(ascsim::facade::ReduceOpcode(ascsim::Opcode::kWholeReduceSum, type), site,
                              ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(), src.operand(),
                              dst_stride, block_stride, repeat_stride, order);
}

template <ReduceType type, typename T, typename U, bool isSetMask = true, typename Mask>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Mask& mask, int32_t repeats,
                     int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, ASCSIM_SITE) {
  ascsim::facade::IssueReduce(ascsim::facade::ReduceOpcode(ascsim::Opcode::kBlockReduceSum, type), site,
                              ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(), src.operand(),
                              dst_stride, block_stride, repeat_stride);
}

template <ReduceType type, typename T, typename U, bool isSetMask = true, typename Mask>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, const Mask& mask, int32_t repeats,
                    int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, ASCSIM_SITE) {
  if (type != ReduceType::SUM) ascsim::FailBadArgument("ReducePairElem takes only ReduceType::SUM", site);
  ascsim::facade::IssueReduce(ascsim::Opcode::kPairReduceSum, site,
                              ascsim::facade::MaskedLanes<isSetMask>(mask, repeats), dst.operand(), src.operand(),
                              dst_stride, block_stride, repeat_stride);
}

// These old spellings take the repeats before the mask.
#define ASCSIM_OLD_REDUCE(Name, NewName, type)                                                                   \
  template <typename T, bool isSetMask = true, typename Mask>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, const Mask& mask,             \
            int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, ASCSIM_SITE) {                      \
    NewName<ReduceType::type, T, T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, \
                                               site);                                                            \
  }
ASCSIM_OLD_REDUCE(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_OLD_REDUCE(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_OLD_REDUCE(BlockReduceMin, ReduceDataBlock, MIN)
ASCSIM_OLD_REDUCE(PairReduceSum, ReducePairElem, SUM)
#undef ASCSIM_OLD_REDUCE

template <typename T, bool isSetMask = true, typename Mask>
void WholeReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, int32_t repeats,
                    int32_t dst_stride, int32_t block_stride, int32_t repeat_stride, ASCSIM_SITE) {
  ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, {},
                                                 site);
}

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeats, int32_t mask,
                     int32_t /*dst_block_stride*/, int32_t block_stride, int32_t dst_stride, int32_t repeat_stride,
                     ASCSIM_SITE) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, site);
}

#define ASCSIM_EXTREME_CALLS(WholeName, Name, type)                                                                   \
  template <typename T, bool isSetMask = true, typename Mask>                                                         \
  void WholeName(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Mask& mask, int32_t repeats,             \
                 int32_t dst_stride, int32_t block_stride, int32_t repeat_stride,                                     \
                 ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASCSIM_SITE) {                                   \
    ReduceRepeat<ReduceType::type, T, T, isSetMask>(dst, src, mask, repeats, dst_stride, block_stride, repeat_stride, \
                                                    order, site);                                                     \
  }                                                                                                                   \
  template <typename T, typename Mask>                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, const Mask& mask,       \
            int32_t repeats, int32_t repeat_stride, bool with_index = false, ASCSIM_SITE) {                           \
    ascsim::facade::ReduceRepeats(ReduceType::type, site, ascsim::facade::MaskedLanes<true>(mask, repeats),           \
                                  dst.operand(), src.operand(), work.operand(), repeat_stride, with_index);           \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, int32_t count,          \
            bool with_index = false, ASCSIM_SITE) {                                                                   \
    ascsim::facade::ReduceToExtreme(ReduceType::type, site, count, dst.operand(), src.operand(), work.operand(),      \
                                    with_index);                                                                      \
  }
ASCSIM_EXTREME_CALLS(WholeReduceMax, ReduceMax, MAX)
ASCSIM_EXTREME_CALLS(WholeReduceMin, ReduceMin, MIN)
#undef ASCSIM_EXTREME_CALLS

// A tree across the repeats, too.
template <typename T, typename Mask>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, const Mask& mask,
               int32_t repeats, int32_t repeat_stride, ASCSIM_SITE) {
  ascsim::facade::ReduceRepeats(ReduceType::SUM, site, ascsim::facade::MaskedLanes<true>(mask, repeats), dst.operand(),
                                src.operand(), work.operand(), repeat_stride, false);
}

// On A2, the repeats are added in order, and need no scratch.
template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, [[maybe_unused]] const LocalTensor<T>& work,
               int32_t count, ASCSIM_SITE) {
  if constexpr (ascsim::facade::kIsAscend950) {
    return ascsim::facade::ReduceRepeats(ReduceType::SUM, site, ascsim::Lanes::Count(count), dst.operand(),
                                         src.operand(), work.operand(), DEFAULT_REPEAT_STRIDE, false);
  }
  if (count == 0) return;
  const ascsim::Lanes lanes =
      isSetMask ? ascsim::Lanes::Count(count) : ascsim::Lanes{ascsim::Lanes::Kind::kRegister, 1};
  ascsim::facade::ReduceToRunningSum(site, lanes, dst.operand(), src.operand());
}

template <typename T>
T GetReduceRepeatSumSpr(ASCSIM_SITE) {
  return ascsim::facade::LoadScalar<T>(ascsim::OperandOf(ascsim::ResultRegister::kSum, ascsim::kDTypeOf<T>), 0, site);
}

template <typename T>
T GetAccVal(ASCSIM_SITE) {
  return GetReduceRepeatSumSpr<T>(site);
}

// The register's bits.
inline int64_t GetReduceRepeatSumSpr(ASCSIM_SITE) { return get_acc_val(site); }
inline int64_t GetAccVal(ASCSIM_SITE) { return get_acc_val(site); }

// `index` gets the bits of an integer.
template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, ASCSIM_SITE) {
  if (ascsim::facade::kIsAscend950)
    ascsim::FailBadArgument("the Ascend950 has no register for the largest element", site);
  const ascsim::Operand extreme = ascsim::OperandOf(ascsim::ResultRegister::kExtreme, ascsim::kDTypeOf<T>);
  value = ascsim::facade::LoadScalar<T>(extreme, 0, site);
  index = ascsim::facade::LoadScalar<T>(extreme + ascsim::kExtremeIndexOffset, 0, site);
}

template <typename T>
void GetReduceMaxMinCount(T& value, T& index, ASCSIM_SITE) {
  GetReduceRepeatMaxMinSpr(value, index, site);
}

}  // namespace AscendC
