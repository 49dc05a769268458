// <string>, and the exceptions.

namespace std {
// Ends the run where the real library throws.
void __throw_as(const char* type, const char* what) {
    if (__handlers > 0) __refuse("catch");
    char text[400];
    snprintf(text, sizeof(text), "uncaught %s: %s", type, what);
    __fail(text);
}

struct string;
template <class T> constexpr bool __is_view = false;
// What a string and a string_view can be searched for: a view of any kind of text.
struct __Text {
    const char* __first;
    size_t __count;
    constexpr __Text(const char* text, size_t count) : __first(text), __count(count) {}
    constexpr __Text(const char* text) : __first(text), __count(0) { while (text[__count] != 0) __count++; }
    template <class T, class = enable_if_t<__is_base_of(string, T) || __is_view<T>>>
    constexpr __Text(const T& text) : __Text(text.data(), text.size()) {}
    constexpr __Text __part(size_t start, size_t count) const {
        return {__first + __index_at(start, __count + 1), std::min(count, __count - start)};
    }
    // As glibc's memcmp, the difference of the first bytes that differ.
    constexpr int __compare(__Text other) const {
        for (size_t i = 0; i < __count && i < other.__count; i++)
            if (__first[i] != other.__first[i]) return (uint8_t)__first[i] - (uint8_t)other.__first[i];
        return __count - other.__count;
    }
    constexpr bool __equals(__Text other) const { return __count == other.__count && __compare(other) == 0; }
    constexpr size_t __find(__Text part, size_t start, int step) const {
        if (part.__count > __count) return -1;
        size_t last = __count - part.__count;
        for (start = step < 0 ? std::min(start, last) : start; start <= last; start += step)
            if (part.__equals({__first + start, part.__count})) return start;
        return -1;
    }
    template <bool among> constexpr size_t __scan(__Text set, size_t start, int step) const {
        for (start = step < 0 ? std::min(start, __count - 1) : start; start < __count; start += step)
            if ((set.__find({__first + start, 1}, 0, 1) != (size_t)-1) == among) return start;
        return -1;
    }
};
template <class C> struct char_traits;
template <> struct char_traits<char> {
    typedef char char_type;
    typedef int int_type;
    static constexpr size_t length(const char* text) { return __Text(text).__count; }
    static constexpr int compare(const char* a, const char* b, size_t count) { return __Text(a, count).__compare({b, count}); }
    static constexpr int eof() { return -1; }
};
#define __SEARCH(specifier, name, search, step) \
    specifier size_t name(__Text part, size_t start = step < 0 ? npos : 0) const { return __Text(*this).search(part, start, step); } \
    specifier size_t name(const char* part, size_t start, size_t count) const { return name(__Text(part, count), start); } \
    specifier size_t name(char part, size_t start = step < 0 ? npos : 0) const { return name(&part, start, 1); }
#define __TEXT_COMPARISON(specifier, Self, operation) \
    friend specifier bool operator operation(const Self& a, const Self& b) { return a.compare(b) operation 0; } \
    friend specifier bool operator operation(const Self& a, const char* b) { return a.compare(b) operation 0; } \
    friend specifier bool operator operation(const char* a, const Self& b) { return 0 operation b.compare(a); }
#define __TEXT(specifier, Self) \
    typedef char_traits<char> traits_type; \
    static constexpr size_t npos = -1; \
    specifier size_t length() const { return size(); } \
    specifier int compare(__Text other) const { return __Text(*this).__compare(other); } \
    specifier int compare(size_t start, size_t count, __Text other, size_t from = 0, size_t most = npos) const { \
        return __Text(*this).__part(start, count).__compare(other.__part(from, most)); \
    } \
    specifier int compare(size_t start, size_t count, const char* other, size_t length) const { \
        return compare(start, count, __Text(other, length)); \
    } \
    specifier Self substr(size_t start = 0, size_t count = npos) const { \
        __Text part = __Text(*this).__part(start, count); \
        return Self(part.__first, part.__count); \
    } \
    __SEARCH(specifier, find, __find, 1) \
    __SEARCH(specifier, rfind, __find, -1) \
    __SEARCH(specifier, find_first_of, __scan<true>, 1) \
    __SEARCH(specifier, find_last_of, __scan<true>, -1) \
    __SEARCH(specifier, find_first_not_of, __scan<false>, 1) \
    __SEARCH(specifier, find_last_not_of, __scan<false>, -1) \
    __TEXT_COMPARISON(specifier, Self, ==) \
    __TEXT_COMPARISON(specifier, Self, <)

struct string {
    // Null until it has had a character.
    char* __memory = nullptr;
    size_t __size = 0, __capacity = 15, __unused = 0;
    char* __start() const { return __memory ? __memory : (char*)""; }
    typedef __Pointer<char> iterator;
    typedef __Pointer<const char> const_iterator;
    __SEQUENCE(, string, char, __start(), __size, __size + 1)
    __TEXT(, string)

