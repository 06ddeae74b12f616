#include "determinism/pinned.h"

namespace ascsim::test {
namespace {

using AscendC::RoundMode;

constexpr uint32_t kBlocks = 4;
constexpr uint32_t kCount = 1000;  // For each block. It leaves a part of a repeat, and of a host vector.
constexpr size_t kSlotBytes = kCount * 8;

// One block's random operands, and a slot of the output for each result.
class Bench {
 public:
  Bench(const Gm<uint64_t>& input, uint8_t* output, uint32_t slots)
      : operands_(Load(input)), next_(output + AscendC::GetBlockIdx() * slots * kSlotBytes) {}

  template <typename T>
  AscendC::LocalTensor<T> Operand(int which = 0) const {
    return operands_[(AscendC::GetBlockIdx() + which) * kCount].ReinterpretCast<T>();
  }

  template <typename T>
  AscendC::LocalTensor<T> Result() const {
    return result_.ReinterpretCast<T>();
  }

  void Keep(uint32_t bytes) {
    AscendC::GlobalTensor<uint8_t> slot;
    slot.SetGlobalBuffer(std::exchange(next_, next_ + kSlotBytes));
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(slot, Result<uint8_t>(), AscendC::DataCopyExtParams(1, bytes, 0, 0, 0));
    AscendC::PipeBarrier<PIPE_ALL>();
  }

  template <typename From, typename To>
  void Cast(std::initializer_list<RoundMode> modes) {
    for (const RoundMode mode : modes) {
      AscendC::Cast(Result<To>(), Operand<From>(), mode, kCount);
      Keep(kCount * sizeof(To));
    }
  }

  template <typename T>
  void Arithmetic() {
    const auto x = Operand<T>(0);
    const auto y = Operand<T>(1);
    const auto z = Result<T>();
    const std::function<void()> steps[] = {
        [&] { AscendC::Add(z, x, y, kCount); }, [&] { AscendC::Sub(z, x, y, kCount); },
        [&] { AscendC::Mul(z, x, y, kCount); }, [&] { AscendC::Div(z, x, y, kCount); },
        [&] { AscendC::Max(z, x, y, kCount); }, [&] { AscendC::Min(z, x, y, kCount); },
        [&] { AscendC::Relu(z, x, kCount); },   [&] { AscendC::Exp(z, x, kCount); },
        [&] { AscendC::Ln(z, x, kCount); },     [&] { AscendC::Sqrt(z, x, kCount); },
        [&] { AscendC::Rsqrt(z, x, kCount); },  [&] { AscendC::Reciprocal(z, x, kCount); }};
    for (const auto& step : steps) {
      step();
      Keep(kCount * sizeof(T));
    }
  }

 private:
  AscendC::LocalTensor<uint64_t> operands_;
  AscendC::LocalTensor<uint64_t> result_ = Ub<uint64_t>(kCount);
  uint8_t* next_;
};

void ExpectBench(const char* hash, uint32_t slots, void (*work)(Bench&)) {
  const Gm<uint64_t> input(RandomBits<uint64_t>((kBlocks + 1) * kCount, 1));
  ExpectPinnedHash(hash, Blocks(kBlocks), kBlocks * slots * kSlotBytes, [&](uint8_t* output) {
    Bench bench(input, output, slots);
    work(bench);
  });
}

TEST(Determinism, OfCasts) {
  ExpectBench("e8e9c3ec7bfdad62ab838060d1d35d59", 48, [](Bench& bench) {
    const auto modes = {RoundMode::CAST_RINT, RoundMode::CAST_FLOOR, RoundMode::CAST_CEIL, RoundMode::CAST_ROUND,
                        RoundMode::CAST_TRUNC};
    bench.Cast<float, half>(modes);
    bench.Cast<float, half>({RoundMode::CAST_ODD});
    bench.Cast<float, bfloat16_t>(modes);
    bench.Cast<float, float>(modes);
    bench.Cast<float, int32_t>(modes);
    bench.Cast<float, int64_t>(modes);
    bench.Cast<half, int8_t>(modes);
    bench.Cast<int16_t, half>(modes);
    bench.Cast<int32_t, float>(modes);
    bench.Cast<int64_t, float>(modes);
    bench.Cast<half, float>({RoundMode::CAST_NONE});
    bench.Cast<int64_t, int32_t>({RoundMode::CAST_NONE});
  });
}

TEST(Determinism, OfArithmetic) {
  ExpectBench("8003f5410c1f2b1147f97a0a4c502214", 24, [](Bench& bench) {
    bench.Arithmetic<half>();
    bench.Arithmetic<float>();
  });
}

// Each addition rounds, so any change in the order of the cores changes the hash.
TEST(Determinism, OfSumsAndAtomicAdds) {
  const Gm<int32_t> input(RandomBits<int32_t>(16 * kCount, 2));
  ExpectPinnedHash("dbe0e0ff913b8a4bb0dfb332fc51fa0d", Blocks(16), kCount * sizeof(float), [&](uint8_t* output) {
    const auto values = Ub<float>(kCount);
    const auto work = Ub<float>(kCount);
    AscendC::Cast(values, Load(input)[AscendC::GetBlockIdx() * kCount], RoundMode::CAST_RINT, kCount);
    AscendC::GlobalTensor<float> total;
    total.SetGlobalBuffer(reinterpret_cast<float*>(output));
    AscendC::SetAtomicAdd<float>();
    for (int round = 0; round < 3; ++round) {
      AscendC::ReduceSum(values[8 * round], values, work, kCount);
      AscendC::PipeBarrier<PIPE_ALL>();
      AscendC::DataCopy(total, values, kCount);
      AscendC::SyncAll();
    }
    AscendC::SetAtomicNone();
  });
}

}  // namespace
}  // namespace ascsim::test
