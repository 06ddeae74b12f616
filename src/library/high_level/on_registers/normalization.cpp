// Normalising rows, and merging Welford's lanes.
#include <bit>

#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/on_registers/lanes.h"
#include "library/high_level/rows.h"

namespace ascsim::library::on_registers {
namespace {

constexpr uint32_t kNormLanes = PerRepeat(DType::kFloat32);

// With zeros up to whole registers.
Value InWholeRegisters(const Value& x) {
  Value padded = Zeros(x.type(), x.rows(), RoundUp(x.columns(), kNormLanes));
  Store(padded.Columns(0, x.columns()), x);
  return padded;
}

// Sums each register, which is a row here, and then folds the sums by halves until they fit a register.
Value SumOfRegisters(const Value& registers) {
  const Value sums = Transposed(TreeSum(registers));
  if (sums.columns() <= kNormLanes) return TreeSum(sums);
  return TreeSum(FoldRowsByHalves(Opcode::kAdd, sums.Reshaped(sums.columns() / kNormLanes, kNormLanes)));
}

// The first `head` columns, with the later ones added onto them. All are scaled first, so that no sum overflows.
Value FoldedOnto(const Value& x, uint32_t head, float scale, bool is_fused) {
  Value folded = x.Columns(0, head) * scale;
  if (x.columns() == head) return folded;
  const Value tail = InWholeRegisters(x.Columns(head, x.columns() - head) * scale);
  const Value part = folded.Columns(0, tail.columns());
  Store(part, is_fused ? Fma(x.Columns(0, tail.columns()), scale, tail) : part + tail);
  return folded;
}

// A vector with the mean of each row.
Value RowMeans(const Value& x, const LayerNormSeparateTiling& tiling) {
  if (x.columns() <= 2 * kNormLanes)
    return Transposed(TreeSum(FoldedOnto(x, std::min(x.columns(), kNormLanes), tiling.k2Rec, false))) * tiling.k2RRec;
  const uint32_t head = tiling.rHeadLength;
  const Value sums = Value::Scratch(x.type(), x.rows(), 1);
  for (uint32_t row = 0; row < x.rows(); ++row) {
    const Value pairs =
        FoldedOnto(x.Rows(row, 1), head, tiling.k2Rec, true).Reshaped(head / kNormLanes / 2, 2 * kNormLanes);
    Store(sums.Rows(row, 1), SumOfRegisters(FoldStrips(Opcode::kAdd, pairs, kNormLanes)));
  }
  return Transposed(sums) * tiling.k2RRec;
}

// The sum of a vector, times `factor`.
Value ScaledSum(const Value& x, uint32_t length, float factor) {
  const uint32_t head = std::bit_floor(x.columns());
  const auto power = static_cast<float>(head < length ? 2 * head : head);
  if (x.columns() < kNormLanes) return TreeSum(x * (1 / power)) * (factor * power);
  return SumOfRegisters(FoldedOnto(x, head, 1 / power, false).Reshaped(head / kNormLanes, kNormLanes)) *
         (factor * power);
}

// A step of Newton's method, and then a correction by the residuals of the division and of the root.
Value RefinedInverseSqrt(const Value& x) {
  const Value inverse = 1 / x;
  const Value estimate = Sqrt(inverse);
  const Value root = estimate * Fma(x * -0.5 * estimate, estimate, 1.5);
  const Value residual = Fma(x, Fma(-root, root, inverse), Fma(-x, inverse, 1));
  return Where(Equal(x, 0), kInfinity, Where(Equal(x, kInfinity), 0, Fma(residual * root, 0.5, root)));
}

Value LiveSource(Call& call, const Normalization& norm, uint32_t rows, uint32_t columns, uint32_t pitch) {
  call.Require(rows >= 1, "it has no rows; a tiling function leaves none if its workspace is too small");
  call.Require(columns >= 1 && columns <= pitch, "a row has {} elements, outside [1, {}]", columns, pitch);
  for (const TensorArgument& factor : {norm.gamma, norm.beta}) {
    if (factor) call.RequireType(factor.type(), {norm.src.type(), DType::kFloat32}, "its gamma and beta");
  }
  return Float(Value::Matrix(norm.src, rows, columns, pitch));
}

Value Widened(const TensorArgument& tensor, uint32_t count) { return Float(Value::Row(tensor, count)); }

// Each of `count` elements in turn, for a row of `x`.
Value ForRows(const TensorArgument& tensor, uint32_t count, const Value& x) {
  return BroadcastVector(Widened(tensor, count), x.rows());
}

// Padding keeps its bytes.
void SaveRows(const Normalization& norm, const Value& x, uint32_t pitch) {
  StoreNearest(Value::Matrix(norm.dst, x.rows(), x.columns(), pitch), x);
}

// Returns the inverse of each row's standard deviation.
Value NormalizeDeviations(const Value& deviation, const Value& variance, const Normalization& norm, uint32_t pitch) {
  Value rstd = RefinedInverseSqrt(variance + norm.epsilon);
  Value y = deviation * BroadcastVector(rstd, deviation.rows());
  if (norm.gamma && norm.beta) {
    const Value gamma = Widened(norm.gamma, y.columns());
    const Value beta = Widened(norm.beta, y.columns());
    for (uint32_t row = 0; row < y.rows(); ++row) Store(y.Rows(row, 1), Fma(y.Rows(row, 1), gamma, beta));
  } else if (norm.gamma) {
    y = y * Widened(norm.gamma, y.columns());
  } else if (norm.beta) {
    y = y + Widened(norm.beta, y.columns());
  }
  SaveRows(norm, y, pitch);
  return rstd;
}

void SaveVector(const TensorArgument& dst, const Value& x) {
  StoreUnaligned(Value::Row(dst, x.columns()), Narrowed(x, dst.type()));
}

// The padding of a row counts in both moments, and in the length that divides them.
void NormalizePaddedRows(const Value& x, const Normalization& norm, const Moments& out, bool adds_to_zero) {
  const auto mean_of = [&](const Value& terms) {
    const Value sum = Transposed(FoldedSum(InWholeRegisters(terms / Constant(terms, x.columns()))));
    return adds_to_zero ? sum + 0 : sum;
  };
  const Value mean = mean_of(x);
  const Value deviation = x - BroadcastVector(mean, x.rows());
  const Value variance = mean_of(Square(deviation));
  SaveVector(out.mean, mean);
  SaveVector(out.variance, variance);
  const Value normalized = deviation / BroadcastVector(Sqrt(variance + norm.epsilon), x.rows());
  SaveRows(norm, normalized * Widened(norm.gamma, x.columns()) + Widened(norm.beta, x.columns()), x.columns());
}

Value Flat(const Value& x) { return x.Reshaped(1, x.rows() * x.columns()); }

}  // namespace

void LayerNorm(Call& call, const Normalization& norm, const Moments& out, const LayerNormTiling& tiling) {
  call.RequireType(norm.src.type(), {DType::kFloat16, DType::kFloat32}, "its source, with a LayerNormTiling,");
  const Value x = LiveSource(call, norm, tiling.bLength * tiling.sLength, tiling.hLength, tiling.hLength);
  NormalizePaddedRows(x, norm, out, false);
}

void DeepNorm(Call& call, const Normalization& norm, const Moments& out, const TensorArgument& residual, float alpha,
              const DeepNormTiling& tiling) {
  const Value x = LiveSource(call, norm, tiling.bLength * tiling.sLength, tiling.hLength, tiling.hLength);
  const Value sum = Fma(Flat(x), alpha, Widened(residual, x.rows() * x.columns()));
  NormalizePaddedRows(sum.Reshaped(x.rows(), x.columns()), norm, out, true);
}

void LayerNorm(Call& call, const Normalization& norm, const TensorArgument& mean, const TensorArgument& spread,
               const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling, bool gives_rstd) {
  const uint32_t rows = shape.aLength;
  const Value x = LiveSource(call, norm, rows, tiling.rLength, shape.rLengthWithPadding);
  const bool is_long = x.columns() > 2 * kNormLanes;
  call.Require(tiling.k2Rec != 0 && (!is_long || tiling.rHeadLength == std::bit_floor(x.columns())),
               "its tiling was not made for this chip and rows of {}", x.columns());
  call.NeedTmp(sizeof(float) * (gives_rstd ? rows : RoundUp(rows, PerBlock(DType::kFloat32)) + rows));
  if (is_long && norm.dst.operand.address == norm.src.operand.address) {
    call.Report(Code::kOverlap, Severity::kError,
                "keeps the partial sums of long rows in its result, which is its source",
                "give the result a tensor of its own");
  }
  const Value means = RowMeans(x, tiling);
  const Value deviation = x - BroadcastVector(means, rows);
  const Value variance = RowMeans(Square(deviation), tiling);
  SaveVector(mean, means);
  const Value rstd = NormalizeDeviations(deviation, variance, norm, shape.rLengthWithPadding);
  SaveVector(spread, gives_rstd ? rstd : variance);
}

void Normalize(Call& call, const Normalization& norm, const Moments& in, const TensorArgument& rstd,
               const AscendC::NormalizePara& shape) {
  const Value x = LiveSource(call, norm, shape.aLength, shape.rLength, shape.rLengthWithPadding);
  const Value deviation = x - BroadcastVector(Widened(in.mean, x.rows()), x.rows());
  SaveVector(rstd, NormalizeDeviations(deviation, Widened(in.variance, x.rows()), norm, shape.rLengthWithPadding));
}

void RmsNorm(Call& call, const Normalization& norm, const RmsNormTiling& tiling) {
  call.Require(tiling.mainBsLength != 0, "its tiling is empty; the tiling function needs a larger workspace");
  call.NeedTmp(sizeof(float) * tiling.mainBsLength);
  const Value x = LiveSource(call, norm, tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength);
  const Value mean = Transposed(FoldedSum(Square(x))) * tiling.reciprocalOfHLength;
  const Value scale = BroadcastVector(Exp(Ln(mean + norm.epsilon) * -0.5), x.rows());
  SaveRows(norm, x * scale * Widened(norm.gamma, x.columns()), tiling.hLength);
}

void BatchNorm(Call& call, const Normalization& norm, const Moments& out, const BatchNormTiling& tiling) {
  const Value x = LiveSource(call, norm, tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize);
  call.NeedTmp(2 * sizeof(float) * x.columns());
  const Value mean = SumRowsInOrder(x * tiling.firstDimValueBack) + 0;
  const Value deviation = x - mean;
  const Value variance = SumRowsInOrder(Square(deviation)) * tiling.firstDimValueBack;
  SaveVector(out.mean, mean);
  SaveVector(out.variance, variance);
  const Value normalized = deviation * Exp(Ln(variance + norm.epsilon) * -0.5);
  SaveRows(norm, normalized * ForRows(norm.gamma, x.rows(), x) + ForRows(norm.beta, x.rows(), x), x.columns());
}

// A row is one channel of one batch. Its padding counts in the mean, but not in the variance.
void GroupNorm(Call& call, const Normalization& norm, const Moments& out, const GroupNormTiling& tiling) {
  const Value x = LiveSource(call, norm, tiling.n * tiling.c, tiling.hwAlignSize, tiling.hwAlignSize);
  const uint32_t groups = tiling.n * tiling.g;
  call.NeedTmp(sizeof(float) * (2 * tiling.dhwAlignSize + RoundUp(groups, PerBlock(DType::kFloat32)) + groups));
  const auto mean_of = [&](const Value& terms) {
    return Transposed(TreeSum(terms.Reshaped(groups, tiling.dhwAlignSize))) * tiling.factor;
  };
  const Value mean = mean_of(x);
  const Value deviation = x - BroadcastVector(mean, x.rows(), tiling.d);
  const Value squares = Zeros(x.type(), x.rows(), x.columns());
  Store(squares.Columns(0, tiling.hw), Square(deviation.Columns(0, tiling.hw)));
  const Value variance = mean_of(squares);
  SaveVector(out.mean, mean);
  SaveVector(out.variance, variance);
  const Value normalized = deviation * BroadcastVector(1 / Sqrt(variance + norm.epsilon), x.rows(), tiling.d);
  const auto spread = [&](const TensorArgument& factors) {
    return Flat(Constant(x, 1) * ForRows(factors, tiling.c, x));
  };
  SaveRows(norm, Fma(Flat(normalized), spread(norm.gamma), spread(norm.beta)).Reshaped(x.rows(), x.columns()),
           x.columns());
}

void LayerNormGrad(Call& call, const Normalization& norm, const Moments& in, const TensorArgument& dy,
                   const TensorArgument& normalized, const LayerNormGradTiling& tiling) {
  const Value x = LiveSource(call, norm, tiling.bLength * tiling.sLength, tiling.hLength, tiling.hLength);
  const uint64_t row_bytes = sizeof(float) * x.columns();
  const bool works_in_sources = call.lends_source() && norm.src.type() == DType::kFloat32;
  if (!works_in_sources) call.NeedTmp(2 * row_bytes);
  const auto each = [&](const Value& vector) { return BroadcastVector(vector, x.rows()); };
  const auto sum = [](const Value& terms) { return Transposed(FoldedSum(terms)) + 0; };
  const auto inverse_length = FromBits<float>(tiling.lastDimValueBack);

  const Value scaled_dy = Float(Value::Matrix(dy, x.rows(), x.columns())) * Widened(norm.gamma, x.columns());
  const Value deviation = x - ForRows(in.mean, x.rows(), x);
  const Value variance = Widened(in.variance, x.rows()) + norm.epsilon;
  const Value rstd = each(1 / Sqrt(variance));
  const Value direct = scaled_dy * rstd;
  const Value d_variance = sum(scaled_dy * (deviation * each(1 / Sqrt(Square(variance) * variance))) * -0.5);
  const Value d_mean = sum(-direct) + d_variance * (sum(deviation * -2) * inverse_length);
  const Value slope = d_variance * FromBits<float>(tiling.lastDimValueBackMulTwo);
  StoreNearest(Value::Matrix(normalized, x.rows(), x.columns()), deviation * rstd);
  SaveRows(norm, deviation * each(slope) + each(d_mean * inverse_length) + direct, x.columns());
  // Every row passes through the first row of both sources, even if that holds a result by then.
  if (!works_in_sources) return;
  for (const TensorArgument& source : {dy, norm.src})
    call.WorkInSource(source, row_bytes, x.rows() == 1 ? norm.dst : TensorArgument());
}

void LayerNormGradBeta(Call& call, const TensorArgument& d_gamma, const TensorArgument& d_beta,
                       const TensorArgument& normalized, const TensorArgument& dy,
                       const LayerNormGradBetaTiling& tiling) {
  call.Require(tiling.bsLength != 0, "its tiling is empty; the tiling function needs a larger workspace");
  const Value gradient = Float(Value::Matrix(dy, tiling.bsLength, tiling.hLength));
  const Value products = gradient * Float(Value::Matrix(normalized, tiling.bsLength, tiling.hLength));
  const Value sums[] = {SumRowsInOrder(products) + 0, SumRowsInOrder(gradient) + 0};
  StoreNearest(Value::Row(d_gamma, tiling.hLength), sums[0], Overflow::kSaturates);
  StoreNearest(Value::Row(d_beta, tiling.hLength), sums[1], Overflow::kSaturates);
}

void WelfordFinalize(Call& call, const Moments& out, const Moments& in, const TensorArgument& counts,
                     const AscendC::WelfordFinalizePara& params, bool is_corrected) {
  const uint32_t length = params.abLength;
  call.Require(length != 0 && length % PerBlock(DType::kFloat32) == 0, "abLength is {}, not a multiple of 8 above 0",
               length);
  call.Require(params.headCountLength + params.tailCountLength == length,
               "headCountLength and tailCountLength add up to {}, not to abLength, {}",
               params.headCountLength + params.tailCountLength, length);
  const bool has_tail = !counts && params.tailCount != 0 && params.tailCountLength != 0;
  const uint32_t lanes = counts || has_tail ? length : params.headCountLength;
  call.Require(lanes != 0, "it has no lanes with a count");
  call.NeedTmp(sizeof(float) * (lanes < kNormLanes ? lanes : length + std::bit_floor(lanes) / kNormLanes));

  // The head is first weighted as the tail is, and then by the ratio of their counts.
  const auto weighted = [&](const Value& x) {
    if (counts) return x * Convert(Value::Row(counts, lanes), DType::kFloat32, Rounding::kNearestAway);
    Value product = x * (has_tail ? params.tailCount : params.rnLength);
    if (has_tail && params.headCountLength != 0) {
      const Value head = product.Columns(0, params.headCountLength);
      Store(head, head * (static_cast<float>(params.headCount) / static_cast<float>(params.tailCount)));
    }
    return product;
  };
  const Value means = Value::Row(in.mean, lanes);
  const Value mean =
      counts || has_tail ? ScaledSum(weighted(means), length, params.rRec) : ScaledSum(means, length, params.abRec);
  const Value squares = weighted(Square(means - BroadcastColumn(mean))) + Value::Row(in.variance, lanes);
  const Value variance = ScaledSum(squares, length, is_corrected ? params.rRecWithCorrection : params.rRec);
  SaveVector(out.mean, mean);
  SaveVector(out.variance, variance);
}

}  // namespace ascsim::library::on_registers
