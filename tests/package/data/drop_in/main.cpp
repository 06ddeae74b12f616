#include <cstdio>

#include "aclrtlaunch_multiply.h"

void Store(int* y);
void Multiply(void* y);

int main() {
  void* y = nullptr;
  aclrtMalloc(&y, sizeof(int), ACL_MEM_MALLOC_HUGE_FIRST);
  Store(static_cast<int*>(y));
  ACLRT_LAUNCH_KERNEL(multiply)(1, nullptr, y);
  Multiply(y);
  int result = 0;
  aclrtMemcpy(&result, sizeof(int), y, sizeof(int), ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d\n", result);
}
