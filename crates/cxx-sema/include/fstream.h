// File streams. A file is read whole when it is first used, and each write reaches it at once:
// a temporary stream is never closed.

namespace std {
typedef int64_t streamsize, streamoff, streampos;
struct ios {
    enum { in = 1, out = 2, binary = 4, ate = 8, trunc = 16, app = 32 };
    enum seekdir { beg, cur, end };
    typedef int openmode;
};
typedef ios ios_base;

struct __File : ios {
    string __path;
    ostringstream __formatter;
    char* __bytes = nullptr;
    size_t __size = 0, __room = 0, __next = 0, __count = 0;
    int __mode = 0;
    bool __is_loaded = false, __has_failed = false, __is_at_end = false;
    ~__File() { __close(); }
    void __open(const string& path, int mode) {
        if (mode & app) mode |= out;
        bool isLegal = mode & trunc ? (mode & out) && !(mode & app) : mode & (in | out);
        bool keeps = !(mode & trunc) && (mode & (in | app));
        // A file that is only read is missed when it is read, which tells how large it should be.
        bool exists = isLegal && keeps && (!(mode & out) || __has_file(path.c_str()));
        __has_failed = is_open() || !isLegal || (keeps && !exists && !(mode & app));
        if (__has_failed) return;
        __path = path;
        __mode = mode;
        __size = __room = __next = 0;
        __is_loaded = !exists;
        if (!exists) __write_file(path.c_str(), "", 0);
        if (mode & out) __hold_file(path.c_str(), true);
        __is_at_end = false;
        if ((mode & ate) || (mode & (app | in)) == app) __seek(0, end);
    }
    void __load(size_t wanted) {
        if (__is_loaded) return;
        __bytes = (char*)__read_file(__path.c_str(), &__size, nullptr, wanted);
        __room = __size;
        __is_loaded = true;
    }
    void __seek(streamoff offset, seekdir from) {
        __has_failed |= !is_open();
        if (__has_failed) return;
        if (from == end) __load(0);
        streamoff place = offset + (from == beg ? 0 : from == cur ? __next : __size);
        if (place < 0) __has_failed = true;
        else __next = place;
    }
    void __close() { if (__mode & out) __hold_file(__path.c_str(), false); free(__bytes); __bytes = nullptr; __mode = 0; }
    void close() { __has_failed |= !is_open(); __close(); }
    __File& flush() { return *this; }
    bool is_open() const { return __mode != 0; }
    bool good() const { return !__has_failed && !__is_at_end; }
    bool fail() const { return __has_failed; }
    bool eof() const { return __is_at_end; }
    void clear() { __has_failed = __is_at_end = false; }
    explicit operator bool() const { return !__has_failed; }
    streampos tellg() const { return __has_failed || !is_open() ? -1 : (streampos)__next; }
    streampos tellp() const { return tellg(); }
    streamsize gcount() const { return __count; }
    __File& seekg(streamoff offset, seekdir from = beg) { __is_at_end = false; __seek(offset, from); return *this; }
    __File& seekp(streamoff offset, seekdir from = beg) { __seek(offset, from); return *this; }
    __File& read(char* to, streamsize count) {
        __count = 0;
        if (!good()) { __has_failed = true; return *this; }
        if (__mode & in) {
            __load(__next + count);
            __count = min<size_t>(count, __size - min(__size, __next));
        }
        if (__count > 0) memcpy(to, __bytes + __next, __count);
        __next += __count;
        __has_failed = __is_at_end = __count != count;
        return *this;
    }
    __File& write(const char* from, streamsize count) {
        __has_failed |= !(__mode & out);
        if (!good() || count <= 0) return *this;
        __load(0);
        if (__mode & app) __next = __size;
        __write_at(__path.c_str(), __mode & app ? SIZE_MAX : __next, from, count);
        if (__mode & in) __remember(from, count);
        __next += count;
        __size = max(__size, __next);
        return *this;
    }
    void __remember(const char* from, streamsize count) {
        if (__next + count > __room) {
            __room = max<size_t>(__next + count, 2 * __room);
            char* moved = (char*)malloc(__room);
            if (__size > 0) memcpy(moved, __bytes, __size);
            free(__bytes);
            __bytes = moved;
        }
        if (__next > __size) memset(__bytes + __size, 0, __next - __size);
        memcpy(__bytes + __next, from, count);
    }
    __File& put(char character) { return write(&character, 1); }
    template <class T> __File& operator<<(const T& value) {
        __formatter << value;
        write(__formatter.__kept.c_str(), __formatter.__kept.size());
        __formatter.__kept.clear();
        return *this;
    }
};

// `ALWAYS` is added to every mode, and `USUAL` is the mode if none is given.
template <int ALWAYS, int USUAL> struct __FileStream : __File {
    __FileStream() = default;
    __FileStream(const string& path, int mode = USUAL) { open(path, mode); }
    void open(const string& path, int mode = USUAL) { __open(path, mode | ALWAYS); }
};
typedef __FileStream<ios::in, ios::in> ifstream;
typedef __FileStream<ios::out, ios::out> ofstream;
typedef __FileStream<0, ios::in | ios::out> fstream;
}