    constexpr string() noexcept {}
    string(const char* text) : string(text, strlen(text)) {}
    string(const char* text, size_t count) : __capacity(std::max<size_t>(15, count)) { append(text, count); }
    string(size_t count, char character) : __capacity(std::max<size_t>(15, count)) { append(count, character); }
    string(const string& other) : string(other.data(), other.__size) {}
    string(const string& other, size_t start, size_t count = npos) : string(other.substr(start, count)) {}
    string(string&& other) noexcept { swap(other); }
    string(initializer_list<char> all) : string(all.begin(), all.size()) {}
    template <class View, class = enable_if_t<__is_view<View>>>
    explicit string(const View& view) : string(view.data(), view.size()) {}
    template <class It, class = __category<It>> string(It first, It last) {
        if constexpr (__can_repeat<It>) __capacity = std::max<size_t>(15, std::distance(first, last));
        __EACH push_back(*first);
    }
    ~string() { free(__memory); }
    string& operator=(const string& other) { return assign(other); }
    string& operator=(string&& other) noexcept {
        if (other.__capacity > 15) swap(other);
        else assign(other);
        return other.clear(), *this;
    }
    string& operator=(const char* text) { return assign(text); }
    string& operator=(initializer_list<char> all) { return assign(all.begin(), all.size()); }
    string& operator=(char character) { return assign(1, character); }
    template <class View, class = enable_if_t<__is_view<View>>>
    string& operator=(const View& view) { return assign(view); }
    void swap(string& other) {
        std::swap(__memory, other.__memory), std::swap(__size, other.__size), std::swap(__capacity, other.__capacity);
    }
    const char* c_str() const { return __start(); }
    size_t capacity() const { return __capacity; }
    void __set_capacity(size_t capacity) {
        char* moved = (char*)memcpy(malloc(capacity + (capacity < SIZE_MAX)), __start(), __size + 1);
        free(std::exchange(__memory, moved));
        __capacity = capacity;
    }
    void reserve(size_t count) { if (count > __capacity) __set_capacity(std::max(count, 2 * __capacity)); }
    void shrink_to_fit() { __set_capacity(std::max<size_t>(15, __size)); }
    void clear() { erase(); }
    void resize(size_t count, char fill = 0) { count <= __size ? erase(count) : append(count - __size, fill); }

