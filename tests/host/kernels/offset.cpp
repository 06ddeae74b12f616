struct Pair {
  int a;
  int b;
};

extern "C" __global__ __aicore__ void offset(__gm__ int* y, int64_t by, float gain, Pair pair) {
  *y = static_cast<int>((pair.a + pair.b + by) * gain);
}
