// torch_npu queues a binding's handler for a thread of its own. Here it runs at once.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <string>

// Bindings count on these to come with it.
#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUCachingAllocator.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/core/npu/NpuVariables.h"

using std::string;
using std::vector;

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
 public:
  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }
  OpCommand& Sync() {
    c10_npu::getCurrentNPUStream().synchronize();
    return *this;
  }

  // These describe an operator of the toolkit's own library, which Run refuses by its name.
  template <class... Arguments>
  OpCommand& Input(const Arguments&...) {
    return *this;
  }
  template <class... Arguments>
  OpCommand& InputWithoutContiguous(const Arguments&...) {
    return *this;
  }
  template <class... Arguments>
  OpCommand& Output(const Arguments&...) {
    return *this;
  }
  template <class... Arguments>
  OpCommand& Attr(const Arguments&...) {
    return *this;
  }

  void Run() { RunOpApi(name_, handler_); }

  static void RunOpApi(const std::string& name, const PROC_FUNC& handler, bool sync = false);
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    RunOpApi(name, handler, sync);
  }

 private:
  std::string name_;
  PROC_FUNC handler_;
};

}  // namespace at_npu::native
