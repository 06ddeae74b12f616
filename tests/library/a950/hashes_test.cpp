// The vendor's own sources, run on ascsim's register calls, gave the bytes that these hashes stand for.
#include <map>
#include <set>

#include "ascsim/dtype.h"
#include "base/hash.h"
#include "chips/library.h"
#include "library/a950/cases.h"

namespace ascsim::test {
namespace {

// Of all cases of a call, in their order.
const std::map<std::string_view, std::string> kPinned = {
    {"Acos", "fd2f885d663a8602786e51ef875e87e3"},
    {"Acosh", "6e55735a9255242b1a9935e92b111084"},
    {"AdjustSoftMaxRes", "22db34c96e581d4aa415fea4ff1f8e4c"},
    {"AntiQuantize", "f94419ef4cb548f127635b9cc6809568"},
    {"Arange", "fdd3f7a95cac0ed38321109b6e40cd07"},
    {"AscendAntiQuant", "a9b4a9c989fc9fd5824e2dab7b7bfc45"},
    {"AscendDequant", "fe03ca78c6328c837a8aa2729efe746e"},
    {"AscendQuant", "02eabf1728e9b54e40894997a7432870"},
    {"Asin", "d3b2bdb353c77909547d0255dc5a3894"},
    {"Asinh", "cda65f1fe1fe2cee82f503c4556151ee"},
    {"Atan", "e6079438933cf9eecbd571ab30c071be"},
    {"Atanh", "30037c0b2ae30e42a63b146fe198e766"},
    {"BatchNorm", "8958cb1d0ed1e182ef0ee05f0dbe3993"},
    {"BitwiseAnd", "77cda4058eaa5d67dd9eb7e9f24f55f8"},
    {"BitwiseNot", "ea0910828f5e2a0f01a9297d292ab23c"},
    {"BitwiseOr", "609f3a8090f2531cb483303af5f69ea7"},
    {"BitwiseXor", "6000e988261ab163cffe9906ea20c485"},
    {"Broadcast", "876a860a39f62a92b2d4b46119a15d7f"},
    {"Ceil", "975720d39a274811ddaea405d8eedcb3"},
    {"Clamp", "a9861b4ad9bef177e325cf2c84adc5a4"},
    {"ClampMax", "62c201b635683627b03d12112deeda07"},
    {"ClampMin", "7ee0981d3b0edddb3bc78e1151bf8a52"},
    {"Cos", "43f7510aff058d5f1781dbe898285a72"},
    {"Cosh", "09d5c9a7eaf6554a62cc54480f648d59"},
    {"CumSum", "2ff26064aa78c4265d574526e3c58c37"},
    {"DeepNorm", "ed2d10fad08d7470902adf7cf2d9b81f"},
    {"Dequantize", "93ae87f276232f43b8fd61698f98441c"},
    {"Digamma", "0248f8d93049463dd090ec1511fa0675"},
    {"DropOut", "c3fe760adfa169c47212d5ab9598d252"},
    {"Erf", "27eba7283fcd09f31794f8f127d3c8fd"},
    {"Erfc", "1aa87d1ee9259906e55e9deda9da78ac"},
    {"Extract", "373fb4ff0531a8376be189519f45a26d"},
    {"FasterGelu", "f2399805749e41ddc58b6879f0dad433"},
    {"FasterGeluV2", "daa4d22e2518a1194dc3f402515dcf0c"},
    {"Floor", "eb25dbba401f83ff5ed5ae79feb30142"},
    {"Fma", "44b07cf96a393c28c4e03edb54eef04e"},
    {"Fmod", "e4efc7e287549627ac29e69beb994c22"},
    {"Frac", "df31f8aae9e269365ea57137793e56d6"},
    {"GeGLU", "99fad2a0897ca6b8dcc7fa3dad224f00"},
    {"Gelu", "b88f997a25b46491021bc7720f92d0a0"},
    {"GroupNorm", "903cb86061ab99c06971b6e717f881ed"},
    {"Hypot", "b278f9daa44187fee332ca1957f84634"},
    {"IsFinite", "14f188e2e5a3a8a2ab4c38c64b16a5f2"},
    {"IsInf", "759b98362674a01312c20e31d89ee98e"},
    {"IsNan", "8df3b38b8c1ca07c92752213f84587c6"},
    {"LayerNorm", "00195b336a805b4d03abdf6641be03f3"},
    {"LayerNormGrad", "65fed91059fc7c84808367fdef75ed1e"},
    {"LayerNormGradBeta", "0a6ad122200589c39d0454a0d8f93e79"},
    {"Lgamma", "8d7f8915621068c553a53f4d042f3556"},
    {"Log", "2be629d4c27851bb970c89540a6e377e"},
    {"Log10", "3e0cf8dfee5a316d252f03f5aadb84bd"},
    {"Log2", "b5eab6887acfdc64a28e88f0131fdc6a"},
    {"LogSoftMax", "87af2a73a7f434b671e91820d161172e"},
    {"LogicalAnd", "cffcbc1dc47f50b7bf22ab2cd44db266"},
    {"LogicalAnds", "5b4e19c7aed679d1b45714e8c0be94b9"},
    {"LogicalNot", "a7c0fe7116d82f4cd79c2b8706b43ceb"},
    {"LogicalOr", "5ae628a89c39d9b9d5b9d289fca717d1"},
    {"LogicalOrs", "79d9cfc92c6d23213d0a99b34721ba91"},
    {"LogicalXor", "934e5fff10e989fa409cc24c310d3df8"},
    {"Mean", "3f0c6cb4a39c20fbc4a864efbbb8276c"},
    {"Normalize", "792396dbb69a24ae801d49b0268e7e12"},
    {"Pad", "b7258d7988c2c892888f80652ecfd111"},
    {"PhiloxRandom", "50985e5f14afd19e77d73a84b736539f"},
    {"Power", "4a57929038fcb05eb201882401f5f1d5"},
    {"Quantize", "393f11afc8d434511b40466dc1275a1e"},
    {"ReGlu", "e3f217da3decbf8d5bd4a9424afacfec"},
    {"ReduceAll", "d065621458b90f2f0e4c5230fb0a0ee7"},
    {"ReduceAny", "0edc38e4b70370ad65c1a2998e57f5e9"},
    {"ReduceMean", "295dd409d4c280a572e71a965cffb57a"},
    {"ReduceProd", "f75c533aa6a0ff52fc23a7de904cc25d"},
    {"ReduceXorSum", "5928bb4d9ef59c828b6224026c39d053"},
    {"Rint", "e115fb043dcfb4942b53aeab3c0b90dc"},
    {"RmsNorm", "63b06c1572d97515bc12b6bbb2d2818c"},
    {"Round", "e115fb043dcfb4942b53aeab3c0b90dc"},
    {"Sigmoid", "7c78a8ed8d592e06f004f535560c88ef"},
    {"Sign", "c31143cb2f726b4f099d62c8b4e78e15"},
    {"Silu", "013264720142762576e3fef6ec288943"},
    {"SimpleSoftMax", "b16234fe1d4d6e0bd12d32f65e8203cc"},
    {"Sin", "b1c60db7534988eb0998d6a69111264b"},
    {"SinCos", "52135c174eb49b971c9cac6f5af0ebad"},
    {"Sinh", "828ddb575288d19d58a592597be34cf1"},
    {"SoftMax", "309374e8b125f52f9111d051161570d0"},
    {"SoftmaxFlash", "854127d49cb6d0d0bd66aed9be53de93"},
    {"SoftmaxFlashV2", "639f9431fd734b49c048c88633cd28e9"},
    {"SoftmaxFlashV3", "52c410fef2e58b344683de28b6bbbb32"},
    {"SoftmaxGrad", "4ba0052b41298777d7387577252648bc"},
    {"SoftmaxGradFront", "b2bdb69d5080a020aabbe8e3fb2a8f43"},
    {"Sort", "4ea650409e43fa7090fbd0673faa38f6"},
    {"Sum", "083bfb22a4daf3327ef8310cffb6db93"},
    {"SwiGLU", "92b15b8f534f32de51ee2f1c554b9b4c"},
    {"Swish", "0ced315dfa6af81c9c1fdf65cc9533b4"},
    {"Tan", "4971141af1c79ab80f73ec943d5d15c9"},
    {"Tanh", "9764c0ff76f9fbc6fab3d3dd8b31473d"},
    {"Trunc", "c807f73b48ddd8c6e675d3b29fe4add7"},
    {"UnPad", "127f3e8dc85f7f429097b207ddddc256"},
    {"WelfordFinalize", "94b9265a91d23ed435ba7b0096ad49e4"},
    {"WelfordUpdate", "b8f7ffbaa1618f283bc96d390fe41db2"},
    {"Where", "fbd27b809f17cb3a8e9b743df9c7dfd1"},
    {"Xor", "244676e5463f1bc4d3e9cd0782dbf83f"},
    {"high-level Axpy", "a5d20ffeb9c466ee018a07b021e83146"},
    {"high-level Exp", "117865266ad77e1363ddece8fc590429"},
    {"high-level ReduceMax", "37d6d9711e708218af33d77d9fc337d4"},
    {"high-level ReduceMin", "e08e54585bb757b6da89dad7fbedcc1a"},
    {"high-level ReduceSum", "72e8ff2fc73fe887e513415a5ed053d4"},
    {"high-level Select", "69df1ae2e36c4fdc1d7d18aedf6eda59"},
};

Cases AllCases() {
  Cases cases;
  for (const auto add : {AddElementwiseCases, AddShapedCases, AddSoftMaxCases, AddNormCases, AddQuantAndPadCases,
                         AddPolicyCases, AddSortCases})
    add(cases);
  return cases;
}

TEST(LibraryOf950, GivesThePinnedBytesAndNoFinding) {
  std::map<std::string_view, Hasher> hashers;
  for (const Case& one : AllCases()) {
    Trial trial(1);
    std::string outcome;
    EXPECT_THAT(FindingsOn950([&] {
                  one.kernel(trial);
                  outcome = trial.Outcome();
                }),
                testing::IsEmpty())
        << one.call << " of " << Name(one.type) << ", " << one.form;
    hashers[one.call].Add(outcome.data(), outcome.size());
  }
  EXPECT_EQ(hashers.size(), kPinned.size());
  for (const auto& [call, hasher] : hashers) {
    EXPECT_TRUE(kPinned.contains(call) && kPinned.at(call) == hasher.Hex())
        << "its row would be {\"" << call << "\", \"" << hasher.Hex() << "\"},";
  }
}

// Broadcast sees only the width of its elements. The others that are left out have tests of their bits in each type.
TEST(LibraryOf950, HasACaseForEachCallInEachType) {
  std::set<std::pair<std::string_view, DType>> covered;
  for (const Case& one : AllCases()) covered.emplace(one.call, one.type);
  for (const chips::CallInfo& call : chips::Catalogue()) {
    const chips::CallSupport* support = On950().soc.architecture->library->Find(call.id);
    using enum library::CallId;
    if (std::set{kBroadcast, kSort, kTopK, kTranspose, kTransData}.contains(call.id)) continue;
    for (const DType type : ElementTypes()) {
      EXPECT_EQ(covered.contains({call.name, type}), support != nullptr && support->types.Has(type))
          << call.name << " of " << Name(type);
    }
  }
}

}  // namespace
}  // namespace ascsim::test
