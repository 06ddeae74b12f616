mkdir include
cp "$SOURCE/tests/python/kernels/add.cpp" include/add.h
cat >add.asc <<'END'
#define BUFFERS 2
#include "acl/acl.h"
#include "add.h"
int main() {
  uint8_t* x = nullptr;
  aclrtMalloc((void**)&x, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(x, 256, 0, 256);
  add<float><<<1, nullptr, nullptr>>>(x, x, x, AddTiling{64, 1});
}
END
