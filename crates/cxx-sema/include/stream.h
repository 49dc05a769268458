// Streams that print, and streams that make a string.

namespace std {
typedef int64_t streamsize, streamoff, streampos;
struct ios_base {
    typedef int fmtflags, iostate, openmode, seekdir;
    static constexpr fmtflags boolalpha = 1, dec = 2, fixed = 4, hex = 8, internal = 16, left = 32, oct = 64, right = 128,
                              scientific = 256, showbase = 512, showpoint = 1024, showpos = 2048, skipws = 4096, uppercase = 16384;
    static constexpr fmtflags adjustfield = left | right | internal, basefield = dec | oct | hex, floatfield = fixed | scientific;
    static constexpr iostate goodbit = 0, badbit = 1, eofbit = 2, failbit = 4;
    static constexpr openmode app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32;
    static constexpr seekdir beg = 0, cur = 1, end = 2;
    fmtflags __flags = dec | skipws;
    streamsize __width = 0, __precision = 6;
    fmtflags flags() const { return __flags; }
    fmtflags flags(fmtflags all) { return std::exchange(__flags, all); }
    fmtflags setf(fmtflags set, fmtflags field) { return flags((__flags & ~field) | (set & field)); }
    fmtflags setf(fmtflags set) { return setf(set, set); }
    void unsetf(fmtflags field) { setf(0, field); }
    streamsize width() const { return __width; }
    streamsize width(streamsize characters) { return std::exchange(__width, characters); }
    streamsize precision() const { return __precision; }
    streamsize precision(streamsize digits) { return std::exchange(__precision, digits); }
    static bool sync_with_stdio(bool is_wanted = true) { return true; }
};

// Where a stream's characters come from and go. By itself it prints them.
struct streambuf {
    virtual streamsize sputn(const char* text, streamsize count) {
        for (streamsize i = 0; i < count; i++) {
            i += printf("%.*s", (int)(count - i), text + i);
            if (i < count) printf("%c", text[i]);
        }
        return count;
    }
    virtual streamsize sgetn(char* to, streamsize count) { return 0; }
    virtual streampos pubseekoff(streamoff offset, int from, int which = ios_base::in | ios_base::out) { return -1; }
    streampos pubseekpos(streampos place, int which = ios_base::in | ios_base::out) { return pubseekoff(place, ios_base::beg, which); }
    int sbumpc() {
        uint8_t byte;
        return sgetn((char*)&byte, 1) == 1 ? byte : -1;
    }
    int sungetc() { return pubseekoff(-1, ios_base::cur, ios_base::in) < 0 ? -1 : sgetc(); }
    int sgetc() {
        int byte = sbumpc();
        if (byte >= 0) pubseekoff(-1, ios_base::cur, ios_base::in);
        return byte;
    }
};
streambuf __console;

struct ios : ios_base {
    streambuf* __buffer;
    iostate __state = goodbit;
    char __fill = ' ';
    constexpr explicit ios(streambuf* buffer) : __buffer(buffer) {}
    streambuf* rdbuf() const { return __buffer; }
    streambuf* rdbuf(streambuf* buffer) { return clear(), std::exchange(__buffer, buffer); }
    iostate rdstate() const { return __state; }
    void clear(iostate state = goodbit) { __state = state; }
    void setstate(iostate state) { __state |= state; }
    bool good() const { return __state == goodbit; }
    bool bad() const { return __state & badbit; }
    bool eof() const { return __state & eofbit; }
    bool fail() const { return __state & (failbit | badbit); }
    explicit operator bool() const { return !fail(); }
    bool operator!() const { return fail(); }
    char fill() const { return __fill; }
    char fill(char character) { return std::exchange(__fill, character); }
    void tie(const void* other) {}
};

// There are no virtual bases here, so a stream that reads derives from this one.
struct ostream : ios {
    constexpr explicit ostream(streambuf* buffer) : ios(buffer) {}
    ostream& write(const char* text, streamsize count) {
        if (bad()) setstate(failbit);
        if (good() && __buffer->sputn(text, count) != count) setstate(badbit);
        return *this;
    }
    ostream& put(char character) { return write(&character, 1); }
    ostream& flush() { return *this; }
    streampos tellp() { return fail() ? -1 : __buffer->pubseekoff(0, cur, out); }
    ostream& seekp(streamoff offset, seekdir from = beg) {
        if (!fail() && __buffer->pubseekoff(offset, from, out) < 0) setstate(failbit);
        return *this;
    }
    // Internal padding goes after the `prefix`, which is a sign or a base.
    ostream& __field(__Text text, size_t prefix = 0) {
        if (__width <= (streamsize)text.__count) return __width = 0, write(text.__first, text.__count);
        int side = __flags & adjustfield;
        size_t cut = side == left ? text.__count : side == internal ? prefix : 0;
        write(text.__first, cut);
        for (streamsize used = text.__count; used < __width; used++) put(__fill);
        return __width = 0, write(text.__first + cut, text.__count - cut);
    }
    template <class... A> ostream& __number(const char* form, char conversion, A... values) {
        char format[12], text[800];
        bool is_real = sizeof...(A) == 2;
        snprintf(format, sizeof(format), "%%%s%s%s%c", __flags & showpos ? "+" : "", __flags & (is_real ? showpoint : showbase) ? "#" : "",
                 form, __flags & uppercase && (conversion == 'x' || conversion == 'e' || conversion == 'g') ? conversion - 32 : conversion);
        // This prints nothing, but checks that the value has arrived.
        printf("", values...);
        size_t length = snprintf(text, sizeof(text), format, values...);
        return __field({text, length}, *text == '-' || *text == '+' ? 1 : length > 1 && (text[1] | 32) == 'x' ? 2 : 0);
    }
    template <class T> ostream& __integer(T value) {
        int base = __flags & basefield;
        if (base == hex || base == oct) return __number("l", base == hex ? 'x' : 'o', (uint64_t)(make_unsigned_t<T>)value);
        return __number("l", is_signed_v<T> ? 'd' : 'u', value);
    }
#define __PRINTS(T) ostream& operator<<(T value) { return __integer(value); }
    __PRINTS(short) __PRINTS(int) __PRINTS(long) __PRINTS(long long)
    __PRINTS(unsigned short) __PRINTS(unsigned) __PRINTS(unsigned long) __PRINTS(unsigned long long)
    ostream& operator<<(bool value) { return __flags & boolalpha ? __field(value ? "true" : "false") : __integer((long)value); }
    ostream& operator<<(double value) {
        int style = __flags & floatfield;
        if (style == floatfield) __refuse("std::hexfloat");
        return __number(".*", style == fixed ? 'f' : style == scientific ? 'e' : 'g', (int)(__precision < 0 ? 6 : __precision), value);
    }
    ostream& operator<<(float value) { return *this << (double)value; }
    template <class T, class = enable_if_t<is_same_v<T, __half> || is_same_v<T, __bfloat16>>>
    ostream& operator<<(T value) { return *this << (double)value; }
    ostream& operator<<(char character) { return printf("", character), __field({&character, 1}); }
    ostream& operator<<(signed char character) { return *this << (char)character; }
    ostream& operator<<(unsigned char character) { return *this << (char)character; }
    ostream& operator<<(const char* text) { return text ? __field({text, strlen(text)}) : (setstate(badbit), *this); }
    ostream& operator<<(const unsigned char* text) { return *this << (const char*)text; }
    ostream& operator<<(const string& text) { return __field(text); }
    ostream& operator<<(nullptr_t) { return *this << "nullptr"; }
    ostream& operator<<(const void* pointer) {
        char text[24];
        return snprintf(text, sizeof(text), pointer ? "%p" : "0", pointer), *this << text;
    }
    ostream& operator<<(streambuf* source) {
        char text[256];
        if (source->sgetc() < 0) setstate(failbit);
        while (streamsize count = source->sgetn(text, sizeof(text))) write(text, count);
        return *this;
    }
    ostream& operator<<(ostream& (*change)(ostream&)) { return change(*this); }
    ostream& operator<<(ios_base& (*change)(ios_base&)) { return change(*this), *this; }
};
ostream cout(&__console), cerr(&__console), clog(&__console);
ostream& endl(ostream& stream) { return stream.put('\n'); }
ostream& ends(ostream& stream) { return stream.put(0); }
ostream& flush(ostream& stream) { return stream; }
template <class T> ostream& operator<<(ostream& stream, const shared_ptr<T>& owner) { return stream << owner.get(); }
// A temporary stream takes whatever a named one does.
template <class Stream, class T, class = enable_if_t<__is_base_of(ostream, Stream) && is_class_v<T>>>
auto operator<<(Stream&& stream, const T& value) -> decltype(void(operator<<(declval<ostream&>(), value)), (Stream&&)stream) {
    return (ostream&)stream << value, (Stream&&)stream;
}

#define __MANIPULATOR(name, set, field) ios_base& name(ios_base& stream) { return stream.setf(set, ios_base::field), stream; }
#define __CHOICE(name, field) __MANIPULATOR(name, ios_base::name, field)
#define __SWITCH(name, opposite) __CHOICE(name, name) __MANIPULATOR(opposite, 0, name)
__CHOICE(dec, basefield) __CHOICE(hex, basefield) __CHOICE(oct, basefield)
__CHOICE(left, adjustfield) __CHOICE(right, adjustfield) __CHOICE(internal, adjustfield)
__CHOICE(fixed, floatfield) __CHOICE(scientific, floatfield) __MANIPULATOR(defaultfloat, 0, floatfield)
__SWITCH(boolalpha, noboolalpha) __SWITCH(showbase, noshowbase) __SWITCH(showpoint, noshowpoint)
__SWITCH(showpos, noshowpos) __SWITCH(skipws, noskipws) __SWITCH(uppercase, nouppercase)
struct __Setting {
    void (*apply)(ios& stream, int value);
    int value;
    friend ostream& operator<<(ostream& stream, __Setting setting) { return setting.apply(stream, setting.value), stream; }
};
#define __SETTING(name, ...) __Setting name(int given) { return {[](ios& stream, int value) { stream.__VA_ARGS__; }, given}; }
__SETTING(setw, width(value))
__SETTING(setprecision, precision(value))
__SETTING(setfill, fill(value))
__SETTING(setiosflags, setf(value))
__SETTING(resetiosflags, unsetf(value))
__SETTING(setbase, setf(value == 8 ? ios::oct : value == 10 ? ios::dec : value == 16 ? ios::hex : 0, ios::basefield))

struct stringbuf : streambuf {
    string __text;
    size_t __read = 0, __written = 0;
    int __mode;
    explicit stringbuf(int mode = ios::in | ios::out) : __mode(mode) {}
    string str() const { return __text; }
    void str(const string& text) { __text = text, __read = 0, __written = __mode & (ios::ate | ios::app) ? text.size() : 0; }
    streamsize sputn(const char* text, streamsize count) override {
        if (!(__mode & ios::out)) return 0;
        return __text.replace(__written, count, text, count), __written += count, count;
    }
    streamsize sgetn(char* to, streamsize count) override {
        count = __mode & ios::in ? __text.copy(to, count, __read) : 0;
        return __read += count, count;
    }
    streampos pubseekoff(streamoff offset, int from, int which = ios::in | ios::out) override {
        which &= __mode;
        size_t place = offset + (from == ios::beg ? 0 : from == ios::end ? __text.size() : which & ios::in ? __read : __written);
        if (which == 0 || place > __text.size()) return -1;
        if (which & ios::in) __read = place;
        if (which & ios::out) __written = place;
        return place;
    }
};
// `ALWAYS` is added to every mode, and `USUAL` is the mode if none is given.
template <class Base, int ALWAYS, int USUAL> struct __StringStream : Base {
    stringbuf __own;
    explicit __StringStream(int mode = USUAL) : Base(&__own), __own(mode | ALWAYS) {}
    explicit __StringStream(const string& text, int mode = USUAL) : __StringStream(mode) { str(text); }
    __StringStream(__StringStream&& other) : Base(other), __own(std::move(other.__own)) { this->__buffer = &__own; }
    __StringStream& operator=(__StringStream&& other) {
        return (Base&)*this = other, __own = std::move(other.__own), this->__buffer = &__own, *this;
    }
    stringbuf* rdbuf() const { return (stringbuf*)&__own; }
    string str() const { return __own.str(); }
    void str(const string& text) { __own.str(text); }
};
typedef __StringStream<ostream, ios::out, ios::out> ostringstream;

template <class T> struct ostream_iterator : __Output {
    ostream* __stream;
    const char* __separator;
    ostream_iterator(ostream& stream, const char* separator = "") : __stream(&stream), __separator(separator) {}
    __OUTPUT_ITERATOR(ostream_iterator)
    ostream_iterator& operator=(const T& value) { return *__stream << value << __separator, *this; }
};
}
