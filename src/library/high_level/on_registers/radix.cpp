// The order is worked out here, and a Gather then moves the elements, so that the checks follow each of them.
#include "library/high_level/on_registers/radix.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "base/align.h"
#include "library/high_level/value.h"

namespace ascsim::library::on_registers {
namespace {

using RadixKeys = std::vector<uint64_t>;
using RadixOrder = std::vector<uint32_t>;

constexpr int kDigits = 256;
constexpr uint64_t kHistogramBytes = kDigits * sizeof(uint16_t);
constexpr isa::TypeSet kUnsignedKeys = {DType::kUint8, DType::kUint16, DType::kUint32, DType::kUint64};
constexpr isa::TypeSet kFloatKeys = {DType::kFloat16, DType::kBfloat16, DType::kFloat32};

// Unsigned numbers in the order of the elements of `row`, or in the reverse order. `row` is in scratch.
RadixKeys KeysOf(const Value& row, bool is_reversed) {
  const uint64_t size = ByteSize(row.type(), 1);
  const uint64_t sign = uint64_t{1} << (8 * size - 1);
  const uint64_t all = sign | (sign - 1);
  const auto* bytes = reinterpret_cast<const uint8_t*>(row.At().address);
  RadixKeys keys(row.columns());
  for (uint64_t& key : keys) {
    std::memcpy(&key, bytes, size);
    bytes += size;
    if (!kUnsignedKeys.Has(row.type())) key ^= kFloatKeys.Has(row.type()) && (key & sign) != 0 ? all : sign;
    if (is_reversed) key ^= all;
  }
  return keys;
}

// The scalar unit does not store these, because waiting for it would hide a kernel's races.
Value TableOf(const RadixOrder& order, uint32_t factor) {
  Value table = Zeros(DType::kUint32, 1, order.size());
  std::ranges::transform(order, reinterpret_cast<uint32_t*>(table.At().address),
                         [&](uint32_t place) { return place * factor; });
  return table;
}

// The elements of `row` at the places in `order`.
Value InOrder(const Value& row, const RadixOrder& order) {
  Call& call = Call::Current();
  const Value offsets = TableOf(order, ByteSize(row.type(), 1));
  Value moved = Value::Scratch(row.type(), 1, order.size());
  call.Step(VectorInstruction{{Opcode::kGather, call.site()},
                              Lanes::Count(moved.columns()),
                              moved.At().Strided(1, kBlocksPerRepeat),
                              row.At(),
                              offsets.At()});
  return moved;
}

// `copied` counts the bytes of each element, and of its index, that wait in the buffer between two rounds.
uint64_t RadixSortBytes(uint32_t count, uint64_t copied) { return kHistogramBytes + RoundUp(count, 32) * (7 + copied); }

// A bound that the k largest keys reach. The search goes from the highest byte down, and stops at a byte that parts
// exactly k keys from the others. The bound may then be less than all of them, and depends on the steps of the
// bisection. That shows in the order of an unsorted result.
uint64_t BoundOfLargest(const RadixKeys& keys, int key_bytes, int64_t k) {
  uint64_t bound = 0;
  for (int shift = 8 * (key_bytes - 1); shift >= 0; shift -= 8) {
    std::array<int64_t, kDigits> at_most = {};
    for (const uint64_t key : keys) {
      if ((key ^ bound) >> shift < kDigits) ++at_most[(key >> shift) % kDigits];
    }
    std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
    const int64_t losers = at_most.back() - k;
    int digit = 0;
    for (int last = kDigits - 1; digit <= last;) {
      const int middle = (digit + last) / 2;
      if (at_most[middle] == losers) return bound | static_cast<uint64_t>(middle + 1) << shift;
      if (at_most[middle] < losers) {
        digit = middle + 1;
      } else {
        last = middle - 1;
      }
    }
    bound |= static_cast<uint64_t>(digit) << shift;
    k -= at_most.back() - at_most[digit];
  }
  return bound;
}

RadixOrder PlacesOfLargest(const RadixKeys& keys, int key_bytes, uint32_t k, bool is_sorted) {
  const uint64_t bound = BoundOfLargest(keys, key_bytes, k);
  RadixOrder order;
  for (const bool at_bound : {false, true}) {
    for (uint32_t i = 0; i < keys.size() && order.size() < k; ++i) {
      if (at_bound ? keys[i] == bound : keys[i] > bound) order.push_back(i);
    }
  }
  if (is_sorted) std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return keys[a] > keys[b]; });
  return order;
}

