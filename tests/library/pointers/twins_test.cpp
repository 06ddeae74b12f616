// A call whose name ends in _sync does what its twin does, and then waits for all pipes. The other tests of this folder
// hold one of each pair to the manual.
#include "library/pointers/memory.h"
#include "machine/observer.h"

namespace ascsim::test {
namespace {

// Each instruction's name and footprint, and the bytes that it leaves.
class Transcript : public Observer {
 public:
  std::unique_ptr<CoreObserver> Watch(Core&) override { return std::make_unique<Scribe>(lines); }

  std::vector<std::string> lines;

 private:
  struct Scribe : CoreObserver {
    explicit Scribe(std::vector<std::string>& into) : lines(into) {}

    void After(const isa::Plan& plan) override {
      std::string& line = lines.emplace_back(plan.name());
      const bool is_barrier = plan.instruction->opcode == Opcode::kPipeBarrier;
      if (is_barrier && plan.As<ControlInstruction>().from == Pipe::kAll) line = "wait for all";
      for (const isa::Access& access : plan.accesses) {
        line += fmt::format(" {}:{}+{}", static_cast<int>(access.space), static_cast<uint32_t>(access.extent.begin),
                            access.extent.size());
        if (access.kind == isa::AccessKind::kWrite)
          line.append(reinterpret_cast<const char*>(access.extent.begin), access.extent.size());
      }
    }

