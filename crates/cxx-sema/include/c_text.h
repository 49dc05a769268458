// <cctype>, the rest of <cstring> and <cstdlib>, and securec's functions for text.

// The classes of characters are glibc's bits, in the C locale.
int isupper(int c) { return c >= 'A' && c <= 'Z' ? 256 : 0; }
int islower(int c) { return c >= 'a' && c <= 'z' ? 512 : 0; }
int isalpha(int c) { return isupper(c) || islower(c) ? 1024 : 0; }
int isdigit(int c) { return c >= '0' && c <= '9'; }
int isxdigit(int c) { return isdigit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f') ? 4096 : 0; }
int isspace(int c) { return c == ' ' || (c >= '\t' && c <= '\r') ? 8192 : 0; }
int isprint(int c) { return c >= ' ' && c <= '~' ? 16384 : 0; }
int isalnum(int c) { return isalpha(c) || isdigit(c) ? 8 : 0; }
int ispunct(int c) { return isprint(c) && c != ' ' && !isalnum(c) ? 4 : 0; }
int tolower(int c) { return isupper(c) ? c + 32 : c; }
int toupper(int c) { return islower(c) ? c - 32 : c; }

size_t strnlen(const char* text, size_t most) {
    size_t length = 0;
    while (length < most && text[length] != 0) length++;
    return length;
}
int strncmp(const char* a, const char* b, size_t most) {
    for (; most > 0 && *a != 0 && *a == *b; most--) a++, b++;
    return most == 0 ? 0 : (uint8_t)*a - (uint8_t)*b;
}
int strncasecmp(const char* a, const char* b, size_t most) {
    for (; most > 0 && *a != 0 && tolower(*a) == tolower(*b); most--) a++, b++;
    return most == 0 ? 0 : tolower((uint8_t)*a) - tolower((uint8_t)*b);
}
int strcasecmp(const char* a, const char* b) { return strncasecmp(a, b, SIZE_MAX); }
char* strcpy(char* to, const char* from) { return (char*)memcpy(to, from, strlen(from) + 1); }
char* strncpy(char* to, const char* from, size_t room) {
    size_t length = strnlen(from, room);
    return memset(to + length, 0, room - length), (char*)memcpy(to, from, length);
}
char* strcat(char* to, const char* from) { return strcpy(to + strlen(to), from), to; }
char* strncat(char* to, const char* from, size_t most) {
    char* end = to + strlen(to);
    size_t length = strnlen(from, most);
    return memcpy(end, from, length), end[length] = 0, to;
}
char* strdup(const char* text) { return strcpy((char*)malloc(strlen(text) + 1), text); }
void* memchr(const void* bytes, int wanted, size_t count) {
    for (char* at = (char*)bytes; count-- > 0; at++) if (*at == (char)wanted) return at;
    return nullptr;
}
char* strchr(const char* text, int wanted) { return (char*)memchr(text, wanted, strlen(text) + 1); }
char* strrchr(const char* text, int wanted) {
    for (size_t i = strlen(text) + 1; i-- > 0;) if (text[i] == (char)wanted) return (char*)text + i;
    return nullptr;
}
char* strstr(const char* text, const char* part) {
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++) if (*text == 0) return nullptr;
    return (char*)text;
}
size_t strspn(const char* text, const char* set) { return std::min(std::__Text(text).__scan<false>(set, 0, 1), strlen(text)); }
size_t strcspn(const char* text, const char* set) { return std::min(std::__Text(text).__scan<true>(set, 0, 1), strlen(text)); }
char* strtok_r(char* text, const char* separators, char** rest) {
    if (!text) text = *rest;
    text += strspn(text, separators);
    *rest = text + strcspn(text, separators);
    if (*text == 0) return nullptr;
    if (**rest != 0) *(*rest)++ = 0;
    return text;
}
char* strtok(char* text, const char* separators) {
    static char* rest;
    return strtok_r(text, separators, &rest);
}

long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
// Each allocation is aligned to any size.
void* aligned_alloc(size_t alignment, size_t bytes) { return malloc(bytes); }
int posix_memalign(void** pointer, size_t alignment, size_t bytes) { return *pointer = malloc(bytes), 0; }
int atexit(void (*function)()) { return __at_exit((void*)function), 0; }

typedef int errno_t;
int memmove_s(void* to, size_t room, const void* from, size_t bytes) { return memcpy_s(to, room, from, bytes); }
int strncpy_s(char* to, size_t room, const char* from, size_t most) {
    if (room == 0 || room > INT32_MAX) return 34;
    if (!to) return 22;
    size_t length = from ? strnlen(from, most) : 0;
    if (!from || length >= room) return *to = 0, from ? 162 : 150;
    return memcpy(to, from, length), to[length] = 0, EOK;
}
int strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, SIZE_MAX); }
int strcat_s(char* to, size_t room, const char* from) {
    int error = strcpy_s(to + strlen(to), room - strlen(to), from);
    return error == EOK ? EOK : (*to = 0, error);
}
template <class... A> int sprintf_s(char* to, size_t room, const char* format, A... arguments) {
    int length = snprintf(to, room, format, arguments...);
    if (room > 0 && length >= room) *to = 0;
    return length < room ? length : -1;
}
template <class... A> int snprintf_s(char* to, size_t room, size_t most, const char* format, A... arguments) {
    if (most >= room) return sprintf_s(to, room, format, arguments...);
    int length = snprintf(to, most + 1, format, arguments...);
    return length <= most ? length : -1;
}

namespace std {
using ::isupper, ::islower, ::isalpha, ::isdigit, ::isxdigit, ::isspace, ::isprint, ::isalnum, ::ispunct, ::tolower, ::toupper;
using ::strncmp, ::strcpy, ::strncpy, ::strcat, ::strncat, ::memchr, ::strchr, ::strrchr, ::strstr, ::strspn, ::strcspn, ::strtok;
using ::labs, ::llabs, ::aligned_alloc, ::atexit;
}
