// The parts of the C and C++ libraries that host code of samples uses. Every iterator is a pointer.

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
void exit(int status) { __exit(status); }
void abort() { __fail("abort()"); }
int memcpy_s(void* to, size_t room, const void* from, size_t bytes) { if (bytes > room) return 34; memcpy(to, from, bytes); return EOK; }
int memset_s(void* to, size_t room, int byte, size_t bytes) { if (bytes > room) return 34; memset(to, byte, bytes); return EOK; }

template <class T> T* __new() { return (T*)malloc(sizeof(T)); }
template <class T> void __delete(const T* object) { if (object) { __destroy((T*)object); free((T*)object); } }
template <class T> T* __new_array(size_t count) {
    if constexpr (!__is_plain(T)) __unsupported("new T[n] for a class with a constructor");
    return (T*)malloc(count * sizeof(T));
}
template <class T> void __delete_array(const T* first) { free((T*)first); }

namespace std {
using ::fprintf; using ::snprintf; using ::malloc; using ::calloc; using ::free; using ::memcmp; using ::memmove; using ::strlen;
using ::strcmp; using ::strncmp; using ::tolower; using ::atoi; using ::atof; using ::exit; using ::abort; using ::puts; using ::fflush;

template <class A, class B> struct pair {
    typedef A first_type;
    typedef B second_type;
    A first{};
    B second{};
};
template <class A, class B> pair<A, B> make_pair(A first, B second) { return {first, second}; }

template <class In, class Out> Out copy(In first, In last, Out to) { for (; first != last; ++first, ++to) *to = *first; return to; }
template <class In, class Out> Out copy_n(In first, size_t count, Out to) { return copy(first, first + count, to); }
template <class It, class T> void fill(It first, It last, const T& value) { for (; first != last; ++first) *first = value; }
template <class It, class T> void fill_n(It first, size_t count, const T& value) { fill(first, first + count, value); }
template <class It, class T> void iota(It first, It last, T value) { for (; first != last; ++first) *first = value++; }
template <class It, class F> void generate(It first, It last, F make) { for (; first != last; ++first) *first = make(); }
template <class It, class F> F for_each(It first, It last, F visit) { for (; first != last; ++first) visit(*first); return visit; }
template <class In, class Out, class F> Out transform(In first, In last, Out to, F f) { for (; first != last; ++first, ++to) *to = f(*first); return to; }
template <class A, class B, class Out, class F> Out transform(A a, A last, B b, Out to, F f) { for (; a != last; ++a, ++b, ++to) *to = f(*a, *b); return to; }
template <class A, class B, class F> bool equal(A a, A last, B b, F same) { for (; a != last; ++a, ++b) if (!same(*a, *b)) return false; return true; }
template <class A, class B> bool equal(A a, A last, B* b, B* end) { return last - a == end - b && equal(a, last, b); }
template <class A, class B> bool equal(A a, A last, B b) { for (; a != last; ++a, ++b) if (!(*a == *b)) return false; return true; }
template <class It, class T> It find(It first, It last, const T& value) { while (first != last && !(*first == value)) ++first; return first; }
template <class It, class F> It find_if(It first, It last, F holds) { while (first != last && !holds(*first)) ++first; return first; }
template <class It, class F> bool any_of(It first, It last, F holds) { return find_if(first, last, holds) != last; }
template <class It, class F> bool all_of(It first, It last, F holds) { for (; first != last; ++first) if (!holds(*first)) return false; return true; }
template <class It, class T> ptrdiff_t count(It first, It last, const T& value) { ptrdiff_t n = 0; for (; first != last; ++first) n += *first == value; return n; }
template <class It, class T> T accumulate(It first, It last, T sum) { for (; first != last; ++first) sum = sum + *first; return sum; }
template <class It, class T, class F> T accumulate(It first, It last, T sum, F add) { for (; first != last; ++first) sum = add(sum, *first); return sum; }
template <class It> It max_element(It first, It last) { It most = first; for (; first != last; ++first) if (*most < *first) most = first; return most; }
template <class It> It min_element(It first, It last) { It least = first; for (; first != last; ++first) if (*first < *least) least = first; return least; }
template <class It> void reverse(It first, It last) { while (first != last && first != --last) swap(*first++, *last); }
template <class It> ptrdiff_t distance(It first, It last) { ptrdiff_t n = 0; for (; first != last; ++first) n++; return n; }
template <class T> ptrdiff_t distance(T* first, T* last) { return last - first; }
template <class T> struct less { bool operator()(const T& a, const T& b) const { return a < b; } };
template <class T> struct greater { bool operator()(const T& a, const T& b) const { return b < a; } };
template <class T> struct plus { T operator()(const T& a, const T& b) const { return a + b; } };
template <class T> T* unique(T* first, T* last) {
    T* end = first;
    for (T* it = first; it != last; ++it) if (end == first || !(end[-1] == *it)) *end++ = *it;
    return end;
}
template <class T = void> struct multiplies { T operator()(const T& a, const T& b) const { return a * b; } };
template <> struct multiplies<void> { template <class A, class B> auto operator()(A a, B b) const { return a * b; } };
// Shell's sort. Up to 16 items it is an insertion sort, which keeps equal ones in order, as libstdc++'s does.
template <class T, class F> void sort(T* first, T* last, F before) {
    for (ptrdiff_t gap = last - first; gap > 1;) {
        gap = gap < 5 || last - first <= 16 ? 1 : gap * 5 / 11;
        for (ptrdiff_t i = gap; i < last - first; i++)
            for (ptrdiff_t j = i; j >= gap && before(first[j], first[j - gap]); j -= gap) swap(first[j], first[j - gap]);
    }
}
template <class T> struct __Less { bool operator()(const T& a, const T& b) const { return a < b; } };
template <class T> void sort(T* first, T* last) { sort(first, last, __Less<T>()); }
template <class T, size_t n> T* begin(T (&all)[n]) { return all; }
template <class T, size_t n> T* end(T (&all)[n]) { return all + n; }
template <class T, size_t n> constexpr size_t size(T (&all)[n]) { return n; }

template <class T> struct __Backwards {
    typedef void __is_iterator;
    T* __after;
    T& operator*() const { return __after[-1]; }
    T* operator->() const { return __after - 1; }
    __Backwards& operator++() { --__after; return *this; }
    __Backwards operator++(int) { return {__after--}; }
    bool operator==(const __Backwards& other) const { return __after == other.__after; }
    bool operator!=(const __Backwards& other) const { return __after != other.__after; }
};

// `specifier` is `constexpr` or nothing.
#define __ITEMS(specifier, T, qualifier, first, count) \
    specifier T* data() qualifier { return first; } \
    specifier T* begin() qualifier { return first; } \
    specifier T* end() qualifier { return first + count; } \
    specifier __Backwards<T> rbegin() qualifier { return {end()}; } \
    specifier __Backwards<T> rend() qualifier { return {begin()}; } \
    specifier T& operator[](size_t index) qualifier { return first[__check_index(index, count)]; } \
    specifier T& at(size_t index) qualifier { return (*this)[index]; } \
    specifier T& front() qualifier { return (*this)[0]; } \
    specifier T& back() qualifier { return (*this)[count - 1]; }
#define __SEQUENCE(specifier, first, count) \
    typedef T value_type; \
    typedef T* iterator; \
    typedef const T* const_iterator; \
    typedef size_t size_type; \
    specifier size_t size() const { return count; } \
    specifier bool empty() const { return count == 0; } \
    specifier const T* cbegin() const { return first; } \
    specifier const T* cend() const { return first + count; } \
    __ITEMS(specifier, T, , first, count) \
    __ITEMS(specifier, const T, const, first, count)

template <class T, size_t n> struct array {
    T __items[n];
    __SEQUENCE(constexpr, __items, n)
    void fill(const T& value) { std::fill(begin(), end(), value); }
};

template <class T> struct vector {
    T* __first = nullptr;
    size_t __size = 0, __capacity = 0;
    __SEQUENCE(, __first, __size)
    vector() = default;
    explicit vector(size_t count) { resize(count); }
    vector(size_t count, const T& value) { resize(count, value); }
    vector(initializer_list<T> all) { insert(end(), all.begin(), all.end()); }
    template <class U> vector(U* first, U* last) { insert(end(), first, last); }
    template <class It, class = typename It::__is_iterator> vector(It first, It last) { for (; first != last; ++first) push_back(*first); }
    vector(vector&& other) { swap(other); }
    vector& operator=(vector&& other) { if (this != &other) { clear(); swap(other); } return *this; }
    vector(const vector& other) { insert(end(), other.begin(), other.end()); }
    vector& operator=(const vector& other) { if (this != &other) assign(other.begin(), other.end()); return *this; }
    ~vector() { clear(); free(__first); }
    bool operator==(const vector& other) const { return __size == other.__size && equal(begin(), end(), other.begin()); }
    bool operator!=(const vector& other) const { return !(*this == other); }
    size_t capacity() const { return __capacity; }
    void reserve(size_t count) {
        // Items are moved by their bytes.
        if constexpr (!__is_relocatable(T)) __unsupported("std::vector<T>, T::T(const T&) / T::~T()");
        if (count <= __capacity) return;
        T* moved = (T*)malloc(count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T));
        memmove(moved, __first, __size * sizeof(T));
        free(__first);
        __first = moved;
        __capacity = count;
    }
    void __make_room(size_t more) { if (__size + more > __capacity) reserve(max(__size + more, 2 * __capacity)); }
    void __shorten(size_t count) { if constexpr (__is_plain(T)) __size = min(__size, count); else while (__size > count) pop_back(); }
    void resize(size_t count, T value) { __shorten(count); reserve(count); while (__size < count) __construct(__first + __size++, value); }
    void resize(size_t count) {
        __shorten(count);
        reserve(count);
        if constexpr (__is_plain(T)) { memset(end(), 0, (count - __size) * sizeof(T)); __size = count; }
        else while (__size < count) __construct(__first + __size++);
    }
    void clear() { __shorten(0); }
    void push_back(T value) { __make_room(1); memmove(__first + __size++, &value, sizeof(T)); }
    void emplace_back(T value) { __make_room(1); memmove(__first + __size++, &value, sizeof(T)); }
    void pop_back() { __destroy(&back()); __size--; }
    template <class U> T* insert(const T* where, U* first, U* last) {
        size_t index = where - __first, count = last - first;
        __make_room(count);
        memmove(__first + index + count, __first + index, (__size - index) * sizeof(T));
        if constexpr (__is_plain(T) && is_same_v<const T, const U>) memmove(__first + index, first, count * sizeof(T));
        else for (size_t i = 0; i < count; i++) __construct(__first + index + i, first[i]);
        __size += count;
        return __first + index;
    }
    T* insert(const T* where, T value) { return insert(where, &value, &value + 1); }
    T* insert(const T* where, size_t count, const T& value) { vector all(count, value); return insert(where, all.begin(), all.end()); }
    template <class A> void emplace_back(A a) { push_back(T(a)); }
    template <class A, class B> void emplace_back(A a, B b) { push_back(T(a, b)); }
    void swap(vector& other) { std::swap(__first, other.__first); std::swap(__size, other.__size); std::swap(__capacity, other.__capacity); }
    T* erase(const T* first, const T* last) {
        for (const T* it = first; it != last; ++it) __destroy((T*)it);
        memmove((T*)first, last, (end() - last) * sizeof(T));
        __size -= last - first;
        return (T*)first;
    }
    T* erase(const T* where) { return erase(where, where + 1); }
    template <class U> void assign(U* first, U* last) { clear(); insert(end(), first, last); }
    void assign(size_t count, T value) { clear(); resize(count, value); }
};

