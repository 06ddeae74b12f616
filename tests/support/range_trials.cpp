#include "support/range_trials.h"

#include "ascsim/generate.h"
#include "base/fail.h"
#include "base/files.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

Case TrialCase(const char* entry, std::vector<CaseInput> inputs, std::vector<CaseOutput> outputs, uint32_t tiles,
               Fault fault) {
  Case setup{.kernel = {{.files = {SourceDir() / "tests/support/kernels/range_trials.cpp"}}, entry},
             .blocks = 8,
             .inputs = std::move(inputs),
             .outputs = std::move(outputs)};
  for (const CaseInput& input : setup.inputs) setup.arguments.push_back(Argument::OfTensor(input.name));
  for (const CaseOutput& output : setup.outputs) {
    if (output.in_place.empty()) setup.arguments.push_back(Argument::OfTensor(output.name));
  }
  setup.arguments.push_back(Argument::OfScalar(std::to_string(tiles)));
  setup.arguments.push_back(Argument::OfScalar(std::to_string(static_cast<int>(fault))));
  return setup;
}

Tensor Values(DType type, const Shape& shape, uint64_t seed, const char* name) {
  return Generate(seed % 2 == 0 ? "normal" : "uniform:-4,4", type, shape, seed, name);
}

RangeTrial OfRows(const char* entry, DType result) {
  return {entry, [=](uint32_t tiles, uint64_t seed, Fault fault) {
            const Shape shape = {8 * int64_t{tiles}, 1024};
            return TrialCase(entry, {{"x", Values(DType::kFloat32, shape, seed, "x")}}, {{"y", result, shape}}, tiles,
                             fault);
          }};
}

Case TopK(uint32_t tiles, uint64_t seed, Fault fault) {
  const Shape shape = {64 * int64_t{tiles}, 32};
  return TrialCase("top_k", {{"x", Values(DType::kFloat32, {shape[0], 128}, seed, "x")}},
                   {{"y", DType::kFloat32, shape}, {"places", DType::kUint32, shape}}, tiles, fault);
}

Case SplitK(uint32_t tiles, uint64_t seed, Fault fault) {
  const Shape shape = {64, 64 * int64_t{tiles}};
  return TrialCase("split_k",
                   {{"a", Values(DType::kFloat16, {64, 2048}, seed, "a")},
                    {"b", Values(DType::kFloat16, {shape[1], 2048}, seed, "b")},
                    {"c", Tensor(DType::kFloat32, shape)}},
                   {{"c", DType::kFloat32, shape, "c"}}, tiles, fault);
}

std::filesystem::path AttentionSource() { return SharedDir() / "failing/attention/fa.cpp"; }

Case Attention(uint32_t tiles, uint64_t seed, Fault fault) {
  std::string text = ReadFile(AttentionSource());
  const auto replace = [&](Fault planted, std::string_view part, std::string_view with) {
    if (planted == fault) text.replace(text.rfind(part), part.size(), with);
  };
  replace(Fault::kRounding, "CAST_RINT", "CAST_TRUNC");
  replace(Fault::kConstant, "0.125f", "0.125f * (1 + 0x1p-10f)");
  replace(Fault::kDroppedTail, "WholeReduceSum(t, s, 64,", "WholeReduceSum(t, s, j + 1 < tiles ? 64 : 63,");
  const int bug = fault == Fault::kHalfAccumulator ? 3 : fault == Fault::kReciprocal ? 4 : 0;
  const Shape rows = {64 * int64_t{tiles}, 64};
  Case setup{.kernel = {{.files = {"fa.cpp"}, .defines = {fmt::format("BUG={}", bug)}, .tree = {{"fa.cpp", text}}}},
             .blocks = tiles};
  for (const char* name : {"q", "k", "v"}) {
    setup.inputs.push_back(
        {name, Generate("normal", DType::kFloat16, *name == 'q' ? rows : Shape{512, 64}, seed, name)});
    setup.arguments.push_back(Argument::OfTensor(name));
  }
  setup.outputs = {{"o", DType::kFloat16, rows}};
  setup.arguments.insert(setup.arguments.end(),
                         {Argument::OfTensor("o"), Argument::OfWorkspace(17 << 20), Argument::OfScalar("8")});
  return setup;
}

}  // namespace

std::vector<RangeTrial> RangeTrials() {
  std::vector<RangeTrial> trials = {OfRows("softmax", DType::kFloat32),
                                    OfRows("rms_norm", DType::kFloat16),
                                    OfRows("silu_to_int8", DType::kInt8),
                                    {"top_k", TopK},
                                    {"split_k", SplitK}};
  if (exists(AttentionSource())) trials.push_back({"attention", Attention});
  return trials;
}

}  // namespace ascsim::test
