// The faults of a vector function, each with its twin, directly and as instructions.
#include "isa/registers/testing.h"
#include "observers/check/twins.h"

namespace ascsim::test {
namespace {

using AscendC::HardEvent;
using Floats = Reg::RegTensor<float>;
using Reg::MemType;

class RegisterChecks : public testing::TestWithParam<bool> {
 protected:
  // The kernel gets 256 floats that are defined.
  void ExpectFault(Code code, Severity severity, const std::string& text,
                   const std::function<void(float*, bool)>& function) {
    ExpectOnlyWhenFaulty(code, severity, text, On950(GetParam()), [&](bool fixed) {
      float* const ub = Pointer(Load(x_));
      // The first turn teaches the direct path every kind of call.
      for (const bool is_fixed : {true, fixed}) {
        __VEC_SCOPE__ { function(ub, is_fixed); }
      }
    });
  }

  // Which bytes of its output the kernel leaves undefined. It gets 100 floats in a buffer of 104, and room for 128.
  std::vector<ByteRange> UndefinedResults(const std::function<void(float* x, float* y)>& function) {
    const Gm<float> x(Iota<float>(100));
    const Gm<float> y(std::vector<float>(128), "y");
    const LaunchResult result = Launch(On950(GetParam()), [&] {
      float* const input = Pointer(Load(x));
      const AscendC::LocalTensor<float> output = Load(y);
      for (int turn = 0; turn < 2; ++turn) {
        __VEC_SCOPE__ { function(input, Pointer(output)); }
      }
      Store(y, output);
    });
    EXPECT_THAT(result.diagnostics, testing::IsEmpty());
    return UndefinedIn(y);
  }

  static float* Pointer(const AscendC::LocalTensor<float>& tensor) {
    return reinterpret_cast<float*>(tensor.GetPhyAddr());
  }

