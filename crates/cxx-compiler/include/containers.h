// The containers and helpers that some tiling functions use. A map or a set is a sorted list, whose items never move.

namespace std {
template <class T> struct __Node {
    __Node* previous;
    __Node* next;
    T item;
};

// The end is no node, so that a container can be moved by its bytes. `__last` is what lies before it.
template <class T, bool isReversed> struct __Link {
    typedef void __is_iterator;
    __Node<T>* __node;
    __Node<T>* const* __last;
    T& operator*() const { return __node->item; }
    T* operator->() const { return &__node->item; }
    __Link& operator++() { __node = isReversed ? __node->previous : __node->next; return *this; }
    __Link& operator--() { __node = !__node ? *__last : isReversed ? __node->next : __node->previous; return *this; }
    __Link operator++(int) { __Link old = *this; ++*this; return old; }
    __Link operator--(int) { __Link old = *this; --*this; return old; }
    bool operator==(const __Link& other) const { return __node == other.__node; }
    bool operator!=(const __Link& other) const { return __node != other.__node; }
};

template <class K, class T> struct __Sorted {
    typedef K key_type;
    typedef T value_type;
    typedef size_t size_type;
    typedef __Link<T, false> iterator, const_iterator;
    __Node<T>* __first = nullptr;
    __Node<T>* __last = nullptr;
    size_t __size = 0;

    __Sorted() = default;
    __Sorted(const __Sorted& other) { *this = other; }
    __Sorted(__Sorted&& other) { swap(other); }
    ~__Sorted() { clear(); }
    __Sorted& operator=(const __Sorted& other) {
        if (this == &other) return *this;
        clear();
        for (const T& item : other) __insert_before(nullptr, item);
        return *this;
    }
    __Sorted& operator=(__Sorted&& other) { if (this != &other) { clear(); swap(other); } return *this; }
    void swap(__Sorted& other) {
        std::swap(__first, other.__first);
        std::swap(__last, other.__last);
        std::swap(__size, other.__size);
    }

    size_t size() const { return __size; }
    bool empty() const { return __size == 0; }
    iterator begin() const { return {__first, &__last}; }
    iterator end() const { return {nullptr, &__last}; }
    iterator cbegin() const { return begin(); }
    iterator cend() const { return end(); }
    __Link<T, true> rbegin() const { return {__last, &__first}; }
    __Link<T, true> rend() const { return {nullptr, &__first}; }

    static const K& __key(const T& item) { if constexpr (is_same_v<K, T>) return item; else return item.first; }
    iterator lower_bound(const K& key) const {
        __Node<T>* node = __first;
        while (node && less<K>()(__key(node->item), key)) node = node->next;
        return {node, &__last};
    }
    bool __holds(iterator place, const K& key) const { return place.__node && !less<K>()(key, __key(*place)); }
    iterator find(const K& key) const { iterator place = lower_bound(key); return __holds(place, key) ? place : end(); }
    size_t count(const K& key) const { return __holds(lower_bound(key), key); }

    iterator __insert_before(__Node<T>* next, const T& item) {
        if constexpr (!__is_relocatable(T)) __unsupported("std::map<K, T> / std::set<T>, T::T(const T&) / T::~T()");
        __Node<T>* node = (__Node<T>*)malloc(sizeof(__Node<T>));
        __construct(&node->item, item);
        node->next = next;
        node->previous = next ? next->previous : __last;
        (node->previous ? node->previous->next : __first) = node;
        (next ? next->previous : __last) = node;
        __size++;
        return {node, &__last};
    }
    pair<iterator, bool> insert(const T& item) {
        iterator place = lower_bound(__key(item));
        if (__holds(place, __key(item))) return {place, false};
        return {__insert_before(place.__node, item), true};
    }
    iterator erase(iterator place) {
        __Node<T>* node = place++.__node;
        (node->previous ? node->previous->next : __first) = node->next;
        (node->next ? node->next->previous : __last) = node->previous;
        __destroy(&node->item);
        free(node);
        __size--;
        return place;
    }
    size_t erase(const K& key) { if (!count(key)) return 0; erase(find(key)); return 1; }
    void clear() { while (__first) erase(begin()); }
};

template <class K> struct set : __Sorted<K, K> {
    set() = default;
    set(initializer_list<K> all) { for (const K& key : all) this->insert(key); }
    template <class It> set(It first, It last) { for (; first != last; ++first) this->insert(*first); }
};

template <class K, class V> struct map : __Sorted<K, pair<K, V>> {
    typedef V mapped_type;
    map() = default;
    map(initializer_list<pair<K, V>> all) { for (const pair<K, V>& item : all) this->insert(item); }
    auto emplace(const K& key, const V& value) { return this->insert(pair<K, V>{key, value}); }
    V& operator[](const K& key) {
        auto place = this->lower_bound(key);
        if (!this->__holds(place, key)) place = this->__insert_before(place.__node, pair<K, V>{key, V()});
        return place->second;
    }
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
