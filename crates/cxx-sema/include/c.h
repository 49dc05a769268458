// The parts of the C library that most host code uses.

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define EOK 0
// A file's own state is in stdio.h. These two print.
struct FILE;
#define stdout ((FILE*)1)
#define stderr ((FILE*)2)
int snprintf(char* buffer, size_t room, const char* format, ...);
#define sprintf(buffer, ...) snprintf(buffer, SIZE_MAX, __VA_ARGS__)
// What fprintf does with a file, once one has been opened.
void (*__write_to_file)(FILE* file, const char* text, size_t count) = nullptr;
void* malloc(size_t bytes);
void free(void* pointer);
int memcmp(const void* a, const void* b, size_t bytes);
size_t strlen(const char* text);
int strcmp(const char* a, const char* b);
template <class... A> int fprintf(FILE* file, const char* format, A... arguments) {
    if (file == stdout || file == stderr) return printf(format, arguments...);
    int count = snprintf(nullptr, 0, format, arguments...);
    char* text = (char*)malloc(count + 1);
    snprintf(text, count + 1, format, arguments...);
    __write_to_file(file, text, count);
    return free(text), count;
}
int fflush(FILE* file) { return 0; }
int puts(const char* text) { return printf("%s\n", text); }
int putchar(int character) { return printf("%c", character), (uint8_t)character; }
void* calloc(size_t count, size_t bytes) { return malloc(bytes > 0 && count > SIZE_MAX / bytes ? SIZE_MAX : count * bytes); }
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
void abort() { __fail("abort()"); }
// A run is a function of its scenario, so it has no environment.
char* getenv(const char* name) { return nullptr; }
// As securec has them: a destination that is too small is cleared or filled, and the result says so.
int memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
    if (room == 0 || room > INT32_MAX) return 34;
    if (!to) return 22;
    if (!from || bytes > room) return memset(to, 0, room), from ? 162 : 150;
    return memcpy(to, from, bytes), EOK;
}
int memset_s(void* to, size_t room, int byte, size_t bytes) {
    if (room == 0 || room > INT32_MAX) return 34;
    if (!to) return 22;
    return memset(to, byte, bytes < room ? bytes : room), bytes > room ? 162 : EOK;
}

namespace std {
using ::FILE, ::fprintf, ::snprintf, ::malloc, ::calloc, ::free, ::memcmp, ::strlen, ::strcmp;
using ::exit, ::abort, ::puts, ::putchar, ::fflush, ::getenv;
struct nothrow_t {};
constexpr nothrow_t nothrow{};
}
