// Streams that print, and streams that make a string.

namespace std {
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
    ostream& operator<<(const unsigned char* text) { return *this << (const char*)text; }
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
    template <class T, class = enable_if_t<(__scalar_number(T) >= 0) && is_convertible_v<T, int>>>
    ostream& operator<<(T value) {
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
    void str(const string& text) { __kept = text; }
    void clear() {}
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
