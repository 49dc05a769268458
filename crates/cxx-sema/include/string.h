// <string>, and the exceptions, which can be named although nothing is ever caught.

namespace std {
struct string {
    static constexpr size_t npos = -1;
    // It ends in a zero, unless it has never had a character.
    vector<char> __text;
    char* __start() const { return __text.__first ? __text.__first : (char*)""; }
    size_t __length() const { return __text.__size - (__text.__size > 0); }
    __SEQUENCE(, string, char, __start(), __length())
    friend bool operator<(const string& a, const string& b) { return a.compare(b) < 0; }

    string() = default;
    string(const char* text) { append(text); }
    string(const char* text, size_t count) { append(text, count); }
    string(size_t count, char character) { append(count, character); }
    template <class It, class = decltype(*declval<It>())> string(It first, It last) { for (; first != last; ++first) push_back(*first); }
    string& operator=(const char* text) { return *this = string(text); }
    string& operator=(char character) { return *this = string(1, character); }
    const char* c_str() const { return __start(); }
    size_t length() const { return size(); }
    void reserve(size_t count) {}
    void clear() { __text = vector<char>(); }
    void resize(size_t count, char fill = 0) { *this = count <= size() ? substr(0, count) : string(*this).append(count - size(), fill); }

    string& append(const char* text, size_t count) {
        size_t old = size();
        vector<char> kept;
        if (old + count + 1 > __text.capacity()) {
            kept.swap(__text);
            __text.reserve(2 * old + count + 1);
            memmove(__text.__first, kept.__first, old);
        }
        memmove(__text.__first + old, text, count);
        __text.__first[old + count] = 0;
        __text.__size = old + count + 1;
        return *this;
    }
    string& append(const char* text) { return append(text, strlen(text)); }
    string& append(const string& other) { return append(other.data(), other.size()); }
    string& append(size_t count, char character) { while (count-- > 0) push_back(character); return *this; }
    void push_back(char character) { append(&character, 1); }
    void pop_back() { back() = 0, __text.__size--; }
    string& operator+=(const string& other) { return append(other); }
    string& operator+=(const char* text) { return append(text); }
    string& operator+=(char character) { return append(&character, 1); }
    string& replace(size_t start, size_t count, const string& part) {
        return *this = substr(0, start).append(part).append(substr(start + std::min(count, size() - start)));
    }
    string& insert(size_t start, const string& part) { return replace(start, 0, part); }
    string& erase(size_t start = 0, size_t count = npos) { return replace(start, count, string()); }

    int compare(const string& other) const {
        int order = memcmp(data(), other.data(), std::min(size(), other.size()));
        return order != 0 ? order : (int)(size() - other.size());
    }
    string substr(size_t start = 0, size_t count = npos) const {
        return string(data() + __check_index(start, size() + 1), std::min(count, size() - start));
    }
    bool __has_at(size_t start, const string& part) const { return memcmp(data() + start, part.data(), part.size()) == 0; }
    size_t find(const string& part, size_t start = 0) const {
        for (; start <= size() && part.size() <= size() - start; start++) if (__has_at(start, part)) return start;
        return npos;
    }
    size_t rfind(const string& part, size_t start = npos) const {
        if (part.size() > size()) return npos;
        for (start = std::min(start, size() - part.size()); start != npos && !__has_at(start, part);) start--;
        return start;
    }
    size_t find(char character, size_t start = 0) const { return find(string(1, character), start); }
    size_t rfind(char character, size_t start = npos) const { return rfind(string(1, character), start); }

    friend string operator+(string a, const string& b) { return std::move(a += b); }
    friend string operator+(string a, const char* b) { return std::move(a += b); }
    friend string operator+(string a, char b) { return std::move(a += b); }
    friend string operator+(const char* a, const string& b) { return string(a) += b; }
    friend string operator+(char a, const string& b) { return string(1, a) += b; }
};

template <class T, class = enable_if_t<(__scalar_number(T) >= 0) && is_convertible_v<T, int>>> string to_string(T value) {
    char text[400];
    snprintf(text, sizeof(text), __scalar_number(T) >= 10 ? "%f" : __scalar_number(T) == 9 ? "%lu" : "%ld", value);
    return text;
}
// Ends the run where the real one throws.
unsigned long long stoull(const string& text) {
    const char* digit = text.c_str();
    while (*digit == ' ' || (*digit >= '\t' && *digit <= '\r')) digit++;
    bool isNegative = *digit == '-';
    digit += isNegative || *digit == '+';
    if (*digit < '0' || *digit > '9') __refuse("throw");
    unsigned long long value = 0;
    for (; *digit >= '0' && *digit <= '9'; digit++) {
        if (value > (ULLONG_MAX - (*digit - '0')) / 10) __refuse("throw");
        value = 10 * value + (*digit - '0');
    }
    return isNegative ? -value : value;
}
unsigned long stoul(const string& text) { return stoull(text); }
long long stoll(const string& text) { return stoull(text); }
long stol(const string& text) { return stoull(text); }
int stoi(const string& text) {
    if (stol(text) != (int)stol(text)) __refuse("throw");
    return stol(text);
}
float stof(const string& text) { return atof(text.c_str()); }
double stod(const string& text) { return atof(text.c_str()); }

struct exception {
    virtual ~exception() = default;
    virtual const char* what() const { return "std::exception"; }
};
#define __EXCEPTION(name, Base) struct name : Base { using Base::Base; };
struct __Error : exception {
    string __what;
    explicit __Error(const string& what) : __what(what) {}
    const char* what() const override { return __what.c_str(); }
};
__EXCEPTION(runtime_error, __Error)
__EXCEPTION(logic_error, __Error)
__EXCEPTION(invalid_argument, logic_error)
__EXCEPTION(out_of_range, logic_error)
}
