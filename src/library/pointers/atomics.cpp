// The C API's atomics, from the instruction that adds, takes an extreme or exchanges.
#include "library/pointers/atomics.h"

#include "a950/operands.h"
#include "numerics/elements.h"
#include "pointers/calls.h"

namespace ascsim::pointers {
namespace {

using simt::Update;

uint64_t Atomically(Site site, Pointer element, DType type, AtomicOp op, uint64_t value,
                    const uint64_t* expected = nullptr) {
  return facade::UpdateAtomically(site, reinterpret_cast<const void*>(element.address), type, op, value, expected);
}

// An exchange moves bits, whatever they mean.
DType BitsTypeOf(Site site, Pointer element) {
  const uint32_t bits = BitWidth(element.type);
  if (bits != 32 && bits != 64) FailBadArgument("this atomic takes elements of 32 or 64 bits", site);
  return bits == 32 ? DType::kUint32 : DType::kUint64;
}

uint64_t ExchangeIfEqual(Site site, Pointer element, uint64_t expected, uint64_t value) {
  return Atomically(site, element, BitsTypeOf(site, element), AtomicOp::kNone, value, &expected);
}

uint64_t NegativeOf(DType type, uint64_t bits) {
  return IsFloat(type) ? bits ^ uint64_t { 1 } << (BitWidth(type) - 1) : (0 - bits) & num::AllBits(type);
}

// An exchange that fails gives the next guess of the element.
uint64_t UpdateByExchanges(Site site, Pointer element, const simt::Atomic& atomic) {
  const bool counts = atomic.update == Update::kInc || atomic.update == Update::kDec;
  if (IsFloat(element.type) || (counts && IsSignedInteger(element.type)))
    FailBadArgument(counts ? "asc_atomic_inc and asc_atomic_dec take unsigned integers" : "atomic logic takes integers",
                    site);
  for (uint64_t guess = 0;;) {
    const uint64_t old = ExchangeIfEqual(site, element, guess, UpdatedBits(atomic, guess));
    if (old == guess) return old;
    guess = old;
  }
}

}  // namespace

uint64_t UpdatedBits(const simt::Atomic& atomic, uint64_t old) {
  const uint64_t value = atomic.value;
  switch (atomic.update) {
    case Update::kInc: return old >= value ? 0 : old + 1;
    case Update::kDec: return old == 0 || old > value ? value : old - 1;
    case Update::kAnd: return old & value;
    case Update::kOr: return old | value;
    case Update::kXor: return old ^ value;
    case Update::kCompareAndSwap: return old == atomic.expected ? value : old;
    default: return value;
  }
}

uint64_t UpdateElement(const void* address, const simt::Atomic& atomic, Site site) {
  if (atomic.elements != 1) FailBadArgument("only a SIMT thread has atomics on pairs", site);
  Pointer element(address);
  element.type = atomic.type;
  const uint64_t value = atomic.value;
  switch (atomic.update) {
    case Update::kAdd: return Atomically(site, element, element.type, AtomicOp::kAdd, value);
    case Update::kSub: return Atomically(site, element, element.type, AtomicOp::kAdd, NegativeOf(element.type, value));
    case Update::kMax: return Atomically(site, element, element.type, AtomicOp::kMax, value);
    case Update::kMin: return Atomically(site, element, element.type, AtomicOp::kMin, value);
    case Update::kExchange: return Atomically(site, element, BitsTypeOf(site, element), AtomicOp::kNone, value);
    case Update::kCompareAndSwap: return ExchangeIfEqual(site, element, atomic.expected, value);
    default: return UpdateByExchanges(site, element, atomic);
  }
}

}  // namespace ascsim::pointers
