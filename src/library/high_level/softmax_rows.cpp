#include "library/high_level/softmax_rows.h"

#include <algorithm>

namespace ascsim::library {
namespace {

constexpr uint32_t kFloatLanes = PerRepeat(DType::kFloat32);
constexpr uint32_t kFloatsPerBlock = PerBlock(DType::kFloat32);
constexpr uint32_t kLongRow = kFloatLanes * kFloatsPerBlock;

std::pair<uint32_t, uint32_t> RowsAndColumns(uint8_t rank, const uint32_t* sizes) {
  if (rank == 0 || rank > AscendC::ShapeInfo::kMostDimensions) return {0, 0};
  uint32_t rows = 1;
  for (uint8_t axis = 0; axis + 1 < rank; ++axis) rows *= sizes[axis];
  return {rows, sizes[rank - 1]};
}

AscendC::SoftMaxShapeInfo ShapeOf(const SoftMaxSource& source) {
  AscendC::SoftMaxShapeInfo shape = GivenShape(source);
  if (!source.config.isCheckTiling && source.tiling.columns != 0) {
    shape.srcM = source.tiling.rows;
    shape.srcK = source.tiling.columns;
  }
  return shape;
}

// The device makes a new tiling if the given one is for another shape.
bool FollowsTiling(const SoftMaxSource& source) {
  const AscendC::SoftMaxShapeInfo shape = ShapeOf(source);
  return shape.srcM == source.tiling.rows && shape.srcK == source.tiling.columns;
}

SoftMaxLayout LayoutOf(Call& call, const SoftMaxSource& source, const SoftMaxRoutine& routine) {
  const AscendC::SoftmaxConfig& config = source.config;
  const AscendC::SoftMaxShapeInfo shape = ShapeOf(source);
  const bool is_nz = source.is_nz;
  const bool is_dense = !is_nz && config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
  const bool is_constant = config.oriSrcM != 0 && config.oriSrcK != 0 && !is_nz && !is_dense;
  const bool chooses_blocks = is_constant && routine.has_statistics && routine.id != CallId::kSimpleSoftMax;
  const bool in_blocks = chooses_blocks
                             ? config.oriSrcK % kFloatLanes == 0 && config.oriSrcK < 2048 && config.oriSrcM % 8 == 0
                             : source.is_basic_block;
  const uint32_t rows = FollowsTiling(source) ? source.tiling.rows_in_passes : shape.oriSrcM;
  const uint32_t columns = shape.srcK;
  // Basic blocks have no padding, and the gradients in NZ add it with the rest.
  const bool is_gradient = routine.id == CallId::kSoftmaxGrad || routine.id == CallId::kSoftmaxGradFront;
  const uint32_t live = (is_nz ? is_gradient : in_blocks) ? columns : is_constant ? config.oriSrcK : shape.oriSrcK;

  call.Require(columns != 0, "it has no shape; pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
  call.Require(rows != 0, "its tiling has no rows; the tiling function needs a larger workspace");
  call.Require(rows <= shape.srcM && live >= 1 && live <= columns,
               "the original shape {}x{} does not fit the shape {}x{}", rows, live, shape.srcM, columns);
  call.Require(!is_nz || columns % kNzWidth == 0, "in NZ, a row of {} is no multiple of 16", columns);
  call.Require(!in_blocks || is_nz || columns % kFloatLanes == 0, "in basic blocks, a row of {} is no multiple of 64",
               columns);
  if (routine.has_statistics) call.RequireType(routine.statistic, {DType::kFloat16, DType::kFloat32}, "a statistic");
  return {source.tensor.type(), rows, columns, live, is_nz, is_constant, is_dense, in_blocks};
}

void StoreAway(const Value& dst, const Value& x) {
  if (dst.type() == x.type()) return Store(dst, x);
  Store(dst, x, Rounding::kNearestAway);
}

Value RowSumByBlocks(const Value& x) {
  const uint32_t tail = x.columns() % kFloatLanes;
  const uint32_t whole = x.columns() - tail;
  if (whole == 0) return TreeSum(x);
  const Value sum = TreeSum(FoldStrips(Opcode::kAdd, BlockSums(x.Columns(0, whole)), kFloatsPerBlock));
  return tail == 0 ? sum : sum + TreeSum(x.Columns(whole, tail));
}

Value NzRowSum(const Value& x) {
  if (x.columns() < kNzWidth) return TreeSum(x);
  return TreeSum(FoldStrips(Opcode::kAdd, FoldStrips(Opcode::kAdd, x, kNzWidth), kFloatsPerBlock));
}

}  // namespace

AscendC::SoftMaxShapeInfo GivenShape(const SoftMaxSource& source) {
  if (source.shape.srcM != 0 && source.shape.srcK != 0) return source.shape;
  const AscendC::ShapeInfo& info = source.tensor_shape;
  const auto [rows, columns] = RowsAndColumns(info.shapeDim, info.shape);
  const auto [live_rows, live_columns] = RowsAndColumns(info.originalShapeDim, info.originalShape);
  return {rows, columns, live_rows, live_columns};
}

Value FoldLongRows(const Value& x) {
  const uint32_t rest = x.columns() - kLongRow;
  const Value shortened = Value::Scratch(x.type(), x.rows(), kFloatLanes + rest);
  Store(shortened.Columns(0, kFloatLanes), BlockSums(x.Columns(0, kLongRow)));
  Store(shortened.Columns(kFloatLanes, rest), x.Columns(kLongRow, rest));
  return FoldStrips(Opcode::kAdd, shortened, kFloatLanes);
}

// The device's sums only approximate the eighths if a row is longer than 512.
Value ShiftEighthsToMean(const Value& x, const AscendC::SoftMaxParams& params) {
  const Call& call = Call::Current();
  call.Require(params.splitMeanCnt == 8, "splitMeanCnt is {}, but can only be 8", params.splitMeanCnt);
  call.Require(x.columns() >= kLongRow && x.columns() % kFloatLanes == 0,
               "a row of {} is no multiple of 64 from 512 up", x.columns());
  const uint32_t eighth = x.columns() / 8;
  const uint32_t eighths = x.rows() * 8;
  const float gain = params.alpha / (1 - params.alpha);
  const Value means = BlockSums(FoldLongRows(x)) * (1.0F / static_cast<float>(eighth));
  Value mean = BroadcastColumn(TreeSum(means)) * 0.125;
  const Value shifts = BroadcastVector(((mean - means) * gain).Reshaped(1, eighths), eighths);
  Store(x, (Copy(x).Reshaped(eighths, eighth) - shifts).Reshaped(x.rows(), x.columns()));
  return mean;
}

SoftMaxRows::SoftMaxRows(Call& call, const SoftMaxSource& source, const SoftMaxRoutine& routine)
    : stored_rows_(ShapeOf(source).srcM),
      layout_(LayoutOf(call, source, routine)),
      passes_(call, routine, layout_,
              FollowsTiling(source) && routine.id != CallId::kLogSoftMax ? source.tiling.rows_per_pass : 0) {}

Value SoftMaxRows::Load(const TensorArgument& tensor) const {
  if (!layout_.is_nz)
    return Float(Value::Row(tensor, layout_.rows * layout_.columns)).Reshaped(layout_.rows, layout_.columns);
  return Float(
      FromNz(Value::Row(tensor, stored_rows_ * layout_.columns), stored_rows_, layout_.columns).Rows(0, layout_.rows));
}

void SoftMaxRows::Save(const TensorArgument& tensor, const Value& x) const {
  if (!layout_.is_nz)
    return StoreAway(Value::Row(tensor, layout_.rows * layout_.columns), x.Reshaped(1, layout_.rows * layout_.columns));
  const Value converted = Value::Scratch(tensor.type(), layout_.rows, layout_.columns);
  StoreAway(converted, x);
  StoreAsNz(Value::Row(tensor, stored_rows_ * layout_.columns), converted, stored_rows_);
}

Value SoftMaxRows::WithNzPadding(const Value& x, const TensorArgument& kept) const {
  const uint32_t padding = layout_.columns - layout_.live_columns;
  if (!layout_.is_nz || padding == 0) return x;
  const Value others = Load(kept);
  Rearrange(x, others, padding, {{x.rows(), x.pitch(), others.pitch()}}, layout_.live_columns, layout_.live_columns);
  return x;
}

Value SoftMaxRows::LoadStatistic(const TensorArgument& tensor) const {
  Call::Current().RequireType(tensor.type(), {DType::kFloat16, DType::kFloat32}, "a statistic");
  if (layout_.has_dense_statistics) return BroadcastVector(Float(Value::Row(tensor, layout_.rows)), layout_.rows);
  return Float(Copy(Value::Matrix(tensor, layout_.rows, PerBlock(tensor.type()))).PerRow());
}

void SoftMaxRows::SaveStatistic(const TensorArgument& tensor, const Value& statistic) const {
  if (!tensor) return;
  Call::Current().RequireType(tensor.type(), {DType::kFloat16, DType::kFloat32}, "a statistic");
  if (layout_.has_dense_statistics)
    return StoreAway(Value::Row(tensor, layout_.rows), Transposed(statistic.Columns(0, 1)));
  StoreAway(Value::Matrix(tensor, layout_.rows, PerBlock(tensor.type())), statistic);
}

Value SoftMaxRows::Max(const Value& x) const { return BroadcastColumn(RowMax(x.Columns(0, layout_.live_columns))); }

Value SoftMaxRows::Sum(const Value& x, RowSumOrder order) const {
  const Value live = x.Columns(0, layout_.live_columns);
  if (layout_.is_nz) return BroadcastColumn(NzRowSum(live));
  if (order == RowSumOrder::kFolded) return BroadcastColumn(FoldedSum(live));
  if (order == RowSumOrder::kByBlocks) return BroadcastColumn(RowSumByBlocks(live));
  if (order == RowSumOrder::kFlashBlock && layout_.live_columns == 2 * kLongRow) {
    return BroadcastColumn(TreeSum(FoldStrips(Opcode::kAdd, StripSums(live, kFloatLanes), kFloatsPerBlock)));
  }
  return BroadcastColumn(layout_.live_columns < kLongRow ? FoldedSum(live) : TreeSum(FoldLongRows(live)));
}

}  // namespace ascsim::library
