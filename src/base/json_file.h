// JSON that people wrote or may have edited.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

namespace ascsim {

using Json = nlohmann::ordered_json;

// Allows comments and a byte order mark, and refuses a key that stands twice.
Json ReadJsonFile(const std::filesystem::path& file);

// Throws Error for any other key of the object, and names the one that was probably meant.
void CheckKeys(const Json& object, const std::vector<std::string_view>& keys);

}  // namespace ascsim
