// Functions of single floats, rounded correctly to nearest even. They use only the basic operations of IEEE 754, so no
// host library decides a bit. Subnormals are kept, and the bits of a NaN are the caller's to fix.
#pragma once

#include <bit>
#include <cstdint>

namespace ascsim::num {

float NearestExp(float x);
float NearestLn(float x);
float NearestPow(float x, float y);  // With the special cases of C.

// x * y + z, rounded to odd. Rounding that again, to float or to less, is the same as rounding once.
inline double MultiplyAddToOdd(float x, float y, float z) {
  const double product = double{x} * y;
  const double sum = product + z;
  const double of_z = sum - product;
  const double lost = (product - (sum - of_z)) + (z - of_z);
  if (!(lost < 0 || lost > 0)) return sum;
  return std::bit_cast<double>((std::bit_cast<uint64_t>(sum) - ((lost < 0) != (sum < 0) ? 1 : 0)) | 1);
}

inline float NearestMultiplyAdd(float x, float y, float z) {
  const double sum = double{x} * y + z;
  // Only a sum on a tie of floats, normal or not, can round wrongly a second time. Its low bits are then zero.
  if ((std::bit_cast<uint64_t>(sum) & 0x0FFFFFFF) != 0) return static_cast<float>(sum);
  return static_cast<float>(MultiplyAddToOdd(x, y, z));
}

}  // namespace ascsim::num
