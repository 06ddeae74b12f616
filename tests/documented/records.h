// The worked examples and boundary tables of the vendor's documents, and the drivers that put them through the real
// API.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/kernel.h"

namespace ascsim::test {

class Record {
 public:
  explicit Record(nlohmann::json fields) : fields_(std::move(fields)) {}

  const nlohmann::json& operator[](const char* field) const { return fields_.at(field); }
  const nlohmann::json& params() const { return fields_.at("params"); }
  bool HasInput(const std::string& name) const { return fields_.at("inputs").contains(name); }

  // An operand with no type of its own has that of "src".
  DType TypeOf(const std::string& operand) const;

  // The bits of each element. A value that the document lost is 0.
  std::vector<uint64_t> Input(const std::string& name) const;
  std::vector<uint8_t> InputBytes(const std::string& name) const;

  size_t ExpectedCount() const { return fields_.at("expected").at("dst").size(); }

 private:
  nlohmann::json fields_;
};

uint64_t ParseElement(DType type, const nlohmann::json& printed);

// Returns the bits of each element of "dst". In a boundary table, each row is a record of its own.
using Driver = std::function<std::vector<uint64_t>(const Record&)>;

// Registers drivers by the "api" of their records. Any file of this folder may define one.
struct Drivers {
  Drivers(std::initializer_list<std::pair<const std::string, Driver>> drivers) { All().insert(drivers); }
  static std::map<std::string, Driver>& All();
};

// The operands of a record, inside a kernel on one vector core. Each is padded with zeros to whole repeats.
class Call {
 public:
  explicit Call(const Record& record);

  const Record& record() const { return record_; }

  template <typename T>
  AscendC::LocalTensor<T> In(const std::string& name) const {
    return Load(inputs_.at(name)).template ReinterpretCast<T>();
  }

  // The result. It starts as the input "dst" if there is one, and else as zeros.
  template <typename T>
  AscendC::LocalTensor<T> Out() {
    return (result_ = Load(output_)).template ReinterpretCast<T>();
  }

  // A parameter, or the one element of an input.
  template <typename T>
  T Scalar(const std::string& name) const {
    return FromBits<T>(record_.HasInput(name) ? record_.Input(name)[0]
                                              : ParseElement(kDTypeOf<T>, record_.params().at(name)));
  }

  int Param(const char* name) const { return record_.params().at(name); }
  int Count() const { return record_.params().value("count", record_.params().value("elements", 1)); }

  // Calls use(T{}) with whichever of the types the operand has.
  template <typename... Types, typename Use>
  void WithType(const std::string& operand, Use&& use) const {
    const DType type = record_.TypeOf(operand);
    EXPECT_TRUE(((kDTypeOf<Types> == type && (use(Types{}), true)) || ...))
        << "the driver lacks the type of " << operand;
  }

 private:
  friend Driver InKernel(std::function<void(Call&)> kernel);

  const Record& record_;
  std::map<std::string, Gm<uint8_t>> inputs_;
  Gm<uint8_t> output_;
  AscendC::LocalTensor<uint8_t> result_;
};

// A driver that sets the record's saturation mode, runs `kernel`, and reads Call::Out.
Driver InKernel(std::function<void(Call&)> kernel);

}  // namespace ascsim::test
