// Where the lines of every logger and error report go.
#pragma once

#include <cstdarg>
#include <string>
#include <string_view>

#include "log/record.h"

namespace ascsim::op {

std::string LogText(const char* format, va_list arguments);

// An error joins the running host call, and anything else is printed. `file` is null if the text names its own place.
void Record(LogLevel level, const char* file, int line, std::string_view text);

// Whether the running host call's latest error line holds this text.
bool LastErrorHas(std::string_view text);

}  // namespace ascsim::op
