#include "high_level/layouts.h"

#include <algorithm>

#include "base/align.h"
#include "library/high_level/on_registers/calls.h"
#include "library/high_level/rows.h"

namespace ascsim::library {
namespace {

// In the order of the vendor's TransposeType. N counts heads, S positions and D the length of a head; H is N * D.
enum class HeadLayout : uint8_t {
  kSwapToNd = 1,  // NZ [B, N, S, D] to [B, S, N, D].
  kSwapToNz,
  kSplitToNz,  // NZ [B, S, H] to [B, N, S, D].
  kSplitToNd,
  kJoinToNd,  // NZ [B, N, S, D] to [B, S, H].
  kJoinToNz,
  kPlain,         // ND [H, W] to [W, H].
  kAxes021 = 13,  // These are for chips with vector registers. The digits are the source's axes in their new order.
  kAxes102,
  kAxes210,
  kInterleavedNz,
};

// Rows and the stored lengths are padded to 16.
struct Heads {
  uint32_t batches;
  uint32_t count;
  uint32_t rows;
  uint32_t length;

  uint32_t stored_length() const { return RoundUp(length, kNzWidth); }
  uint32_t joined_length() const { return RoundUp(count * length, kNzWidth); }
  uint32_t split_size() const { return count * rows * stored_length(); }
  uint32_t joined_size() const { return rows * joined_length(); }
};

void SwapHeads(const TensorArgument& dst, const TensorArgument& src, const Heads& heads, bool to_nz) {
  const uint32_t size = heads.split_size();
  const uint32_t strips = heads.length / kNzWidth;
  Rearrange(Value::Row(dst, heads.batches * size), Value::Row(src, heads.batches * size), kNzWidth,
            {{heads.rows, heads.count * heads.length, kNzWidth},
             {strips, to_nz ? heads.count * kNzWidth : kNzWidth, heads.rows * kNzWidth},
             {heads.count, to_nz ? kNzWidth : heads.length, heads.rows * heads.length},
             {heads.batches, size, size}});
}

void StoreMatrixAt(const Value& dst, int64_t offset, const Value& x, bool as_nz) {
  if (as_nz) return StoreAsNz(dst, x, x.rows(), offset);
  Rearrange(dst, x, x.rows() * x.columns(), {}, offset);
}

void SplitHeads(const TensorArgument& dst, const TensorArgument& src, const Heads& heads, bool to_nz) {
  const Value split = Value::Row(dst, heads.batches * heads.split_size());
  const Value joined = Value::Row(src, heads.batches * heads.joined_size());
  const Value head = Undefined(src.type(), heads.rows, heads.stored_length());
  for (uint32_t batch = 0; batch < heads.batches; ++batch) {
    const Value all = FromNz(joined, heads.rows, heads.joined_length(), batch * heads.joined_size());
    for (uint32_t i = 0; i < heads.count; ++i) {
      Rearrange(head, all, heads.length, {{heads.rows, head.pitch(), all.pitch()}}, 0, i * heads.length);
      const int64_t offset = batch * heads.split_size() + i * heads.rows * head.columns();
      // The device leaves the padding of a head shorter than a strip alone, and fills any other with leftovers.
      if (heads.length < kNzWidth) {
        Rearrange(split, head, heads.length, {{heads.rows, kNzWidth, head.pitch()}}, offset);
      } else {
        StoreMatrixAt(split, offset, head, to_nz);
      }
    }
  }
}

void JoinHeads(const TensorArgument& dst, const TensorArgument& src, const Heads& heads, bool to_nz) {
  const Value joined = Value::Row(dst, heads.batches * heads.joined_size());
  const Value split = Value::Row(src, heads.batches * heads.split_size());
  const Value all = Zeros(src.type(), heads.rows, heads.joined_length());
  for (uint32_t batch = 0; batch < heads.batches; ++batch) {
    for (uint32_t i = 0; i < heads.count; ++i) {
      const Value head = FromNz(split, heads.rows, heads.stored_length(),
                                batch * heads.split_size() + i * heads.rows * heads.stored_length());
      Rearrange(all, head, heads.length, {{heads.rows, all.pitch(), head.pitch()}}, i * heads.length);
    }
    StoreMatrixAt(joined, batch * heads.joined_size(), all, to_nz);
  }
}

void PermuteAxes(Call& call, const TensorArgument& dst, const TensorArgument& src, HeadLayout layout,
                 const ConfusionTransposeTiling& tiling) {
  isa::Loop outer = {tiling.param0, 0, int64_t{tiling.param1} * tiling.param2};
  isa::Loop middle = {tiling.param1, 0, tiling.param2};
  isa::Loop inner = {tiling.param2, 0, 1};
  std::swap(layout == HeadLayout::kAxes021 ? middle : outer, layout == HeadLayout::kAxes102 ? middle : inner);
  inner.dst_stride = 1;
  middle.dst_stride = static_cast<int64_t>(inner.count);
  outer.dst_stride = middle.dst_stride * static_cast<int64_t>(middle.count);
  const uint32_t count = tiling.param0 * tiling.param1 * tiling.param2;
  if (count == 0) return;
  // The device gathers up to 128 bytes of a long row at once, or as many short rows as a register holds.
  const int64_t lanes = std::min<int64_t>(middle.dst_stride, kRepeatBytes / 2);
  const int64_t rows = middle.dst_stride > lanes ? 1 : std::min<int64_t>(kRepeatBytes / lanes, middle.count);
  const int64_t reach = (lanes - 1) * inner.src_stride + (rows - 1) * middle.src_stride;
  if (BitWidth(src.type()) == 8 && reach > UINT16_MAX) {
    call.Quirk(fmt::format("gathers bytes that are {} apart, but the vendor's code has offsets of 16 bits", reach),
               "transpose at most 65536 bytes at once");
  }
  Rearrange(Value::Row(dst, count), Value::Row(src, count), 1, {inner, middle, outer});
}

// Each two rows are interleaved into one of twice the length, and those rows are stored as NZ.
void InterleaveRows(Call& call, const TensorArgument& dst, const TensorArgument& src, uint32_t rows, uint32_t columns) {
  call.RequireType(src.type(), {DType::kInt8, DType::kUint8}, "the source of TRANSPOSE_ND2NZ_WITH_INTLV");
  call.Require(rows % 2 == 0 && columns % kBlockBytes == 0,
               "it interleaves an even number of rows of whole blocks, not {}x{}", rows, columns);
  constexpr uint32_t kPairs = kBlockBytes / 2;
  Rearrange(Value::Row(dst, rows * columns), Value::Row(src, rows * columns), 1,
            {{kPairs, 2, 1},
             {2, 1, columns},
             {rows / 2, kBlockBytes, int64_t{2} * columns},
             {columns / kPairs, int64_t{rows} * kPairs, kPairs}});
}

// Where element (n, c, d, hw) of a volume lies. Channels come in groups of 16.
struct VolumeStrides {
  int64_t n, channel_group, channel, d, hw;
  uint32_t size;
};

VolumeStrides StridesOf(AscendC::DataFormat format, const Ncdhw& shape) {
  const uint32_t hw = shape.h * shape.w;
  const uint32_t groups = DivideUp(shape.c, 16);
  if (format == AscendC::DataFormat::NCDHW) {
    const uint32_t plane = RoundUp(hw, 16);
    const uint32_t channel = shape.d * plane;
    return {shape.c * channel, 16 * channel, channel, plane, 1, shape.n * shape.c * channel};
  }
  if (format == AscendC::DataFormat::NDC1HWC0) {
    const uint32_t plane = groups * hw * 16;
    return {shape.d * plane, hw * 16, 1, plane, 16, shape.n * shape.d * plane};
  }
  const uint32_t position = RoundUp(shape.n, 16) * 16;
  return {16, hw * position, 1, groups * hw * position, position, shape.d * groups * hw * position};
}

// With vector registers, the padding from `first` to `end` is handled in the last register of a row of `width`.
void RequireInLastRegister(const Call& call, DType type, uint32_t width, uint32_t first, uint32_t end) {
  const uint32_t start = (width - 1) / PerRepeat(type) * PerRepeat(type);
  if (width == 0 || (first >= start && end <= start + PerRepeat(type))) return;
  call.Quirk(
      fmt::format("has padding at [{}, {}), but the vendor's code reaches only the last register of a row", first, end),
      "keep the padding within the last 256 bytes that hold a part of the row");
}

}  // namespace

void Broadcast(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const uint32_t* dst_shape,
               const uint32_t* src_shape, int32_t rank, int32_t axis) {
  Call::Run(CallId::kBroadcast, caller, src.type(), [&](Call& call) {
    call.Require((rank == 1 || rank == 2) && axis >= 0 && axis < 2, "it takes 1 or 2 axes, not axis {} of {}", axis,
                 rank);
    if (call.is_on_registers()) return on_registers::Broadcast(call, dst, src, dst_shape, src_shape, rank);
    const uint32_t rows = rank == 2 ? dst_shape[0] : 1;
    const uint32_t columns = dst_shape[rank - 1];
    const uint32_t given = src_shape[0] * (rank == 2 ? src_shape[1] : 1);
    const Value x = Copy(Value::Row(src, given));
    const Value y = Value::Row(dst, rows * columns);
    if (given == y.columns()) return Store(y, x);
    if (given == 1) {
      call.Synchronize(Pipe::kVector, Pipe::kScalar);
      call.Synchronize(Pipe::kScalar, Pipe::kVector);
      return Rearrange(y, x, 1, {{y.columns(), 1, 0}});
    }
    call.Require(given == (axis == 1 ? rows : columns), "{} elements cannot be repeated along axis {} of {}x{}", given,
                 axis, rows, columns);
    // Bytes travel as halves.
    const DType moved = BitWidth(src.type()) == 8 ? DType::kFloat16 : src.type();
    if (axis == 1) {
      call.NeedTmp(PerBlock(moved) * kBlockBytes, kRepeatBytes);
      return Rearrange(y, x, 1, {{columns, 1, 0}, {rows, columns, 1}});
    }
    call.NeedTmp(kBlockBytes);
    if (columns % PerBlock(moved) != 0) {
      call.Report(Code::kMisaligned, Severity::kError,
                  fmt::format("repeats a row of {} elements, which is not whole blocks", columns),
                  "pad the row to a multiple of 32 bytes");
    }
    Rearrange(y, x, columns, {{rows, columns, 0}});
  });
}

// Rows of whole blocks keep their length, and the padding overwrites them from the original width on. Other rows grow.
void Pad(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, const AscendC::PadParams& params,
         const PadTiling& tiling) {
  Call::Run(CallId::kPad, caller, src.type(), [&](Call& call) {
    const uint32_t rows = tiling.srcHeight;
    const uint32_t width = tiling.srcWidth;
    const Value x = Value::Row(src, rows * width);
    const uint32_t block = PerBlock(src.type());
    if (width % block == 0) {
      if (!call.is_on_registers()) call.NeedNormalMask();
      call.Require(tiling.srcOriWidth + params.rightPad <= width,
                   "{} elements and {} of padding do not fit a row of {}", tiling.srcOriWidth, params.rightPad, width);
      if (call.is_on_registers()) {
        RequireInLastRegister(call, src.type(), width, tiling.srcOriWidth, width);
      } else if (width - tiling.srcOriWidth > block) {
        call.Quirk(fmt::format("has rows of {} in a width of {}, but the vendor's code pads only within the last block",
                               tiling.srcOriWidth, width),
                   "round the width up to no more than whole blocks");
      } else {
        call.LeaveMask({LowBits(params.rightPad) << (block - (width - tiling.srcOriWidth))});
      }
      const Value y = Copy(x);
      const Value padding = Constant(Value::Scratch(src.type(), 1, params.rightPad), params.padValue);
      Rearrange(y, padding, params.rightPad, {{rows, width, 0}}, tiling.srcOriWidth);
      return Store(Value::Row(dst, rows * width), y);
    }
    if (call.is_on_registers()) {
      call.Require(tiling.srcOriWidth == width,
                   "its rows of {} are not whole blocks, so their original width cannot be {}", width,
                   tiling.srcOriWidth);
      RequireInLastRegister(call, src.type(), width, width, width + params.rightPad);
    } else {
      call.NeedTmp(2 * 16 * kBlockBytes, kBlockBytes);
      call.LeaveMask(isa::FirstLanes(block));
    }
    if (const uint32_t lost = rows * width % kBlocksPerRepeat; lost != 0 && !call.is_on_registers()) {
      call.Quirk(fmt::format("has a source of {}x{}, which the vendor's code reads in groups of 8, and so it loses the "
                             "last {} elements",
                             rows, width, lost),
                 "add rows until the source is whole blocks");
    }
    const Value padded = Value::Matrix(dst, rows, params.leftPad + width + params.rightPad);
    const Value y = Constant(padded, params.padValue);
    Rearrange(y, x, width, {{rows, y.pitch(), width}}, params.leftPad);
    Store(padded, y);
  });
}

void UnPad(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
           const AscendC::UnPadParams& params, const UnPadTiling& tiling) {
  Call::Run(CallId::kUnPad, caller, src.type(), [&](Call& call) {
    call.Require(params.rightPad <= tiling.srcWidth, "rightPad is {}, in a row of {}", params.rightPad,
                 tiling.srcWidth);
    const uint32_t kept = tiling.srcWidth - params.rightPad;
    if (call.is_on_registers()) RequireInLastRegister(call, src.type(), tiling.srcWidth, kept, tiling.srcWidth);
    const Value x = Copy(Value::Matrix(src, tiling.srcHeight, kept, tiling.srcWidth));
    Rearrange(Value::Row(dst, x.rows() * kept), x, kept, {{x.rows(), kept, x.pitch()}});
  });
}

void TransData(const Caller& caller, const TensorArgument& dst, const TensorArgument& src,
               const AscendC::TransDataConfig& config, const Ncdhw& shape) {
  using AscendC::DataFormat;
  Call::Run(CallId::kTransData, caller, src.type(), [&](Call& call) {
    const DataFormat blocked = config.srcFormat == DataFormat::NCDHW ? config.dstFormat : config.srcFormat;
    call.Require((config.srcFormat == DataFormat::NCDHW || config.dstFormat == DataFormat::NCDHW) &&
                     (blocked == DataFormat::NDC1HWC0 || blocked == DataFormat::FRACTAL_Z_3D),
                 "it converts only between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    call.NeedTmp(RoundUp(shape.c, 16) * shape.d * RoundUp(shape.h * shape.w, 16) * sizeof(Half), kBlockBytes);
    const VolumeStrides to = StridesOf(config.dstFormat, shape);
    const VolumeStrides from = StridesOf(config.srcFormat, shape);
    const Value x = Value::Row(src, from.size);
    // From NDC1HWC0 the device fills the padding of each plane with leftovers, and leaves the mask alone.
    const bool only_moves = config.srcFormat == DataFormat::NDC1HWC0;
    if (only_moves) call.KeepMask();
    const Value y = (only_moves ? Undefined : Zeros)(src.type(), 1, to.size);
    for (uint32_t group = 0; group * 16 < shape.c; ++group) {
      Rearrange(y, x, 1,
                {{std::min(16U, shape.c - group * 16), to.channel, from.channel},
                 {shape.h * shape.w, to.hw, from.hw},
                 {shape.d, to.d, from.d},
                 {shape.n, to.n, from.n}},
                group * to.channel_group, group * from.channel_group);
    }
    Store(Value::Row(dst, to.size), y);
  });
}

void Transpose(const Caller& caller, const TensorArgument& dst, const TensorArgument& src, AscendC::TransposeType type,
               const ConfusionTransposeTiling& tiling) {
  Call::Run(CallId::kTranspose, caller, src.type(), [&](Call& call) {
    const auto layout = static_cast<HeadLayout>(type);
    if (call.is_on_registers() && layout >= HeadLayout::kAxes021 && layout <= HeadLayout::kInterleavedNz) {
      if (layout == HeadLayout::kInterleavedNz) return InterleaveRows(call, dst, src, tiling.param1, tiling.param2);
      return PermuteAxes(call, dst, src, layout, tiling);
    }
    call.Require(layout >= HeadLayout::kSwapToNd && layout <= HeadLayout::kPlain,
                 "this chip has no transpose of type {}", static_cast<int>(type));
    call.RequireType(src.type(),
                     {DType::kInt16, DType::kUint16, DType::kFloat16, DType::kInt32, DType::kUint32, DType::kFloat32},
                     "the source of this type of transpose");
    call.KeepMask();
    if (layout == HeadLayout::kPlain) {
      return Store(Value::Matrix(dst, tiling.param2, tiling.param1),
                   Transposed(Value::Matrix(src, tiling.param1, tiling.param2)));
    }
    call.NeedTmp(ByteSize(src.type(), kNzWidth * kNzWidth));
    if (layout <= HeadLayout::kSwapToNz) {
      return SwapHeads(dst, src, {tiling.param1, tiling.param2, tiling.param4, tiling.param3},
                       layout == HeadLayout::kSwapToNz);
    }
    const uint32_t row_blocks = layout == HeadLayout::kSplitToNz ? tiling.param7 : tiling.param6;
    const Heads heads = {tiling.param1, tiling.param2, row_blocks * kNzWidth, tiling.param3};
    if (layout <= HeadLayout::kSplitToNd) return SplitHeads(dst, src, heads, layout == HeadLayout::kSplitToNz);
    JoinHeads(dst, src, heads, layout == HeadLayout::kJoinToNz);
  });
}

}  // namespace ascsim::library
