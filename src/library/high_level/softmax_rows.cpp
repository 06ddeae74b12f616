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
  if (source.shape.srcM != 0 && source.shape.srcK != 0) return source.shape;
  const AscendC::ShapeInfo& info = source.tensor_shape;
  const auto [rows, columns] = RowsAndColumns(info.shapeDim, info.shape);
  const auto [live_rows, live_columns] = RowsAndColumns(info.originalShapeDim, info.originalShape);
  return {rows, columns, live_rows, live_columns};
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

Value FoldLongRows(const Value& x) {
  const uint32_t rest = x.columns() - kLongRow;
  const Value shortened = Value::Scratch(x.type(), x.rows(), kFloatLanes + rest);
  Store(shortened.Columns(0, kFloatLanes), BlockSums(x.Columns(0, kLongRow)));
  Store(shortened.Columns(kFloatLanes, rest), x.Columns(kLongRow, rest));
  return FoldStrips(Opcode::kAdd, shortened, kFloatLanes);
}

SoftMaxRows::SoftMaxRows(Call& call, const SoftMaxSource& source)
    : is_nz_(source.is_nz),
      has_dense_statistics_(!source.is_nz && source.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC) {
  const AscendC::SoftmaxConfig& config = source.config;
  AscendC::SoftMaxShapeInfo shape = ShapeOf(source);
  const bool is_constant = config.oriSrcM != 0 && config.oriSrcK != 0 && !is_nz_;
  if (!config.isCheckTiling && source.tiling.columns != 0) {
    shape.srcM = source.tiling.rows;
    shape.srcK = source.tiling.columns;
  }
  // The device makes a new tiling if the given one is for another shape.
  const bool follows_tiling = shape.srcM == source.tiling.rows && shape.srcK == source.tiling.columns;
  stored_rows_ = shape.srcM;
  rows_ = follows_tiling ? source.tiling.rows_in_passes : shape.oriSrcM;
  columns_ = shape.srcK;
  live_columns_ = is_constant ? config.oriSrcK : shape.oriSrcK;
  in_basic_blocks_ = is_constant ? config.oriSrcK % kFloatLanes == 0 && config.oriSrcK < 2048 && config.oriSrcM % 8 == 0
                                 : source.is_basic_block;
  if (source.is_basic_block && !is_constant && !is_nz_) live_columns_ = columns_;

  call.Require(columns_ != 0, "it has no shape; pass a SoftMaxShapeInfo, or call SetShapeInfo on the source");
  call.Require(rows_ != 0, "its tiling has no rows; the tiling function needs a larger workspace");
  call.Require(rows_ <= stored_rows_ && live_columns_ >= 1 && live_columns_ <= columns_,
               "the original shape {}x{} does not fit the shape {}x{}", rows_, live_columns_, stored_rows_, columns_);
  call.Require(!is_nz_ || columns_ % kNzWidth == 0, "in NZ, a row of {} is no multiple of 16", columns_);
  call.Require(!in_basic_blocks_ || is_nz_ || columns_ % kFloatLanes == 0,
               "in basic blocks, a row of {} is no multiple of 64", columns_);
  // All forms keep at least the float copy of a pass of halves.
  if (source.tensor.type() == DType::kFloat16) {
    call.NeedTmp(uint64_t{follows_tiling ? source.tiling.rows_per_pass : 1} * columns_ * sizeof(float));
  }
}

Value SoftMaxRows::Load(const TensorArgument& tensor) const {
  if (!is_nz_) return Float(Value::Row(tensor, rows_ * columns_)).Reshaped(rows_, columns_);
  return Float(FromNz(Value::Row(tensor, stored_rows_ * columns_), stored_rows_, columns_).Rows(0, rows_));
}

void SoftMaxRows::Save(const TensorArgument& tensor, const Value& x) const {
  if (!is_nz_) return StoreAway(Value::Row(tensor, rows_ * columns_), x.Reshaped(1, rows_ * columns_));
  const Value converted = Value::Scratch(tensor.type(), rows_, columns_);
  StoreAway(converted, x);
  StoreAsNz(Value::Row(tensor, stored_rows_ * columns_), converted, stored_rows_);
}

Value SoftMaxRows::LoadStatistic(const TensorArgument& tensor) const {
  Call::Current().RequireType(tensor.type(), {DType::kFloat16, DType::kFloat32}, "a statistic");
  if (has_dense_statistics_) return BroadcastVector(Float(Value::Row(tensor, rows_)), rows_);
  return Float(Copy(Value::Matrix(tensor, rows_, PerBlock(tensor.type()))).PerRow());
}

void SoftMaxRows::SaveStatistic(const TensorArgument& tensor, const Value& statistic) const {
  if (!tensor) return;
  Call::Current().RequireType(tensor.type(), {DType::kFloat16, DType::kFloat32}, "a statistic");
  if (has_dense_statistics_) return StoreAway(Value::Row(tensor, rows_), Transposed(statistic.Columns(0, 1)));
  StoreAway(Value::Matrix(tensor, rows_, PerBlock(tensor.type())), statistic);
}

Value SoftMaxRows::Max(const Value& x) const { return BroadcastColumn(RowMax(x.Columns(0, live_columns_))); }

Value SoftMaxRows::Sum(const Value& x, RowSumOrder order) const {
  const Value live = x.Columns(0, live_columns_);
  if (is_nz_) return BroadcastColumn(NzRowSum(live));
  if (order == RowSumOrder::kFolded) return BroadcastColumn(FoldedSum(live));
  if (order == RowSumOrder::kByBlocks) return BroadcastColumn(RowSumByBlocks(live));
  if (order == RowSumOrder::kFlashBlock && live_columns_ == 2 * kLongRow) {
    return BroadcastColumn(TreeSum(FoldStrips(Opcode::kAdd, StripSums(live, kFloatLanes), kFloatsPerBlock)));
  }
  return BroadcastColumn(live_columns_ < kLongRow ? FoldedSum(live) : TreeSum(FoldLongRows(live)));
}

}  // namespace ascsim::library
