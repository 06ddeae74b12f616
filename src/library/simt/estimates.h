// The ways in which a result of SIMT's arithmetic can differ on a device.
#pragma once

#include "ascsim/kernel/runtime.h"
#include "chips/library.h"
#include "chips/simt_evidence.h"
#include "machine/core.h"

namespace ascsim::simt {

class Block;

// Of the chip that runs the calling thread.
inline const chips::SimtEvidence& Behaviours() {
  const chips::SimtEvidence* evidence = Core::Current().plan().soc->architecture->library->simt_arithmetic;
  if (evidence == nullptr) FailUnsupported("SIMT's arithmetic on this chip", Core::Current().last().site);
  return *evidence;
}

// The model's result of an operation whose bits are open. `value` is a number of `type`, whose ULP the bound counts.
// A replay for ranges gets an end of the bound.
float Estimate(float value, const Behaviour& behaviour, DType type = DType::kFloat32);

// The same for a sum, which may lie up to `spread` from these bits.
uint64_t Spread(Block& block, const Behaviour& behaviour, DType type, uint64_t bits, double spread);

// a * b + c * d, where the device's compiler may fuse either product with the sum.
float SumOfProducts(float a, float b, float c, float d);

// The operators of half and bfloat16 are calls, so a term counts as a product if one of the last two has its value.
void NoteShortProduct(float exact, float rounded);
float SumOfShorts(float x, float y, DType type);

inline float MulAdd(float a, float b, float c) { return SumOfProducts(a, b, c, 1); }

}  // namespace ascsim::simt
