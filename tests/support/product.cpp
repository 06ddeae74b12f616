#include "support/product.h"

#include <Eigen/Core>

namespace ascsim::test {
namespace {

using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Factor = Eigen::Map<const RowMajorMatrix>;

std::vector<double> BiasInEachRow(const std::vector<double>& bias, ProductShape shape) {
  std::vector<double> sums(size_t{shape.m} * shape.n);
  if (!bias.empty()) {
    Eigen::Map<RowMajorMatrix>(sums.data(), shape.m, shape.n) = Factor(bias.data(), 1, shape.n).replicate(shape.m, 1);
  }
  return sums;
}

}  // namespace

std::vector<double> ExactProduct(const std::vector<double>& a, const std::vector<double>& b, ProductShape shape,
                                 const std::vector<double>& bias) {
  std::vector<double> c = BiasInEachRow(bias, shape);
  Eigen::Map<RowMajorMatrix>(c.data(), shape.m, shape.n) +=
      Factor(a.data(), shape.m, shape.k).lazyProduct(Factor(b.data(), shape.k, shape.n));
  return c;
}

std::vector<double> BlockedProduct(const std::vector<double>& a, const std::vector<double>& b, ProductShape shape,
                                   const std::vector<double>& bias, uint32_t block) {
  const Factor left(a.data(), shape.m, shape.k);
  const Factor right(b.data(), shape.k, shape.n);
  std::vector<double> c = BiasInEachRow(bias, shape);
  Eigen::Map<RowMajorMatrix> sums(c.data(), shape.m, shape.n);
  // One outer product at a time, as Eigen would choose the order of a longer sum.
  for (uint32_t k = 0; k < shape.k; ++k) {
    sums += left.col(k).lazyProduct(right.row(k));
    if (k % block == block - 1) sums = sums.cast<float>().cast<double>();
  }
  return c;
}

}  // namespace ascsim::test
