// A test program as msopgen projects have them. It prints what the operator gave.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_affine.h"
#include "aclnn_pick_rows.h"

template <class T>
aclTensor* Upload(const std::vector<T>& values, std::vector<int64_t> shape, aclDataType type, void** address,
                  int64_t offset = 0, const int64_t* strides = nullptr) {
  const size_t bytes = values.size() * sizeof(T);
  aclrtMalloc(address, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(*address, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return aclCreateTensor(shape.data(), shape.size(), type, strides, offset, ACL_FORMAT_NCL, shape.data(), shape.size(),
                         *address);
}

void Print(const char* name, void* address, size_t count) {
  std::vector<float> values(count);
  aclrtMemcpy(values.data(), 4 * count, address, 4 * count, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%s", name);
  for (const float value : values) std::printf(" %g", value);
  std::printf("\n");
}

int main() {
  aclnnInit(nullptr);
  void *x_address, *y_address, *other, *workspace;
  aclTensor* x = Upload<float>({9, 1, 2, 3, 4, 5, 6}, {2, 3}, ACL_FLOAT, &x_address, 1);
  aclTensor* bias = Upload<float>({10, 20, 30}, {3}, ACL_FLOAT, &other);
  aclTensor* y = Upload<float>({0, 0, 0, 0, 0, 0}, {2, 3}, ACL_FLOAT, &y_address);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  if (aclnnAffineGetWorkspaceSize(x, bias, 0.5, nullptr, y, &size, &executor) != ACL_SUCCESS) return 1;
  aclrtMalloc(&workspace, size, ACL_MEM_MALLOC_HUGE_FIRST);
  aclnnAffine(workspace, size, executor, nullptr);
  aclrtSynchronizeStream(nullptr);
  Print("affine", y_address, 6);
  std::printf("used twice %d\n", aclnnAffine(workspace, size, executor, nullptr));

  const int64_t transposed[] = {1, 2};
  aclTensor* view = Upload<float>({1, 2, 3, 4, 5, 6}, {2, 3}, ACL_FLOAT, &other, 0, transposed);
  aclTensor* integers = Upload<int32_t>({1, 2, 3, 4, 5, 6}, {2, 3}, ACL_INT32, &other);
  aclTensor* cut_short = Upload<float>({1, 2}, {2, 3}, ACL_FLOAT, &other);
  for (aclTensor* bad : {view, integers, cut_short, static_cast<aclTensor*>(nullptr)}) {
    std::printf("refused %d\n", aclnnAffineGetWorkspaceSize(bad, nullptr, 1, nullptr, y, &size, &executor));
  }

  const aclTensor* members[] = {x, bias};
  aclTensorList* list = aclCreateTensorList(members, 2);
  const int64_t picks[] = {1, 0, 1};
  aclIntArray* rows = aclCreateIntArray(picks, 3);
  int32_t seven = 7;
  aclScalar* gain = aclCreateScalar(&seven, ACL_INT32);
  void* calls_address;
  aclTensor* calls = Upload<float>({100}, {1}, ACL_FLOAT, &calls_address);
  if (aclnnPickRowsGetWorkspaceSize(list, rows, gain, calls, y, &size, &executor) != ACL_SUCCESS) return 1;
  aclSetAclOpExecutorRepeatable(executor);
  for (int i = 0; i < 2; ++i) aclnnPickRows(workspace, size, executor, nullptr);
  aclDestroyAclOpExecutor(executor);
  Print("picked", y_address, 6);
  Print("calls", calls_address, 1);
  int64_t* shape = nullptr;
  uint64_t rank = 0;
  aclGetViewShape(y, &shape, &rank);
  std::printf("shape %d %d\n", static_cast<int>(rank), static_cast<int>(shape[0]));
  delete[] shape;

  aclTensorDesc* description = aclCreateTensorDesc(ACL_FLOAT16, 1, picks + 2, ACL_FORMAT_ND);
  std::printf("bytes %zu\n", aclGetTensorDescSize(description));
  aclDestroyTensorList(list);
  aclDestroyTensor(x);
  return aclnnFinalize();
}
