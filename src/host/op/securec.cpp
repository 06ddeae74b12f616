#include "securec.h"

#include <algorithm>
#include <cerrno>

errno_t memset_s(void* destination, size_t capacity, int value, size_t count) {
  if (destination == nullptr) return EINVAL;
  std::memset(destination, value, std::min(count, capacity));
  return count <= capacity && capacity != 0 ? EOK : ERANGE;
}

errno_t memmove_s(void* destination, size_t capacity, const void* source, size_t count) {
  if (destination == nullptr || source == nullptr) return EINVAL;
  if (count > capacity || capacity == 0) return ERANGE;
  std::memmove(destination, source, count);
  return EOK;
}

errno_t memcpy_s(void* destination, size_t capacity, const void* source, size_t count) {
  return memmove_s(destination, capacity, source, count);
}

errno_t strncpy_s(char* destination, size_t capacity, const char* source, size_t count) {
  if (destination == nullptr || source == nullptr) return EINVAL;
  const size_t length = strnlen(source, count);
  if (length >= capacity) return ERANGE;
  std::memmove(destination, source, length);
  destination[length] = '\0';
  return EOK;
}

errno_t strcpy_s(char* destination, size_t capacity, const char* source) {
  return strncpy_s(destination, capacity, source, capacity);
}

errno_t strncat_s(char* destination, size_t capacity, const char* source, size_t count) {
  if (destination == nullptr) return EINVAL;
  const size_t length = strnlen(destination, capacity);
  return strncpy_s(destination + length, capacity - length, source, count);
}

errno_t strcat_s(char* destination, size_t capacity, const char* source) {
  return strncat_s(destination, capacity, source, capacity);
}

char* strtok_s(char* text, const char* separators, char** rest) {
  if (separators == nullptr || rest == nullptr || (text == nullptr && *rest == nullptr)) return nullptr;
  return strtok_r(text, separators, rest);
}

int vsprintf_s(char* destination, size_t capacity, const char* format, va_list arguments) {
  if (destination == nullptr || capacity == 0) return -1;
  const int length = std::vsnprintf(destination, capacity, format, arguments);
  return length >= 0 && static_cast<size_t>(length) < capacity ? length : -1;
}

int vsnprintf_s(char* destination, size_t capacity, size_t count, const char* format, va_list arguments) {
  return vsprintf_s(destination, count < capacity ? count + 1 : capacity, format, arguments);
}

int vsnprintf_truncated_s(char* destination, size_t capacity, const char* format, va_list arguments) {
  if (destination == nullptr || capacity == 0) return -1;
  const int length = std::vsnprintf(destination, capacity, format, arguments);
  return length < 0 ? -1 : static_cast<int>(std::min<size_t>(length, capacity - 1));
}

int snprintf_truncated_s(char* destination, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_truncated_s(destination, capacity, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf_s(char* destination, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsprintf_s(destination, capacity, format, arguments);
  va_end(arguments);
  return length;
}

int snprintf_s(char* destination, size_t capacity, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(destination, capacity, count, format, arguments);
  va_end(arguments);
  return length;
}
