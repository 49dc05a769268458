// <map> and <set>. Items never move: each is a node of a list in the order of the keys, and a sorted array of the
// nodes finds one by halving. The unordered ones are the same, so they are walked in order too.

namespace std {
template <class T> struct __Node {
    __Node *previous, *next;
    T item;
    template <class... A> __Node(A&&... arguments) : item((A&&)arguments...) {}
};

// The end is no node. `__last` is where the container keeps what lies before it.
template <class Stored, class T> struct __Link {
    __Node<Stored>* __node = nullptr;
    __Node<Stored>* const* __last = nullptr;
    operator __Link<Stored, const T>() const { return {__node, __last}; }
    T& operator*() const { return __node->item; }
    T* operator->() const { return &__node->item; }
    __Link& operator++() { return __node = __node->next, *this; }
    __Link& operator--() { return __node = __node ? __node->previous : *__last, *this; }
    __Link operator++(int) { return std::exchange(*this, std::next(*this)); }
    __Link operator--(int) { return std::exchange(*this, std::prev(*this)); }
    template <class U> bool operator==(const __Link<Stored, U>& other) const { return __node == other.__node; }
    template <class U> bool operator!=(const __Link<Stored, U>& other) const { return __node != other.__node; }
};

// `Seen` is what an iterator shows of an item.
template <class K, class T, class Seen, class Before> struct __Sorted {
    typedef K key_type;
    typedef T value_type;
    typedef size_t size_type;
    typedef __Link<T, Seen> iterator;
    typedef __Link<T, const T> const_iterator;
    vector<__Node<T>*> __nodes;
    __Node<T>* __last = nullptr;
    Before __before;

    __Sorted() = default;
    explicit __Sorted(const Before& before) : __before(before) {}
    __Sorted(initializer_list<T> all) { insert(all.begin(), all.end()); }
    template <class It, class = decltype(*declval<It>())> __Sorted(It first, It last) { insert(first, last); }
    __Sorted(const __Sorted& other) : __before(other.__before) { insert(other.begin(), other.end()); }
    __Sorted(__Sorted&& other) : __before(other.__before) { swap(other); }
    __Sorted& operator=(const __Sorted& other) { if (this != &other) clear(), insert(other.begin(), other.end()); return *this; }
    __Sorted& operator=(__Sorted&& other) { if (this != &other) clear(), swap(other); return *this; }
    ~__Sorted() { clear(); }
    void swap(__Sorted& other) { __nodes.swap(other.__nodes), std::swap(__last, other.__last); }
    void clear() {
        for (__Node<T>* node : __nodes) delete node;
        __nodes.clear();
        __last = nullptr;
    }
    friend bool operator==(const __Sorted& a, const __Sorted& b) { return __are_equal(a, b); }
    friend bool operator!=(const __Sorted& a, const __Sorted& b) { return !__are_equal(a, b); }

    size_t size() const { return __nodes.size(); }
    bool empty() const { return __nodes.empty(); }
    static const K& __key(const T& item) { if constexpr (is_same_v<K, T>) return item; else return item.first; }
    iterator __at(size_t index) const { return {index < size() ? __nodes[index] : nullptr, &__last}; }
    size_t __lower(const K& key) const {
        auto is_before = [&](__Node<T>* node) { return __before(__key(node->item), key); };
        return std::partition_point(__nodes.begin(), __nodes.end(), is_before) - __nodes.begin();
    }
    bool __holds(size_t index, const K& key) const { return index < size() && !__before(key, __key(__nodes[index]->item)); }
    size_t count(const K& key) const { return __holds(__lower(key), key); }
#define __PLACES(Iterator, qualifier) \
    Iterator begin() qualifier { return __at(0); } \
    Iterator end() qualifier { return __at(size()); } \
    auto rbegin() qualifier { return reverse_iterator<Iterator>(end()); } \
    auto rend() qualifier { return reverse_iterator<Iterator>(begin()); } \
    Iterator lower_bound(const K& key) qualifier { return __at(__lower(key)); } \
    Iterator upper_bound(const K& key) qualifier { return __at(__lower(key) + count(key)); } \
    Iterator find(const K& key) qualifier { size_t index = __lower(key); return __at(__holds(index, key) ? index : size()); }
    __PLACES(iterator, )
    __PLACES(const_iterator, const)
    const_iterator cbegin() const { return begin(); }
    const_iterator cend() const { return end(); }

    iterator __link(size_t index, __Node<T>* node) {
        node->next = __at(index).__node;
        node->previous = index > 0 ? __nodes[index - 1] : nullptr;
        if (node->previous) node->previous->next = node;
        (node->next ? node->next->previous : __last) = node;
        __nodes.push_back(node);
        memmove(__nodes.data() + index + 1, __nodes.data() + index, (size() - 1 - index) * sizeof(node));
        __nodes[index] = node;
        return __at(index);
    }
    template <class... A> pair<iterator, bool> emplace(A&&... arguments) {
        __Node<T>* node = new __Node<T>((A&&)arguments...);
        size_t index = __lower(__key(node->item));
        if (!__holds(index, __key(node->item))) return {__link(index, node), true};
        delete node;
        return {__at(index), false};
    }
    pair<iterator, bool> insert(const T& item) { return emplace(item); }
    pair<iterator, bool> insert(T&& item) { return emplace((T&&)item); }
    template <class It, class = decltype(*declval<It>())> void insert(It first, It last) { for (; first != last; ++first) emplace(*first); }
    void insert(initializer_list<T> all) { insert(all.begin(), all.end()); }
    iterator erase(const_iterator place) {
        __Node<T>* node = place.__node;
        size_t index = __lower(__key(node->item));
        if (node->previous) node->previous->next = node->next;
        (node->next ? node->next->previous : __last) = node->previous;
        memmove(__nodes.data() + index, __nodes.data() + index + 1, (size() - 1 - index) * sizeof(node));
        __nodes.pop_back();
        delete node;
        return __at(index);
    }
    size_t erase(const K& key) { return count(key) ? (erase(find(key)), 1) : 0; }
};

template <class K, class Before = less<K>> struct set : __Sorted<K, K, const K, Before> {
    using __Sorted<K, K, const K, Before>::__Sorted;
};

template <class K, class V, class Before = less<K>> struct map : __Sorted<K, pair<const K, V>, pair<const K, V>, Before> {
    typedef V mapped_type;
    using __Sorted<K, pair<const K, V>, pair<const K, V>, Before>::__Sorted;
    template <class... A> auto try_emplace(const K& key, A&&... arguments) {
        size_t index = this->__lower(key);
        if (this->__holds(index, key)) return make_pair(this->__at(index), false);
        return make_pair(this->__link(index, new __Node<pair<const K, V>>(key, V((A&&)arguments...))), true);
    }
    V& operator[](const K& key) {
        size_t index = this->__lower(key);
        return (this->__holds(index, key) ? this->__at(index) : try_emplace(key).first)->second;
    }
    V& at(const K& key) {
        if (!this->count(key)) __fail("std::map::at");
        return this->find(key)->second;
    }
    const V& at(const K& key) const { return ((map*)this)->at(key); }
};

template <class K> struct unordered_set : set<K> { using set<K>::set; void reserve(size_t count) {} };
template <class K, class V> struct unordered_map : map<K, V> { using map<K, V>::map; void reserve(size_t count) {} };
}
