// The bounds-checked C functions that the vendor's host code uses.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifndef EOK
#define EOK 0
#endif

#define EINVAL_AND_RESET 150
#define ERANGE_AND_RESET 162
#define EOVERLAP_AND_RESET 182
#define SECUREC_STRING_MAX_LEN 0x7FFFFFFFUL
#define SECUREC_MEM_MAX_LEN 0x7FFFFFFFUL

using errno_t = int;

// Each returns EOK, or an errno value if a pointer is null or `capacity` is too small.
errno_t memset_s(void* destination, size_t capacity, int value, size_t count);
errno_t memmove_s(void* destination, size_t capacity, const void* source, size_t count);
errno_t memcpy_s(void* destination, size_t capacity, const void* source, size_t count);
errno_t strcpy_s(char* destination, size_t capacity, const char* source);
errno_t strncpy_s(char* destination, size_t capacity, const char* source, size_t count);
errno_t strcat_s(char* destination, size_t capacity, const char* source);
errno_t strncat_s(char* destination, size_t capacity, const char* source, size_t count);

char* strtok_s(char* text, const char* separators, char** rest);

// Each returns the length of the text, or -1 if it was cut.
int sprintf_s(char* destination, size_t capacity, const char* format, ...);
int snprintf_s(char* destination, size_t capacity, size_t count, const char* format, ...);
int vsprintf_s(char* destination, size_t capacity, const char* format, va_list arguments);
int vsnprintf_s(char* destination, size_t capacity, size_t count, const char* format, va_list arguments);

// Each returns the length of what fitted.
int snprintf_truncated_s(char* destination, size_t capacity, const char* format, ...);
int vsnprintf_truncated_s(char* destination, size_t capacity, const char* format, va_list arguments);

// The vendor's faster forms for constant sizes, which give the same results.
#define memcpy_sp memcpy_s
#define memset_sp memset_s
#define strcpy_sp strcpy_s
#define strncpy_sp strncpy_s
#define strcat_sp strcat_s
#define strncat_sp strncat_s

// Input and wide characters. These are not defined, so a call fails by name.
int scanf_s(const char* format, ...);
int sscanf_s(const char* text, const char* format, ...);
int fscanf_s(FILE* file, const char* format, ...);
int vsscanf_s(const char* text, const char* format, va_list arguments);
char* gets_s(char* destination, size_t capacity);
errno_t wmemcpy_s(wchar_t* destination, size_t capacity, const wchar_t* source, size_t count);
errno_t wmemmove_s(wchar_t* destination, size_t capacity, const wchar_t* source, size_t count);
errno_t wcscpy_s(wchar_t* destination, size_t capacity, const wchar_t* source);
errno_t wcsncpy_s(wchar_t* destination, size_t capacity, const wchar_t* source, size_t count);
errno_t wcscat_s(wchar_t* destination, size_t capacity, const wchar_t* source);
errno_t wcsncat_s(wchar_t* destination, size_t capacity, const wchar_t* source, size_t count);
int swprintf_s(wchar_t* destination, size_t capacity, const wchar_t* format, ...);
