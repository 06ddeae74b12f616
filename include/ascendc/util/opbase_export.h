// The mark on what the vendor's common library exports.
#pragma once

#define OPBASE_API __attribute__((visibility("default")))
