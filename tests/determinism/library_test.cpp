// The high-level library's bits. Its other tests allow a tolerance, which hides a change in the order of operations.
#include <map>

#include "ascsim/dtype.h"
#include "determinism/library_calls.h"
#include "library/high_level/catalogue.h"

namespace ascsim::test {
namespace {

std::string KeyOf(std::string_view call, DType type) { return std::string(call) + ", " + std::string(Name(type)); }

const std::map<std::string, std::string>& PinnedLibraryHashes() {
  static const std::map<std::string, std::string> hashes = {
#include "determinism/library_hashes.inc"
  };
  return hashes;
}

TEST(Determinism, OfTheLibrary) {
  LibraryCalls calls;
  for (const auto add : {AddFunctions, AddRowCalls, AddMoves}) add(calls);
  std::map<std::string, std::string> unused = PinnedLibraryHashes();
  for (const LibraryCall& call : calls) {
    const std::string key = KeyOf(call.name, call.type);
    Results results;
    EXPECT_THAT(FindingsOf([&] { call.kernel(results); }), testing::IsEmpty()) << key;
    EXPECT_EQ(results.Hex(), unused[key]) << "its row would be {\"" << key << "\", \"" << results.Hex() << "\"},";
    unused.erase(key);
  }
  EXPECT_THAT(unused, testing::IsEmpty()) << "these hashes have no kernel";
}

TEST(Determinism, CoversEachCallOfTheLibraryInEachType) {
  for (const library::CallInfo& call : library::Catalogue()) {
    for (const DType type : ElementTypes()) {
      const std::string key = KeyOf(call.name(), type);
      EXPECT_EQ(PinnedLibraryHashes().contains(key), call.types.Has(type)) << key;
    }
  }
}

}  // namespace
}  // namespace ascsim::test
