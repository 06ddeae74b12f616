#include "tiling_call.h"

#include "base/registry/op_impl_space_registry_v2.h"
#include "op_tiling_context_builder.h"

uint32_t CountFromTiling(int64_t length) {
  gert::Tensor x({{length}, {length}}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, ge::DT_INT32);
  auto holder = gert::OpTilingContextBuilder().OpType("Twice").IONum(1, 1).InputTensors({&x}).TilingDataSize(64).Build();
  gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Twice")->tiling(holder.GetContext());
  return *static_cast<uint32_t*>(holder.GetContext()->GetRawTilingData()->GetData());
}
