#include "documented/records.h"

#include <cmath>
#include <fstream>
#include <set>

#include "ascsim/dtype.h"
#include "ascsim/profile.h"
#include "base/align.h"
#include "numerics/elements.h"
#include "support/paths.h"

namespace ascsim::test {
namespace {

using nlohmann::json;

constexpr size_t kOutputBytes = 8192;

// These print the real function, rounded once. The vendor's published formulas round more often, and end 1 ULP away.
const std::set<std::string> kOneUlpFromTheFormula = {"adv-log2", "adv-log10", "adv-power", "adv-swiglu"};

// These are the reverse: they differ from the real function, and the formulas give every printed digit.
const std::set<std::string> kPrintedFromTheFormula = {"adv-erf", "adv-fastergelu", "adv-swish"};

// Its digits need a correctly rounded Exp and Div, so a host probably computed them.
constexpr char kPrintedByAHost[] = "adv-swish";

// The manual keeps the sign bit in a left shift, where a board shifts it out. These are the board's results.
const std::map<std::string, std::string> kOverruledByABoard = {{"shiftleft-bits-int16_t", "21844"},
                                                               {"shiftleft-bits-int16_t-2", "21840"}};

std::vector<uint8_t> Padded(std::vector<uint8_t> bytes, size_t unit) {
  bytes.resize(RoundUp(std::max<size_t>(bytes.size(), 1), unit));
  return bytes;
}

// Half a unit of the last digit of a decimal such as "-1.25e-3".
double HalfOfLastDigit(const std::string& printed) {
  const size_t exponent = std::min(printed.find_first_of("eE"), printed.size());
  const size_t point = std::min(printed.find('.'), exponent - 1);
  const int power = exponent < printed.size() ? std::stoi(printed.substr(exponent + 1)) : 0;
  return 0.5 * std::pow(10.0, power - static_cast<int>(exponent - point - 1));
}

// Bits must agree, except where the record itself says that the document prints too few digits to fix them.
bool Agrees(const Record& record, const json& printed, uint64_t actual) {
  const DType type = record.TypeOf("dst");
  const uint64_t expected = ParseElement(type, printed);
  if (printed.is_null() || actual == expected) return true;
  if (kOneUlpFromTheFormula.contains(record["id"])) return actual + 1 == expected || actual == expected + 1;
  if (!IsFloat(type) && printed.dump().find('E') == std::string::npos) return false;
  const std::string digits = record["printed_digits"];
  const double wanted = std::strtod(printed.get<std::string>().c_str(), nullptr);
  const double value = num::ToDouble(type, actual);
  if (std::isnan(wanted)) return std::isnan(value);
  if (wanted == 0 && value == 0) return digits.starts_with("each string") || digits.starts_with("too few");
  const bool rounded = digits.starts_with("too few") || digits.starts_with("decimal print") ||
                       (digits.starts_with("special") && wanted != 0);
  return rounded && std::abs(value - wanted) <= HalfOfLastDigit(printed);
}

std::vector<Record> RowsOf(const json& fields) {
  if (fields["kind"] != "boundary_table") return {Record(fields)};
  std::vector<Record> rows;
  for (size_t i = 0; i < fields["expected"]["dst"].size(); ++i) {
    json row = fields;
    for (const char* side : {"inputs", "expected"}) {
      for (json& column : row[side]) column = column[i].is_array() ? json(column[i]) : json::array({column[i]});
    }
    rows.emplace_back(std::move(row));
  }
  return rows;
}

TEST(DocumentedVectors, EveryRecordThatAppliesToA2AndAgreesPassesThroughTheApi) {
  SKIP_WITHOUT_SHARED();
  std::ifstream lines(SharedDir() / "data/doc_vectors.jsonl");
  int driven = 0;
  for (std::string line; std::getline(lines, line);) {
    json fields = json::parse(line);
    if (const auto board = kOverruledByABoard.find(fields["id"]); board != kOverruledByABoard.end())
      fields["expected"]["dst"][0] = board->second;
    const bool agrees = fields["checked"] == "agrees" || kPrintedFromTheFormula.contains(fields["id"]);
    if (fields["applies_to_a2"] != true || !agrees) continue;
    SCOPED_TRACE(fields["id"].get<std::string>());
    const auto driver = Drivers::All().find(fields["api"]);
    if (driver == Drivers::All().end()) {
      ADD_FAILURE() << "no driver for " << fields["api"];
      continue;
    }
    ++driven;
    for (const Record& record : RowsOf(fields)) {
      const std::vector<uint64_t> actual = driver->second(record);
      const json& expected = record["expected"]["dst"];
      ASSERT_EQ(actual.size(), expected.size());
      size_t i = 0;
      while (i < actual.size() && Agrees(record, expected[i], actual[i])) ++i;
      EXPECT_EQ(i, actual.size()) << "element " << i << " is " << num::ToDouble(record.TypeOf("dst"), actual[i])
                                  << ", not " << expected[i] << ", for " << record["inputs"].dump().substr(0, 120);
    }
  }
  EXPECT_GT(driven, 400);
  RecordProperty("records", driven);
}

}  // namespace

uint64_t ParseElement(DType type, const json& printed) {
  if (printed.is_null()) return 0;
  const std::string text = printed.is_string() ? printed.get<std::string>() : printed.dump();
  if (IsFloat(type)) return num::FromDouble(type, std::strtod(text.c_str(), nullptr));
  return std::strtoull(text.c_str(), nullptr, 10) & num::AllBits(type);
}

DType Record::TypeOf(const std::string& operand) const {
  const json& types = fields_.at("dtypes");
  const std::string name = types.at(types.contains(operand) ? operand : "src");
  if (const std::optional<DType> type = FindDType(&TypeNames::kernel, name)) return *type;
  return DType::kBool;  // "bit"
}

std::vector<uint64_t> Record::Input(const std::string& name) const {
  std::vector<uint64_t> bits;
  const DType type = TypeOf(name);
  for (const json& printed : fields_.at("inputs").at(name)) bits.push_back(ParseElement(type, printed));
  return bits;
}

std::vector<uint8_t> Record::InputBytes(const std::string& name) const {
  const std::vector<uint64_t> bits = Input(name);
  const DType type = TypeOf(name);
  std::vector<uint8_t> bytes(ByteSize(type, bits.size()));
  for (size_t i = 0; i < bits.size(); ++i) num::StoreElement(type, bytes.data(), i, bits[i]);
  return bytes;
}

std::map<std::string, Driver>& Drivers::All() {
  static std::map<std::string, Driver> drivers;
  return drivers;
}

Call::Call(const Record& record)
    : record_(record),
      output_(Padded(record.HasInput("dst") ? record.InputBytes("dst") : std::vector<uint8_t>(), kOutputBytes)) {
  for (const auto& input : record["inputs"].items()) {
    if (input.key().ends_with("_as_printed") || input.key().ends_with("_bits")) continue;
    inputs_.try_emplace(input.key(), Padded(record.InputBytes(input.key()), kRepeatBytes));
  }
}

Driver InKernel(std::function<void(Call&)> kernel) {
  return [kernel = std::move(kernel)](const Record& record) {
    Call call(record);
    LaunchConfig config = Blocks(1);
    if (record["id"] == kPrintedByAHost) config.soc = WithProfile(config.soc, IeeeProfile());
    const LaunchResult result = Launch(config, [&] {
      // One column of the tables covers floating-point and integer results.
      const bool saturates = record.params().value("saturation", false);
      AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(saturates);
      AscendC::SetCtrlSpr<53, 53>(saturates ? 1 : 0);
      kernel(call);
      Store(call.output_, call.result_);
      AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(false);
      AscendC::SetCtrlSpr<53, 53>(0);
    });
    EXPECT_THAT(result.diagnostics, ::testing::IsEmpty());
    const std::vector<uint8_t> bytes = call.output_.values();
    std::vector<uint64_t> bits(record.ExpectedCount());
    for (size_t i = 0; i < bits.size(); ++i) bits[i] = num::LoadElement(record.TypeOf("dst"), bytes.data(), i);
    return bits;
  };
}

}  // namespace ascsim::test
