// The {name} and {formula} in the text of a sweep's call.
#pragma once

#include <optional>

#include "ascsim/sweep.h"

namespace ascsim::sweeps {

using Values = std::map<std::string, std::string>;

std::optional<int64_t> WholeNumber(std::string_view text);

// Those that may hold placeholders.
std::vector<std::string*> TextsOf(CallText& call);

// What each pair of braces holds. Throws Error if one is not closed.
std::vector<std::string> PlaceholdersIn(const std::string& text);

// The variables of a formula of +, -, * and /. Anything else is one name.
std::vector<std::string> NamesIn(const std::string& placeholder);

// A placeholder stays while one of its names has no value. Throws Error for a formula that has no result.
std::string FilledIn(std::string text, const Values& values);
CallText FilledIn(CallText call, const Values& values);

// Such as "length2" for "length".
bool IsFamily(std::string_view name, std::string_view family);

// The sweep with the inputs that it leaves to be guessed.
Sweep WithInputs(Sweep sweep, const OperatorInfo& info);

}  // namespace ascsim::sweeps