struct string {
    typedef char T;
    static constexpr size_t npos = -1;
    // It ends in a zero.
    vector<char> __text = vector<char>(1);
    __SEQUENCE(, __text.__first, (__text.__size - 1))
    string() = default;
    string(const string& other) : __text(other.__text) {}
    string(string&& other) { __text.swap(other.__text); }
    string& operator=(const string& other) { __text = other.__text; return *this; }
    string& operator=(string&& other) { if (this != &other) { clear(); __text.swap(other.__text); } return *this; }
    string(const char* text) { append(text, strlen(text)); }
    string(const char* text, size_t count) { append(text, count); }
    string(size_t count, char character) { while (count--) push_back(character); }
    const char* c_str() const { return data(); }
    size_t length() const { return size(); }
    void clear() { __text.assign(1, 0); }
    void push_back(char character) { __text.insert(end(), character); }
    string& append(const char* text, size_t count) { __text.insert(end(), text, text + count); return *this; }
    string& append(string other) { append(other.data(), other.size()); __destroy(&other); return *this; }
    string& operator+=(const string& other) { return append(other); }
    string& operator+=(char character) { push_back(character); return *this; }
    int compare(const string& other) const {
        int order = memcmp(data(), other.data(), min(size(), other.size()));
        return order != 0 ? order : (int)(size() - other.size());
    }
    string substr(size_t start, size_t count = npos) const { return string(data() + __check_index(start, size() + 1), min(count, size() - start)); }
    size_t find(const string& part, size_t start = 0) const {
        for (; start + part.size() <= size(); start++) if (memcmp(data() + start, part.data(), part.size()) == 0) return start;
        return npos;
    }
};
string operator+(const string& a, const string& b) { string both = a; return both += b; }
string operator+(const string& a, char b) { string both = a; return both += b; }
bool operator==(const string& a, const string& b) { return a.compare(b) == 0; }
bool operator!=(const string& a, const string& b) { return a.compare(b) != 0; }
bool operator<(const string& a, const string& b) { return a.compare(b) < 0; }
template <class T> string to_string(T value) {
    char text[400];
    snprintf(text, sizeof(text), __scalar_number(T) >= 10 ? "%f" : !is_unsigned_v<T> ? "%ld" : "%lu", value);
    return text;
}
int stoi(const string& text) {
    const char* digit = text.c_str();
    while (*digit == ' ' || *digit == '-' || *digit == '+' || (*digit >= '\t' && *digit <= '\r')) digit++;
    if (*digit < '0' || *digit > '9') __refuse("throw");
    return atoi(text.c_str());
}
float stof(const string& text) { return atof(text.c_str()); }
double stod(const string& text) { return atof(text.c_str()); }

