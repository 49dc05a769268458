// Numbers from text: strtol, atoi, stoi and their kin.

#define ERANGE 34
#define EINVAL 22
int errno = 0;

// The digits' value, which stops at the largest.
struct __Digits {
    uint64_t value = 0;
    bool is_negative = false, overflows = false;
    static int of(char c) { return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 36; }
    __Digits(const char* text, char** end, int base) {
        if (end) *end = (char*)text;
        while (isspace(*text)) text++;
        is_negative = *text == '-';
        text += is_negative || *text == '+';
        if ((base == 0 || base == 16) && text[0] == '0' && tolower(text[1]) == 'x' && of(text[2]) < 16) text += 2, base = 16;
        if (base == 0) base = *text == '0' ? 8 : 10;
        for (; of(*text) < base; text++) {
            overflows |= value > (UINT64_MAX - of(*text)) / base;
            value = overflows ? UINT64_MAX : value * base + of(*text);
            if (end) *end = (char*)text + 1;
        }
    }
};
unsigned long strtoul(const char* text, char** end, int base) {
    __Digits digits(text, end, base);
    if (digits.overflows) return errno = ERANGE, UINT64_MAX;
    return digits.is_negative ? -digits.value : digits.value;
}
long strtol(const char* text, char** end, int base) {
    __Digits digits(text, end, base);
    uint64_t most = (uint64_t)INT64_MAX + digits.is_negative;
    if (digits.value > most) return errno = ERANGE, most;
    return digits.is_negative ? -digits.value : digits.value;
}
long long strtoll(const char* text, char** end, int base) { return strtol(text, end, base); }
unsigned long long strtoull(const char* text, char** end, int base) { return strtoul(text, end, base); }
int atoi(const char* text) { return strtol(text, nullptr, 10); }
long atol(const char* text) { return strtol(text, nullptr, 10); }
long long atoll(const char* text) { return strtol(text, nullptr, 10); }

// Gives the nearest number of `bytes` bytes, and stores how many characters it took.
double __parse_real(const char* text, size_t* length, size_t bytes);
template <class T> T __to_real(const char* text, char** end) {
    size_t length;
    T value = __parse_real(text, &length, sizeof(T));
    if (end) *end = (char*)text + length;
    bool has_digit = false;
    for (size_t i = 0; i < length && tolower(text[i]) != 'e'; i++) has_digit |= text[i] > '0' && text[i] <= '9';
    if (has_digit && (std::isinf(value) || std::abs(value) < std::numeric_limits<T>::min())) errno = ERANGE;
    return value;
}
double strtod(const char* text, char** end) { return __to_real<double>(text, end); }
float strtof(const char* text, char** end) { return __to_real<float>(text, end); }
double atof(const char* text) { return strtod(text, nullptr); }

namespace std {
using ::strtoul, ::strtol, ::strtoll, ::strtoull, ::atoi, ::atol, ::atoll, ::strtod, ::strtof, ::atof;
template <class T, class F, class... Base> T __parse(const char* name, F convert, const string& text, size_t* used, Base... base) {
    int kept = std::exchange(errno, 0);
    char* end;
    auto value = convert(text.c_str(), &end, base...);
    if (end == text.c_str()) __throw_as("std::invalid_argument", name);
    if (errno != 0 || (is_integral_v<T> && value != (T)value)) __throw_as("std::out_of_range", name);
    if (used) *used = end - text.c_str();
    return errno = kept, value;
}
#define __FROM_STRING(name, T, convert) \
    T name(const string& text, size_t* used = nullptr, int base = 10) { return __parse<T>(#name, convert, text, used, base); }
__FROM_STRING(stoi, int, strtol)
__FROM_STRING(stol, long, strtol)
__FROM_STRING(stoll, long long, strtol)
__FROM_STRING(stoul, unsigned long, strtoul)
__FROM_STRING(stoull, unsigned long long, strtoul)
float stof(const string& text, size_t* used = nullptr) { return __parse<float>("stof", strtof, text, used); }
double stod(const string& text, size_t* used = nullptr) { return __parse<double>("stod", strtod, text, used); }
}
