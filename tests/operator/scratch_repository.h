// A repository that a test writes, with one operator whose output shows what its tiling computed.
#pragma once

#include "base/files.h"
#include "fixtures.h"

namespace ascsim::test {

class ScratchRepository : public testing::Test {
 protected:
  ScratchRepository() {
    Write("repo/.git/HEAD", "");
    options_.cache_dir = scratch_ / "cache";
    WriteKernel();
  }

  std::filesystem::path PathOf(const std::string& name) const { return canonical(scratch_.path()) / name; }
  void Write(const std::string& name, const std::string& text) const { WriteFile(PathOf(name), text); }

  // `tiling` has `context` and the struct `plan`, and ends by giving the plan's size.
  void WriteHost(const std::string& head, const std::string& tiling, const std::string& definition = "") const {
    Write("repo/math/probe/op_host/probe.cpp", "#include \"register/op_def_registry.h\"\n" + head + R"(
struct HostPlan { int32_t value, spare[7]; };
static ge::graphStatus Tile(gert::TilingContext* context) {
  gert::TilingData& data = *context->GetRawTilingData();
  HostPlan& plan = *static_cast<HostPlan*>(data.GetData());
  size_t size = 4;
)" + tiling + R"(;
  data.SetDataSize(size);
  return context->SetBlockDim(1);
}
namespace ops {
struct Probe : OpDef {
  explicit Probe(const char* name) : OpDef(name) {
    Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32});
)" + definition + R"(;
    AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};
OP_ADD(Probe);
})");
  }

  void WriteKernel(const std::string& head = "", const std::string& value = "plan.value",
                   const std::string& inputs = "") const {
    Write("repo/math/probe/op_kernel/probe.cpp", "#include \"kernel_operator.h\"\n" + head + R"(
struct Plan { int32_t value; };
extern "C" __global__ __aicore__ void probe()" + inputs +
                                                     R"(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Plan);
  GET_TILING_DATA(plan, tiling);
  *(__gm__ int32_t*)y = )" + value + ";\n}\n");
  }

  OperatorSource Source() const { return {PathOf("repo/math/probe")}; }
  Operator Load(const OperatorSource& source) const { return Operator::Load(source, options_); }
  Operator Load() const { return Load(Source()); }

  CaseOptions Options() const {
    CaseOptions options = CaseOptions::FromEnvironment();
    options.compile = options_;
    return options;
  }

  static OperatorCall Call() { return CallText{{}, {"y=int32:1"}}.Parse(); }
  GoldenCase Golden(const Operator& op) const { return op.Run(Call(), Options()); }
  static int32_t ValueOf(const GoldenCase& golden) { return ElementsOf<int32_t>(golden.outputs.at("y"))[0]; }

  // Without compiling the kernel.
  int32_t TilingValue(const Operator& op) const {
    const std::vector<uint8_t> bytes = op.MakeCase(Call(), Options()).arguments.back().bytes;
    return *reinterpret_cast<const int32_t*>(bytes.data());
  }

  const ScratchDir scratch_;
  CompileOptions options_ = CompileOptions::FromEnvironment();
};

}  // namespace ascsim::test
