// The definition of UpsampleBilinear2dAA.
#include "../../resize/resize_host.h"
#include "register/op_def_registry.h"

namespace ops {

class UpsampleBilinear2dAA : public OpDef {
 public:
  explicit UpsampleBilinear2dAA(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Attr("output_size").AttrType(REQUIRED).ListInt();
    Attr("align_corners").AttrType(OPTIONAL).Bool(false);
    Attr("scales_h").AttrType(OPTIONAL).Float(0);
    Attr("scales_w").AttrType(OPTIONAL).Float(0);
    SetInferShape(resize::InferShape<2>);
    AICore().SetTiling(resize::Tile<2, /*kAntialiases=*/true>).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(UpsampleBilinear2dAA);

}  // namespace ops
