// The definition and tiling of ViewCopy.
#include <cmath>

#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"
#include "view_copy_tiling.h"
#include "views.h"

namespace view_copy {
namespace {

using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;
using Ops::Base::FloorAlign;

constexpr uint64_t kPlainMoveKeys = 10000;
constexpr int64_t kBuffers = 2;
constexpr int64_t kBlockBytes = 32;
constexpr int64_t kMostBursts = 4095;

// The axes of a tile, as a copy from UB to GM has them.
enum TileAxis : size_t { kRun, kBursts, kInnerLoop, kOuterLoop, kTileRank };

// Which axes make a tile, and which count the tiles.
struct Cut {
  int64_t Pieces() const { return CeilDiv(tile[split].size, piece); }
  int64_t Tiles() const {
    int64_t tiles = Pieces();
    for (const Axis& axis : outer) tiles *= axis.size;
    return tiles;
  }

  Axis tile[kTileRank];
  int64_t ub_strides[kTileRank];
  size_t split;   // The tile's last axis,
  int64_t piece;  // and how much of it the tile holds.
  std::vector<Axis> outer;
};

// A transposed tile is read along one axis and written along another, so it should be long in both. This puts that
// other axis second, and takes a factor out of a first axis that would leave it no room.
void SquareUp(std::vector<Axis>& axes, int64_t capacity) {
  if (axes.size() < 2) return;
  const auto read = std::find_if(axes.begin() + 1, axes.end(), [](const Axis& axis) { return axis.src_stride == 1; });
  const Axis written = axes[0];
  if (read == axes.end() || written.src_stride <= 1) return;
  std::rotate(axes.begin() + 1, read, read + 1);
  const auto side = static_cast<int64_t>(std::sqrt(capacity));
  for (int64_t size = 2 * side; size > side / 4 && size < written.size; --size) {
    if (written.size % size != 0) continue;
    axes[0].size = size;
    axes.insert(axes.begin() + 2, {written.size / size, size * written.dst_stride, size * written.src_stride});
    return;
  }
}

// Takes axes into the tile until one does not fit. `capacity` and `block` count elements.
Cut CutIntoTiles(std::vector<Axis> axes, int64_t capacity, int64_t block) {
  Cut cut{};
  std::fill(std::begin(cut.tile), std::end(cut.tile), Axis{1, 1, 1});
  // A DMA cannot step backwards.
  const auto backwards =
      std::stable_partition(axes.begin(), axes.end(), [](const Axis& axis) { return axis.src_stride >= 0; });
  const std::vector<Axis> reversed(backwards, axes.end());
  axes.erase(backwards, axes.end());
  SquareUp(axes, capacity);
  if (axes.empty() || axes[0].dst_stride != 1) axes.insert(axes.begin(), {1, 1, 1});

  for (int64_t used = 1;; ++cut.split) {
    const Axis& axis = cut.tile[cut.split] = axes[cut.split];
    const int64_t stride = cut.ub_strides[cut.split] = cut.split > kBursts ? CeilAlign(used, block) : used;
    const int64_t room = cut.split == kBursts ? std::min(capacity / stride, kMostBursts) : capacity / stride;
    cut.piece = std::clamp<int64_t>(axis.size, 1, room);
    used = cut.piece * stride;
    if (axis.size > room || cut.split + 1 == std::min<size_t>(axes.size(), kTileRank)) break;
  }
  cut.outer.assign(axes.begin() + cut.split + 1, axes.end());
  cut.outer.insert(cut.outer.end(), reversed.begin(), reversed.end());
  return cut;
}

bool IsPlainMove(const Views& views, const Cut& cut) {
  int64_t stride = 1;
  for (const Axis& axis : views.axes) {
    if (axis.src_stride != stride) return false;
    stride *= axis.size;
  }
  return !views.axes.empty() && views.axes.size() <= kTileRank && views.axes[0].dst_stride == 1 && cut.split <= kBursts;
}

void Save(gert::TilingContext* context, optiling::TilingDef& tiling) {
  gert::TilingData& bytes = *context->GetRawTilingData();
  tiling.SaveToBuffer(bytes.GetData(), bytes.GetCapacity());
  bytes.SetDataSize(tiling.GetDataSize());
}

void SavePlainMove(gert::TilingContext* context, const Views& views, const Cut& cut, int64_t per_core, int64_t cores) {
  optiling::ViewCopyTilingDataPureMoveAlign tiling;
  tiling.set_ubDim(cut.split);
  tiling.set_blockFactor(per_core);
  tiling.set_tailBlockFactor(cut.Tiles() - (cores - 1) * per_core);
  tiling.set_ubFactor(cut.piece);
  tiling.set_tailUbFactor(cut.tile[cut.split].size - (cut.Pieces() - 1) * cut.piece);
  tiling.set_uo(cut.Pieces());
  tiling.set_dstStorageOffset(views.dst_offset);
  tiling.set_srcStorageOffset(views.src_offset);
  for (size_t i = 0; i < kTileRank; ++i) {
    tiling.get_pureDstSize()[i] = i < views.axes.size() ? views.axes[i].size : 1;
    tiling.get_pureDstStride()[i] = i < views.axes.size() ? views.axes[i].dst_stride : 0;
  }
  Save(context, tiling);
}

void SaveDma(gert::TilingContext* context, const Views& views, const Cut& cut, int64_t per_core, int64_t buffer_bytes) {
  const Axis& split = cut.tile[cut.split];
  optiling::ViewCopyTilingData tiling;
  tiling.set_srcUbDim(cut.split);
  tiling.set_dstUbDim(cut.split);
  tiling.set_nddmaSizeLen(kTileRank);
  tiling.set_ubDstSizeLen(kTileRank);
  tiling.set_bufferSize(buffer_bytes);
  tiling.set_dstStorageOffset(views.dst_offset);
  tiling.set_srcStorageOffset(views.src_offset);
  tiling.set_ubFactor(cut.piece);
  tiling.set_blockFactor(per_core);
  tiling.set_fusedBlockDims(cut.Tiles());
  tiling.set_ubDimSize(split.size);
  tiling.set_uo(cut.Pieces());
  for (size_t i = 0; i < kTileRank; ++i) {
    tiling.get_nddmaSize()[i] = tiling.get_ubDstSize()[i] = i == cut.split ? cut.piece : cut.tile[i].size;
    tiling.get_nddmaStride()[i] = cut.tile[i].src_stride;
    tiling.get_ubDstStride()[i] = cut.tile[i].dst_stride;
    tiling.get_contiguousUbSrcStride()[i] = tiling.get_contiguousUbDstStride()[i] = cut.ub_strides[i];
  }
  std::vector<Axis> counting = cut.outer;
  counting.insert(counting.begin(), {cut.Pieces(), cut.piece * split.dst_stride, cut.piece * split.src_stride});
  tiling.set_blockFusedDimsNumber(counting.size());
  int64_t tiles = 1;
  for (size_t i = 0; i < counting.size(); tiles *= counting[i++].size) {
    tiling.get_blockStride()[i] = tiles;
    tiling.get_blockSrcStride()[i] = counting[i].src_stride;
    tiling.get_blockDstStride()[i] = counting[i].dst_stride;
  }
  Save(context, tiling);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const std::optional<Views> views = ReadViews(context);
  if (!views) return ge::GRAPH_FAILED;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const int64_t buffer_bytes = FloorAlign<int64_t>(ub_bytes / kBuffers, kBlockBytes);
  const int64_t element = ge::GetSizeByDataType(context->GetInputDesc(kDst)->GetDataType());

  const Cut cut = CutIntoTiles(views->axes, buffer_bytes / element, kBlockBytes / element);
  const int64_t per_core = CeilDiv<int64_t>(cut.Tiles(), platform.GetCoreNumAiv());
  const int64_t cores = std::max<int64_t>(CeilDiv(cut.Tiles(), per_core), 1);
  if (IsPlainMove(*views, cut)) {
    SavePlainMove(context, *views, cut, per_core, cores);
    context->SetTilingKey(kPlainMoveKeys + element);
  } else {
    SaveDma(context, *views, cut, per_core, buffer_bytes);
    context->SetTilingKey(element);
  }
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(cores);
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(kDst);
  return ge::GRAPH_SUCCESS;
}

}  // namespace
}  // namespace view_copy

