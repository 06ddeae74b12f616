cat >hello/hello.asc <<'END'
#include "acl/acl.h"
__global__ __vector__ void hello() {}
int main() { hello<<<1, nullptr, nullptr>>>(); }
END
