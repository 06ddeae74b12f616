// Host code alone: aclnn calls, ACL, and the rest of torch_npu's headers.
#include <torch/library.h>

#include "aclnnop/aclnn_affine.h"
#include "npu_cpp_extension.h"
#include "torch_npu/csrc/aten/common/from_blob.h"
#include "torch_npu/csrc/core/NPUBridge.h"
#include "torch_npu/csrc/core/npu/NPUEvent.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/framework/utils/OpAdapter.h"

namespace {

using at_npu::native::OpPreparation;

at::Tensor Affine(const at::Tensor& x, const std::optional<at::Tensor>& bias, double scale, const std::string& fault) {
  at::Tensor y = OpPreparation::apply_tensor_without_format(x);
  EXEC_NPU_CMD(aclnnAffine, x, bias, scale, fault, y);
  return y;
}

// Through the generated header, with no dlsym.
at::Tensor Triple(const at::Tensor& x) {
  at::Tensor y = at::empty_like(x);
  const auto describe = [](const at::Tensor& tensor) {
    return aclCreateTensor(tensor.sizes().data(), tensor.dim(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, nullptr, 0,
                           tensor.data_ptr());
  };
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  NPU_CHECK_ERROR(aclnnAffineGetWorkspaceSize(describe(x), nullptr, 3, "", describe(y), &bytes, &executor));
  const aclrtStream stream = c10_npu::getCurrentNPUStream();
  NPU_CHECK_ERROR(aclnnAffine(at_npu::native::allocate_workspace(bytes, stream).data_ptr(), bytes, executor, stream));
  return y;
}

void PickRows(at::TensorList x, at::IntArrayRef rows, const at::Scalar& gain, at::Tensor& calls, at::Tensor& y) {
  EXEC_NPU_CMD(aclnnPickRows, x, rows, gain, calls, y);
}

void Weigh(at::Tensor& x, at::Tensor& weights) {
  EXEC_NPU_CMD(aclnnWeigh, x, 1.0, 2.0, int64_t{3}, 4.0, 5.0, 6.0, true, 7.0, 8.0, 9.0, 10.0, int64_t{-11}, 12.0, false,
               weights);
}

void CallWrongly(const at::Tensor& x, const std::string& how) {
  const std::array<int64_t, 1> numbers = {1};
  if (how == "unknown") EXEC_NPU_CMD(aclnnMatmul, x, x, x);
  if (how == "hand-written") EXEC_NPU_CMD(aclnnByHand, x, x);
  if (how == "type") EXEC_NPU_CMD(aclnnAffine, x, numbers, 1.0, "", x);
  if (how == "count") EXEC_NPU_CMD(aclnnAffine, x, x, 1.0, "", x, x);
  if (how == "library") at_npu::native::OpCommand().Name("Relu").Input(x).Output(x).Run();
  if (how == "status") at_npu::native::OpCommand::RunOpApiV2("Mine", [] { return 7; });
  if (how == "copy") aclrtMemset(x.data_ptr(), x.nbytes() + 4, 0, x.nbytes() + 4);
  if (how == "virtual") aclrtUnmapMem(x.data_ptr());
}

// The storage's bytes, as a kernel sees them.
at::Tensor Stored(const at::Tensor& x) {
  const auto& sizes = torch_npu::NPUBridge::GetNpuStorageImplDesc(x).storage_sizes_;
  return at_npu::native::from_blob(x.data_ptr(), sizes, x.options()).clone();
}

at::Tensor DoubleOnSideStream(const at::Tensor& x, bool waits) {
  const c10_npu::NPUStream side = c10_npu::getNPUStreamFromPool();
  c10_npu::NPUEvent ready;
  ready.record();
  if (waits) ready.block(side);
  const c10_npu::NPUStreamGuard guard(side);
  at::Tensor y = x + x;
  side.synchronize();
  return y;
}

}  // namespace

TORCH_LIBRARY_FRAGMENT(demo, m) {
  m.def("affine(Tensor x, Tensor? bias, float scale, str fault='') -> Tensor", Affine);
  m.def("triple(Tensor x) -> Tensor", Triple);
  m.def("pick_rows(Tensor[] x, int[] rows, Scalar gain, Tensor(a!) calls, Tensor(b!) y) -> ()", PickRows);
  m.def("weigh(Tensor(a!) x, Tensor(b!) weights) -> ()", Weigh);
  m.def("call_wrongly(Tensor x, str how) -> ()", CallWrongly);
  m.def("stored(Tensor x) -> Tensor", Stored);
  m.def("double_on_side_stream(Tensor x, bool waits) -> Tensor", DoubleOnSideStream);
  m.def("only_on_cpu(Tensor x) -> Tensor");
  m.impl("only_on_cpu", c10::kCPU, [](const at::Tensor& x) { return x.clone(); });
}
