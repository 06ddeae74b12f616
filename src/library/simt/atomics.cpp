// The atomics of threads, and their loads past the cache.
#include <cstring>

#include "library/pointers/atomics.h"
#include "library/simt/estimates.h"
#include "machine/simt/block.h"
#include "numerics/elements.h"

namespace ascsim::simt {
namespace {

enum Takes : uint8_t { kSigned = 1, kUnsigned = 2, kFloatsAndPairs = 4, kShortFloats = 8 };

struct UpdateRow {
  const char* name;
  uint8_t takes;
  std::optional<num::BinaryOp> op;
};

constexpr uint8_t kIntegers = kSigned | kUnsigned;
constexpr uint8_t kWords = kIntegers | kFloatsAndPairs;

// In the order of Update.
constexpr UpdateRow kUpdates[] = {{"asc_atomic_add", kWords | kShortFloats, num::BinaryOp::kAdd},
                                  {"asc_atomic_sub", kWords, num::BinaryOp::kSub},
                                  {"asc_atomic_max", kWords | kShortFloats, num::BinaryOp::kMax},
                                  {"asc_atomic_min", kWords | kShortFloats, num::BinaryOp::kMin},
                                  {"asc_atomic_inc", kUnsigned},
                                  {"asc_atomic_dec", kUnsigned},
                                  {"asc_atomic_and", kIntegers},
                                  {"asc_atomic_or", kIntegers},
                                  {"asc_atomic_xor", kIntegers},
                                  {"asc_atomic_exch", kWords},
                                  {"asc_atomic_cas", kWords}};

uint8_t KindOf(const Atomic& atomic) {
  switch (atomic.type) {
    case DType::kInt32:
    case DType::kInt64: return kSigned;
    case DType::kUint32:
    case DType::kUint64: return kUnsigned;
    case DType::kFloat32: return kFloatsAndPairs;
    case DType::kFloat16:
    case DType::kBfloat16: return atomic.elements == 2 ? kFloatsAndPairs : kShortFloats;
    default: return 0;
  }
}

void RequireLegal(Core& core, const UpdateRow& row, const Atomic& atomic, std::optional<Space> space, uintptr_t address,
                  Site site) {
  const uint64_t bytes = ByteSize(atomic.type, atomic.elements);
  const char* fault = (row.takes & KindOf(atomic)) == 0  ? "does not take this type"
                      : !space                           ? "takes an address in GM or UB"
                      : space == Space::kUb && bytes > 4 ? "takes 64-bit types only in GM"
                      : address % bytes != 0             ? "takes an address that is a multiple of its type's size"
                                                         : nullptr;
  if (fault == nullptr) return;
  core.Fault(Code::kBadArgument, site, [&](Diagnostic& found) { found.text = fmt::format("{} {}", row.name, fault); });
}

uint64_t Compute(Block& block, num::BinaryOp op, DType type, uintptr_t address, uint64_t old, uint64_t value) {
  const uint64_t result = num::Apply(op, type, old, value, {&block.core().plan().soc->numerics});
  if (!IsFloat(type) || (op != num::BinaryOp::kAdd && op != num::BinaryOp::kSub)) return result;
  OpenArithmetic* const open = block.open_arithmetic();
  const double term = num::ToDouble(type, value) * (op == num::BinaryOp::kSub ? -1 : 1);
  return Spread(block, Behaviours().atomic_sum, type, result,
                open != nullptr ? open->SpreadOfSum(address, type, num::ToDouble(type, old), term) : 0);
}

uint64_t Updated(Block& block, const UpdateRow& row, const Atomic& atomic, uintptr_t address, uint64_t old) {
  if (!row.op) return pointers::UpdatedBits(atomic, old);
  const uint64_t mask = num::AllBits(atomic.type);
  uint64_t result = 0;
  for (uint32_t i = 0; i < atomic.elements; ++i) {
    const uint32_t shift = i * BitWidth(atomic.type);
    result |=
        Compute(block, *row.op, atomic.type, address + shift / 8, old >> shift & mask, atomic.value >> shift & mask)
        << shift;
  }
  return result;
}

}  // namespace

uint64_t UpdateAtomically(void* address, const Atomic& atomic, Site site) {
  if (Block::CurrentOrNull() == nullptr) return pointers::UpdateElement(address, atomic, site);
  const UpdateRow& row = kUpdates[static_cast<size_t>(atomic.update)];
  Block& block = *Block::CurrentOrNull();
  Schedule& schedule = block.schedule();
  const auto at = reinterpret_cast<uintptr_t>(address);
  const std::optional<Space> space = block.accesses().SpaceOf(at);
  RequireLegal(block.core(), row, atomic, space, at, site);
  // The turn also keeps the threads of other cores away.
  space == Space::kGm ? schedule.AwaitTurnInGm() : schedule.AwaitTurn();
  block.order().OnPoll(schedule.thread());
  const size_t bytes = ByteSize(atomic.type, atomic.elements);
  const bool swaps = atomic.update == Update::kExchange || atomic.update == Update::kCompareAndSwap;
  block.accesses().NoteInFull(Source(site, false), at, bytes, swaps ? Use::kSwap : Use::kAtomic);

  std::unique_lock lock(block.core().machine().atomic_mutex(), std::defer_lock);
  if (space == Space::kGm) lock.lock();
  uint64_t old = 0;
  std::memcpy(&old, address, bytes);
  const uint64_t updated = Updated(block, row, atomic, at, old);
  std::memcpy(address, &updated, bytes);
  lock = {};
  updated != old ? schedule.OnChange(swaps) : schedule.OnLook(at, space == Space::kGm);
  return old;
}

void LoadUncached(void* to, const void* address, uint32_t bytes, Site site) {
  Block::Current("asc_ldcg", site).NoteVolatile(Source(site, true), reinterpret_cast<uintptr_t>(address), bytes, false);
  std::memcpy(to, address, bytes);
}

bool IsIn(Space space, const void* address) {
  Block& block = Block::Current("a test of an address space", Core::Current().last().site);
  return block.accesses().SpaceOf(reinterpret_cast<uintptr_t>(address)) == space;
}

}  // namespace ascsim::simt
