#include "documented/records.h"

namespace ascsim::test {
namespace {

using namespace AscendC;  // NOLINT(google-build-using-namespace): as kernels do.

// The position of the name that a parameter ends with.
template <typename Enum>
Enum Choice(const Call& call, const char* parameter, std::initializer_list<std::string_view> names) {
  const std::string text = call.record().params().at(parameter);
  const auto* name = std::ranges::find_if(names, [&](std::string_view x) { return text.ends_with(x); });
  EXPECT_NE(name, names.end()) << text;
  return static_cast<Enum>(name - names.begin());
}

CMPMODE CompareMode(const Call& call) { return Choice<CMPMODE>(call, "cmpMode", {"LT", "GT", "EQ", "LE", "GE", "NE"}); }

RoundMode RoundModeOf(const Call& call) {
  return Choice<RoundMode>(call, "roundMode", {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD"});
}

// `use(call, T{})`, with the type of the sources.
template <typename... Types, typename Use>
Driver Typed(Use use) {
  return InKernel([use](Call& call) { call.WithType<Types...>("src", [&](auto zero) { use(call, zero); }); });
}

template <typename Use>
Driver Numeric(Use use) {
  return Typed<half, float, int16_t, uint16_t, int32_t>(use);
}

template <typename Use>
Driver Floating(Use use) {
  return Typed<half, float>(use);
}

#define UNARY(Name)                                                                                          \
  {                                                                                                          \
#Name, Numeric([] <typename T>(Call& call, T) { Name(call.Out<T>(), call.In<T>("src"), call.Count()); }) \
  }
#define BINARY(Name)                                                             \
  {                                                                              \
#Name, Numeric([] <typename T>(Call& call, T) {                              \
      Name(call.Out<T>(), call.In<T>("src0"), call.In<T>("src1"), call.Count()); \
    })                                                                           \
  }
#define WITH_SCALAR(Name)                                                             \
  {                                                                                   \
#Name, Numeric([] <typename T>(Call& call, T) {                                   \
      Name(call.Out<T>(), call.In<T>("src"), call.Scalar<T>("scalar"), call.Count()); \
    })                                                                                \
  }
#define MIXED(Name, To, From)                                                                                          \
  {                                                                                                                    \
#Name,                                                                                                             \
        InKernel([](Call& call) { Name(call.Out<To>(), call.In<From>("src0"), call.In<From>("src1"), call.Count()); }) \
  }

void DriveCast(Call& call) {
  const auto with_type = [&](const char* operand, auto&& use) {
    call.WithType<int4b_t, int8_t, uint8_t, int16_t, int32_t, int64_t, half, bfloat16_t, float>(operand, use);
  };
  const DType from = call.record().TypeOf("src");
  const DType to = call.record().TypeOf("dst");
  // The tables name no mode, and a cast that cannot round takes only CAST_NONE.
  const bool exact = IsFloat(to) ? BitWidth(to) > BitWidth(from) : !IsFloat(from);
  const RoundMode mode = call.record()["kind"] == "boundary_table" && exact ? RoundMode::CAST_NONE : RoundModeOf(call);
  SetDeqScale(half{1});
  with_type("src", [&]<typename From>(From) {
    with_type("dst",
              [&]<typename To>(To) { Cast(call.Out<To>(), call.In<From>("src"), mode, (call.Count() + 1) / 2 * 2); });
  });
}

void DriveScalarCast(Call& call) {
  const auto x = call.Scalar<float>("src");
  if (call.record().TypeOf("dst") == DType::kBfloat16) return call.Out<bfloat16_t>().SetValue(0, ToBfloat16(x));
  switch (RoundModeOf(call)) {
    case RoundMode::CAST_ODD: return call.Out<half>().SetValue(0, ScalarCast<float, half, RoundMode::CAST_ODD>(x));
    case RoundMode::CAST_ROUND: return call.Out<int32_t>().SetValue(0, Cast<float, int32_t, RoundMode::CAST_ROUND>(x));
    case RoundMode::CAST_CEIL: return call.Out<int32_t>().SetValue(0, Cast<float, int32_t, RoundMode::CAST_CEIL>(x));
    case RoundMode::CAST_FLOOR: return call.Out<int32_t>().SetValue(0, Cast<float, int32_t, RoundMode::CAST_FLOOR>(x));
    default: return call.Out<int32_t>().SetValue(0, Cast<float, int32_t, RoundMode::CAST_RINT>(x));
  }
}

