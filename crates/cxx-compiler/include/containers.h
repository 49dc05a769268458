// The containers and helpers that some tiling functions use. A map or a set is a sorted vector, so inserting moves its items.

namespace std {
template <class K, class T> struct __Sorted {
    vector<T> __items;
    __SEQUENCE(__items.__first, __items.__size)
    static const K& __key(const T& item) { if constexpr (is_same_v<K, T>) return item; else return item.first; }
    T* lower_bound(const K& key) const { T* it = begin(); while (it != end() && __key(*it) < key) ++it; return it; }
    T* find(const K& key) const { T* it = lower_bound(key); return it != end() && key < __key(*it) ? end() : it; }
    size_t count(const K& key) const { return find(key) != end(); }
    pair<T*, bool> insert(const T& item) {
        if (count(__key(item))) return {find(__key(item)), false};
        return {__items.insert(lower_bound(__key(item)), item), true};
    }
    size_t erase(const K& key) { if (!count(key)) return 0; __items.erase(find(key)); return 1; }
    void clear() { __items.clear(); }
};
template <class K> struct set : __Sorted<K, K> {
    set() = default;
    set(initializer_list<K> all) { for (const K& key : all) this->insert(key); }
    template <class U> set(U* first, U* last) { for (; first != last; ++first) this->insert(*first); }
};
template <class K, class V> struct map : __Sorted<K, pair<K, V>> {
    map() = default;
    map(initializer_list<pair<K, V>> all) { for (const pair<K, V>& item : all) this->insert(item); }
    void emplace(const K& key, const V& value) { this->insert(pair<K, V>{key, value}); }
    V& operator[](const K& key) { return this->insert(pair<K, V>{key, V()}).first->second; }
    V& at(const K& key) const { if (!this->count(key)) __fail("std::map::at"); return this->find(key)->second; }
};
template <class K> using unordered_set = set<K>;
template <class K, class V> using unordered_map = map<K, V>;
template <class A, class B> constexpr auto gcd(A a, B b) {
    decltype(a + b) x = abs(a), y = abs(b);
    while (y != 0) { x %= y; swap(x, y); }
    return x;
}
template <class A, class B> constexpr auto lcm(A a, B b) { return a == 0 || b == 0 ? 0 : abs(a) / gcd(a, b) * abs(b); }
template <class T> constexpr T __gcd(T a, T b) { return gcd(a, b); }
}