uint64_t RadixSelectBytes(const TopKArguments& given, bool copies_keys, bool is_sorted) {
  const uint64_t size = ByteSize(given.src.type(), 1);
  const uint64_t inner = given.shape.inner;
  const uint64_t index_rows = given.mode == AscendC::TopKMode::TOPK_NSMALL ? given.shape.outter : 1;
  const uint64_t indices = inner * sizeof(int32_t);
  const uint64_t start =
      (given.src_indices ? 0 : index_rows * indices) + size * (size == 8 ? std::max<uint64_t>(inner, 256) : inner);
  const uint64_t histogram = std::max(indices, kHistogramBytes);
  const uint64_t selecting = histogram + (copies_keys ? size * inner : 0);
  const uint64_t sorting =
      (copies_keys ? histogram : indices) + RadixSortBytes(given.k, size == 1 ? 0 : size + sizeof(int32_t));
  return start + std::max(selecting, is_sorted ? sorting : 0);
}

}  // namespace

void RadixSort(Call& call, const SortArguments& given, bool is_descending) {
  const uint32_t count = given.count;
  const uint64_t size = ByteSize(given.src.type(), 1);
  const bool makes_indices = given.dst_indices && !given.src_indices;
  const uint64_t index_size = given.src_indices ? ByteSize(given.src_indices.type(), 1) : 0;
  if (given.src_indices) {
    call.RequireType(given.src_indices.type(), {DType::kInt32, DType::kUint32, DType::kInt64, DType::kUint64},
                     "its indices");
  }
  if (size == 1) {  // There is one round, which puts new indices straight into their destination.
    call.NeedTmp(RadixSortBytes(count, 0) - (makes_indices ? 2 * RoundUp(count, 32) : 0));
  } else {
    call.NeedTmp(RadixSortBytes(count, (call.lends_source() ? 0 : size + index_size) + (makes_indices ? 4 : 0)));
  }

  const Value x = Copy(Value::Row(given.src, count));
  const RadixKeys keys = KeysOf(x, is_descending);
  RadixOrder order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) { return keys[a] < keys[b]; });
  if (given.dst_indices) {
    Store(Value::Row(given.dst_indices, count),
          makes_indices ? TableOf(order, 1) : InOrder(Copy(Value::Row(given.src_indices, count)), order));
  }
  Store(Value::Row(given.dst, count), InOrder(x, order));
  if (size == 1) return;
  call.WorkInSource(given.src, size * count, given.dst);
  if (given.src_indices) call.WorkInSource(given.src_indices, index_size * count, given.dst_indices);
}

// Unlike a merge, this leaves the padding of a row out.
void RadixSelect(Call& call, const TopKArguments& given, const AscendC::TopKConfig& config) {
  using AscendC::TopKOrder;
  const DType type = given.src.type();
  const bool is_small = given.mode == AscendC::TopKMode::TOPK_NSMALL;
  const bool is_largest = config.order == TopKOrder::UNSET ? given.is_largest : config.order == TopKOrder::LARGEST;
  const bool changes_bits = !is_largest || !kUnsignedKeys.Has(type);
  call.NeedTmp(RadixSelectBytes(given, changes_bits && !call.lends_source(), config.sorted));
  const uint32_t rows = given.shape.outter;
  const uint32_t n = given.shape.n;
  const uint32_t k = given.k;
  if (rows == 0) return;

  const Value x = Copy(Value::Matrix(given.src, rows, n, given.shape.inner));
  const Value places =
      given.src_indices ? Copy(Value::Matrix(given.src_indices, is_small ? rows : 1, n, given.shape.inner)) : Value();
  const Value values = Value::Scratch(type, rows, k);
  const Value indices = Value::Scratch(DType::kInt32, rows, k);
  for (uint32_t row = 0; row < rows; ++row) {
    const Value scores = x.Rows(row, 1);
    const RadixOrder order =
        PlacesOfLargest(KeysOf(scores, !is_largest), static_cast<int>(ByteSize(type, 1)), k, config.sorted);
    Store(values.Rows(row, 1), InOrder(scores, order));
    Store(indices.Rows(row, 1),
          places ? InOrder(places.Rows(is_small ? row : 0, 1), order) : TableOf(order, 1).As(DType::kInt32));
  }
  const auto store = [&](const TensorArgument& dst, const Value& best) {
    const uint32_t padded = RoundUp(k, PerBlock(dst.type()));
    const uint32_t pitch = is_small ? k : padded;
    Rearrange(Value::Row(dst, (rows - 1) * pitch + k), best, k, {{rows, pitch, best.pitch()}});
    call.WritePast(dst, ByteSize(dst.type(), uint64_t{rows} * k),
                   ByteSize(dst.type(), uint64_t{rows - 1} * (padded - pitch)),
                   "in TOPK_NSMALL: it pads each row of results to whole blocks, and closes the gaps afterwards");
  };
  store(given.values, values);
  store(given.indices, indices);
  if (changes_bits) call.WorkInSource(given.src, ByteSize(type, uint64_t{rows} * given.shape.inner), given.values);
}

}  // namespace ascsim::library::on_registers
