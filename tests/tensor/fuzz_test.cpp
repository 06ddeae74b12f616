// Damaged files give a tensor or an Error, and nothing else. The sanitizers watch the rest.
#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <functional>
#include <random>

#include "ascsim/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "tensor/samples.h"
#include "tensor/stored.h"

namespace ascsim {
namespace {

std::string Mutate(std::string bytes, std::mt19937& random) {
  constexpr std::array kTokens = {
      "0",    "1",    "-1",  "9223372036854775807", "4294967296", ",", "(", ")", "[", "]", "'", "\"", "{", "}",
      "True", "null", "1e3", "\xff\xff\xff\xff",    ">",          "V"};
  for (unsigned edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const size_t at = random() % bytes.size();
    const std::string token = kTokens[random() % kTokens.size()];
    switch (random() % 8) {
      case 0: bytes.resize(at); break;
      case 1: bytes.erase(at, 1 + random() % 4); break;
      case 2: bytes.insert(at, token); break;
      case 3:
      case 4: bytes.replace(at, token.size(), token); break;
      case 5: bytes[at] = static_cast<char>(random()); break;
      default: bytes[at] = static_cast<char>(bytes[at] ^ (1 << random() % 8));
    }
  }
  return bytes;
}

TensorHint AnyHint(std::mt19937& random) {
  constexpr std::array kTypes = {DType::kInt4, DType::kBfloat16, DType::kFloat32, DType::kInt8};
  TensorHint hint;
  if (random() % 2 == 0) hint.dtype = kTypes[random() % kTypes.size()];
  if (random() % 4 == 0) hint.shape = {2, static_cast<int64_t>(random() % 25)};
  return hint;
}

using Parser = std::function<StoredTensor(const SharedBytes&, const TensorHint&)>;

void Fuzz(int rounds, const std::function<std::string(std::mt19937&)>& make_file, const Parser& parse) {
  std::mt19937 random(7);
  int loaded = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::string file = make_file(random);
    // On the heap and of the exact size, because a mapping would hide a read past its end.
    const SharedBytes bytes = SharedBytes::Zeros(file.size());
    std::memcpy(bytes.data.get(), file.data(), file.size());
    const TensorHint hint = AnyHint(random);
    try {
      const Tensor tensor = Decode(parse(bytes, hint), hint);
      Hash(tensor.data(), tensor.byte_size());
      ++loaded;
    } catch (const Error& error) {
      ASSERT_EQ(Printable(error.what()), error.what()) << "the file's bytes reached a message unescaped";
    }
  }
  EXPECT_GT(loaded, rounds / 200) << "the mutations hardly get past the first checks";
  EXPECT_LT(loaded, rounds);
}

std::string SmallValues(size_t size) { return std::string(size, '\x02'); }

TEST(Fuzz, Npy) {
  const std::array seeds = {test::Npy("<f4", "2, 3", SmallValues(24)),
                            test::Npy(">i2", "2, 3, 2", SmallValues(24), true),
                            test::Npy("|i1", "2, 12", SmallValues(24)), test::Npy("|V2", "12,", SmallValues(24))};
  const auto make_file = [&](std::mt19937& random) {
    const std::string& seed = seeds[random() % seeds.size()];
    if (random() % 2 == 0) return Mutate(seed, random);
    return test::NpyWithDict(Mutate(seed.substr(10, seed.size() - 34), random), SmallValues(24));
  };
  Fuzz(20000, make_file, [](const SharedBytes& bytes, const TensorHint&) { return ParseNpy(bytes); });
}

TEST(Fuzz, Safetensors) {
  const std::string header =
      R"({"a":{"dtype":"BF16","shape":[2,3],"data_offsets":[1,13]},"b":{"dtype":"I8","shape":[11],"data_offsets":[13,24]}})";
  const auto make_file = [&](std::mt19937& random) {
    return random() % 2 == 0 ? Mutate(test::Safetensors(header, SmallValues(24)), random)
                             : test::Safetensors(Mutate(header, random), SmallValues(24));
  };
  Fuzz(10000, make_file, [](const SharedBytes& bytes, const TensorHint&) {
    const std::vector<std::string> names = ListSafetensors(bytes);
    if (names.empty()) throw Error("no tensor");
    return ReadSafetensors(bytes, names.front());
  });
}

TEST(Fuzz, Npz) {
  const std::string member = test::Npy("<f4", "2, 3", SmallValues(24));
  const std::array seeds = {test::Zip("y.npy", member, ZIP_CM_STORE), test::Zip("y.npy", member)};
  Fuzz(
      5000, [&](std::mt19937& random) { return Mutate(seeds[random() % seeds.size()], random); },
      [](const SharedBytes& bytes, const TensorHint& hint) {
        const std::vector<std::string> names = ListNpz(bytes);
        return ReadNpz(bytes, names.empty() ? "y" : names.front(), hint);
      });
}

}  // namespace
}  // namespace ascsim
