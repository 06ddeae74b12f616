// y = x in another type. Tiles move as bytes and the tiling names the two types, so one binary serves every pair.
#include "cast_tiling.h"
#include "converter.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

template <typename To, typename From>
__aicore__ void ConvertPair(const Converter& converter, const LocalTensor<uint8_t>& y, const LocalTensor<From>& x) {
  if constexpr (!std::is_same_v<From, To>) converter.Convert(y.ReinterpretCast<To>(), x);
}

template <typename From>
__aicore__ void ConvertFrom(const Converter& converter, CastType to, const LocalTensor<uint8_t>& y,
                            const LocalTensor<uint8_t>& bytes) {
  const LocalTensor<From> x = bytes.ReinterpretCast<From>();
  switch (to) {
    case CastType::kBool: return ConvertPair<bool>(converter, y, x);
    case CastType::kInt8:
    case CastType::kUint8: return converter.Convert(y, x);
    case CastType::kInt16: return ConvertPair<int16_t>(converter, y, x);
    case CastType::kInt32: return ConvertPair<int32_t>(converter, y, x);
    case CastType::kInt64: return ConvertPair<int64_t>(converter, y, x);
    case CastType::kHalf: return ConvertPair<half>(converter, y, x);
    case CastType::kBfloat16: return ConvertPair<bfloat16_t>(converter, y, x);
    case CastType::kFloat: return ConvertPair<float>(converter, y, x);
  }
}

__aicore__ void ConvertTile(const Converter& converter, const CastTiling& plan, const LocalTensor<uint8_t>& y,
                            const LocalTensor<uint8_t>& x) {
  switch (plan.from) {
    case CastType::kBool:
    case CastType::kInt8: return ConvertFrom<int8_t>(converter, plan.to, y, x);
    case CastType::kUint8: return ConvertFrom<uint8_t>(converter, plan.to, y, x);
    case CastType::kInt16: return ConvertFrom<int16_t>(converter, plan.to, y, x);
    case CastType::kInt32: return ConvertFrom<int32_t>(converter, plan.to, y, x);
    case CastType::kInt64: return ConvertFrom<int64_t>(converter, plan.to, y, x);
    case CastType::kHalf: return ConvertFrom<half>(converter, plan.to, y, x);
    case CastType::kBfloat16: return ConvertFrom<bfloat16_t>(converter, plan.to, y, x);
    case CastType::kFloat: return ConvertFrom<float>(converter, plan.to, y, x);
  }
}

class CastKernel {
 public:
  __aicore__ CastKernel(TPipe& pipe, GM_ADDR x, GM_ADDR y, const CastTiling& plan) : plan_(plan) {
    x_.SetGlobalBuffer(x, plan.count * plan.from_bytes);
    y_.SetGlobalBuffer(y, plan.count * plan.to_bytes);
    pipe.InitBuffer(in_, kCastBuffers, plan.per_tile * plan.from_bytes);
    pipe.InitBuffer(out_, kCastBuffers, plan.per_tile * plan.to_bytes);
    pipe.InitBuffer(narrow_, plan.per_tile * sizeof(half));
    pipe.InitBuffer(wide_, plan.per_tile * sizeof(float));
  }

  __aicore__ void Run() {
    const uint64_t begin = GetBlockIdx() * plan_.per_core;
    const uint64_t end = begin + plan_.per_core < plan_.count ? begin + plan_.per_core : plan_.count;
    for (uint64_t first = begin; first < end; first += plan_.per_tile) {
      const uint32_t count = end - first < plan_.per_tile ? end - first : plan_.per_tile;
      CopyIn(first, count);
      Compute(count);
      CopyOut(first, count);
    }
  }

 private:
  // DataCopyPad moves exact byte counts, where DataCopy would run on to the end of a 32-byte block.
  __aicore__ void CopyIn(uint64_t first, uint32_t count) {
    const LocalTensor<uint8_t> x = in_.AllocTensor<uint8_t>();
    DataCopyPad(x, x_[first * plan_.from_bytes], DataCopyExtParams(1, count * plan_.from_bytes, 0, 0, 0),
                DataCopyPadExtParams<uint8_t>());
    in_.EnQue(x);
  }

  __aicore__ void Compute(uint32_t count) {
    LocalTensor<uint8_t> x = in_.DeQue<uint8_t>();
    const LocalTensor<uint8_t> y = out_.AllocTensor<uint8_t>();
    ConvertTile(Converter(narrow_.Get<uint8_t>(), wide_.Get<uint8_t>(), count), plan_, y, x);
    out_.EnQue(y);
    in_.FreeTensor(x);
  }

  __aicore__ void CopyOut(uint64_t first, uint32_t count) {
    LocalTensor<uint8_t> y = out_.DeQue<uint8_t>();
    DataCopyPad(y_[first * plan_.to_bytes], y, DataCopyExtParams(1, count * plan_.to_bytes, 0, 0, 0));
    out_.FreeTensor(y);
  }

  const CastTiling& plan_;
  GlobalTensor<uint8_t> x_;
  GlobalTensor<uint8_t> y_;
  TQue<TPosition::VECIN, 1> in_;
  TQue<TPosition::VECOUT, 1> out_;
  TBuf<TPosition::VECCALC> narrow_;
  TBuf<TPosition::VECCALC> wide_;
};

}  // namespace

extern "C" __global__ __aicore__ void cast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(CastTiling);
  GET_TILING_DATA_WITH_STRUCT(CastTiling, plan, tiling);
  TPipe pipe;
  CastKernel(pipe, x, y, plan).Run();
}
