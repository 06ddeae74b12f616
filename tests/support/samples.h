// Operands for the numerics tests.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "numerics/ops.h"

namespace ascsim::num {

inline constexpr size_t kSampleCount = 65536;

// Every value of a type of at most 16 bits, in a seeded order. For a wider type, a seeded sample that crowds round
// ties, powers of two, the limits of narrower types and the special values. There are kSampleCount either way.
std::vector<uint64_t> Samples(DType type, uint32_t seed = 1);

// Second operands for `x`: its neighbours and their negations, special values, and unrelated ones.
std::vector<uint64_t> Partners(DType type, const std::vector<uint64_t>& x);

std::vector<uint8_t> Packed(DType type, const std::vector<uint64_t>& values);

// The 25 pairs of the A2, each with its rounding modes.
std::vector<Conversion> DeviceCasts();

std::string Describe(Conversion conversion);

Rules DefaultRules();

// With float Div and Exp correctly rounded, as the oracle has them.
Rules IeeeRules();

}  // namespace ascsim::num
