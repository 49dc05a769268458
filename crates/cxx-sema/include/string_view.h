// <string_view>.

namespace std {
struct string_view;
template <> constexpr bool __is_view<string_view> = true;
struct string_view {
    const char* __first = nullptr;
    size_t __size = 0;
    typedef char value_type;
    typedef const char *iterator, *const_iterator;
    constexpr string_view() noexcept {}
    constexpr string_view(const char* text, size_t count) : __first(text), __size(count) {}
    constexpr string_view(const char* text) : string_view(text, __Text(text).__count) {}
    string_view(const string& text) : string_view(text.data(), text.size()) {}
    constexpr size_t size() const { return __size; }
    constexpr const char& operator[](size_t index) const { return __first[__check_index(index, __size)]; }
    __ITEMS(constexpr, const char, iterator, const, __first, __size)
    __REVERSIBLE(constexpr, string_view)
    __TEXT(constexpr, string_view)
    constexpr void remove_prefix(size_t count) { __first += count, __size -= count; }
    constexpr void remove_suffix(size_t count) { __size -= count; }
};
ostream& operator<<(ostream& stream, string_view text) { return stream.__field(text); }
}
