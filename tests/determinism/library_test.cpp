// The high-level library's bits. Its other tests allow a tolerance, which hides a change in the order of operations.
#include <map>

#include "ascsim/dtype.h"
#include "chips/chips.h"
#include "chips/library.h"
#include "determinism/library_calls.h"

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
  for (const chips::CallInfo& call : chips::Catalogue()) {
    const chips::CallSupport* support = FindSoc().architecture->library->Find(call.id);
    for (const DType type : ElementTypes()) {
      const std::string key = KeyOf(call.name, type);
      EXPECT_EQ(PinnedLibraryHashes().contains(key), support != nullptr && support->types.Has(type)) << key;
    }
  }
}

}  // namespace
}  // namespace ascsim::test
