#include "ascsim/tensor.h"

#include <gmock/gmock.h>

#include <random>

#include "support/errors.h"
#include "support/tensors.h"
#include "tensor/samples.h"

namespace ascsim {
namespace {

using test::BitsOfTensor;
using test::ErrorOf;
using test::Npy;
using testing::ElementsAre;
using testing::HasSubstr;

Tensor LoadBytes(const char* name, const std::string& bytes, const TensorHint& hint = {}) {
  const test::ScratchDir dir;
  WriteFile(dir / name, bytes);
  return LoadTensor(dir / name, hint);
}

TEST(Shape, ParsesItsOwnFormAndPythons) {
  for (const char* text : {"8x2048", "8,2048", "(8, 2048)", "[8, 2048]", "8 X 2048"}) {
    EXPECT_THAT(ParseShape(text), ElementsAre(8, 2048)) << text;
  }
  EXPECT_THAT(ParseShape("(8,)"), ElementsAre(8));
  EXPECT_EQ(FormatShape(ParseShape("scalar")), "scalar");
  EXPECT_EQ(FormatShape(ParseShape("0x3")), "0x3");
  for (const char* text : {"", "8x", "x8", "8x-1", "1.5", "8 8", "(8", "99999999999999999999", "4294967296x4294967296",
                           "0x4294967296x4294967296"}) {
    EXPECT_THROW(ParseShape(text), Error) << text;
  }
  EXPECT_EQ(FormatIndex({4, 5, 6}, 2 * 30 + 3 * 6 + 4), "[2,3,4]");
}

TEST(Tensor, PacksTheEvenInt4Low) {
  const Tensor tensor = test::TensorOfBits(DType::kInt4, {0x1, 0xF, 0x8});
  EXPECT_THAT(std::vector(tensor.data(), tensor.data() + tensor.byte_size()), ElementsAre(0xF1, 0x08));
}

TEST(TensorFile, EveryTypeAndShapeComesBack) {
  const test::ScratchDir dir;
  std::mt19937_64 random(1);
  for (const DType type : ElementTypes()) {
    for (const Shape& shape : {Shape{}, Shape{0, 3}, Shape{7}, Shape{3, 1, 5}}) {
      Tensor tensor(type, shape);
      for (uint64_t i = 0; i < tensor.size(); ++i) tensor.SetBits(i, random());
      for (const char* name : {"t.npy", "t.bin"}) {
        SaveTensor(dir / name, tensor);
        const Tensor loaded = LoadTensor(dir / name, {type, shape});
        EXPECT_EQ(loaded.dtype(), type);
        EXPECT_EQ(loaded.shape(), shape);
        EXPECT_EQ(BitsOfTensor(loaded), BitsOfTensor(tensor)) << Name(type) << ' ' << FormatShape(shape) << ' ' << name;
      }
    }
  }
}

// The bytes are those of numpy.save, with ml_dtypes for bfloat16.
TEST(TensorFile, WritesWhatNumPyWrites) {
  const test::ScratchDir dir;
  const auto padded = [](std::string dict) { return dict.append(117 - dict.size(), ' ') + '\n'; };
  SaveTensor(dir / "t.npy", test::TensorOfBits(DType::kBfloat16, {0x3F80}));
  EXPECT_EQ(ReadFile(dir / "t.npy"),
            test::NpyWithDict(padded("{'descr': '<V2', 'fortran_order': False, 'shape': (1,), }"), "\x80\x3F"));
  SaveTensor(dir / "t.npy", test::TensorOfBits(DType::kInt4, {0x7, 0x8}));
  EXPECT_EQ(ReadFile(dir / "t.npy"),
            test::NpyWithDict(padded("{'descr': '|i1', 'fortran_order': False, 'shape': (2,), }"), "\x07\xF8"));
}

TEST(TensorFile, ReadsHeadersOfOtherWriters) {
  const std::string dict = R"({"shape":(2L,1L),"fortran_order":False,"descr":"<g2"})";
  const Tensor tensor = LoadBytes("T.NPY", test::NpyWithDict(dict, "\x80\x3F\x01\x40"));
  EXPECT_EQ(tensor.dtype(), DType::kBfloat16);
  EXPECT_THAT(BitsOfTensor(tensor), ElementsAre(0x3F80, 0x4001));
  EXPECT_EQ(reinterpret_cast<uintptr_t>(tensor.data()) % 2, 0) << "the elements start at an odd offset";
}

TEST(TensorFile, ClearsTheSpareHalfOfAnInt4Byte) {
  EXPECT_EQ(LoadBytes("t.bin", "\x21\xF3", {DType::kInt4, Shape{3}}).data()[1], 0x03);
}

TEST(TensorFile, BelievesARawFileOfTheRightSize) {
  EXPECT_EQ(LoadBytes("t.bin", "PK\x03\x04", {DType::kInt32, Shape{1}}).Bits(0), 0x04034B50);
}

TEST(TensorFile, BadFilesGetAMessageThatNamesTheCause) {
  struct Row {
    const char* name;
    std::string bytes;
    TensorHint hint;
    const char* cause;
  };
  const TensorHint two_halves{DType::kFloat16, Shape{2}};
  const std::string good = Npy("<f2", "2,", "abcd");
  const std::string zipped = test::Zip("y.npy", good, ZIP_CM_STORE);
  std::string flipped = zipped;
  flipped[flipped.find("abcd")] = 'x';
  const std::string entry = R"({"y":{"dtype":"F16","shape":[2],"data_offsets":[0,4]}})";
  const std::vector<Row> rows = {
      {"t.bin", "abcd", {}, "give its dtype"},
      {"t.bin", "abc", {DType::kFloat16}, "no whole number of float16"},
      {"t.bin", "abc", two_halves, "holds 3 bytes, but float16 2 takes 4; it is truncated"},
      {"t.bin", "abcdef", two_halves, "too long"},
      {"t.bin", "abcdefgh", two_halves, "dtype or shape may be another"},
      {"t.bin", "abcd", {DType::kFloat16, Shape{1 << 30, 1 << 20}}, "truncated"},
      {"t.bin", good, two_halves, ".npy file under another name"},
      {"t.bin", "AIV-0\nDumpTensor: desc=5, \n[1.5]\n", {DType::kFloat16, Shape{16}}, "the text of DumpTensor"},
      {"t.log", "DumpTensor: desc=5, addr=0\n", {DType::kUint8}, "the text of DumpTensor"},
      {"t.bin", "$Version=1.0\n", two_halves, "ATB dump"},
      {"t.bin", "abcd", {.dtype = DType::kFloat16, .layout = {TensorFormat::kFractalNz}}, "needs the shape"},
      {"t.bin", "abcd", {DType::kFloat16, Shape{2}, {TensorFormat::kFractalNz}}, "at least two axes"},
      {"t.bin", "abcd", {DType::kFloat16, Shape{2}, {TensorFormat::kNc1hwc0}}, "NxCxHxW"},
      {"t.bin", "abcd", {DType::kFloat16, Shape{1, 2}, {TensorFormat::kFractalNz}}, "with its padding takes 512"},
      {"t.bin", "abcd", {DType::kFloat16, Shape{1, 2}, {.row_pitch = 1}}, "shorter than a row"},
      {"t.pt", zipped, {}, "Python package"},
      {"t.txt", "1 2", two_halves, "text does not keep"},
      {"t.npy", "", {}, "empty"},
      {"t.npy", "abcd", {}, "name it .bin"},
      {"t.npy", "version https://git-lfs", {}, "git lfs pull"},
      {"t.npy", zipped, {}, "ZIP archive"},
      {"t.npy", good.substr(0, 20), {}, "ends inside its header"},
      {"t.npy", good.substr(0, good.size() - 1), {}, "truncated: its header promises float16 2"},
      {"t.npy", good + "x", {}, "too long"},
      {"t.npy", "\x93NUMPY\x04" + good.substr(7), {}, "version 4"},
      {"t.npy", good, {DType::kBfloat16}, "holds float16, not bfloat16"},
      {"t.npy", good, {DType::kFloat16, Shape{1, 2}}, "shape is 2, not 1x2"},
      {"t.npy", Npy("<f2", "1000000, 1000000", ""), {}, "truncated"},
      {"t.npy", Npy("<f2", "4294967296, 4294967296", ""), {}, "too many elements"},
      {"t.npy", Npy("<f2", "-2,", "abcd"), {}, "negative"},
      {"t.npy", Npy("<f2", "2 2", "abcd"), {}, "malformed"},
      {"t.npy", Npy("<c16", "0,", ""), {}, "\"<c16\" is not supported"},
      {"t.npy", Npy("|O", "1,", "pickle"), {}, "pickled"},
      {"t.npy", Npy("|V2", "2,", "abcd"), {}, "--dtype bfloat16"},
      {"t.npy", Npy("<V1", "2,", "ab"), {}, "--dtype int4"},
      {"t.npy", Npy("<f4", "1,", "abcd"), {DType::kBfloat16}, "more bits than a widened bfloat16"},
      {"t.npy", Npy("|i1", "2,", "\x01\x08"), {DType::kInt4}, "element [1] is 8, which is no int4"},
      {"t.npy", test::NpyWithDict("{'descr': [('a', '<f4')]}", ""), {}, "structured"},
      {"t.npy", test::NpyWithDict("{'descr': '<f4'}", ""), {}, "lacks"},
      {"t.npz", good, {}, ".npy file under another name"},
      {"t.npz", zipped.substr(0, zipped.size() - 30), {}, "truncated or damaged"},
      {"t.npz", flipped, {}, "CRC"},
      {"t.npz", zipped, {.member = "z"}, "no tensor \"z\", only y"},
      {"t.npz", test::Zip("t/data.pkl", ""), {}, "PyTorch"},
      {"t.npz", test::Zip("readme", ""), {}, "no tensor"},
      {"t.safetensors", "plain raw bytes", {}, "not a safetensors file"},
      {"t.safetensors", test::LittleEndian(~uint64_t{0}) + "{}", {}, "the limit is"},
      {"t.safetensors", test::Safetensors(entry, "abc"), {}, "truncated"},
      {"t.safetensors", test::Safetensors(entry, "abcde"), {}, "too long"},
      {"t.safetensors", test::Safetensors("{,", ""), {}, "not valid JSON"},
      {"t.safetensors", test::Safetensors(R"({"y":3})", ""), {}, "lacks a valid"},
      {"t.safetensors",
       test::Safetensors("{\"y\":" + std::string(20000, '[') + std::string(20000, ']') + "}", ""),
       {},
       "lacks a valid"},
      {"t.safetensors",
       test::Safetensors(R"({"y":{"dtype":"F6_E2M3","shape":[],"data_offsets":[0,1]}})", "a"),
       {},
       "\"F6_E2M3\""},
  };
  for (const Row& row : rows) {
    EXPECT_THAT(ErrorOf([&] { LoadBytes(row.name, row.bytes, row.hint); }),
                AllOf(HasSubstr(row.name), HasSubstr(row.cause)));
  }
}

}  // namespace
}  // namespace ascsim
