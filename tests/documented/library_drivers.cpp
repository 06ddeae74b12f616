#include "documented/records.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.

template <typename Use>
Driver OfHalfOrFloat(Use use) {
  return InKernel([use](Call& call) { call.WithType<half, float>("src", [&](auto zero) { use(call, zero); }); });
}

#define FUNCTION(Name, ...)                                                                    \
  {                                                                                            \
#Name, OfHalfOrFloat([] <typename T>(Call& call, T) { Name(call.Out<T>(), __VA_ARGS__); }) \
  }
#define OF_ONE(Name) FUNCTION(Name, call.In<T>("src"), call.Count())
#define OF_ROWS(Name)                                                                                 \
  {                                                                                                   \
#Name " (high-level)", InKernel([](Call& call) {                                                  \
      const std::vector<uint32_t> shape = call.record().params().at("shape");                         \
      Name<float, Pattern::Reduce::AR>(call.Out<float>(), call.In<float>("src"), shape.data(), true); \
    })                                                                                                \
  }

const Drivers kLibraryDrivers = {
    OF_ONE(Ceil),
    OF_ONE(Floor),
    OF_ONE(Trunc),
    OF_ONE(Round),
    OF_ONE(Frac),
    OF_ONE(Sign),
    OF_ONE(Log),
    OF_ONE(Log2),
    OF_ONE(Log10),
    OF_ONE(FasterGelu),
    OF_ONE(Erf),
    FUNCTION(Swish, call.In<T>("src"), call.Count(), call.Scalar<T>("scalar")),
    FUNCTION(Power, call.In<T>("src0"), call.In<T>("src1"), call.Count()),
    FUNCTION(SwiGLU, call.In<T>("src0"), call.In<T>("src1"), call.Scalar<float>("scalar"), call.Count()),
    OF_ROWS(ReduceSum),
    OF_ROWS(ReduceMean),
    OF_ROWS(ReduceProd),
    OF_ROWS(ReduceMax),
    OF_ROWS(ReduceMin),
    {"AscendQuant", InKernel([](Call& call) {
       AscendQuant(call.Out<int8_t>(), call.In<half>("src"), call.Scalar<float>("scale"), call.Scalar<float>("offset"),
                   call.Count());
     })},
    {"AscendDequant", InKernel([](Call& call) {
       const auto size = [&](const char* name) -> uint32_t { return call.Param(name); };
       AscendDequant(call.Out<float>(), call.In<int32_t>("src"), call.In<float>("deqScale"),
                     {size("m"), size("n"), size("calCount")});
     })},
};

#undef OF_ROWS
#undef OF_ONE
#undef FUNCTION

}  // namespace
}  // namespace ascsim::test
