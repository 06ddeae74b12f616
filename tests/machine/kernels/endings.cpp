// The arguments are the ways in which the kernel, and then the host, end.
#include "endings.h"

#include "kernel_operator.h"

extern "C" __global__ __aicore__ void ending(int32_t way) {
  int32_t table[4] = {};
  if (way == 20) table[way - 16] = 1;
  End(way + table[way & 3]);
}

void OnHost(int32_t way) { End(way); }

#ifdef WAY_OF_INITIALIZER
static const bool ended = (End(WAY_OF_INITIALIZER), true);
#endif

#ifndef NO_MAIN
int main(int, char** argv) {
  ending<<<2, nullptr, nullptr>>>(std::atoi(argv[1]));
  End(std::atoi(argv[2]));
  return 5;
}
#endif
