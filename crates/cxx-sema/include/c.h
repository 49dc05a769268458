// The parts of the C library that host code uses.

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOK 0
enum __Stream { stdout = 1, stderr };
int fprintf(__Stream stream, const char* format, ...);
int snprintf(char* buffer, size_t room, const char* format, ...);
#define sprintf(buffer, ...) snprintf(buffer, SIZE_MAX, __VA_ARGS__)
void* malloc(size_t bytes);
void free(void* pointer);
int memcmp(const void* a, const void* b, size_t bytes);
size_t strlen(const char* text);
int strcmp(const char* a, const char* b);
double atof(const char* text);
int strncmp(const char* a, const char* b, size_t most) {
    for (; most > 0 && *a != 0 && *a == *b; most--) { a++; b++; }
    return most == 0 ? 0 : (uint8_t)*a - (uint8_t)*b;
}
int tolower(int character) { return character >= 'A' && character <= 'Z' ? character + 32 : character; }
int strcasecmp(const char* a, const char* b) {
    while (*a != 0 && tolower(*a) == tolower(*b)) { a++; b++; }
    return tolower((uint8_t)*a) - tolower((uint8_t)*b);
}
int atoi(const char* text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r')) text++;
    int sign = *text == '-' ? -1 : 1, value = 0;
    if (*text == '-' || *text == '+') text++;
    for (; *text >= '0' && *text <= '9'; text++) value = 10 * value + (*text - '0');
    return sign * value;
}
void* calloc(size_t count, size_t bytes) { return malloc(count * bytes); }
int fflush(__Stream stream) { return 0; }
int puts(const char* text) { return printf("%s\n", text); }
int putchar(int character) { return printf("%c", character); }
// What destroys the static objects, last first.
struct __AtExit {
    void (*function)();
    __AtExit* next;
};
__AtExit* __last_at_exit = nullptr;
void __at_exit(void* function) { __last_at_exit = new __AtExit{(void (*)())function, __last_at_exit}; }
void __run_at_exit() {
    while (__last_at_exit) std::exchange(__last_at_exit, __last_at_exit->next)->function();
}
void exit(int status) {
    __run_at_exit();
    __exit(status);
}
// A run is a function of its scenario, so it has no environment.
char* getenv(const char* name) { return nullptr; }
char* strcpy(char* to, const char* from) { return (char*)memcpy(to, from, strlen(from) + 1); }
void abort() { __fail("abort()"); }
int memcpy_s(void* to, size_t room, const void* from, size_t bytes) { if (bytes > room) return 34; memcpy(to, from, bytes); return EOK; }
int memset_s(void* to, size_t room, int byte, size_t bytes) { if (bytes > room) return 34; memset(to, byte, bytes); return EOK; }

struct timeval { long tv_sec, tv_usec; };
struct timespec { long tv_sec, tv_nsec; };

namespace std {
using ::fprintf, ::snprintf, ::malloc, ::calloc, ::free, ::memcmp, ::strlen, ::strcmp, ::strncmp, ::strcpy;
using ::tolower, ::atoi, ::atof, ::exit, ::abort, ::puts, ::fflush, ::getenv;
struct nothrow_t {};
constexpr nothrow_t nothrow{};
}
