// The shape of the output.
#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  OP_CHECK_IF(x != *context->GetInputShape(1), OP_LOGE(context, "x and y need the same shape"),
              return ge::GRAPH_FAILED);
  *context->GetOutputShape(0) = x;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(ScaledAdd).InferShape(InferShape);

}  // namespace ops
