// The tiling runs on the host. It divides the work among the cores, and into tiles that fit UB.
#include <algorithm>

#include "../op_kernel/scaled_add_tiling_data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

// A multiple of 32 bytes in every type, so that each core's part starts on a whole block.
constexpr uint64_t kAlignment = 256;
// The kernel has six buffers of this many elements, which is 96 KiB of UB for float.
constexpr uint32_t kTileLength = 4096;

static ge::graphStatus Tile(gert::TilingContext* context) {
  using Ops::Base::CeilAlign;
  using Ops::Base::CeilDiv;
  const uint64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();

  ScaledAddTilingData& tiling = *context->GetTilingData<ScaledAddTilingData>();
  tiling.length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  tiling.core_length = std::max(CeilAlign(CeilDiv(tiling.length, cores), kAlignment), kAlignment);
  tiling.tile_length = kTileLength;
  tiling.alpha = *context->GetAttrs()->GetFloat(0);

  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(std::max<uint64_t>(CeilDiv(tiling.length, tiling.core_length), 1));
}

IMPL_OP_OPTILING(ScaledAdd).Tiling(Tile);

}  // namespace optiling
