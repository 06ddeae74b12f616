#include "high_level/normalization.h"

#include <algorithm>

#include "library/high_level/on_registers/calls.h"
#include "library/high_level/rows.h"

namespace ascsim::library {
namespace {

Value InverseSqrt(const Value& x) { return 1 / Sqrt(x); }
Value InverseSqrtByLn(const Value& x) { return Exp(Ln(x) * -0.5); }

Value FloatRow(const TensorArgument& tensor, uint32_t count) { return Float(Value::Row(tensor, count)); }

// One number for each row, from a vector.
Value FloatPerRow(const TensorArgument& tensor, uint32_t rows) { return BroadcastVector(FloatRow(tensor, rows), rows); }

Value Affine(const Value& x, const Normalization& norm) {
  const Value scaled = norm.gamma ? x * FloatRow(norm.gamma, x.columns()) : x;
  return norm.beta ? scaled + FloatRow(norm.beta, x.columns()) : scaled;
}

// A tiling function that is given too small a workspace leaves zeros.
void RequireTiling(Call& call, uint64_t elements, uint64_t floats_of_tmp) {
  call.Require(elements != 0, "its tiling is empty; the tiling function needs a larger workspace");
  call.NeedTmp(floats_of_tmp * sizeof(float));
}

template <typename Tiling>
void RequirePasses(Call& call, const Tiling& tiling) {
  RequireTiling(call, tiling.inputXSize, tiling.firstTmpStartPos + uint64_t{tiling.numberOfTmpBuf} * tiling.oneTmpSize);
}

// Halves are first converted into the temporary buffer, so only a source of floats can stand in for a part of it.
void WorkInFloats(Call& call, const TensorArgument& source, uint64_t elements, const TensorArgument& result = {}) {
  if (source.type() == DType::kFloat32) call.WorkInSource(source, elements * sizeof(float), result);
}

// Each element is divided by the length before it is added. `sum` reduces a matrix to a column.
template <typename Sum>
void NormalizeRows(const Value& x, const Normalization& norm, const Moments& out, float inverse_length, Sum sum) {
  const Value mean = BroadcastColumn(sum(x * inverse_length));
  const Value deviation = x - mean;
  const Value variance = BroadcastColumn(sum(Square(deviation) * inverse_length));
  StoreColumn(out.mean, mean);
  StoreColumn(out.variance, variance);
  Store(Value::Matrix(norm.dst, x.rows(), x.columns()), Affine(deviation * InverseSqrt(variance + norm.epsilon), norm));
}

// The device computes the padding of each row from leftovers in its scratch. It copies floats out by adding 0.
void NormalizeWith(const Value& deviation, const Value& variance, const Normalization& norm, const TensorArgument& rstd,
                   uint32_t pitch) {
  const Value scale = InverseSqrt(variance + norm.epsilon);
  StoreColumn(rstd, scale);
  const Value normalized = Affine(deviation * scale, norm);
  const Value dst = Value::Matrix(norm.dst, deviation.rows(), pitch);
  if (pitch > deviation.columns()) Store(dst, Undefined(dst.type(), dst.rows(), pitch));
  Store(dst.Columns(0, deviation.columns()), dst.type() == DType::kFloat32 ? normalized + 0 : normalized);
}

Value PaddedSource(Call& call, const Normalization& norm, uint32_t rows, uint32_t columns, uint32_t pitch) {
  call.Require(columns >= 1 && columns <= pitch, "rLength is {}, outside [1, {}]", columns, pitch);
  for (const TensorArgument& factor : {norm.gamma, norm.beta}) {
    if (factor) call.RequireType(factor.type(), {norm.src.type(), DType::kFloat32}, "its gamma and beta");
  }
  return Value::Matrix(norm.src, rows, pitch);
}

// Small groups are cut into equal strips of at most a repeat.
Value GroupSums(const Value& groups, bool is_small) {
  uint32_t width = PerRepeat(DType::kFloat32);
  if (!is_small) return SumRowsInOrder(Transposed(StripSums(groups, width)));
  while (groups.columns() % width != 0) width -= PerBlock(DType::kFloat32);
  return Transposed(TreeSum(StripSums(groups, width)));
}

}  // namespace

// As on the device, the padding of a row counts in both moments.
void LayerNorm(const Caller& caller, const Normalization& norm, const Moments& out, const LayerNormTiling& tiling) {
  Call::Run(CallId::kLayerNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::LayerNorm(call, norm, out, tiling);
    RequirePasses(call, tiling);
    const Value x = Float(Value::Matrix(norm.src, tiling.meanVarSize, tiling.hLength));
    NormalizeRows(x, norm, out, tiling.lastDimValueBack, FoldedSum);
    WorkInFloats(call, norm.src, tiling.inputXSize, norm.dst);
  });
}

