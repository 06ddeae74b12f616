// Repeats STEP, which gets the turn as `i` and the offset of a row as `at`.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int kRows = 16;
constexpr int kRowLength = 256;
constexpr int kUbLength = kRows * kRowLength;
constexpr int kGmLength = 1 << 18;

__aicore__ inline uint32_t Shuffled(uint32_t i, uint32_t length) { return i * 40503 % length; }

extern "C" __global__ __aicore__ void repeat(__gm__ float* from, __gm__ float* to, int turns) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffers[6];
  for (int i = 0; i < 6; ++i) {
    pipe.InitBuffer(buffers[i], kUbLength * sizeof(float));
    Duplicate(buffers[i].Get<float>(), i < 3 ? 1.5F : 0.0F, kUbLength);
  }
  [[maybe_unused]] const auto x = buffers[0].Get<float>(), y = buffers[1].Get<float>(), z = buffers[2].Get<float>();
  [[maybe_unused]] const auto halves = buffers[3].Get<half>();
  [[maybe_unused]] const auto bits = buffers[4].Get<uint8_t>();
  [[maybe_unused]] const auto offsets = buffers[5].Get<uint32_t>();
  [[maybe_unused]] uint64_t even_lanes[2] = {0x5555555555555555, 0}, scattered_lanes[2] = {0x9E3779B97F4A7C15, 0};
  GlobalTensor<float> input;
  GlobalTensor<float> output;
  input.SetGlobalBuffer(from);
  output.SetGlobalBuffer(to);
  float sum = 0;
  for (int i = 0; i < turns; ++i) {
    [[maybe_unused]] const int at = i % kRows * kRowLength;
    STEP;
  }
  output.SetValue(0, sum);
}
