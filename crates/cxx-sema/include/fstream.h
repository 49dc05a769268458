// File streams. A file is read whole when it is first used, and each write reaches it at once.

namespace std {
struct filebuf : streambuf {
    string __path;
    char* __bytes = nullptr;
    size_t __size = 0, __room = 0, __next = 0;
    int __mode = 0;
    bool __is_loaded = false;
    filebuf() = default;
    filebuf(filebuf&& other) { *this = (filebuf&&)other; }
    filebuf& operator=(filebuf&& other) {
        close();
        __path = other.__path, __size = other.__size, __room = other.__room, __next = other.__next, __is_loaded = other.__is_loaded;
        return __bytes = std::exchange(other.__bytes, nullptr), __mode = std::exchange(other.__mode, 0), *this;
    }
    ~filebuf() { close(); }
    bool is_open() const { return __mode != 0; }
    filebuf* open(const string& path, int mode) {
        constexpr int in = ios::in, out = ios::out, app = ios::app, trunc = ios::trunc;
        if (mode & app) mode |= out;
        bool isLegal = mode & trunc ? (mode & out) && !(mode & app) : mode & (in | out);
        bool keeps = !(mode & trunc) && (mode & (in | app));
        // A file that is only read is missed when it is read, which tells how large it should be.
        bool exists = isLegal && keeps && (!(mode & out) || __has_file(path.c_str()));
        if (is_open() || !isLegal || (keeps && !exists && !(mode & app))) return nullptr;
        __path = path;
        __mode = mode;
        __size = __room = __next = 0;
        __is_loaded = !exists;
        if (!exists) __write_file(path.c_str(), "", 0);
        if (mode & out) __hold_file(path.c_str(), true);
        if ((mode & ios::ate) || (mode & (app | in)) == app) pubseekoff(0, ios::end);
        return this;
    }
    filebuf* close() {
        if (__mode & ios::out) __hold_file(__path.c_str(), false);
        free(std::exchange(__bytes, nullptr));
        return std::exchange(__mode, 0) != 0 ? this : nullptr;
    }
    void __load(size_t wanted) {
        if (__is_loaded) return;
        __bytes = (char*)__read_file(__path.c_str(), &__size, nullptr, wanted);
        __room = __size;
        __is_loaded = true;
    }
    streampos pubseekoff(streamoff offset, int from, int which = ios::in | ios::out) override {
        if (!is_open()) return -1;
        if (from == ios::end) __load(0);
        streamoff place = offset + (from == ios::beg ? 0 : from == ios::cur ? __next : __size);
        return place < 0 ? -1 : __next = place;
    }
    streamsize sgetn(char* to, streamsize count) override {
        if (!(__mode & ios::in)) return 0;
        __load(count > 1 ? __next + count : 0);
        count = min<size_t>(count, __size - min(__size, __next));
        if (count > 0) memcpy(to, __bytes + __next, count);
        return __next += count, count;
    }
    streamsize sputn(const char* from, streamsize count) override {
        if (!(__mode & ios::out) || count <= 0) return 0;
        __load(0);
        if (__mode & ios::app) __next = __size;
        __write_at(__path.c_str(), __mode & ios::app ? SIZE_MAX : __next, from, count);
        if (__mode & ios::in) __remember(from, count);
        __next += count;
        __size = max(__size, __next);
        return count;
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
};

// `ALWAYS` is added to every mode, and `USUAL` is the mode if none is given.
template <class Base, int ALWAYS, int USUAL> struct __FileStream : Base {
    filebuf __own;
    __FileStream() : Base(&__own) {}
    explicit __FileStream(const string& path, int mode = USUAL) : Base(&__own) { open(path, mode); }
    __FileStream(__FileStream&& other) : Base(other), __own(std::move(other.__own)) { this->__buffer = &__own; }
    __FileStream& operator=(__FileStream&& other) {
        return (Base&)*this = other, __own = std::move(other.__own), this->__buffer = &__own, *this;
    }
    filebuf* rdbuf() const { return (filebuf*)&__own; }
    bool is_open() const { return __own.is_open(); }
    void open(const string& path, int mode = USUAL) { __own.open(path, mode | ALWAYS) ? this->clear() : this->setstate(ios::failbit); }
    void close() { if (!__own.close()) this->setstate(ios::failbit); }
};
typedef __FileStream<istream, ios::in, ios::in> ifstream;
typedef __FileStream<ostream, ios::out, ios::out> ofstream;
typedef __FileStream<istream, 0, ios::in | ios::out> fstream;
}
