#include "numerics/cast_tables.h"

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <vector>

#include "numerics/kernel_runs.h"

namespace ascsim::num {
namespace {

using TableKey = std::pair<uint64_t, uint64_t>;

// All that a cast's results depend on, and little else, so that few tables are made.
TableKey KeyOfTable(Conversion conversion, const Rules& rules) {
  const auto [from, to, rounding] = conversion;
  const NumericModel& model = *rules.model;
  const bool is_tiny = IsTinyFloat(to);
  const bool is_wider = IsFloat(to) && !is_tiny;
  uint64_t key = static_cast<uint64_t>(from) << 16 | static_cast<uint64_t>(to) << 8 | static_cast<uint64_t>(rounding);
  for (const bool flag :
       {FlushesSubnormals(from, model), !IsFloat(to) && rules.clamp_casts, !IsFloat(to) && rules.clamp_infinities,
        is_tiny && rules.saturate_floats, is_tiny && rules.keep_nan_in_bytes,
        is_wider && model.casts_overflow_to_infinity, from == to && model.integral_zero_keeps_sign}) {
    key = key << 1 | uint64_t{flag};
  }
  return {key, is_wider ? TreatmentOfResults(to, rules).bits() : 0};
}

std::vector<uint8_t> FilledTable(Conversion conversion, Rules rules) {
  rules.listener = nullptr;
  const size_t size = ByteSize(conversion.to, 1);
  std::vector<uint8_t> table(size << BitWidth(conversion.from));
  for (size_t x = 0; x <= AllBits(conversion.from); ++x) {
    const uint64_t bits = Convert(conversion, x, rules);
    std::memcpy(&table[x * size], &bits, size);
  }
  return table;
}

const uint8_t* TableOfCast(Conversion conversion, const Rules& rules) {
  const TableKey key = KeyOfTable(conversion, rules);
  thread_local std::map<TableKey, const uint8_t*> known;  // So that cores do not queue for the lock.
  const uint8_t*& found = known[key];
  if (found != nullptr) return found;
  static std::mutex mutex;
  static auto* const tables = new std::map<TableKey, std::vector<uint8_t>>;  // Cores may still run at exit.
  const std::lock_guard lock(mutex);
  std::vector<uint8_t>& table = (*tables)[key];
  if (table.empty()) table = FilledTable(conversion, rules);
  return found = table.data();
}

// Two elements at a time, which is whole bytes on both sides.
template <uint32_t kFromBits, uint32_t kToBits>
void LookUpPairs(const uint8_t* table, uint8_t* dst, const uint8_t* x, size_t pairs) {
  constexpr size_t kEntryBytes = (kToBits + 7) / 8;
#pragma GCC unroll 2
  for (size_t i = 0; i < pairs; ++i) {
    uint32_t operands = 0;
    uint64_t first = 0;
    uint64_t second = 0;
    std::memcpy(&operands, x + i * (kFromBits / 4), kFromBits / 4);
    std::memcpy(&first, table + operands % (1U << kFromBits) * kEntryBytes, kEntryBytes);
    std::memcpy(&second, table + (operands >> kFromBits) * kEntryBytes, kEntryBytes);
    const uint64_t results = first | second << kToBits;
    std::memcpy(dst + i * (kToBits / 4), &results, kToBits / 4);
  }
}

template <uint32_t kFromBits>
constexpr std::array kLookUpsFrom = {LookUpPairs<kFromBits, 4>, LookUpPairs<kFromBits, 8>, LookUpPairs<kFromBits, 16>,
                                     LookUpPairs<kFromBits, 32>};

}  // namespace

void LookUpSpan(DType from, DType to, const void* table, void* dst, const void* x, size_t count) {
  static constexpr std::array kLookUps = {kLookUpsFrom<4>, kLookUpsFrom<8>, kLookUpsFrom<16>};
  const auto loop = kLookUps[std::countr_zero(BitWidth(from) / 4)][std::countr_zero(BitWidth(to) / 4)];
  loop(BytesAt(table), BytesAt(dst), BytesAt(x), count / 2);
  if (count % 2 != 0) StoreElement(to, dst, count - 1, LoadElement(to, table, LoadElement(from, x, count - 1)));
}

void ConvertByTable(Conversion conversion, void* dst, const void* x, size_t count, const Rules& rules) {
  LookUpSpan(conversion.from, conversion.to, TableOfCast(conversion, rules), dst, x, count);
}

}  // namespace ascsim::num
