// The result in float64. ascsim checks every case against it.
#include "register/op_reference.h"

static void Reference(ascsim::op::ReferenceContext& context) {
  const std::vector<double> x = context.Values(0);
  const std::vector<double> y = context.Values(1);
  const double alpha = *context.GetAttrs()->GetFloat(0);
  double* z = context.Float64Result(0);
  for (size_t i = 0; i < x.size(); ++i) z[i] = x[i] + alpha * y[i];
}

ASCSIM_OP_REFERENCE(ScaledAdd, Reference);
