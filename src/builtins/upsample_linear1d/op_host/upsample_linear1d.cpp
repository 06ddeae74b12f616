// The definition of UpsampleLinear1d.
#include "../../resize/resize_host.h"
#include "register/op_def_registry.h"

namespace ops {

class UpsampleLinear1d : public OpDef {
 public:
  explicit UpsampleLinear1d(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16}).FormatList({ge::FORMAT_ND});
    Attr("output_size").AttrType(REQUIRED).ListInt();
    Attr("align_corners").AttrType(OPTIONAL).Bool(false);
    Attr("scales").AttrType(OPTIONAL).Float(0);
    SetInferShape(resize::InferShape<1>);
    AICore().SetTiling(resize::Tile<1, /*kAntialiases=*/false>).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(UpsampleLinear1d);

}  // namespace ops
