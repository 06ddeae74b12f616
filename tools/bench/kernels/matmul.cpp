// C = A * B through the Matmul object. Each block takes a band of rows.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

template <typename T>
using InGm = AscendC::MatmulType<AscendC::TPosition::GM, CubeFormat::ND, T>;

extern "C" __global__ __cube__ void banded_product(__gm__ FACTOR* a, __gm__ FACTOR* b, __gm__ RESULT* c,
                                                   TCubeTiling tiling) {
  AscendC::GlobalTensor<FACTOR> a_gm;
  AscendC::GlobalTensor<FACTOR> b_gm;
  AscendC::GlobalTensor<RESULT> c_gm;
  const int64_t row = AscendC::GetBlockIdx() * tiling.singleCoreM;
  a_gm.SetGlobalBuffer(a + row * tiling.Ka);
  b_gm.SetGlobalBuffer(b);
  c_gm.SetGlobalBuffer(c + row * tiling.N);

  AscendC::TPipe pipe;
  AscendC::Matmul<InGm<FACTOR>, InGm<FACTOR>, InGm<RESULT>> product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, &tiling);
  product.SetTensorA(a_gm);
  product.SetTensorB(b_gm);
  product.IterateAll(c_gm);
  product.End();
}
