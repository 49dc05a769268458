// <bitset>.

namespace std {
template <size_t n> struct bitset {
    uint64_t __words[n == 0 ? 1 : (n + 63) / 64] = {};
    struct reference {
        bitset& __of;
        size_t __index;
        operator bool() const { return __of.test(__index); }
        reference& operator=(bool value) { return __of.set(__index, value), *this; }
        reference& operator=(const reference& other) { return *this = (bool)other; }
    };
    constexpr bitset(unsigned long long value = 0) noexcept { __words[0] = n < 64 ? value & ((1UL << n % 64) - 1) : value; }
    explicit bitset(const string& text) {
        if (text.find_first_not_of("01") != string::npos) __throw_as("std::invalid_argument", "bitset");
        for (size_t i = 0, count = std::min(n, text.size()); i < count; i++) set(i, text[count - 1 - i] == '1');
    }
    constexpr size_t size() const { return n; }
    constexpr bool test(size_t index) const { return __words[__index_at(index, n) / 64] >> index % 64 & 1; }
    constexpr bool operator[](size_t index) const { return test(index); }
    reference operator[](size_t index) { return {*this, index}; }
    bitset& flip(size_t index) { return __words[__index_at(index, n) / 64] ^= 1UL << index % 64, *this; }
    bitset& set(size_t index, bool value = true) { return test(index) == value ? *this : flip(index); }
    bitset& reset(size_t index) { return set(index, false); }
    template <class F> static bitset __from(F is_set) {
        bitset made;
        for (size_t i = 0; i < n; i++) made.set(i, is_set(i));
        return made;
    }
    bitset operator~() const { return __from([&](size_t i) { return !test(i); }); }
    bitset& flip() { return *this = ~*this; }
    bitset& set() { return reset().flip(); }
    bitset& reset() { return *this = 0; }
#define __BITWISE(operation, assignment, Operand, ...) \
    friend bitset operator operation(const bitset& a, Operand b) { return __from([&](size_t i) { return __VA_ARGS__; }); } \
    bitset& operator assignment(Operand b) { return *this = *this operation b; }
    __BITWISE(&, &=, const bitset&, a[i] && b[i])
    __BITWISE(|, |=, const bitset&, a[i] || b[i])
    __BITWISE(^, ^=, const bitset&, a[i] != b[i])
    __BITWISE(<<, <<=, size_t, i >= b && a[i - b])
    __BITWISE(>>, >>=, size_t, b < n - i && a[i + b])
    bool operator==(const bitset& other) const { return memcmp(__words, other.__words, sizeof(__words)) == 0; }
    bool operator!=(const bitset& other) const { return !(*this == other); }
    size_t count() const {
        size_t ones = 0;
        for (uint64_t word : __words) ones += __builtin_popcountll(word);
        return ones;
    }
    bool any() const { return count() > 0; }
    bool none() const { return count() == 0; }
    bool all() const { return count() == n; }
    unsigned long to_ulong() const {
        if (count() != __builtin_popcountll(__words[0])) __throw_as("std::overflow_error", "bitset::to_ulong");
        return __words[0];
    }
    unsigned long long to_ullong() const { return to_ulong(); }
    string to_string() const {
        string text;
        for (size_t i = n; i-- > 0;) text += test(i) ? '1' : '0';
        return text;
    }
    friend ostream& operator<<(ostream& stream, const bitset& bits) { return stream << bits.to_string(); }
};
}
