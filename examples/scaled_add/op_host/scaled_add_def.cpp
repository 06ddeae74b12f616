// The inputs, the outputs and the attributes of ScaledAdd.
#include "register/op_def_registry.h"

namespace ops {

class ScaledAdd : public OpDef {
 public:
  explicit ScaledAdd(const char* name) : OpDef(name) {
    // Each column of types is one combination.
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("alpha").AttrType(OPTIONAL).Float(1.0F);
    AICore().AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(ScaledAdd);

}  // namespace ops
