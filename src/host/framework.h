// The process is a framework's, such as PyTorch's, and not a program of `ascsim cc`. Findings then become its
// exceptions, and leave the exit status alone.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "ascsim/diagnostic.h"
#include "ascsim/framework.h"
#include "ascsim/tensor.h"

namespace ascsim::framework {

// It is called with no lock held, and may throw.
using Listener = std::function<void(const std::vector<Diagnostic>&)>;

// Once, before anything is launched.
void Attach(Listener listener);
bool IsAttached();

// Until Deliver, which is called only where an exception may pass.
void Hold(const std::vector<Diagnostic>& diagnostics);

bool IsDefaultStream(const void* stream);

struct TensorForm {
  DType dtype;
  Shape shape;
};

// That of the tensor for which the allocation at `start` was made, if it fills it.
std::optional<TensorForm> FormOf(const void* start);

}  // namespace ascsim::framework
