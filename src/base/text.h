// Users' text in messages and templates.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

// Valid UTF-8 on one line: control characters and stray bytes become escapes such as \n and \x1b.
std::string Printable(std::string_view text);

// "a, b, c", printable, and cut short after the first twenty.
std::string ListNames(const std::vector<std::string>& names);

// One word of a command that a user may paste into a shell.
std::string ShellWord(std::string_view text);

// What it has put in is not searched again.
void ReplaceAll(std::string& text, std::string_view placeholder, const std::string& with);

// The text in quotes, as C++ reads it.
std::string StringLiteral(std::string_view text);

}  // namespace ascsim
