#include "chips/chips.h"

#include "chips/library.h"
#include "isa/vector/cast.h"
#include "support/errors.h"
#include "support/kernel.h"

namespace ascsim::test {
namespace {

// Calls visit(row) for each instruction of each architecture.
template <typename Visit>
void ForEachRow(Visit&& visit) {
  for (const Architecture* core : chips::Architectures()) {
    for (size_t index = 0; index < isa::kOpcodeCount; ++index) {
      if (const isa::Support* support = core->instructions->Find(static_cast<Opcode>(index))) visit(*support);
    }
  }
}

TEST(Rows, CoverEveryOpcodeAndEveryLibraryCall) {
  std::array<bool, isa::kOpcodeCount> has_row{};
  ForEachRow([&](const isa::Support& row) { has_row[static_cast<size_t>(row.definition.opcode)] = true; });
  EXPECT_THAT(has_row, testing::Each(true));
  for (const chips::CallInfo& call : chips::Catalogue()) {
    const auto has_it = [&](const Architecture* core) { return core->library->Find(call.id) != nullptr; };
    EXPECT_TRUE(std::ranges::any_of(chips::Architectures(), has_it)) << call.name;
  }
}

TEST(Rows, GiveEvidenceForAllArithmetic) {
  ForEachRow([](const isa::Support& row) {
    const isa::Shape& shape = row.definition.shape;
    const bool computes = shape.sources > 0 || shape.form == isa::Form::kReduction || shape.form == isa::Form::kProduct;
    if (!computes) return;
    EXPECT_FALSE(row.signatures.empty()) << row.definition.name;
    for (const isa::Signature& signature : row.signatures)
      EXPECT_NE(signature.evidence, nullptr) << row.definition.name;
  });
}

TEST(Rows, AreAssumedWhereNothingFixesTheBits) {
  using enum DType;
  const auto label = [](Opcode opcode, DType type) { return chips::EvidenceOf(opcode, type, type).label; };
  EXPECT_EQ(label(Opcode::kAdd, kFloat16), Evidence::kDocumented);
  EXPECT_EQ(label(Opcode::kDiv, kFloat32), Evidence::kMeasured);
  EXPECT_EQ(label(Opcode::kDiv, kFloat16), Evidence::kAssumed);
  EXPECT_EQ(label(Opcode::kReciprocal, kFloat16), Evidence::kMeasured);
  EXPECT_EQ(label(Opcode::kExp, kFloat32), Evidence::kAssumed);
  const auto label_with_scale = [](uint16_t scale) {
    const isa::Variant variant = isa::VariantOf({kInt32, kFloat16}, {.deq_scale = scale});
    return chips::EvidenceOf(Opcode::kCast, kInt32, kFloat16, variant).label;
  };
  EXPECT_EQ(label_with_scale(0x3C00), Evidence::kDocumented);
  EXPECT_EQ(label_with_scale(0x3555), Evidence::kAssumed);
}

TEST(Chips, AreFoundByNameFamilyOrTarget) {
  EXPECT_EQ(KnownSocs().front().name, kDefaultSoc);
  for (const Soc& soc : KnownSocs()) EXPECT_EQ(&FindSoc(soc.name), &soc);
  for (const char* name : {"ascend910b", "dav-2201", "a2"}) EXPECT_EQ(FindSoc(name).name, "Ascend910B1");
  for (const char* name : {"ascend910_93", "A3"}) EXPECT_EQ(FindSoc(name).name, "Ascend910_9391");
  EXPECT_EQ(FindSoc("dav-3510").name, "Ascend950");
  EXPECT_THAT(ErrorOf([] { FindSoc("Ascend310P3"); }), testing::HasSubstr("Ascend910_9362"));
}

TEST(Chips, AtlasA3ComputesAsA2) {
  const Gm<half> x(Iota<half>(16, 1));
  const Gm<half> y(16);
  LaunchConfig config = Blocks(1);
  config.soc = FindSoc("Ascend910_9382");
  const LaunchResult result = Launch(config, [&] {
    const auto values = Load(x);
    AscendC::Reciprocal(values, values, 16);
    Store(y, values);
  });
  EXPECT_THAT(result.diagnostics, testing::IsEmpty());
  EXPECT_EQ(Bits(y.values())[0], 0x3BFCU);  // 0.998046875
  EXPECT_EQ(config.soc.config_name, "ascend910_93");
}

}  // namespace
}  // namespace ascsim::test
