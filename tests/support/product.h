// The oracle of the Cube's products, in Eigen. It has nothing of the simulator's.
#pragma once

#include <cstdint>
#include <vector>

namespace ascsim::test {

struct ProductShape {
  uint32_t m;
  uint32_t n;
  uint32_t k;
};

// Both give A * B + bias, of row-major matrices. The bias is one row, or empty.

// For whole numbers, whose sums are exact in any order.
std::vector<double> ExactProduct(const std::vector<double>& a, const std::vector<double>& b, ProductShape shape,
                                 const std::vector<double>& bias);

// Adds the products in the order of k, and rounds the sums to float after each `block` of them.
std::vector<double> BlockedProduct(const std::vector<double>& a, const std::vector<double>& b, ProductShape shape,
                                   const std::vector<double>& bias, uint32_t block);

}  // namespace ascsim::test