void LayerNorm(const Caller& caller, const Normalization& norm, const TensorArgument& mean, const TensorArgument& rstd,
               const AscendC::LayerNormPara& shape, const LayerNormSeparateTiling& tiling, bool gives_rstd) {
  Call::Run(CallId::kLayerNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::LayerNorm(call, norm, mean, rstd, shape, tiling, gives_rstd);
    RequirePasses(call, tiling);
    const Value source = PaddedSource(call, norm, shape.aLength, shape.rLength, shape.rLengthWithPadding);
    // The device first clears the padding, in the source itself.
    if (const uint32_t padding = source.columns() - shape.rLength; padding != 0) {
      Rearrange(source, Zeros(source.type(), 1, padding), padding, {{source.rows(), source.pitch(), 0}}, shape.rLength);
    }
    const Value x = Float(source);
    const Value means = BroadcastColumn(FoldedSum(x * tiling.rValueBack));
    const Value deviation = x.Columns(0, shape.rLength) - means;
    const Value variance = BroadcastColumn(FoldedSum(Square(deviation) * tiling.rValueBack));
    StoreColumn(mean, means);
    NormalizeWith(deviation, variance, norm, rstd, x.columns());
  });
}

void Normalize(const Caller& caller, const Normalization& norm, const Moments& in, const TensorArgument& rstd,
               const AscendC::NormalizePara& shape) {
  Call::Run(CallId::kNormalize, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::Normalize(call, norm, in, rstd, shape);
    call.NeedTmp(uint64_t{2} * shape.rLengthWithPadding * sizeof(float));
    const Value x = Float(
        PaddedSource(call, norm, shape.aLength, shape.rLength, shape.rLengthWithPadding).Columns(0, shape.rLength));
    NormalizeWith(x - FloatPerRow(in.mean, x.rows()), FloatPerRow(in.variance, x.rows()), norm, rstd,
                  shape.rLengthWithPadding);
  });
}

void RmsNorm(const Caller& caller, const Normalization& norm, const RmsNormTiling& tiling, bool is_basic_block) {
  Call::Run(CallId::kRmsNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::RmsNorm(call, norm, tiling);
    RequireTiling(call, tiling.mainBshLength, tiling.mainBsLengthAlign + tiling.mainBshLength);
    const Value x = Float(Value::Matrix(norm.src, tiling.bLength * tiling.sLength, tiling.hLength));
    const Value sum = is_basic_block ? FoldedSum(Square(x)) : TreeSum(Square(x.Columns(0, tiling.originalHLength)));
    const Value scale = InverseSqrtByLn(BroadcastColumn(sum) * tiling.reciprocalOfHLength + norm.epsilon);
    Store(Value::Matrix(norm.dst, x.rows(), x.columns()), Affine(x * scale, norm));
  });
}