enum __Manipulator { endl, flush, fixed, scientific, defaultfloat, dec, hex, boolalpha, left, right };
struct __Setting { char what; int value; };
__Setting setw(int width) { return {'w', width}; }
__Setting setprecision(int digits) { return {'p', digits}; }
__Setting setfill(char character) { return {'f', character}; }
struct ostream {
    bool __is_kept = false, __is_hex = false, __is_alpha = false, __is_left = false;
    char __style = 'g', __fill = ' ';
    int __width = 0, __precision = 6;
    string __kept;
    void __put(const char* text) { if (__is_kept) __kept.append(text, strlen(text)); else printf("%s", text); }
    void __pad(const char* text) { char fill[2] = {__fill}; for (int used = strlen(text); used < __width; used++) __put(fill); }
    ostream& operator<<(const char* text) { if (!__is_left) __pad(text); __put(text); if (__is_left) __pad(text); __width = 0; return *this; }
    ostream& operator<<(const string& text) { return *this << text.c_str(); }
    ostream& operator<<(const void* pointer) { char text[24]; snprintf(text, sizeof(text), pointer ? "%p" : "0", pointer); return *this << text; }
    ostream& operator<<(__Setting setting) { 
        if (setting.what == 'f') __fill = setting.value;
        else (setting.what == 'w' ? __width : __precision) = setting.value;
        return *this;
    }
    ostream& operator<<(__Manipulator change) {
        if (change == endl) __put("\n");
        if (change >= fixed && change <= defaultfloat) __style = "feg"[change - fixed];
        if (change == dec || change == hex) __is_hex = change == hex;
        if (change == left || change == right) __is_left = change == left;
        __is_alpha |= change == boolalpha;
        return *this;
    }
    template <class T, class = enable_if_t<(__scalar_number(T) >= 0)>> ostream& operator<<(T value) {
        char text[400], real[] = {'%', '.', '*', __style, 0};
        // This prints nothing, but checks that the value has arrived.
        printf("", value);
        if constexpr (is_same_v<T, bool>) return *this << (__is_alpha ? (value ? "true" : "false") : (value ? "1" : "0"));
        else if constexpr (__scalar_number(T) >= 10) snprintf(text, sizeof(text), real, __precision, value);
        else if constexpr (sizeof(T) == 1) snprintf(text, sizeof(text), "%c", value);
        else snprintf(text, sizeof(text), __is_hex ? (sizeof(T) == 8 ? "%lx" : sizeof(T) == 2 ? "%hx" : "%x") : __scalar_number(T) == 9 ? "%lu" : "%ld", value);
        return *this << text;
    }
    void precision(int digits) { __precision = digits; }
};
ostream cout, cerr, clog;
struct ostringstream : ostream {
    ostringstream() { __is_kept = true; }
    string str() const { return __kept; }
};
typedef ostringstream stringstream;
template <class T> struct ostream_iterator {
    ostream* __stream;
    const char* __separator;
    ostream_iterator(ostream& stream, const char* separator = "") : __stream(&stream), __separator(separator) {}
    ostream_iterator& operator*() { return *this; }
    ostream_iterator& operator++() { return *this; }
    ostream_iterator& operator=(const T& value) { *__stream << value << __separator; return *this; }
};
}

struct timeval { long tv_sec, tv_usec; };
struct timespec { long tv_sec, tv_nsec; };
