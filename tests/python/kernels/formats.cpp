// Casts to and from the Ascend950's own types. A kernel takes at most 4096 elements.
#include "kernel_operator.h"

using namespace AscendC;

template <typename From, typename To>
__aicore__ inline void Convert(GM_ADDR x, GM_ADDR y, uint32_t count, RoundMode mode, bool takes_roots) {
  GlobalTensor<uint8_t> in;
  GlobalTensor<uint8_t> out;
  in.SetGlobalBuffer(x);
  out.SetGlobalBuffer(y);
  LocalTensor<uint8_t> source(TPosition::VECCALC, 0, 32768);
  LocalTensor<uint8_t> result(TPosition::VECCALC, 32768, 32768);
  DataCopyPad(source, in, DataCopyExtParams(1, count * SizeOfBits<From>::value / 8, 0, 0, 0), {});
  PipeBarrier<PIPE_ALL>();
  if constexpr (IsSameType<From, float>::value || IsSameType<From, complex64>::value) {
    const auto floats = source.ReinterpretCast<float>();
    if (takes_roots) Sqrt(floats, floats, count * sizeof(From) / sizeof(float));
  }
  Cast(result.ReinterpretCast<To>(), source.ReinterpretCast<From>(), mode, count);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(out, result, DataCopyExtParams(1, count * SizeOfBits<To>::value / 8, 0, 0, 0));
}

template <typename Wide, typename Narrow>
__aicore__ inline void Either(bool widens, GM_ADDR x, GM_ADDR y, uint32_t count, RoundMode mode, bool takes_roots) {
  widens ? Convert<Narrow, Wide>(x, y, count, mode, false) : Convert<Wide, Narrow>(x, y, count, mode, takes_roots);
}

// `pair` is an index of PAIRS in test_formats.py.
extern "C" __global__ __aicore__ void formats(GM_ADDR x, GM_ADDR y, uint32_t count, int pair, bool widens, int rounding,
                                              bool takes_roots) {
  const auto mode = static_cast<RoundMode>(rounding);
  if (pair == 0) Either<float, fp8_e4m3fn_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 1) Either<float, fp8_e5m2_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 2) Either<float, hifloat8_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 3) Either<half, hifloat8_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 4) Either<bfloat16_t, fp4x2_e2m1_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 5) Either<bfloat16_t, fp4x2_e1m2_t>(widens, x, y, count, mode, takes_roots);
  if (pair == 6) Either<complex64, complex32>(widens, x, y, count, mode, takes_roots);
}