void DeepNorm(const Caller& caller, const Normalization& norm, const Moments& out, const TensorArgument& residual,
              float alpha, const DeepNormTiling& tiling, bool is_basic_block) {
  Call::Run(CallId::kDeepNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::DeepNorm(call, norm, out, residual, alpha, tiling);
    RequirePasses(call, tiling);
    const auto load = [&](const TensorArgument& tensor) {
      return Float(Value::Matrix(tensor, tiling.meanVarSize, tiling.hLength));
    };
    NormalizeRows(load(residual) + load(norm.src) * alpha, norm, out, tiling.lastDimValueBack, [&](const Value& x) {
      return is_basic_block ? FoldedSum(x) : TreeSum(x.Columns(0, tiling.originalHLength));
    });
    WorkInFloats(call, norm.src, tiling.inputXSize, norm.dst);
  });
}

// Gamma and beta have one element for each batch.
void BatchNorm(const Caller& caller, const Normalization& norm, const Moments& out, const BatchNormTiling& tiling,
               bool is_basic_block) {
  Call::Run(CallId::kBatchNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::BatchNorm(call, norm, out, tiling);
    RequireTiling(call, tiling.oneTmpSize, tiling.thirdTmpStartPos + tiling.oneTmpSize);
    if (is_basic_block && tiling.meanVarSize / PerBlock(norm.src.type()) > kMostRepeats) {
      call.Quirk(
          fmt::format("has S x H = {} in basic blocks, but the vendor's code keeps that stride in 8 bits of blocks",
                      tiling.meanVarSize),
          "keep S x H below 2048, or do not set isBasicBlock");
    }
    const Value x = Float(Value::Matrix(norm.src, tiling.originalBLength, tiling.meanVarSize));
    const Value mean = SumRowsInOrder(x * tiling.firstDimValueBack);
    const Value deviation = x - mean;
    const Value variance = SumRowsInOrder(Square(deviation) * tiling.firstDimValueBack);
    Store(Value::Row(out.mean, x.columns()), mean);
    Store(Value::Row(out.variance, x.columns()), variance);
    const Value normalized = deviation * InverseSqrtByLn(variance + norm.epsilon);
    Store(Value::Matrix(norm.dst, x.rows(), x.columns()),
          normalized * FloatPerRow(norm.gamma, x.rows()) + FloatPerRow(norm.beta, x.rows()));
  });
}

// A row is one channel of one batch. Its padding counts in the mean, and with halves in the variance too, so it should
// be zero.
void GroupNorm(const Caller& caller, const Normalization& norm, const Moments& out, const GroupNormTiling& tiling) {
  Call::Run(CallId::kGroupNorm, caller, norm.src.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::GroupNorm(call, norm, out, tiling);
    RequirePasses(call, tiling);
    const uint32_t rows = tiling.n * tiling.c;
    const auto group_means = [&](const Value& channels) {
      return GroupSums(channels.Reshaped(tiling.meanVarSize, tiling.dhwAlignSize), tiling.smallShape) * tiling.factor;
    };
    const Value x = Float(Value::Matrix(norm.src, rows, tiling.hwAlignSize));
    const Value mean = group_means(x);
    const Value padded = norm.src.type() == DType::kFloat16 ? x : Zeros(DType::kFloat32, rows, tiling.hwAlignSize);
    const Value deviation = padded.Columns(0, tiling.hw);
    Compute(Opcode::kSub, deviation, x.Columns(0, tiling.hw), BroadcastVector(mean, rows, tiling.d));
    const Value variance = group_means(Square(padded));
    Store(Value::Row(out.mean, tiling.meanVarSize), mean);
    Store(Value::Row(out.variance, tiling.meanVarSize), variance);
    const Value normalized = padded * BroadcastVector(InverseSqrt(variance + norm.epsilon), rows, tiling.d);
    const Value live = normalized.Columns(0, tiling.hw);
    Compute(Opcode::kMul, live, live, BroadcastVector(FloatRow(norm.gamma, tiling.c), rows));
    Compute(Opcode::kAdd, live, live, BroadcastVector(FloatRow(norm.beta, tiling.c), rows));
    Store(Value::Matrix(norm.dst, rows, tiling.hwAlignSize), normalized);
    WorkInFloats(call, norm.src, tiling.inputXSize, norm.dst);
  });
}

