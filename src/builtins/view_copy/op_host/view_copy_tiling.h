// The two tilings of ViewCopy, with the fields and so the byte layout of the vendor's. The kernel gets a plain struct
// of each. Sizes, strides and offsets count elements, and the axes of an array come innermost first.
#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

// For the keys 1, 2, 4 and 8, which are the element's size. A tile has four axes, which are those of a copy to GM: a
// run, the bursts and two loops. One of them is split. The other axes, with the pieces of that one first, count tiles.
BEGIN_TILING_DATA_DEF(ViewCopyTilingData)
TILING_DATA_FIELD_DEF(int8_t, srcUbDim);  // Which axis of the tile is split.
TILING_DATA_FIELD_DEF(int8_t, dstUbDim);
TILING_DATA_FIELD_DEF(int8_t, nddmaSizeLen);  // The tile's rank.
TILING_DATA_FIELD_DEF(int8_t, ubDstSizeLen);
TILING_DATA_FIELD_DEF(int16_t, enableMovAlign);  // These two are not used.
TILING_DATA_FIELD_DEF(int16_t, enableDstInt64);
TILING_DATA_FIELD_DEF(int64_t, bufferSize);  // In bytes.
TILING_DATA_FIELD_DEF(int64_t, dstStorageOffset);
TILING_DATA_FIELD_DEF(int64_t, srcStorageOffset);
TILING_DATA_FIELD_DEF(int64_t, ubFactor);              // The size of a piece of the split axis.
TILING_DATA_FIELD_DEF(int64_t, blockFactor);           // Tiles for each core.
TILING_DATA_FIELD_DEF(int64_t, fusedBlockDims);        // Tiles in all.
TILING_DATA_FIELD_DEF(int64_t, blockFusedDimsNumber);  // Axes that count tiles.
TILING_DATA_FIELD_DEF(int64_t, ubDimSize);             // The whole size of the split axis.
TILING_DATA_FIELD_DEF(int64_t, uo);                    // Its pieces.
TILING_DATA_FIELD_DEF_ARR(int64_t, 10, blockStride);   // Tiles in one step along each axis that counts them.
TILING_DATA_FIELD_DEF_ARR(int64_t, 10, blockSrcStride);
TILING_DATA_FIELD_DEF_ARR(int32_t, 8, nddmaSize);  // The tile in src.
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, nddmaStride);
TILING_DATA_FIELD_DEF_ARR(int64_t, 10, blockDstStride);
TILING_DATA_FIELD_DEF_ARR(int32_t, 8, ubDstSize);  // The tile in dst.
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, ubDstStride);
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, contiguousUbDstStride);  // The tile in UB, on its way out and in.
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, contiguousUbSrcStride);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ViewCopy, ViewCopyTilingData)

// For the keys 10000 plus the element's size: src is contiguous, and dst is in runs. The split axis is 0 or 1.
BEGIN_TILING_DATA_DEF(ViewCopyTilingDataPureMoveAlign)
TILING_DATA_FIELD_DEF(int64_t, ubDim);
TILING_DATA_FIELD_DEF(int64_t, blockFactor);
TILING_DATA_FIELD_DEF(int64_t, tailBlockFactor);  // Tiles for the last core.
TILING_DATA_FIELD_DEF(int64_t, ubFactor);
TILING_DATA_FIELD_DEF(int64_t, tailUbFactor);  // The size of the last piece.
TILING_DATA_FIELD_DEF(int64_t, uo);
TILING_DATA_FIELD_DEF(int64_t, dstStorageOffset);
TILING_DATA_FIELD_DEF(int64_t, srcStorageOffset);
TILING_DATA_FIELD_DEF_ARR(int64_t, 4, pureDstSize);
TILING_DATA_FIELD_DEF_ARR(int64_t, 4, pureDstStride);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(ViewCopy_10001, ViewCopyTilingDataPureMoveAlign)
REGISTER_TILING_DATA_CLASS(ViewCopy_10002, ViewCopyTilingDataPureMoveAlign)
REGISTER_TILING_DATA_CLASS(ViewCopy_10004, ViewCopyTilingDataPureMoveAlign)
REGISTER_TILING_DATA_CLASS(ViewCopy_10008, ViewCopyTilingDataPureMoveAlign)

}  // namespace optiling
