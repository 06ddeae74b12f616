#include "high_level/sorting.h"

#include <algorithm>

#include "ascsim/kernel/vector.h"
#include "base/align.h"
#include "library/high_level/on_registers/lanes.h"
#include "library/high_level/on_registers/radix.h"

namespace ascsim::library {
namespace {

constexpr uint32_t kSortRun = 32;
constexpr uint32_t kLongestList = 4095;
constexpr isa::TypeSet kMergedScores = {DType::kFloat16, DType::kFloat32};

// Records as pairs of words, so that they can be moved without knowing the score's type.
constexpr uint32_t kRecordWords = 2;

Operand RecordAt(const Value& records, DType score, uint32_t record) {
  return records.At(0, record * kRecordWords).As(score);
}

Value SortRuns(const Value& scores, const Value& indices) {
  Call& call = Call::Current();
  Value records = Value::Scratch(DType::kUint32, 1, scores.columns() * kRecordWords);
  for (uint32_t first = 0; first < scores.columns(); first += kMostRepeats * kSortRun) {
    call.Step(VectorInstruction{{Opcode::kSort32, call.site()},
                                {Lanes::Kind::kRegister, std::min(kMostRepeats, (scores.columns() - first) / kSortRun)},
                                RecordAt(records, scores.type(), first),
                                scores.At(0, first),
                                indices.At(0, first).As(DType::kUint32)});
  }
  return records;
}

// Merges each four neighbouring runs of `run` records.
Value MergeRuns(const Value& records, DType score, uint32_t run) {
  Call& call = Call::Current();
  const uint32_t count = records.columns() / kRecordWords;
  call.Require(run <= kLongestList, "it cannot sort {} scores at once", count);
  Value merged = Value::Scratch(DType::kUint32, 1, records.columns());
  for (uint32_t first = 0; first < count; first += MergeInstruction::kLists * run) {
    if (count - first <= run) {
      const uint32_t words = (count - first) * kRecordWords;
      Store(merged.Columns(first * kRecordWords, words), records.Columns(first * kRecordWords, words));
      break;
    }
    MergeInstruction merge = {{Opcode::kMergeSort, call.site()},
                              RecordAt(merged, score, first),
                              OperandOf(ResultRegister::kMerged, DType::kUint16)};
    for (uint32_t list = 0, start = first; list < MergeInstruction::kLists && start < count; ++list, start += run) {
      merge.lists[list] = RecordAt(records, score, start);
      merge.lengths[list] = std::min(run, count - start);
      merge.valid_lists |= 1U << list;
    }
    call.Step(merge);
  }
  return merged;
}

Value SortAll(const Value& scores, const Value& indices) {
  Value records = SortRuns(scores, indices);
  for (uint32_t run = kSortRun; run < scores.columns(); run *= MergeInstruction::kLists) {
    records = MergeRuns(records, scores.type(), run);
  }
  return records;
}

// The field at `byte` of the first `count` records, to `dst` from element `offset` on.
void StoreField(const Value& dst, int64_t offset, const Value& records, uint32_t byte, uint32_t count) {
  const auto size = static_cast<uint32_t>(ByteSize(dst.type(), 1));
  Rearrange(dst, records.As(dst.type()), 1, {{count, 1, kSortRecordBytes / size}}, offset, byte / size);
}

Value Places(uint32_t count) {
  Call& call = Call::Current();
  if (call.is_on_registers()) return on_registers::Count(DType::kInt32, count);
  Value places = Value::Scratch(DType::kInt32, 1, count);
  const uint32_t block = PerBlock(DType::kInt32);
  call.Synchronize(Pipe::kVector, Pipe::kScalar);
  for (uint32_t i = 0; i < block; ++i) SetElement(places, 0, i, i);
  call.Synchronize(Pipe::kScalar, Pipe::kVector);
  for (uint32_t done = block; done < count; done *= 2) {
    const uint32_t more = std::min(done, count - done);
    Compute(Opcode::kAdds, places.Columns(done, more), places.Columns(0, more), {}, done);
  }
  return places;
}

Value WithOtherSign(const Value& x) {
  const Value bits = x.As(x.type() == DType::kFloat16 ? DType::kUint16 : DType::kUint32);
  return Apply(Opcode::kXor, bits, Constant(bits, 1U << (BitWidth(x.type()) - 1))).As(x.type());
}

void MergeElements(Call& call, const SortArguments& given, bool is_descending) {
  const DType type = given.src.type();
  const uint32_t count = given.count;
  call.RequireType(type, kMergedScores, "the source of a MERGE_SORT");
  if (given.src_indices) call.RequireType(given.src_indices.type(), {DType::kUint32}, "the indices of a MERGE_SORT");
  call.Require(count % kSortRun == 0 && count <= kMostRepeats * kSortRun,
               "a MERGE_SORT takes a multiple of 32 elements, and at most 8160, not {}", count);
  call.NeedTmp(uint64_t{count} * kSortRecordBytes);
  const Value src = Value::Row(given.src, count);
  if (!is_descending) Store(src, WithOtherSign(src));  // The device does not change it back.
  const Value records = SortAll(src, given.src_indices ? Value::Row(given.src_indices, count) : Places(count));
  const Value sorted = Value::Scratch(type, 1, count);
  StoreField(sorted, 0, records, 0, count);
  call.WritePast(given.dst, ByteSize(type, count), uint64_t{count} * kSortRecordBytes - ByteSize(type, count),
                 "in a MERGE_SORT, whose destination needs 8 bytes for each element");
  Store(Value::Row(given.dst, count), is_descending ? sorted : WithOtherSign(sorted));
  if (given.dst_indices) StoreField(Value::Row(given.dst_indices, count), 0, records, 4, count);
}

}  // namespace

void Sort(const Caller& caller, const TensorArgument& dst, const TensorArgument& scores, const TensorArgument& indices,
          int32_t repeats, bool is_full) {
  Call::Run(CallId::kSort, caller, scores.type(), [&](Call& call) {
    call.RequireType(scores.type(), kMergedScores, "the scores of records");
    call.Require(repeats >= 0 && repeats <= int32_t{kMostRepeats}, "it takes 0 to 255 repeats, not {}", repeats);
    const uint32_t count = repeats * kSortRun;
    if (is_full) call.NeedTmp(uint64_t{count} * kSortRecordBytes);
    const Value records = (is_full ? SortAll : SortRuns)(Value::Row(scores, count), Value::Row(indices, count));
    Store(Value::Row(dst, count * kSortRecordBytes / ByteSize(dst.type(), 1)).As(DType::kUint32), records);
    call.KeepMask();
  });
}

void SortElements(const Caller& caller, const SortArguments& given, const AscendC::SortConfig& config) {
  Call::Run(CallId::kSort, caller, given.src.type(), [&](Call& call) {
    if (!call.is_on_registers()) call.Unsupported("a SortConfig on this chip");
    if (given.count == 0) return;
    if (config.type == AscendC::SortType::MERGE_SORT) return MergeElements(call, given, config.isDescend);
    on_registers::RadixSort(call, given, config.isDescend);
  });
}

void Extract(const Caller& caller, const TensorArgument& scores, const TensorArgument& indices,
             const TensorArgument& sorted, int32_t repeats) {
  Call::Run(CallId::kExtract, caller, sorted.type(), [&](Call& call) {
    call.Require(repeats >= 0 && repeats <= int32_t{kMostRepeats}, "it takes 0 to 255 repeats, not {}", repeats);
    const uint32_t count = repeats * kSortRun;
    const Value records = Copy(Value::Row(sorted, count * kSortRecordBytes / ByteSize(sorted.type(), 1)));
    StoreField(Value::Row(scores, count), 0, records, 0, count);
    StoreField(Value::Row(indices, count), 0, records, 4, count);
    if (call.is_on_registers()) return;
    call.WritePast(indices, ByteSize(indices.type(), count),
                   sorted.type() == DType::kFloat16 ? ByteSize(indices.type(), count) : 0,
                   "for scores of half: it takes twice as many indices as there are records");
    call.LeaveMask({});  // The device's steps are GatherMask calls.
  });
}

void TopK(const Caller& caller, const TopKArguments& arguments) { TopK(caller, arguments, {}); }

void TopK(const Caller& caller, const TopKArguments& given, const AscendC::TopKConfig& config) {
  Call::Run(CallId::kTopK, caller, given.src.type(), [&](Call& call) {
    const AscendC::TopKInfo& shape = given.shape;
    const bool is_small = given.mode == AscendC::TopKMode::TOPK_NSMALL;
    call.Require(shape.inner > 0 && shape.inner % kSortRun == 0 && shape.inner <= (is_small ? 32 : 4096),
                 "its rows must be padded to {}, not to {}", is_small ? "32" : "a multiple of 32, at most 4096",
                 shape.inner);
    call.Require(shape.outter >= 0 && given.k > 0 && given.k <= shape.n && shape.n <= shape.inner,
                 "it needs 1 <= k <= n <= inner, but they are {}, {} and {}", given.k, shape.n, shape.inner);
    if (config.algo == AscendC::TopKAlgo::RADIX_SELECT) return on_registers::RadixSelect(call, given, config);
    call.RequireType(given.src.type(), kMergedScores, "the source of a MERGE_SORT");
    const uint32_t rows = shape.outter;
    const uint32_t inner = shape.inner;
    const uint32_t k = given.k;
    const uint32_t new_index = call.is_on_registers() && !given.src_indices ? sizeof(int32_t) : 0;
    call.NeedTmp(is_small ? uint64_t{rows} * inner * (kSortRecordBytes + new_index)
                          : uint64_t{inner} * (given.src_indices ? 16 : 20));

    if (!call.is_on_registers() && !given.src_indices && inner > PerRepeat(DType::kInt32)) {
      call.NeedNormalMask();  // For its indices.
    }

    // The smallest are the largest of the negated scores. The padding of a row takes part, as on the device.
    const Value src = Value::Matrix(given.src, rows, inner);
    const Value scores = given.is_largest ? Copy(src) : -src;
    if (call.is_on_registers() && !given.is_largest) Store(src, -scores);  // There the source is negated twice.

    const uint32_t value_pitch = is_small ? k : RoundUp(k, PerBlock(src.type()));
    const uint32_t index_pitch = is_small ? k : RoundUp(k, PerBlock(DType::kInt32));
    const Value best = Value::Scratch(src.type(), rows, k);
    const Value indices = Value::Row(given.indices, rows * index_pitch);
    const Value places =
        given.src_indices ? Value::Matrix(given.src_indices, is_small ? rows : 1, inner) : Places(inner);
    for (uint32_t row = 0; row < rows; ++row) {
      const Value records = SortAll(scores.Rows(row, 1), places.Rows(places.rows() == 1 ? 0 : row, 1));
      StoreField(best, row * best.pitch(), records, 0, k);
      StoreField(indices, row * index_pitch, records, 4, k);
    }
    const Value values = Value::Row(given.values, rows * value_pitch);
    Rearrange(values, best, k, {{rows, value_pitch, best.pitch()}});
    if (!given.is_largest) Compute(Opcode::kMuls, values, values, {}, ScalarBits(src.type(), -1));

    if (!given.finished || (is_small && call.is_on_registers())) return;
    const Value sizes = Constant(places.Rows(0, 1), shape.n);
    for (uint32_t row = 0; row < rows; ++row) {
      if (facade::LoadScalar<uint8_t>(given.finished.operand.As(DType::kUint8), row, call.site()) != 0) {
        Rearrange(indices, sizes, k, {}, row * index_pitch);
      }
    }
  });
}

}  // namespace ascsim::library
