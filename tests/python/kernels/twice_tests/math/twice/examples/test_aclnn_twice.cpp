#include <memory>

#include "aclnnop/aclnn_twice.h"

int main() {
  const int64_t length = 16;
  const int64_t stride = 1;
  int32_t values[length] = {21};
  void* memory[3] = {};
  aclTensor* tensors[2];
  for (int i = 0; i < 2; ++i) {
    aclrtMalloc(&memory[i], sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
    tensors[i] = aclCreateTensor(&length, 1, ACL_INT32, &stride, 0, ACL_FORMAT_ND, &length, 1, memory[i]);
  }
  const std::unique_ptr<void, decltype(&aclrtFree)> owner(memory[0], aclrtFree);
  aclrtMemcpy(memory[0], sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnTwiceGetWorkspaceSize(tensors[0], tensors[1], &bytes, &executor) != 0) return 1;
  aclrtMalloc(&memory[2], bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnTwice(memory[2], bytes, executor, nullptr);
  aclrtSynchronizeStream(nullptr);
  aclrtMemcpy(values, sizeof(values), memory[1], sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
  return values[0] == 42 ? 0 : 1;
}
