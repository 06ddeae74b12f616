#include "isa/vector/sort.h"

#include <bit>
#include <vector>

#include "isa/copy/transfer.h"
#include "isa/instruction_set.h"
#include "isa/vector/moves.h"
#include "numerics/elements.h"
#include "numerics/extreme.h"

namespace ascsim::isa {
namespace {

constexpr int64_t kSortedRun = 32;
constexpr int64_t kIndexBytes = sizeof(uint32_t);

int32_t RankOfScore(const Operand& score) {
  return num::ExtremeRank(num::BinaryOp::kMax, score.type,
                          num::LoadElement(score.type, reinterpret_cast<const void*>(score.address), 0));
}

// The result, in order. The destination holds the records without gaps.
std::vector<SortedRecord> SortedRecords(const VectorInstruction& sort) {
  const int64_t size = BitWidth(sort.src0.type) / 8;
  std::vector<SortedRecord> records;
  for (int64_t first = 0; first < sort.lanes.repeats * kSortedRun; first += kSortedRun) {
    std::array<std::pair<int32_t, int64_t>, kSortedRun> order;
    for (int64_t i = 0; i < kSortedRun; ++i) order[i] = {~RankOfScore(sort.src0 + (first + i) * size), first + i};
    std::ranges::sort(order);
    for (const auto& [rank, i] : order) records.push_back({sort.src0 + i * size, sort.src1 + i * kIndexBytes});
  }
  return records;
}

using ListCounts = std::array<uint16_t, MergeInstruction::kLists>;

ListCounts LengthsOf(const MergeInstruction& merge) {
  ListCounts lengths{};
  std::copy_n(merge.lengths, std::popcount(merge.valid_lists), lengths.begin());
  return lengths;
}

// Each repeat's lists, and its result, lie this many bytes after the last one's.
int64_t MergePitch(const MergeInstruction& merge) {
  int64_t records = 0;
  for (const uint16_t length : LengthsOf(merge)) records += length;
  return records * kRecordBytes;
}

uint32_t MergeRepeats(const MergeInstruction& merge) {
  return merge.stops_at_empty_list || merge.valid_lists != 15 ? std::min(merge.repeats, 1U) : merge.repeats;
}

std::vector<SortedRecord> MergeLists(const MergeInstruction& merge, ListCounts& taken) {
  const ListCounts lengths = LengthsOf(merge);
  std::vector<SortedRecord> records;
  for (uint32_t repeat = 0; repeat < MergeRepeats(merge); ++repeat) {
    taken = {};
    const auto head = [&](size_t list) {
      return merge.lists[list] + (repeat * MergePitch(merge) + int64_t{taken[list]} * kRecordBytes);
    };
    const auto rank = [&](size_t list) { return taken[list] < lengths[list] ? RankOfScore(head(list)) : INT64_MIN; };
    std::array<int64_t, MergeInstruction::kLists> ranks = {rank(0), rank(1), rank(2), rank(3)};
    for (;;) {
      const size_t list = std::ranges::max_element(ranks) - ranks.begin();
      if (ranks[list] == INT64_MIN) break;
      records.push_back({head(list), head(list).As(DType::kUint32) + (kRecordBytes - kIndexBytes)});
      if (++taken[list] == lengths[list] && merge.stops_at_empty_list) break;
      ranks[list] = rank(list);
    }
  }
  return records;
}

std::vector<SortedRecord> SortedRecords(const MergeInstruction& merge) {
  ListCounts taken{};
  return MergeLists(merge, taken);
}

DType ScoreTypeOf(const VectorInstruction& sort) { return sort.src0.type; }
DType ScoreTypeOf(const MergeInstruction& merge) { return merge.lists[0].type; }

// The fast paths follow. `Bits` holds a score.
template <typename Bits>
int32_t RankAt(uintptr_t score) {
  constexpr DType kType = sizeof(Bits) == 2 ? DType::kFloat16 : DType::kFloat32;
  return num::ExtremeRank(num::BinaryOp::kMax, kType, LoadAt<Bits>(score));
}

template <typename Bits>
void StoreRecord(uintptr_t to, uintptr_t score, uintptr_t index) {
  StoreAt(to, uint64_t{LoadAt<uint32_t>(index)} << 32 | LoadAt<Bits>(score));
}

// A record's place is the number of those that come before it. Counting them has no branch to mispredict.
template <typename Bits>
void RunSort(const VectorInstruction& sort) {
  for (int64_t first = 0; first < sort.lanes.repeats * kSortedRun; first += kSortedRun) {
    const uintptr_t scores = sort.src0.address + first * sizeof(Bits);
    std::array<int32_t, kSortedRun> ranks;
    std::array<int32_t, kSortedRun> places{};
    for (int32_t i = 0; i < kSortedRun; ++i) ranks[i] = RankAt<Bits>(scores + i * sizeof(Bits));
    for (int32_t other = 0; other < kSortedRun; ++other) {
      for (int32_t i = 0; i < kSortedRun; ++i) places[i] += ranks[other] > ranks[i] - (other < i ? 1 : 0) ? 1 : 0;
    }
    for (int64_t i = 0; i < kSortedRun; ++i) {
      StoreRecord<Bits>(sort.dst.address + (first + places[i]) * kRecordBytes, scores + i * sizeof(Bits),
                        sort.src1.address + (first + i) * kIndexBytes);
    }
  }
}

template <typename Bits>
void RunSort(const MergeInstruction& merge) {
  constexpr size_t kLists = MergeInstruction::kLists;
  const ListCounts lengths = LengthsOf(merge);
  uintptr_t next = merge.dst.address;
  for (uint32_t repeat = 0; repeat < MergeRepeats(merge); ++repeat) {
    std::array<uintptr_t, kLists> heads;
    std::array<uintptr_t, kLists> ends;
    // Below its rank, a key has the complement of its list. So the greatest key names the list to take from.
    const auto key = [&](size_t list) {
      return heads[list] < ends[list] ? int64_t{RankAt<Bits>(heads[list])} * 4 + static_cast<int64_t>(~list % 4)
                                      : INT64_MIN;
    };
    std::array<int64_t, kLists> keys;
    for (size_t list = 0; list < kLists; ++list) {
      heads[list] = merge.lists[list].address + repeat * MergePitch(merge);
      ends[list] = heads[list] + uint64_t{lengths[list]} * kRecordBytes;
      keys[list] = key(list);
    }
    for (int64_t left = MergePitch(merge); left > 0; left -= kRecordBytes) {
      const size_t list = ~std::max(std::max(keys[0], keys[1]), std::max(keys[2], keys[3])) & 3;
      StoreRecord<Bits>(next, heads[list], heads[list] + kRecordBytes - kIndexBytes);
      next += kRecordBytes;
      heads[list] += kRecordBytes;
      if (merge.stops_at_empty_list && heads[list] == ends[list]) break;
      keys[list] = key(list);
    }
  }
}

}  // namespace

SortOrder OrderOf(const Plan& plan) {
  if (plan.instruction->opcode == Opcode::kSort32) return {SortedRecords(plan.As<VectorInstruction>()), kSortedRun};
  MergeInstruction merge = plan.As<MergeInstruction>();
  merge.repeats = MergeRepeats(merge);
  merge.stops_at_empty_list = false;
  return {SortedRecords(merge), static_cast<size_t>(MergePitch(merge) / kRecordBytes)};
}

void Sort32::Decode(Plan& plan) {
  const auto& sort = plan.As<VectorInstruction>();
  RequireType(plan, sort.src0.type);
  plan.RequireRange("the repeat count", static_cast<int32_t>(sort.lanes.repeats), 0, 255);
  plan.RequireSpace(sort.dst, Space::kUb);
  plan.pipe = Pipe::kVector;
  const uint64_t count = sort.lanes.repeats * kSortedRun;
  plan.ReadNow(sort.src0, ByteSize(sort.src0.type, count));
  plan.ReadNow(sort.src1, count * kIndexBytes);
  plan.Add(AccessKind::kWrite, sort.dst, 0, count * kRecordBytes);
}

void MergeSort::Decode(Plan& plan) {
  const auto& merge = plan.As<MergeInstruction>();
  RequireType(plan, merge.dst.type);
  plan.RequireRange("the repeat count", merge.repeats, 0, 255);
  if (merge.valid_lists > 15 || !std::has_single_bit(merge.valid_lists + 1) || merge.valid_lists == 0) {
    Refuse(Code::kBadArgument, "MrgSort: validBit is {}, but must be 3, 7 or 15", merge.valid_lists);
  }
  plan.RequireSpace(merge.dst, Space::kUb);
  plan.pipe = Pipe::kVector;
  const ListCounts lengths = LengthsOf(merge);
  for (size_t list = 0; list < lengths.size(); ++list) {
    plan.RequireRange("the length of a list", lengths[list], 0, 4095);
    if (lengths[list] == 0 || merge.repeats == 0) continue;
    plan.ReadNow(merge.lists[list],
                 (MergeRepeats(merge) - 1) * MergePitch(merge) + int64_t{lengths[list]} * kRecordBytes);
    plan.DemandAlignment(merge.lists[list], kRecordBytes);
  }
  ListCounts taken{};
  const uint64_t bytes = merge.stops_at_empty_list ? MergeLists(merge, taken).size() * kRecordBytes
                                                   : MergeRepeats(merge) * MergePitch(merge);
  plan.Add(AccessKind::kWrite, merge.dst, 0, bytes);
  plan.Fill(merge.taken, 0, sizeof(taken), std::bit_cast<uint64_t>(taken), sizeof(taken));
}

// The sources of a lane are the record that lands there, and not the scores that it was compared with.
template <class Sort>
void Sorting<Sort>::VisitLanes(const Plan& plan, LaneVisitor& visitor) {
  const auto& sort = plan.As<Sort>();
  const Operand& dst = sort.dst;
  uint64_t bit = 0;
  for (const SortedRecord& record : SortedRecords(sort)) {
    const std::array sources = {Elements::At(record.score, 0), Elements::At(record.index, 0)};
    visitor.Visit({Elements::At(dst, bit), std::span(sources).first(1), 0, bit / 64});
    if (dst.type == DType::kFloat16) visitor.Visit({Elements::At(dst, bit + 16), {}, 0, bit / 64});
    visitor.Visit({Elements::At(dst.As(DType::kUint32), bit + 32), std::span(sources).last(1), 0, bit / 64});
    bit += uint64_t{8} * kRecordBytes;
  }
}

template <class Sort>
bool Sorting<Sort>::RunFast(const Plan& plan) {
  const auto& sort = plan.As<Sort>();
  if (WritesOverSources(plan) || ScoreTypeOf(sort) != sort.dst.type) return false;
  for (const Transfer& transfer : plan.transfers) RunTransfer(plan, transfer);
  sort.dst.type == DType::kFloat16 ? RunSort<uint16_t>(sort) : RunSort<uint32_t>(sort);
  return true;
}

template struct Sorting<VectorInstruction>;
template struct Sorting<MergeInstruction>;

}  // namespace ascsim::isa
