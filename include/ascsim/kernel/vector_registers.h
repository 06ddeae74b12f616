// The register calls of a vector function, as the facade hands them to the runtime.
//
// The core owns the registers, and a kernel holds only their numbers. A mask is a register too, with a byte for each of
// its bits. A common call whose site would go on the stack takes it by reference, since that copy stalls the processor.
#pragma once

#include "ascsim/kernel/instruction.h"

namespace ascsim::reg {

inline constexpr uint32_t kBytes = 256;

using Slot = uint16_t;
inline constexpr Slot kNoSlot = 0;  // As a mask, it has all lanes on.

// One register, or two that hold the lower and the upper half of each element. It is aligned, as a Call is, so that
// compilers pass it on as one word.
struct alignas(8) Value {
  Slot slot = kNoSlot;
  Slot second = kNoSlot;
  DType type = DType::kUint8;
};

Slot Allocate();
void Release(Slot slot);
void Copy(Slot dst, Slot src, Site site);
// As that, where the kernel has no call whose line could be known.
void Assign(Slot dst, Slot src);

// Around a vector function. The first returns false on a core that has no vector unit.
bool EnterFunction();
void LeaveFunction();

// Arithmetic.

struct alignas(8) Call {
  Opcode opcode{};
  Slot mask = kNoSlot;
  uint8_t mode = 0;     // As in a VectorInstruction.
  uint8_t layout = 0;   // Where the types' widths differ: which narrow element of each wide lane is meant.
  bool merges = false;  // The lanes that are off keep their value, and do not become zero.
};

void Compute(Call call, Value dst, Value x, Value y, Site site);
void ComputeWithScalar(Call call, Value dst, Value x, uint64_t scalar, Site site);
// `call.opcode` is one of the pair, block and whole reductions.
void Reduce(Call call, Value dst, Value x, Site site);
// Without `y`, the second operand is the scalar. `call.mode` is a Comparison.
void Compare(Call call, Slot dst, Value x, Value y, uint64_t scalar, const Site& site);
// `call.opcode` is kAdd or kSub.
void AddWithCarry(Call call, Slot carry, Value dst, Value x, Value y, Slot carry_in, Site site);
void MultiplyWide(Slot mask, Value low, Value high, Value x, Value y, Site site);
void Arange(Value dst, uint64_t first, bool descends, Site site);
void CountActiveBefore(Value dst, Slot mask, Site site);
void Histogram(Value dst, Value x, Slot mask, bool upper_half, bool accumulates, Site site);

// Moves between registers. A mask takes part as a register of one-byte lanes.

// Without `y`, the lanes that are off become zero.
void Select(Value dst, Value x, Value y, Slot mask, Site site);
void Broadcast(Call call, Value dst, Value x, bool last_lane, Site site);
void Interleave(Value low, Value high, Value x, Value y, Site site);
void Deinterleave(Value even, Value odd, Value x, Value y, Site site);
void Pack(Value dst, Value x, bool upper_half, Site site);
void Unpack(Value dst, Value x, bool upper_half, Site site);
void Permute(Value dst, Value x, Value indices, Site site);
void Squeeze(Value dst, Value x, Slot mask, bool steers_store, Site site);
// Where the value's first `count` elements lie without gaps, until the next call.
Operand ElementsOf(Value x, uint32_t count, Site site);

// Masks.

// A new mask that has every `step`th of its first `bits` on.
Slot NewMask(uint32_t step, uint32_t bits);
// As that, for a loop's remaining elements.
Slot NewLoopMask(uint32_t step, uint32_t bits);
// The next two give each bit of their source to `step` bits of the mask.
void MaskFromTensorCalls(Slot dst, uint32_t step, Site site);
void MaskFromRegister(Slot dst, Slot src, uint32_t step, uint32_t part, Site site);

// Loads and stores.

enum class Spread : uint8_t {
  kPlain,
  kOneElement,    // A load gives it to all lanes. A store ignores its mask.
  kOneBlock,      // To all blocks.
  kToEachBlock,   // An element fills a block.
  kTwice,         // Each element.
  kEveryOther,    // Element.
  kHalfLanes,     // An element in memory is the low half of a lane,
  kQuarterLanes,  // or its low quarter.
};

struct Distribution {
  Spread spread;
  uint8_t lane_bytes;
};

void Load(Value dst, uintptr_t address, Distribution form, Site site);
void Store(uintptr_t address, Value src, Slot mask, Distribution form, Site site);
void LoadPair(Value even, Value odd, uintptr_t address, uint32_t lane_bytes, Site site);
void StorePair(uintptr_t address, Value even, Value odd, uint32_t lane_bytes, Site site);
// Strides count blocks.
void LoadBlocks(Value dst, uintptr_t address, uint32_t stride, Slot mask, Site site);
void StoreBlocks(uintptr_t address, Value src, uint32_t stride, Slot mask, Site site);
// `element` is the type in UB. With `by_blocks`, an index is a block's offset in bytes.
void Gather(Value dst, uintptr_t address, DType element, Value indices, Slot mask, bool by_blocks, const Site& site);
void Scatter(uintptr_t address, Value src, Value indices, Slot mask, Site site);
// kPlain, kTwice or kEveryOther.
void LoadMask(Slot dst, uintptr_t address, Spread spread, Site site);
// Every `step`th bit.
void StoreMask(uintptr_t address, Slot src, uint32_t step, Site site);

// Unaligned accesses. A carry is a register that holds the block in which the last access ended.

void PrepareLoad(Slot carry, uintptr_t address, Site site);
// The next load through the carry starts `step` bytes further.
void LoadUnaligned(Value dst, Slot carry, uintptr_t address, uint64_t step, Site site);
void StoreUnaligned(uintptr_t address, Value src, Slot carry, uint64_t bytes, Site site);
void StoreMaskUnaligned(uintptr_t address, Slot src, uint32_t step, Slot carry, Site site);
// What the last Squeeze kept, at the offset in the AR register.
void StoreSqueezed(uintptr_t base, Value src, Slot carry, bool advances, Site site);
// `address` is where the stores have ended, or 0 if a register of the core holds that.
void FinishStores(uintptr_t address, Slot carry, Site site);
uint64_t& SqueezeOffset();

// Bits of the two sides of a LocalMemBar.
inline constexpr uint8_t kVectorLoads = 1;
inline constexpr uint8_t kVectorStores = 2;
void Barrier(uint8_t earlier, uint8_t later, Site site);

}  // namespace ascsim::reg
