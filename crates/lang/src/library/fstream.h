// Binary file streams. A file is read whole when it is first used, and written whole when it is closed.

namespace std {
typedef int64_t streamsize, streamoff, streampos;
struct ios {
    enum { in = 1, out = 2, binary = 4, ate = 8, trunc = 16 };
    enum seekdir { beg, cur, end };
};
typedef ios ios_base;

struct ifstream : ios {
    string __path;
    char* __bytes = nullptr;
    size_t __size = 0, __next = 0, __count = 0;
    bool __is_good = false;
    ifstream() = default;
    ifstream(const string& path, int mode = in) { open(path, mode); }
    ~ifstream() { close(); }
    void open(const string& path, int mode = in) { __path = path; __is_good = true; __next = 0; if (mode & ate) seekg(0, end); }
    void close() { free(__bytes); __bytes = nullptr; }
    void __load(size_t wanted) { if (!__bytes) __bytes = (char*)__read_file(__path.c_str(), &__size, nullptr, wanted); }
    bool is_open() const { return !__path.empty(); }
    bool good() const { return __is_good; }
    bool fail() const { return !__is_good; }
    explicit operator bool() const { return __is_good; }
    streampos tellg() const { return __next; }
    streamsize gcount() const { return __count; }
    ifstream& seekg(streamoff offset, seekdir from = beg) { __load(0); __next = offset + (from == beg ? 0 : from == cur ? __next : __size); return *this; }
    ifstream& read(char* to, streamsize count) {
        __load(count);
        __count = min<size_t>(count, __size - min(__size, __next));
        memcpy(to, __bytes + __next, __count);
        __next += __count;
        __is_good &= __count == count;
        return *this;
    }
};

struct ofstream : ios {
    string __path;
    vector<char> __bytes;
    ofstream() = default;
    ofstream(const string& path, int mode = out) : __path(path) {}
    ~ofstream() { close(); }
    void open(const string& path, int mode = out) { __path = path; }
    void close() { if (is_open()) __write_file(__path.c_str(), __bytes.data(), __bytes.size()); __path.clear(); __bytes.clear(); }
    bool is_open() const { return !__path.empty(); }
    bool good() const { return true; }
    bool fail() const { return false; }
    explicit operator bool() const { return true; }
    ofstream& write(const char* from, streamsize count) { __bytes.insert(__bytes.end(), from, from + count); return *this; }
};
}