void LayerNormGrad(const Caller& caller, const Normalization& norm, const Moments& in, const TensorArgument& dy,
                   const TensorArgument& normalized, const LayerNormGradTiling& tiling, AscendC::DataFormat format) {
  Call::Run(CallId::kLayerNormGrad, caller, norm.src.type(), [&](Call& call) {
    call.Require(format == AscendC::DataFormat::ND, "its format can only be ND");
    if (call.is_on_registers()) return on_registers::LayerNormGrad(call, norm, in, dy, normalized, tiling);
    const uint32_t rows = tiling.bLength * tiling.sLength;
    // The vendor's tiling rounds a pass up to whole blocks of rows, and so may lay out more than it was given.
    const uint32_t last_part = std::max({tiling.x3TensorPos, tiling.tmpTensor2Pos, tiling.pdMeanTensorPos});
    RequireTiling(call, tiling.oneCalSize, last_part + std::min(tiling.oneCalSize, rows * tiling.hLength));
    const auto matrix = [&](const TensorArgument& tensor) { return Value::Matrix(tensor, rows, tiling.hLength); };
    const auto sum = [](const Value& x) { return BroadcastColumn(TreeSum(x)); };
    const auto inverse_length = FromBits<float>(tiling.lastDimValueBack);
    const Value scaled_dy = Float(matrix(dy)) * FloatRow(norm.gamma, tiling.hLength);
    const Value deviation = Float(matrix(norm.src)) - FloatPerRow(in.mean, rows);
    const Value variance = FloatPerRow(in.variance, rows) + norm.epsilon;
    const Value rstd = InverseSqrt(variance);
    const Value direct = scaled_dy * rstd;
    const Value d_variance = sum(scaled_dy * (deviation * InverseSqrt(Square(variance) * variance)) * -0.5);
    const Value d_mean = sum(-direct) + d_variance * (sum(deviation * -2) * inverse_length);
    Store(matrix(normalized), deviation * rstd);
    Store(matrix(norm.dst),
          deviation * (d_variance * FromBits<float>(tiling.lastDimValueBackMulTwo)) + d_mean * inverse_length + direct);
    for (const TensorArgument& source : {dy, norm.src}) {
      if (source.operand.address != normalized.operand.address)
        WorkInFloats(call, source, uint64_t{rows} * tiling.hLength, norm.dst);
    }
  });
}

void LayerNormGradBeta(const Caller& caller, const TensorArgument& d_gamma, const TensorArgument& d_beta,
                       const TensorArgument& normalized, const TensorArgument& dy,
                       const LayerNormGradBetaTiling& tiling) {
  Call::Run(CallId::kLayerNormGradBeta, caller, dy.type(), [&](Call& call) {
    if (call.is_on_registers()) return on_registers::LayerNormGradBeta(call, d_gamma, d_beta, normalized, dy, tiling);
    RequireTiling(call, tiling.oneCalSize, dy.type() == DType::kFloat16 ? tiling.oneCalSize : 0);
    if (std::min(tiling.bsLength, tiling.oneCalSize / std::max(tiling.hLength, 1U)) > 1 &&
        tiling.originalHLength != tiling.hLength) {
      call.Quirk(
          fmt::format("has rows of {} that are padded to {}, and the vendor's code adds such rows at the wrong pitch",
                      tiling.originalHLength, tiling.hLength),
          "give the padded length as the original one, and fill the padding with zeros");
    }
    const auto load = [&](const TensorArgument& tensor) {
      return Float(Value::Matrix(tensor, tiling.bsLength, tiling.originalHLength, tiling.hLength));
    };
    const Value gradient = load(dy);
    Store(Value::Row(d_gamma, gradient.columns()), SumRowsInOrder(gradient * load(normalized)));
    Store(Value::Row(d_beta, gradient.columns()), SumRowsInOrder(gradient));
    if (d_beta.operand.address != normalized.operand.address)
      WorkInFloats(call, normalized, uint64_t{tiling.bsLength} * tiling.hLength, d_gamma);
  });
}

}  // namespace ascsim::library