    std::vector<std::string>& lines;
  };
};

struct Twins {
  const char* name;
  void (*plain)(half* gm);
  void (*waiting)(half* gm);
};
#define TWINS(name, ...)                                                                               \
  {                                                                                                    \
#name, []([[maybe_unused]] half * gm) { name(__VA_ARGS__); }, []([[maybe_unused]] half *           \
                                                                     gm) { name##_sync(__VA_ARGS__); } \
  }

template <typename T = half>
T* Digits(Space space = Space::kUb) {
  return PutTable<T>(
      2048, [](int i) { return i % 7; }, space);
}

void CheckTwins(KernelType type, std::initializer_list<Twins> pairs) {
  const std::vector<half> values = Iota<half>(2048);
  const Gm<half> gm(values);
  const auto transcribe = [&](void (*call)(half*)) {
    std::ranges::copy(values, reinterpret_cast<half*>(gm.address()));
    const auto transcript = std::make_shared<Transcript>();
    LaunchConfig config = Unchecked(Blocks(1, type));
    config.run.observers = {transcript};
    EXPECT_THAT(Launch(config, [&] { call(reinterpret_cast<half*>(gm.address())); }).diagnostics, testing::IsEmpty());
    return transcript->lines;
  };
  for (const Twins& twins : pairs) {
    SCOPED_TRACE(twins.name);
    std::vector<std::string> expected = transcribe(twins.plain);
    ASSERT_THAT(expected, testing::Contains(testing::HasSubstr("+")));
    EXPECT_NE(expected.back(), "wait for all");
    expected.emplace_back("wait for all");
    EXPECT_TRUE(transcribe(twins.waiting) == expected);
  }
}

ub_addr8_t Listed(ub_addr8_t first) {
  half* memory = Digits();
  for (size_t half_of_list = 0; half_of_list < 2; ++half_of_list) {
    half* blocks[8];
    for (size_t i = 0; i < 8; ++i) blocks[i] = memory + 16 * (8 * half_of_list + i);
    asc_set_va_reg(static_cast<ub_addr8_t>(first + half_of_list), blocks);
  }
  return first;
}

half* AfterAMask() {
  asc_set_cmp_mask(Digits());
  return Digits();
}

TEST(PointerTwins, OnAVectorCore) {
  CheckTwins(KernelType::kVector,
             {TWINS(asc_copy_gm2ub, Digits(), gm + 16, 64), TWINS(asc_copy_ub2ub, Digits(), Digits() + 16, 64),
              TWINS(asc_copy_ub2gm, gm, Digits(), 64), TWINS(asc_copy_gm2ub_align, Digits(), gm + 3, 32),
              TWINS(asc_copy_ub2gm_align, gm + 3, Digits(), 10), TWINS(asc_add, Digits(), Digits(), Digits(), 200),
              TWINS(asc_select, Digits(), AfterAMask(), Digits() + 16, 100),
              TWINS(asc_gather_datablock, Digits<uint16_t>(), Digits<uint16_t>(), PutAll<uint32_t>(8, 64), 8, 2, 1),
              TWINS(asc_brcb, Digits<uint16_t>(), Digits<uint16_t>(), 1, 16, 2),
              TWINS(asc_transpose, Digits<uint16_t>(), Digits<uint16_t>()),
              TWINS(asc_transto5hd_b8, Listed(VA0), Listed(VA2), 1, 0, 0, true, false),
              TWINS(asc_transto5hd_b16, Listed(VA0), Listed(VA2), 2, 16, 32),
              TWINS(asc_transto5hd_b32, Listed(VA0), Listed(VA2), 2, 16, 32),
              TWINS(asc_bitsort, Digits(), Digits(), Digits<uint32_t>(), 2)});
}

asc_fill_value_config TwoRuns() {
  asc_fill_value_config config;
  config.repeat = 2;
  config.blk_num = config.dst_gap = 1;
  return config;
}

int8_t* SparseWeights() {
  auto* weights = Digits<int8_t>(Space::kL0B);
  asc_copy_l12l0b_sparse(weights, Digits<int8_t>(Space::kL1), PutAll<int8_t>(128, 0, Space::kL1), 0, 1);
  return weights;
}

TEST(PointerTwins, OnACubeCore) {
  using enum Space;
  CheckTwins(
      KernelType::kCube,
      {TWINS(asc_copy_gm2l0a, Digits(kL0A), gm, 1, 2, 2, 0), TWINS(asc_copy_gm2l0b, Digits(kL0B), gm, 1, 2, 2, 0),
       TWINS(asc_copy_l12l0a, Digits(kL0A), Digits(kL1), 1, 2, 2, 0),
       TWINS(asc_copy_l12l0a_trans, Digits(kL0A), Digits(kL1), 1, 2, 2, 0, false, 0),
       TWINS(asc_copy_l12l0b_trans, Digits(kL0B), Digits(kL1), 1, 2, 2, 0, false, 0),
       TWINS(asc_fill_l0a, Digits(kL0A), half(9), TwoRuns()), TWINS(asc_fill_l0b, Digits(kL0B), half(9), TwoRuns()),
       TWINS(asc_fill_l1, Digits(kL1), half(9), TwoRuns()),
       TWINS(asc_copy_l0c2gm, gm, Digits<float>(kL0C), 16, 16, 16, 16, 0, F322F16, 0, false, false),
       TWINS(asc_copy_l0c2l1, Digits(kL1), Digits<float>(kL0C), 16, 16, 16, 16, 0, F322F16, 1, false, false),
       TWINS(asc_copy_l12gm, gm, Digits(kL1), 2, 1, 0, 1),
       TWINS(asc_copy_gm2l1_nd2nz, Digits(kL1), gm, 1, 16, 32, 0, 32, 16, 1, 0),
       TWINS(asc_copy_l12l0b_sparse, Digits<int8_t>(kL0B), Digits<int8_t>(kL1), PutAll<int8_t>(128, 0, kL1), 0, 1),
       TWINS(asc_copy_l12bt, 0, Digits<float>(kL1), 64),
       TWINS(asc_copy_l12fb, reinterpret_cast<void*>(256), Digits<uint64_t>(kL1), 64),
       TWINS(asc_mmad, Digits<float>(kL0C), Digits(kL0A), Digits(kL0B), 16, 32, 16, 0, false, false, false),
       TWINS(asc_mmad_s4, Digits<int32_t>(kL0C), Digits<uint8_t>(kL0A), Digits<uint8_t>(kL0B), 16, 64, 16, 0, false,
             false, true),
       TWINS(asc_mmad_sparse, Digits<int32_t>(kL0C), Digits<int8_t>(kL0A), SparseWeights(), 16, 64, 16, 0, false,
             true)});
}

}  // namespace
}  // namespace ascsim::test
