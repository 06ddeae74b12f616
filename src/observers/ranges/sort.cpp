// The kth score of a sort lies between the kth of the low ends and the kth of the high ones. Records whose scores may
// change places form a cluster, and each place in it may hold the index of any of them.
#include "isa/vector/sort.h"

#include <algorithm>

#include "isa/copy/transfer.h"
#include "isa/vector/moves.h"
#include "numerics/extreme.h"
#include "observers/ranges/follow.h"

namespace ascsim::ranges {
namespace {

struct Record {
  num::Interval score;
  num::Interval index;
  int32_t least;  // The ranks of the score's ends.
  int32_t most;
};

int32_t RankOf(DType type, uint64_t score) { return num::ExtremeRank(num::BinaryOp::kMax, type, score); }

Record ReadRecord(const RangeMemory& ub, const isa::SortedRecord& place) {
  const DType type = place.score.type;
  const auto read = [&](const Operand& operand, uint64_t bits) {
    return num::Interval{isa::LoadAt<uint32_t>(operand.address + ub.Shift(End::kLow)) & bits,
                         isa::LoadAt<uint32_t>(operand.address + ub.Shift(End::kHigh)) & bits};
  };
  const num::Interval score = read(place.score, num::AllBits(type));
  return {score, read(place.index, UINT32_MAX), RankOf(type, score.low),
          score == num::WholeInterval(type) ? INT32_MAX : RankOf(type, score.high)};
}

// Returns whether the records may change places. Equal scores with one value keep their order.
bool Blend(DType type, std::span<Record> cluster) {
  if (cluster.size() == 1 || std::ranges::all_of(cluster, &num::Interval::is_point, &Record::score)) return false;
  num::Interval index = cluster[0].index;
  std::vector<uint64_t> lows;
  std::vector<uint64_t> highs;
  bool is_whole = false;
  for (const Record& record : cluster) {
    index = num::Hull(DType::kUint32, index, record.index);
    lows.push_back(record.score.low);
    highs.push_back(record.score.high);
    is_whole |= record.most == INT32_MAX;
  }
  for (std::vector<uint64_t>* ends : {&lows, &highs})
    std::ranges::sort(*ends, std::greater(), [&](uint64_t score) { return RankOf(type, score); });
  for (size_t i = 0; i < cluster.size(); ++i) {
    cluster[i].score = is_whole ? num::WholeInterval(type) : num::Interval{lows[i], highs[i]};
    cluster[i].index = index;
  }
  return true;
}

// The records come in the model's order. Only the first `written` are results.
void BlendClusters(Step& step, DType type, std::span<Record> records, size_t written) {
  std::vector<int32_t> most_after(records.size(), INT32_MIN);
  for (size_t i = records.size() - 1; i > 0; --i) most_after[i - 1] = std::max(most_after[i], records[i].most);
  int32_t least_so_far = INT32_MAX;
  for (size_t first = 0, i = 0; i < records.size() && first < written; ++i) {
    least_so_far = std::min(least_so_far, records[i].least);
    if (i + 1 < records.size() && least_so_far <= most_after[i]) continue;
    if (Blend(type, records.subspan(first, i + 1 - first))) {
      step.is_undecided = true;
      // A merge that stops here may leave other records for the next one.
      step.is_estimate |= written < records.size() && i + 1 >= written;
    }
    first = i + 1;
  }
}

}  // namespace

void FollowSort(Step& step) {
  const isa::Plan& plan = step.plan();
  const auto results = std::ranges::find_if(
      plan.accesses, [](const isa::Access& x) { return x.kind == isa::AccessKind::kWrite && x.space == Space::kUb; });
  if (results == plan.accesses.end()) return;
  const Operand& dst = *results->operand;
  const size_t written = results->extent.size() / kRecordBytes;
  const isa::SortOrder order = isa::OrderOf(plan);
  // The lists of a merge hold scores and indices in turn.
  if (plan.transfers.empty()) step.ViewSourcesAsTheyAreRead();
  RangeMemory& ub = *step.PlaceOf(dst).memory;
  for (const isa::Access& access : plan.accesses) {
    if (access.kind == isa::AccessKind::kRead) ub.Open(access.extent);
  }
  std::vector<Record> records;
  records.reserve(order.records.size());
  for (const isa::SortedRecord& place : order.records) records.push_back(ReadRecord(ub, place));
  for (size_t first = 0; first < written; first += order.group)
    BlendClusters(step, dst.type, std::span(records).subspan(first, order.group), written - first);

  step.Open(false);
  for (const End end : {End::kLow, End::kHigh}) {
    const isa::Plan& moved = step.At(end);
    for (const isa::Transfer& counts : moved.transfers) isa::RunTransfer(moved, counts);
  }
  for (size_t i = 0; i < written; ++i) {
    const Record& record = records[i];
    const uintptr_t address = dst.address + i * kRecordBytes;
    isa::StoreAt(address + ub.Shift(End::kLow), record.index.low << 32 | record.score.low);
    isa::StoreAt(address + ub.Shift(End::kHigh), record.index.high << 32 | record.score.high);
  }
  step.result |= ViewOf(dst.type) | ViewOf(DType::kUint32) | (step.sources() & kMayBeWhole);
}

}  // namespace ascsim::ranges
