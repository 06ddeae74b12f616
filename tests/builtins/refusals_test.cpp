// A bad call of a built-in is refused with what the operator accepts.
#include <sstream>

#include "builtins/builtins.h"
#include "support/cli.h"

namespace ascsim::test {
namespace {

std::string ViewCopy(const std::string& dst, const std::string& src) {
  std::string call = "view_copy";
  for (const auto& [name, view] : {std::pair{"dst", dst}, std::pair{"src", src}}) {
    std::istringstream parts(view);
    call += std::string(" --input ") + name + "=int8:24";
    for (const char* field : {"_size", "_stride", "_storage_offset"}) {
      std::string values;
      parts >> values;
      call += std::string(" --input ") + name + field +
              "=int64:" + std::to_string(std::ranges::count(values, ',') + 1) + ":values:" + values;
    }
  }
  return call;
}

TEST(Builtins, RefuseBadCallsWithWhatTheyAccept) {
  const std::pair<std::string, const char*> refusals[] = {
      {"cast --input x=float64:4 --output y=int8", "it accepts float16, bfloat16, float32"},
      {"cast --input x=int16:4 --output y=bool", "it accepts float16, float32, int8, uint8, int32, int64"},
      {"cast --input x=int16:4", "choose with --output"},
      {"cast --input x=int8:4000000x4000000 --output y=int16", "--max-bytes"},
      {"cast --input x=int8:1000 --output y=int64 --max-bytes 5000", "--max-bytes"},
      {"dynamic_quant --input x=float32:4x64", "it accepts float16, bfloat16"},
      {"dynamic_quant --input x=float16:64", "it needs two or more axes"},
      {"dynamic_quant --input x=float16:4x0", "rows that are not empty"},
      {"dynamic_quant --input x=float16:4x64 --input smooth_scales=float16:63", "it needs [64]"},
      {"dynamic_quant --input x=float16:4x63 --output y=int4", "they need an even number"},
      {"dynamic_quant --input x=float16:4x64 --attr symmetric=1", "dst_type"},
      {"upsample_linear1d --input x=float32:4x64 --attr output_size=9", "it needs 3 axes"},
      {"upsample_linear1d --input x=float32:1x4x64", "output_size"},
      {"upsample_linear1d --input x=float32:1x4x64 --attr output_size=0", "both must be 1 to 4194304"},
      {"upsample_linear1d --input x=float32:1x4x64 --attr output_size=9 --attr scales=-1", "a scale is -1"},
      {"upsample_linear1d --input x=float32:1x40000x1 --attr output_size=4000000", "--max-bytes"},
      {"upsample_bilinear2d_aa --input x=int8:1x1x8x8 --attr output_size=4,4", "it accepts float32, float16"},
      {"upsample_bilinear2d_aa --input x=float32:1x1x8x8 --attr output_size=4", "it needs 2"},
      {"upsample_bilinear2d_aa --input x=float32:1x1x1x40000 --attr output_size=1,1", "the limit is 32768"},
      {ViewCopy("4,6 6,1 1", "4,6 6,1 0"), "the view of dst reaches outside its 24 elements"},
      {ViewCopy("4,6 6,1 0", "4,6 -6,1 17"), "the view of src reaches outside"},
      {ViewCopy("4,6 6,1 0", "4,6 9223372036854775807,1 0"), "the view of src reaches outside"},
      {ViewCopy("4,6 6,1 0", "6,4 4,1 0"), "src needs that or 1"},
      {ViewCopy("4,6 6 0", "4,6 6,1 0"), "as many of each"},
      {ViewCopy("4,-6 6,1 0", "4,6 6,1 0"), "sizes are 0 or more"},
      {ViewCopy("4,6 0,1 0", "4,6 6,1 0"), "holds an element twice"},
      {ViewCopy("3,4 3,2 0", "3,4 6,1 0"), "holds an element twice"},
      {ViewCopy("1,1,1,1,1,1,1,1,1 1,1,1,1,1,1,1,1,1 0", "1 1 0"), "at most 8"},
  };
  const ScratchDir scratch;
  for (const auto& [call, message] : refusals) {
    std::vector<std::string> arguments = {"golden", "-o", scratch / "case"};
    std::istringstream words(call);
    for (std::string word; words >> word;) arguments.push_back(word);
    const Finished finished = RunCli(arguments);
    EXPECT_EQ(finished.status, 2) << call;
    EXPECT_THAT(finished.err, testing::HasSubstr(message)) << call;
    EXPECT_FALSE(exists(scratch / "case")) << call;
  }
}

}  // namespace
}  // namespace ascsim::test
