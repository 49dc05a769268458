// Streams that read, from a string or a file.

namespace std {
struct istream : ostream {
    streamsize __count = 0;
    constexpr explicit istream(streambuf* buffer) : ostream(buffer) {}
    streamsize gcount() const { return __count; }
    bool __is_ready() {
        if (!good()) setstate(failbit);
        return good();
    }
    int __look() {
        int next = __buffer->sgetc();
        if (next < 0) setstate(eofbit);
        return next;
    }
    // Skips white space, as the start of each >> does.
    bool __has_word() {
        while (good() && __flags & skipws && isspace(__look())) __buffer->sbumpc();
        return __is_ready();
    }
    int peek() { return __count = 0, __is_ready() ? __look() : -1; }
    istream& read(char* to, streamsize count) {
        __count = 0;
        if (__is_ready() && (__count = __buffer->sgetn(to, count)) != count) setstate(eofbit | failbit);
        return *this;
    }
    istream& get(char& character) { return read(&character, 1); }
    int get() {
        char character;
        return get(character) ? (uint8_t)character : -1;
    }
    istream& unget() {
        __count = 0, __state &= ~eofbit;
        if (__is_ready() && __buffer->sungetc() < 0) setstate(badbit);
        return *this;
    }
    istream& ignore(streamsize count = 1, int last = -1) {
        for (__count = 0, __is_ready(); good() && __count < count && __look() >= 0;)
            if (__count++, __buffer->sbumpc() == last) break;
        return *this;
    }
    streampos tellg() { return __is_ready() ? __buffer->pubseekoff(0, cur, in) : -1; }
    istream& seekg(streamoff offset, seekdir from = beg) {
        __state &= ~eofbit;
        if (__is_ready() && __buffer->pubseekoff(offset, from, in) < 0) setstate(failbit);
        return *this;
    }

    // Moves the next character to `text` if it is one of `set`.
    bool __take(string& text, const char* set) {
        bool fits = __look() > 0 && strchr(set, __look());
        if (fits) text += __buffer->sbumpc();
        return fits;
    }
    template <class T> istream& __integer(T& value) {
        if (!__has_word()) return *this;
        int field = __flags & basefield, base = field == hex ? 16 : field == oct ? 8 : field == 0 ? 0 : 10;
        string text;
        __take(text, "+-");
        if (base % 16 == 0 && __take(text, "0")) base = __take(text, "xX") ? 16 : base == 0 ? 8 : base;
        while (__take(text, base == 16 ? "0123456789abcdefABCDEF" : base == 8 ? "01234567" : "0123456789")) {}
        char* last;
        __Digits digits(text.c_str(), &last, base);
        uint64_t most = numeric_limits<T>::max() + (uint64_t)(is_signed_v<T> && digits.is_negative);
        bool is_past = digits.overflows || digits.value > most;
        value = is_past ? most : digits.is_negative ? -digits.value : digits.value;
        if (is_past || last == text.c_str() || *last != 0) setstate(failbit);
        return *this;
    }
    template <class T> istream& __real(T& value) {
        if (!__has_word()) return *this;
        string text;
        auto takes_digits = [&] {
            size_t old = text.size();
            while (__take(text, "0123456789")) {}
            return text.size() > old;
        };
        __take(text, "+-");
        bool has_digits = takes_digits();
        if (__take(text, ".")) has_digits |= takes_digits();
        if (has_digits && __take(text, "eE")) __take(text, "+-"), has_digits = takes_digits();
        value = has_digits ? __to_real<T>(text.c_str(), nullptr) : 0;
        if (!has_digits || isinf(value)) setstate(failbit);
        value = std::clamp(value, numeric_limits<T>::lowest(), numeric_limits<T>::max());
        return *this;
    }
#define __READS(T) istream& operator>>(T& value) { return __integer(value); }
    __READS(short) __READS(int) __READS(long) __READS(long long)
    __READS(unsigned short) __READS(unsigned) __READS(unsigned long) __READS(unsigned long long)
    istream& operator>>(float& value) { return __real(value); }
    istream& operator>>(double& value) { return __real(value); }
    istream& operator>>(bool& value) {
        if (__flags & boolalpha) __refuse("std::istream >> std::boolalpha");
        long number = value;
        if (__integer(number) && number != 0 && number != 1) setstate(failbit);
        return value = number, *this;
    }
    istream& operator>>(char& character) { return __has_word() ? get(character) : *this; }
    istream& operator>>(signed char& character) { return *this >> (char&)character; }
    istream& operator>>(unsigned char& character) { return *this >> (char&)character; }
    istream& operator>>(string& word) {
        if (!__has_word()) return *this;
        word.clear();
        while ((__width <= 0 || word.size() < __width) && __look() >= 0 && !isspace(__look())) word += __buffer->sbumpc();
        if (word.empty()) setstate(failbit);
        return __width = 0, *this;
    }
    istream& operator>>(istream& (*change)(istream&)) { return change(*this); }
    istream& operator>>(ios_base& (*change)(ios_base&)) { return change(*this), *this; }
    istream& operator>>(__Setting setting) { return setting.apply(*this, setting.value), *this; }
};
typedef istream iostream;
istream& ws(istream& stream) {
    for (stream.__is_ready(); stream.good() && isspace(stream.__look());) stream.__buffer->sbumpc();
    return stream;
}
istream& getline(istream& stream, string& line, char last = '\n') {
    if (!stream.__is_ready()) return stream;
    line.clear();
    int next;
    while ((next = stream.__buffer->sbumpc()) >= 0 && (char)next != last) line += next;
    if (next < 0) stream.setstate(line.empty() ? ios::eofbit | ios::failbit : ios::eofbit);
    return stream;
}
istream& getline(istream&& stream, string& line, char last = '\n') { return getline(stream, line, last); }
typedef __StringStream<istream, ios::in, ios::in> istringstream;
typedef __StringStream<istream, 0, ios::in | ios::out> stringstream;

template <class T> struct istream_iterator : iterator<input_iterator_tag, T, ptrdiff_t, const T*, const T&> {
    istream* __stream = nullptr;
    T __value{};
    istream_iterator() = default;
    istream_iterator(istream& stream) : __stream(&stream) { ++*this; }
    const T& operator*() const { return __value; }
    istream_iterator& operator++() { return __stream = *__stream >> __value ? __stream : nullptr, *this; }
    istream_iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    bool operator==(const istream_iterator& other) const { return __stream == other.__stream; }
    bool operator!=(const istream_iterator& other) const { return __stream != other.__stream; }
};
template <class C> struct istreambuf_iterator : iterator<input_iterator_tag, C, ptrdiff_t, C*, C> {
    streambuf* __source;
    istreambuf_iterator(streambuf* source = nullptr) : __source(source) {}
    istreambuf_iterator(istream& stream) : __source(stream.rdbuf()) {}
    bool __has_ended() const { return !__source || __source->sgetc() < 0; }
    C operator*() const { return __source->sgetc(); }
    istreambuf_iterator& operator++() { return __source->sbumpc(), *this; }
    bool operator==(const istreambuf_iterator& other) const { return __has_ended() == other.__has_ended(); }
    bool operator!=(const istreambuf_iterator& other) const { return !(*this == other); }
};
}