  const Gm<float> x_{Iota<float>(256)};
};

MATCHER_P2(IsRange, begin, end, "") {
  return arg.begin == static_cast<uint64_t>(begin) && arg.end == static_cast<uint64_t>(end);
}

TEST_P(RegisterChecks, ALoadAfterAStoreNeedsABarrier) {
  ExpectFault(Code::kPipeRace, kError, "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>", [](float* ub, bool fixed) {
    Floats x, y;
    Reg::LoadAlign(x, ub);
    for (int i = 1; i < 3; ++i) NOTED(Reg::StoreAlign(ub + 64 * i, x, Reg::CreateMask<float>()));
    fixed ? Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()
          : Reg::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
    BLAMED(Reg::LoadAlign<float, Reg::LoadDist::DIST_BRC_B32>(y, ub + 191));
  });
}

TEST_P(RegisterChecks, OneRegisterKeepsItsOwnAccessesInOrder) {
  ExpectFault(Code::kPipeRace, kError, "from another register", [](float* ub, bool fixed) {
    Floats x, y;
    Reg::LoadAlign(x, ub);
    NOTED(Reg::StoreAlign(ub, x, Reg::CreateMask<float>()));
    BLAMED(Reg::LoadAlign(fixed ? x : y, ub));
  });
}

TEST_P(RegisterChecks, AGatherIsJudgedLaneByLane) {
  ExpectFault(Code::kPipeRace, kError, "Reg::Gather reads bytes [20, 24)", [](float* ub, bool fixed) {
    Floats x, y;
    Reg::RegTensor<int32_t> indices;
    const Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::LoadAlign(x, ub);
    NOTED(Reg::StoreAlign<float, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(ub + 5, x, all));
    Reg::Arange(indices, 0);
    Reg::Muls(indices, indices, fixed ? 2 : 1, all);
    BLAMED(Reg::Gather(y, ub, indices, all));
  });
}

TEST_P(RegisterChecks, AStoreOverAnotherRegistersIsAWarning) {
  ExpectFault(Code::kPipeRace, kWarning, "MemType::VEC_STORE>()", [](float* ub, bool fixed) {
    Floats x, y;
    Reg::LoadAlign(x, ub);
    Reg::LoadAlign(y, ub);
    NOTED(Reg::StoreAlign(ub + 64, x, Reg::CreateMask<float>()));
    if (fixed) Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>();
    BLAMED(Reg::StoreAlign(ub + 120, y, Reg::CreateMask<float>()));
  });
}

// The defined bytes end in the middle of a lane.
TEST_P(RegisterChecks, MovesLogicAndShiftsFollowEachByteOfALane) {
  const auto undefined_after_shift = [&](int16_t distance) {
    return UndefinedResults([&](float*, float* y) {
      auto* bytes = reinterpret_cast<uint8_t*>(Pointer(Ub<float>(64)));
      Reg::RegTensor<uint8_t> one;
      Reg::Duplicate(one, 1);
      uint32_t count = 17;
      Reg::StoreAlign(bytes, one, Reg::UpdateMask<uint8_t>(count));
      Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
      Reg::RegTensor<uint16_t> pairs;
      const Reg::MaskReg mask = Reg::UpdateMask<uint16_t>(count = 10);
      Reg::LoadAlign(pairs, reinterpret_cast<uint16_t*>(bytes));
      Reg::ShiftRights(pairs, pairs, distance, mask);
      Reg::Select(pairs, pairs, pairs, mask);
      Reg::StoreAlign(reinterpret_cast<uint16_t*>(y), pairs, mask);
    });
  };
  EXPECT_THAT(undefined_after_shift(4), testing::ElementsAre(IsRange(17, 20)));
  EXPECT_THAT(undefined_after_shift(8), testing::ElementsAre(IsRange(16, 17), IsRange(18, 20)));
}

void CopyRegister(float* from, float* to) {
  Floats x, y;
  Reg::LoadAlign(y, from);
  Reg::Move(x, y);
  Reg::StoreAlign(to, x, Reg::CreateMask<float>());
}

TEST_P(RegisterChecks, AFunctionHasEndedWhenTheNextBeginsHoweverItIsCalled) {
  const Gm<float> y(256);
  const LaunchResult result = Launch(On950(GetParam()), [&] {
    const AscendC::LocalTensor<float> local = Load(x_);
    asc_vf_call<CopyRegister>(Pointer(local), Pointer(local) + 64);
    CopyRegister(Pointer(local) + 64, Pointer(local) + 128);
    AscendC::VF_CALL<CopyRegister>(Pointer(local) + 128, Pointer(local) + 192);
    Store(y, local);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_EQ(y.values()[255], 63);
}

TEST_P(RegisterChecks, AnUnalignedLoadNeedsItsPre) {
  for (const bool jumps : {false, true}) {
    ExpectFault(Code::kUninitialized, kError, jumps ? "holds another block" : "nothing has filled",
                [&](float* ub, bool fixed) {
                  Floats x;
                  Reg::UnalignReg carry;
                  if (jumps) Reg::LoadUnAlignPre(carry, ub + 1);
                  if (fixed) Reg::LoadUnAlignPre(carry, ub + 9);
                  BLAMED(Reg::LoadUnAlign(x, carry, ub + 9));
                });
  }
}

TEST_P(RegisterChecks, AnUnalignedStoreNeedsItsPost) {
  ExpectFault(Code::kLeftoverState, kError, "the last 12 bytes", [](float* ub, bool fixed) {
    Floats x;
    Reg::UnalignReg carry;
    Reg::Duplicate(x, 1);
    BLAMED(Reg::StoreUnAlign(ub, x, carry, 11));
    if (fixed) Reg::StoreUnAlignPost(ub, carry, 0);
  });
  ExpectFault(Code::kBadArgument, kError, "holds bytes [32, 44), which are lost", [](float* ub, bool fixed) {
    Floats x;
    Reg::UnalignReg carry;
    Reg::Duplicate(x, 1);
    NOTED(Reg::StoreUnAlign(ub, x, carry, 11));
    if (fixed) Reg::StoreUnAlignPost(ub, carry, 0);
    ub += 20;
    BLAMED(Reg::StoreUnAlign(ub, x, carry, 11));
    Reg::StoreUnAlignPost(ub, carry, 0);
  });
}

TEST_P(RegisterChecks, AStoreStaysInItsBufferAndOnItsBlocks) {
  ExpectFault(Code::kOutOfBounds, kError, "of a 1024-byte buffer", [](float* ub, bool fixed) {
    Floats x;
    uint32_t count = fixed ? 8 : 9;
    Reg::Duplicate(x, 1);
    BLAMED(Reg::StoreAlign(ub + 248, x, Reg::UpdateMask<float>(count)));
  });
  ExpectFault(Code::kMisaligned, kError, "not a multiple of 32", [](float* ub, bool fixed) {
    Floats x;
    BLAMED(Reg::LoadAlign(x, ub + (fixed ? 8 : 4)));
  });
}

TEST_P(RegisterChecks, AFunctionRacesWithCopiesLikeAnyVectorCall) {
  const Gm<float> y(256);
  for (const bool on_input : {true, false}) {
    ExpectOnlyWhenFaulty(Code::kPipeRace, kError, on_input ? "MTE2_V" : "V_MTE3", On950(GetParam()), [&](bool fixed) {
      const AscendC::LocalTensor<float> input = Ub<float>(256);
      const AscendC::LocalTensor<float> output = Ub<float>(256);
      AscendC::DataCopy(input, x_.tensor(), 256);
      if (fixed || !on_input) Sync<HardEvent::MTE2_V>();
      __VEC_SCOPE__ {
        Floats x;
        for (int i = 0; i < 256; i += 64) {
          BLAMED(Reg::LoadAlign(x, Pointer(input) + i));
          Reg::StoreAlign(Pointer(output) + i, x, Reg::CreateMask<float>());
        }
      }
      if (fixed || on_input) Sync<HardEvent::V_MTE3>();
      on_input ? AscendC::DataCopy(y.tensor(), output, 256) : BLAMED(AscendC::DataCopy(y.tensor(), output, 256));
    });
  }
}

TEST(ReservedUb, TakesATensorWithAWarningButNoStrayWrite) {
  constexpr uint32_t kOffered = 248 * 1024;
  ExpectOnlyWhenFaulty(
      Code::kOutOfMemory, kWarning, "the compiler keeps the bytes from 253952 on", On950(), [](bool fixed) {
        AscendC::Duplicate(
            BLAMED(AscendC::LocalTensor<float>(AscendC::TPosition::VECCALC, kOffered - 256, fixed ? 64 : 72)), 1.0F,
            64);
      });
  ExpectOnlyWhenFaulty(
      Code::kOutOfBounds, kError, "the compiler keeps the bytes from 253952 on", On950(), [](bool fixed) {
        const Operand place = OperandAt(kOffered - 256, DType::kFloat32, Space::kUb);
        Issue(VectorInstruction{{Opcode::kDuplicate, BLAMED(Site::Here())}, Lanes::Count(fixed ? 64 : 72), place});
      });
  EXPECT_THAT(Launch(On950(), [] { Ub<uint8_t>(kOffered + 1); }).diagnostics,
              testing::ElementsAre(IsFatal(Code::kOutOfMemory, "UB")));
}

TEST_P(RegisterChecks, TheLastLoadMayRunIntoABufferThatIsBeingFilledOrPastUb) {
  const Gm<float> y(8);
  const LaunchResult result = Launch(On950(GetParam()), [&] {
    const AscendC::LocalTensor<float> ping(AscendC::TPosition::VECCALC, 248 * 1024 - 64, 8);
    const AscendC::LocalTensor<float> pong(AscendC::TPosition::VECCALC, 248 * 1024 - 32, 8);
    AscendC::DataCopy(ping, x_.tensor(), 8);
    Sync<HardEvent::MTE2_V>();
    AscendC::DataCopy(pong, x_.tensor(), 8);
    __VEC_SCOPE__ {
      Floats x;
      Reg::LoadAlign(x, Pointer(ping));
      Reg::Adds(x, x, 1, Reg::CreateMask<float>());
      Reg::StoreAlign(Pointer(ping), x, Reg::CreateMask<float, Reg::MaskPattern::VL8>());
    }
    Store(y, ping);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_EQ(y.values(), Iota<float>(8, 1));
  EXPECT_THAT(UndefinedIn(y), testing::IsEmpty());
}

TEST_P(RegisterChecks, OnlyUndefinedLanesThatReachAResultCount) {
  const auto doubled = [](uint32_t computed, uint32_t stored) {
    return [=](float* x, float* y) {
      uint32_t to_compute = computed;
      uint32_t to_store = stored;
      for (int i = 0; i < 128; i += 64) {
        Floats values;
        Reg::LoadAlign(values, x + i);
        Reg::Add(values, values, values, Reg::UpdateMask<float>(to_compute));
        Reg::StoreAlign(y + i, values, Reg::UpdateMask<float>(to_store));
      }
    };
  };
  EXPECT_THAT(UndefinedResults(doubled(100, 128)), testing::IsEmpty());
  EXPECT_THAT(UndefinedResults(doubled(128, 100)), testing::IsEmpty());
  // The lanes from 104 on hold the next buffer's values, which are defined but are not this input's.
  EXPECT_THAT(UndefinedResults(doubled(110, 128)), testing::ElementsAre(IsRange(416, 440)));
}

TEST_P(RegisterChecks, AnUnwrittenRegisterAndAMaskOfUndefinedLanesAreUndefined) {
  EXPECT_THAT(UndefinedResults([](float* x, float* y) {
                Floats values, sums;
                Reg::LoadAlign(values, x);
                Reg::MulAddDst(sums, values, values, Reg::CreateMask<float, Reg::MaskPattern::VL2>());
                Reg::StoreAlign(y, sums, Reg::CreateMask<float>());
              }),
              testing::ElementsAre(IsRange(0, 8)));
  EXPECT_THAT(UndefinedResults([](float* x, float* y) {
                Floats first, last;
                Reg::MaskReg is_large;
                Reg::LoadAlign(first, x);
                Reg::LoadAlign(last, x + 64);
                Reg::Compares<float, AscendC::CMPMODE::GT>(is_large, last, 80, Reg::CreateMask<float>());
                Reg::Select(first, first, first, is_large);
                Reg::StoreAlign(y, first, Reg::CreateMask<float>());
              }),
              testing::ElementsAre(IsRange(4 * 40, 256)));
}

INSTANTIATE_TEST_SUITE_P(Paths, RegisterChecks, testing::Bool());

TEST(RegisterFaults, WhatCannotRunIsNamed) {
  const auto expect = [](Code code, const char* text, const std::function<void(float*)>& function,
                         const LaunchConfig& config = On950()) {
    const auto kernel = [&] { function(reinterpret_cast<float*>(Ub<float>(64).GetPhyAddr())); };
    EXPECT_THAT(Launch(config, kernel).diagnostics, testing::ElementsAre(IsFatal(code, text)));
  };
  expect(
      Code::kBadArgument, "Ascend910B1 has no vector registers", [](float* ub) { CopyRegister(ub, ub); }, Blocks(1));
  expect(
      Code::kOutOfBounds, "of UB, which has", [](float* ub) { CopyRegister(ub + (1 << 20), ub); }, On950(true, false));
  expect(
      Code::kOutOfBounds, "of UB, which has", [](float* ub) { CopyRegister(ub, ub + 256 * 256 - 8); },
      On950(true, false));
  expect(Code::kOutOfMemory, "registers and masks exist at once",
         [](float*) { [[maybe_unused]] const Floats many[1000]; });
  expect(Code::kBadArgument, "the RegLayout names no element", [](float*) {
    Floats wide;
    Reg::Cast(wide, Reg::RegTensor<half>(), Reg::CreateMask<half>());
  });
}

}  // namespace
}  // namespace ascsim::test
