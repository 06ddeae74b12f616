// Sorting by descending score, into records of 8 bytes: the score, and at byte 4 its index.
#pragma once

#include "ascsim/kernel/vector.h"
#include "basic/vector_forms.h"

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = ascsim::MergeInstruction::kLists;

struct MrgSort4Info {
  MrgSort4Info() = default;
  MrgSort4Info(const uint16_t lengths[], bool stops_at_empty_list, uint16_t valid_lists, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(stops_at_empty_list),
        validBit(valid_lists),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1;
  LocalTensor<T> src2;
  LocalTensor<T> src3;
  LocalTensor<T> src4;
};

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& scores, const LocalTensor<uint32_t>& indices,
            int32_t repeats, ASCSIM_SITE) {
  ascsim::facade::IssueBinary(ascsim::Opcode::kSort32, site,
                              {ascsim::Lanes::Kind::kRegister, static_cast<uint32_t>(repeats)}, dst.operand(),
                              scores.operand(), indices.operand());
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& lists, const MrgSort4Info& info, ASCSIM_SITE) {
  const uint16_t* lengths = info.elementLengths;
  ascsim::Issue(
      ascsim::MergeInstruction{{ascsim::Opcode::kMergeSort, site},
                               dst.operand(),
                               ascsim::OperandOf(ascsim::ResultRegister::kMerged, ascsim::DType::kUint16),
                               {lists.src1.operand(), lists.src2.operand(), lists.src3.operand(), lists.src4.operand()},
                               {lengths[0], lengths[1], lengths[2], lengths[3]},
                               info.validBit,
                               info.repeatTimes,
                               info.ifExhaustedSuspension});
}

// How many records a MrgSort that stopped at an empty list took from each.
inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth, ASCSIM_SITE) {
  const ascsim::Operand counts = ascsim::OperandOf(ascsim::ResultRegister::kMerged, ascsim::DType::kUint64);
  const auto taken = ascsim::facade::LoadScalar<uint64_t>(counts, 0, site);
  first = static_cast<uint16_t>(taken);
  second = static_cast<uint16_t>(taken >> 16);
  third = static_cast<uint16_t>(taken >> 32);
  fourth = static_cast<uint16_t>(taken >> 48);
}

}  // namespace AscendC