// A table's row is one comparison, and its result one bit.
void KeepComparedBits(const Call& call, const LocalTensor<uint8_t>& bits) {
  if (call.record()["kind"] == "boundary_table") bits.SetValue(0, bits.GetValue(0) & 1);
}

template <typename T>
uint32_t WholeRepeats(const Call& call) {
  return AlignUp(call.Count(), kRepeatBytes / sizeof(T));
}

void DriveSelect(Call& call) {
  const auto mode = Choice<SELMODE>(call, "selMode", {"CMPMASK_SPR", "SCALAR_MODE", "TENSOR_MODE"});
  const auto dst = call.Out<float>();
  const auto bits = call.In<uint8_t>("selMask");
  const auto x = call.In<float>("src0");
  if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE)
    return Select(dst, bits, x, call.Scalar<float>("scalar"), mode, call.Count());
  if (mode == SELMODE::VSEL_CMPMASK_SPR) return Select(dst, bits, x, call.In<float>("src1"), mode, call.Count());
  Select(dst, bits, x, call.In<float>("src1"), mode, call.Param("mask"), call.Param("repeatTime"), {1, 1, 1, 8, 8, 8});
}

void DriveCastDequant(Call& call) {
  VdeqInfo info;
  std::ranges::fill(info.vdeqScale, call.Scalar<float>("scale"));
  SetDeqScale(Ub<uint64_t>(16), info);
  CastDequant<uint8_t, int16_t, true, true, true>(call.Out<uint8_t>(), call.In<int16_t>("src"), call.Param("mask"),
                                                  call.Param("repeatTime"), {1, 1, 8, 8});
}

template <typename T>
void DriveBlockTranspose(Call& call, T) {
  const auto dst = call.Out<T>();
  const auto src = call.In<T>("src");
  LocalTensor<T> lists[2][16];
  for (uint32_t i = 0; i < 16; ++i) {
    lists[0][i] = dst[i * kBlockBytes / sizeof(T)];
    lists[1][i] = src[i * kBlockBytes / sizeof(T)];
  }
  const auto& params = call.record().params();
  TransDataTo5HD(lists[0], lists[1], {params.value("dstHighHalf", false), params.value("srcHighHalf", false), 1, 0, 0});
}

void DriveMerge(Call& call) {
  const auto runs = Ub<float>(256);
  Sort32(runs, call.In<float>("src0"), call.In<uint32_t>("src1"), call.Param("sort32RepeatTime"));
  const uint16_t lengths[] = {32, 32, 32, 32};
  MrgSort(call.Out<float>(), {runs, runs[64], runs[128], runs[192]}, {lengths, false, 15, 1});
}

// The old spellings take their mask and repeats from the record. A table's row is one block or repeat.
#define REDUCE(api, ...)                                                                    \
  {                                                                                         \
    api, Floating([]<typename T>(Call& call, T) {                                           \
      const auto dst = call.Out<T>();                                                       \
      const auto src = call.In<T>("src");                                                   \
      [[maybe_unused]] const auto work = Ub<T>(256);                                        \
      [[maybe_unused]] const int mask = call.record().params().value("mask", call.Count()); \
      [[maybe_unused]] const int repeats = call.record().params().value("repeatTime", 0);   \
      [[maybe_unused]] const bool index = call.record().params().value("calIndex", false);  \
      __VA_ARGS__;                                                                          \
    })                                                                                      \
  }