namespace ops {

class ViewCopy : public OpDef {
 public:
  explicit ViewCopy(const char* name) : OpDef(name) {
    Input("dst")
        .ParamType(REQUIRED)
        .DataTypeList({ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE, ge::DT_INT8, ge::DT_UINT8,
                       ge::DT_INT16, ge::DT_UINT16, ge::DT_INT32, ge::DT_UINT32, ge::DT_INT64, ge::DT_UINT64,
                       ge::DT_BOOL})
        .FormatList({ge::FORMAT_ND});
    Integers("dst_size").DataTypeList({ge::DT_INT64, ge::DT_INT32});
    Integers("dst_stride").Follow("dst_size", FollowType::DTYPE);
    Integers("dst_storage_offset").Follow("dst_size", FollowType::DTYPE);
    Input("src").ParamType(REQUIRED).Follow("dst", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    Integers("src_size").Follow("dst_size", FollowType::DTYPE);
    Integers("src_stride").Follow("dst_size", FollowType::DTYPE);
    Integers("src_storage_offset").Follow("dst_size", FollowType::DTYPE);
    // An output with the name of an input is that input's memory.
    Output("dst").ParamType(REQUIRED).Follow("dst", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
    SetInferShape(view_copy::InferShape);
    AICore().SetTiling(view_copy::Tile).AddConfig("ascend950");
  }

 private:
  OpParamDef& Integers(const char* name) {
    return Input(name).ParamType(REQUIRED).ValueDepend(OPTIONAL).FormatList({ge::FORMAT_ND});
  }
};

OP_ADD(ViewCopy);

}  // namespace ops
