#pragma once

#include "reader/syntax.h"

namespace ascsim::reader {

compile::Outline OutlineOf(const Source& source);

}  // namespace ascsim::reader
