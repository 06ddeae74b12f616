// The bounds-checked C functions that the vendor's host code uses.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifndef EOK
#define EOK 0
#endif

using errno_t = int;

// Each returns EOK, or an errno value if a pointer is null or `capacity` is too small.
errno_t memset_s(void* destination, size_t capacity, int value, size_t count);
errno_t memmove_s(void* destination, size_t capacity, const void* source, size_t count);
errno_t memcpy_s(void* destination, size_t capacity, const void* source, size_t count);
errno_t strcpy_s(char* destination, size_t capacity, const char* source);
errno_t strncpy_s(char* destination, size_t capacity, const char* source, size_t count);

// Each returns the length of the text, or -1 if it was cut.
int sprintf_s(char* destination, size_t capacity, const char* format, ...);
int snprintf_s(char* destination, size_t capacity, size_t count, const char* format, ...);