    // Every change: `count` characters at `start` give way to room for `added`.
    char* __open(size_t start, size_t count, size_t added) {
        count = __Text(*this).__part(start, count).__count;
        if (!__memory && added == 0) return nullptr;
        reserve(std::max(added, __size - count + added));
        if (!__memory) __set_capacity(__capacity);
        memmove(__memory + start + added, __memory + start + count, __size - start - count + 1);
        __size += added - count;
        return __memory + start;
    }
    string& replace(size_t start, size_t count, __Text part) {
        if ((size_t)part.__first - (size_t)__memory < __size) return replace(start, count, string(part.__first, part.__count));
        return memmove(__open(start, count, part.__count), part.__first, part.__count), *this;
    }
    string& replace(size_t start, size_t count, const char* text, size_t length) { return replace(start, count, __Text(text, length)); }
    string& replace(size_t start, size_t count, size_t added, char character) {
        return memset(__open(start, count, added), character, added), *this;
    }
    string& replace(const_iterator first, const_iterator last, __Text part) { return replace(first - begin(), last - first, part); }
#define __STRING_EDIT(name, start, count) \
    string& name(__Text text) { return replace(start, count, text); } \
    string& name(const char* text, size_t length) { return replace(start, count, text, length); } \
    string& name(const string& text, size_t from, size_t most = npos) { return name(__Text(text).__part(from, most)); } \
    string& name(size_t added, char character) { return replace(start, count, added, character); } \
    template <class It, class = __category<It>> string& name(It first, It last) { return name(string(first, last)); }
    __STRING_EDIT(append, __size, 0)
    __STRING_EDIT(assign, 0, npos)
    void push_back(char character) {
        if (__memory && __size < __capacity) __memory[__size++] = character, __memory[__size] = 0;
        else append(1, character);
    }
    void pop_back() { back() = 0, __size--; }
    string& operator+=(__Text text) { return append(text); }
    string& operator+=(char character) { return push_back(character), *this; }
    string& insert(size_t start, __Text part) { return replace(start, 0, part); }
    string& insert(size_t start, const char* text, size_t length) { return replace(start, 0, text, length); }
    string& insert(size_t start, size_t added, char character) { return replace(start, 0, added, character); }
    iterator insert(const_iterator place, size_t added, char character) {
        size_t start = place - begin();
        return insert(start, added, character).begin() + start;
    }
    iterator insert(const_iterator place, char character) { return insert(place, 1, character); }
    template <class It, class = __category<It>> iterator insert(const_iterator place, It first, It last) {
        size_t start = place - begin();
        return insert(start, string(first, last)).begin() + start;
    }
    string& erase(size_t start = 0, size_t count = npos) { return __open(start, count, 0), *this; }
    iterator erase(const_iterator first, const_iterator last) { return erase(first - begin(), last - first), iterator((char*)first.__at); }
    iterator erase(const_iterator place) { return erase(place, place + 1); }
    size_t copy(char* to, size_t count, size_t start = 0) const {
        __Text part = __Text(*this).__part(start, count);
        return memcpy(to, part.__first, part.__count), part.__count;
    }

    friend string operator+(string a, const string& b) { return std::move(a += b); }
    friend string operator+(string a, const char* b) { return std::move(a += b); }
    friend string operator+(string a, char b) { return std::move(a += b); }
    friend string operator+(const char* a, const string& b) { return string(a) + b; }
    friend string operator+(char a, const string& b) { return string(1, a) + b; }
};
void swap(string& a, string& b) { a.swap(b); }

#define __TO_STRING(T, format) \
    string to_string(T value) { \
        char text[400]; \
        snprintf(text, sizeof(text), format, value); \
        return text; \
    }
__TO_STRING(int, "%d")
__TO_STRING(long, "%ld")
__TO_STRING(long long, "%ld")
__TO_STRING(unsigned, "%u")
__TO_STRING(unsigned long, "%lu")
__TO_STRING(unsigned long long, "%lu")
__TO_STRING(float, "%f")
__TO_STRING(double, "%f")

struct exception {
    virtual ~exception() = default;
    virtual const char* what() const noexcept { return "std::exception"; }
};
struct bad_alloc : exception { const char* what() const noexcept override { return "std::bad_alloc"; } };
struct __Error : exception {
    string __what;
    explicit __Error(const string& what) : __what(what) {}
    const char* what() const noexcept override { return __what.c_str(); }
};
#define __EXCEPTION(name, Base) struct name : Base { using Base::Base; };
__EXCEPTION(runtime_error, __Error)
__EXCEPTION(range_error, runtime_error)
__EXCEPTION(overflow_error, runtime_error)
__EXCEPTION(underflow_error, runtime_error)
__EXCEPTION(logic_error, __Error)
__EXCEPTION(invalid_argument, logic_error)
__EXCEPTION(domain_error, logic_error)
__EXCEPTION(length_error, logic_error)
__EXCEPTION(out_of_range, logic_error)
}

// The compiler makes one of these in each `try` block, and calls __throw for `throw`.
struct __Trying {
    __Trying() { __handlers++; }
    ~__Trying() { __handlers--; }
};
template <class T> void __throw(const T& thrown) {
    if constexpr (std::is_convertible_v<T*, const std::exception*>) std::__throw_as("exception", thrown.what());
    else std::__throw_as("exception", "no std::exception");
}
