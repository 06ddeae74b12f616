// The vendor's own sources, run on ascsim's built-in operations, gave the results that these hashes stand for.
#include <gtest/gtest.h>

#include <map>

#include "base/hash.h"
#include "library/simt_math/device.h"

// After the names of the namespaces
#include "library/simt_math/cases.h"

namespace ascsim::test {
namespace {

constexpr size_t kSeededOperands = 4096;

// Of all cases of a family, in their order.
const std::map<std::string_view, std::string> kPinned = {
    {"16-bit functions", "c0a5c763396468c9257350e43a3362fb"},
    {"16-bit parts", "ed937b48874395454cb338b0b30da146"},
    {"8-bit floats", "795bef68b7d69a76d99c86698c2df157"},
    {"Bessel", "b432aee7081163ba7543806548a46711"},
    {"Simt::Cast", "05e2000b04319c7baff40cf34d05d173"},
    {"between floats", "81ad2f7db8793afde93a4da18c492ced"},
    {"circular", "bc9cf42a6677fd3971bc09cdc4e9b67a"},
    {"error functions", "66fbb8d581b1e912e0e2474ce6d2c983"},
    {"from integers", "6f539c5ae7ce2ab20b94f456f6e6e979"},
    {"gamma", "5bc970c2101011cdd363c33186f61515"},
    {"hyperbolic", "1da555eb48d6bbec75048075f05f1d60"},
    {"integers", "3bc65a30d4ff856ea99fb81599036999"},
    {"inverse circular", "7d02263b741cb1a77b839e51a8b5c620"},
    {"parts", "0e3f555ccb23419dfe5d26c2ce90ac19"},
    {"powers", "4df8169ecc6646f88a9f98a4ca9a883f"},
    {"remainders", "5c85d5371c73011cab0e0a6b872c5cef"},
    {"roots", "d294888d8c8f6427b9384473cfeb6bd3"},
    {"to whole numbers", "7d415c88b93d51154463d61dbb9a2611"},
    {"whole numbers", "dca9c3ebb46be3f438652c1a848078ea"},
};

TEST(SimtMath, EachFamilyGivesTheBitsOfTheVendorsSource) {
  std::map<std::string_view, Hasher> hashers;
  std::map<std::string_view, std::vector<Operands>> operands;
  for (const SimtCase& call : SimtCases()) {
    std::vector<Operands>& all = operands[call.operands];
    if (all.empty()) all = SimtOperands(call.operands, kSeededOperands);
    std::vector<uint64_t> results(all.size());
    const auto run = [&] {
      for (size_t i = 0; i < all.size(); ++i) results[i] = call.run(all[i]);
    };
    ASSERT_TRUE(RunAsThread(run).completed()) << call.name;
    hashers[call.family].Add(results.data(), results.size() * sizeof(uint64_t));
  }
  std::map<std::string_view, std::string> hashes;
  for (const auto& [family, hasher] : hashers) hashes[family] = hasher.Hex();
  EXPECT_EQ(hashes, kPinned);
}

}  // namespace
}  // namespace ascsim::test
