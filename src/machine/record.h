// One access, as the logs keep it.
#pragma once

#include "machine/strided_set.h"

namespace ascsim {

// An instruction's number on its core.
using Time = uint64_t;

// The instruction behind an access.
struct Stamp {
  Time time = 0;
  Site site = Site();
  Opcode opcode{};

  // Field by field, as a wider load would wait for the stores that have just made the other.
  void Assign(const Stamp& other) {
    time = other.time;
    site = Site(other.site.file(), other.site.line());
    opcode = other.opcode;
  }

  bool IsRepeatOf(const Stamp& other) const {
    return site.line() == other.site.line() && site.file() == other.site.file() && opcode == other.opcode;
  }
};

struct Record {
  Stamp stamp;
  StridedSet footprint;
};

}  // namespace ascsim
