// The program around the examples of docs/reference/checks.md. The test writes examples.h, and picks one by its number.
#include <cstdlib>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

__global__ __aicore__ void example(GM_ADDR input, GM_ADDR output, int32_t number) {
  GlobalTensor<float> x, y;
  x.SetGlobalBuffer((__gm__ float*)input, 1024);
  y.SetGlobalBuffer((__gm__ float*)output, 1024);
  TPipe pipe;
  TBuf<TPosition::VECCALC> first, second;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(first, 1024);
  pipe.InitBuffer(second, 1024);
  pipe.InitBuffer(queue, 1, 1024);
  LocalTensor<float> a = first.Get<float>();
  LocalTensor<float> b = second.Get<float>();
  const int64_t me = GetBlockIdx();
  DataCopy(a, x[256 * me], 256);
  PipeBarrier<PIPE_ALL>();
  switch (number) {
#include "examples.h"
  }
}

// With a second argument, it copies that many bytes of y to the host, by way of another allocation.
int main(int argc, char** argv) {
  void *x, *y, *copy;
  for (void** memory : {&x, &y, &copy}) aclrtMalloc(memory, 4096, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 4096, 0x3C, 4096);
  example<<<2, nullptr, nullptr>>>((GM_ADDR)x, (GM_ADDR)y, std::atoi(argv[1]));
  if (argc < 3) return 0;
  char host[4096];
  aclrtMemcpy(copy, 4096, y, 4096, ACL_MEMCPY_DEVICE_TO_DEVICE);
  aclrtMemcpy(host, 4096, copy, std::atoi(argv[2]), ACL_MEMCPY_DEVICE_TO_HOST);
}
