#include "register/op_reference.h"

static void Reference(ascsim::op::ReferenceContext& context) {
  const std::vector<double> x = context.Values(0);
  const std::vector<double> bias = context.Values(1);
  double* y = context.Float64Result(0);
  for (size_t i = 0; i < x.size(); ++i) {
    y[i] = x[i] * *context.GetAttrs()->GetFloat(0) + (bias.empty() ? 0 : bias[i % bias.size()]);
  }
}

ASCSIM_OP_REFERENCE(Affine, Reference);