// The first source is in GM already, and the second is copied onto it.
Driver Atomic(void (*set_half)(Site), void (*set_float)(Site)) {
  return [=](const Record& record) {
    const Gm<uint8_t> sum(record.InputBytes("src0"));
    return InKernel([&](Call& call) {
      (record.TypeOf("src") == DType::kFloat16 ? set_half : set_float)(Site::Here());
      Store(sum, call.In<uint8_t>("src1"));
      SetAtomicNone();
      DataCopyPad(call.Out<uint8_t>(), sum.tensor(), DataCopyExtParams(1, sum.size(), 0, 0, 0), {});
    })(record);
  };
}

const Drivers kBasicDrivers = {
    UNARY(Abs),
    UNARY(Relu),
    UNARY(Exp),
    UNARY(Ln),
    UNARY(Sqrt),
    UNARY(Rsqrt),
    UNARY(Reciprocal),
    UNARY(Not),
    BINARY(Add),
    BINARY(Sub),
    BINARY(Mul),
    BINARY(Div),
    BINARY(Max),
    BINARY(Min),
    BINARY(And),
    BINARY(Or),
    BINARY(AddRelu),
    BINARY(SubRelu),
    BINARY(FusedMulAdd),
    BINARY(MulAddRelu),
    WITH_SCALAR(Adds),
    WITH_SCALAR(Muls),
    WITH_SCALAR(Maxs),
    WITH_SCALAR(Mins),
    WITH_SCALAR(LeakyRelu),
    WITH_SCALAR(ShiftLeft),
    WITH_SCALAR(Axpy),
    MIXED(MulAddDst, float, half),
    MIXED(MulCast, int8_t, half),
    MIXED(AddReluCast, int8_t, half),
    MIXED(SubReluCast, int8_t, half),
    {"ShiftRight", Numeric([]<typename T>(Call& call, T) {
       ShiftRight(call.Out<T>(), call.In<T>("src"), call.Scalar<T>("scalar"), call.Count(), 1, {},
                  call.record().params().at("roundEn").get<bool>());
     })},
    {"AddDeqRelu", InKernel([](Call& call) {
       SetDeqScale(call.Scalar<half>("deqScale"));
       AddDeqRelu(call.Out<half>(), call.In<int32_t>("src0"), call.In<int32_t>("src1"), call.Count());
     })},
    {"Cast", InKernel(DriveCast)},
    {"Cast (scalar; old names ScalarCast, ToBfloat16)", InKernel(DriveScalarCast)},
    {"CastDequant (old CastDeq)", InKernel(DriveCastDequant)},

    {"Compare", Numeric([]<typename T>(Call& call, T) {
       const auto bits = call.Out<uint8_t>();
       Compare(bits, call.In<T>("src0"), call.In<T>("src1"), CompareMode(call), WholeRepeats<T>(call));
       KeepComparedBits(call, bits);
     })},
    {"Compares", Numeric([]<typename T>(Call& call, T) {
       const auto bits = call.Out<uint8_t>();
       Compares(bits, call.In<T>("src0"), call.Scalar<T>("scalar"), CompareMode(call), WholeRepeats<T>(call));
       KeepComparedBits(call, bits);
     })},
    {"Compares (old CompareScalar)", InKernel([](Call& call) {
       CompareScalar(call.Out<uint8_t>(), call.In<float>("src"), call.Scalar<float>("scalar"), CompareMode(call),
                     call.Count());
     })},
    {"Compare (result in CMPMASK)", InKernel([](Call& call) {
       Compare(call.In<float>("src0"), call.In<float>("src1"), CompareMode(call), call.Param("mask"),
               {1, 1, 1, 8, 8, 8});
       GetCmpMask(call.Out<uint8_t>());
     })},
    {"Select", InKernel(DriveSelect)},

    {"GatherMask", InKernel([](Call& call) {
       uint64_t kept = 0;
       GatherMask(call.Out<float>(), call.In<float>("src0"), call.Param("src1Pattern"), false, 0, {1, 4, 8, 0}, kept);
       EXPECT_EQ(kept, call.Param("rsvdCnt"));
     })},
    {"Gather", InKernel([](Call& call) {
       Gather(call.Out<half>(), call.In<half>("src"), call.In<uint32_t>("srcOffset"), call.Param("srcBaseAddr"),
              call.Count());
     })},
    {"Gatherb", InKernel([](Call& call) {
       Gatherb(call.Out<uint16_t>(), call.In<uint16_t>("src"), call.In<uint32_t>("offset"), call.Param("repeatTime"),
               {1, 8});
     })},
    {"Brcb", InKernel([](Call& call) {
       Brcb(call.Out<half>(), call.In<half>("src"), call.Param("repeatTime"), {1, 8});
     })},
    {"Transpose", InKernel([](Call& call) { Transpose(call.Out<half>(), call.In<half>("src")); })},
    {"TransDataTo5HD", Typed<int8_t, half, int32_t>([](Call& call, auto zero) { DriveBlockTranspose(call, zero); })},
    {"Sort32", InKernel([](Call& call) {
       Sort32(call.Out<float>(), call.In<float>("src0"), call.In<uint32_t>("src1"), call.Param("repeatTime"));
     })},
    {"Sort32 then MrgSort", InKernel(DriveMerge)},

    REDUCE("ReduceMax", repeats > 0 ? ReduceMax(dst, src, work, mask, repeats, 8, index)
                                    : ReduceMax(dst, src, work, call.Count(), index)),
    REDUCE("ReduceMin", repeats > 0 ? ReduceMin(dst, src, work, mask, repeats, 8, index)
                                    : ReduceMin(dst, src, work, call.Count(), index)),
    REDUCE("ReduceSum",
           repeats > 0 ? ReduceSum(dst, src, work, mask, repeats, 8) : ReduceSum(dst, src, work, call.Count())),
    REDUCE("WholeReduceMax (new ReduceRepeat)", WholeReduceMax(dst, src, mask, repeats, 1, 1, 8)),
    REDUCE("WholeReduceMin (new ReduceRepeat)", WholeReduceMin(dst, src, mask, repeats, 1, 1, 8)),
    REDUCE("WholeReduceSum (new ReduceRepeat)", WholeReduceSum(dst, src, mask, repeats, 1, 1, 8)),
    REDUCE("BlockReduceMax (new ReduceDataBlock)", BlockReduceMax(dst, src, repeats, mask, 1, 1, 8)),
    REDUCE("BlockReduceMin (new ReduceDataBlock)", BlockReduceMin(dst, src, repeats, mask, 1, 1, 8)),
    REDUCE("BlockReduceSum (new ReduceDataBlock)", BlockReduceSum(dst, src, repeats, mask, 1, 1, 8)),
    REDUCE("ReducePairElem", ReducePairElem<ReduceType::SUM>(dst, src, mask, repeats, 1, 1, 8)),
    REDUCE("ReduceDataBlock<MAX>", ReduceDataBlock<ReduceType::MAX>(dst, src, mask, 1, 1, 1, 8)),
    REDUCE("ReduceDataBlock<MIN>", ReduceDataBlock<ReduceType::MIN>(dst, src, mask, 1, 1, 1, 8)),
    REDUCE("ReduceDataBlock<SUM>", ReduceDataBlock<ReduceType::SUM>(dst, src, mask, 1, 1, 1, 8)),
    REDUCE("ReduceRepeat<MAX>", ReduceRepeat<ReduceType::MAX>(dst, src, mask, 1, 1, 1, 8)),
    REDUCE("ReduceRepeat<MIN>", ReduceRepeat<ReduceType::MIN>(dst, src, mask, 1, 1, 1, 8)),
    REDUCE("ReduceRepeat<SUM>", ReduceRepeat<ReduceType::SUM>(dst, src, mask, 1, 1, 1, 8)),

    {"SetAtomicAdd", Atomic(SetAtomicAdd<half>, SetAtomicAdd<float>)},
    {"SetAtomicMax", Atomic(SetAtomicMax<half>, SetAtomicMax<float>)},
    {"SetAtomicMin", Atomic(SetAtomicMin<half>, SetAtomicMin<float>)},
};

}  // namespace
}  // namespace ascsim::test
