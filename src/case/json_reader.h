// JSON that people wrote or may have edited. Each complaint names the file and the place in it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/global_memory.h"
#include "ascsim/tensor.h"
#include "base/fail.h"
#include "base/json_file.h"

namespace ascsim::golden {

using ascsim::Json;
using ascsim::ReadJsonFile;

class JsonNode {
 public:
  JsonNode(const Json& value, std::string file, std::string path = "")
      : value_(&value), file_(std::move(file)), path_(std::move(path)) {}

  const Json& json() const { return *value_; }

  [[noreturn]] void Refuse(std::string_view reason) const;

  // Runs `step`, and puts this place before any Error that it throws.
  template <class Step>
  auto Try(const Step& step) const {
    try {
      return step();
    } catch (const Error& error) {
      Refuse(error.what());
    }
  }

  // Refuses any other key, and names the one that was probably meant.
  void AllowKeys(const std::vector<std::string_view>& keys) const;
  std::optional<JsonNode> Find(const std::string& key) const;
  JsonNode operator[](const std::string& key) const;
  std::vector<std::pair<std::string, JsonNode>> Members() const;

  // Something that is not a list counts as a list of one.
  std::vector<JsonNode> Items() const;
  std::vector<JsonNode> ItemsOf(const std::string& key) const;  // None if the key is absent.

  std::string Text() const;
  std::string TextOf(const std::string& key) const;  // Empty if the key is absent.
  std::string NumberText() const;                    // Of a number, a boolean or a string.
  uint64_t Unsigned(DType range = DType::kUint64) const;
  bool Switch() const;  // true, false, "on" or "off".
  bool SwitchOf(const std::string& key, bool otherwise) const;
  DType AsDType() const;
  Shape AsShape() const;
  std::vector<uint8_t> HexBytes() const;
  std::vector<ByteRange> RangesOf(const std::string& key) const;

 private:
  void Expect(bool holds, std::string_view what) const;

  const Json* value_;
  std::string file_;
  std::string path_;
};

}  // namespace ascsim::golden
