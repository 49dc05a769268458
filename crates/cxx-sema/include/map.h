// <map> and <set>, and the chain of nodes that they share with the unordered containers and list.
// A treap over the chain finds a key: a search tree in which each node has a higher random rank than its children.

namespace std {
template <class T> struct __Node {
    __Node *previous, *next;
    // An unordered container's hash of the key, or the rank in a sorted one.
    size_t code;
    // Only a sorted container sets these.
    __Node *parent, *children[2];
    T item;
    template <class... A> explicit __Node(A&&... arguments) : item((A&&)arguments...) {}
};

// The end is no node. `__last` is where the container keeps what lies before it.
template <class Stored, class T> struct __Link : iterator<bidirectional_iterator_tag, Stored, ptrdiff_t, T*, T&> {
    __Node<Stored>* __node = nullptr;
    __Node<Stored>* const* __last = nullptr;
    __Link() = default;
    __Link(__Node<Stored>* node, __Node<Stored>* const* last) : __node(node), __last(last) {}
    __Link(const __Link<Stored, Stored>& other) : __Link(other.__node, other.__last) {}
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
template <class T, class Seen> struct __Chain {
    typedef T value_type, &reference;
    typedef const T& const_reference;
    typedef __Link<T, Seen> iterator;
    typedef __Link<T, const T> const_iterator;
    __Node<T> *__head = nullptr, *__tail = nullptr;
    size_t __size = 0;
    size_t size() const { return __size; }
    iterator __at(__Node<T>* node) const { return {node, &__tail}; }
    iterator begin() { return __at(__head); }
    iterator end() { return __at(nullptr); }
    const_iterator begin() const { return __at(__head); }
    const_iterator end() const { return __at(nullptr); }
    iterator __link(__Node<T>* node, __Node<T>* next) {
        node->next = next;
        node->previous = std::exchange(next ? next->previous : __tail, node);
        (node->previous ? node->previous->next : __head) = node;
        return __size++, __at(node);
    }
    __Node<T>* __unlink(__Node<T>* node) {
        (node->previous ? node->previous->next : __head) = node->next;
        (node->next ? node->next->previous : __tail) = node->previous;
        return __size--, node;
    }
    iterator __drop(__Node<T>* node) {
        iterator next = __at(node->next);
        return delete __unlink(node), next;
    }
    void __swap(__Chain& other) { std::swap(__head, other.__head), std::swap(__tail, other.__tail), std::swap(__size, other.__size); }
};

// The members that follow from __find, __add and erase. `__key` gives an item's key.
#define __KEYED \
    typedef K key_type; \
    using typename __Chain<T, Seen>::iterator; \
    using typename __Chain<T, Seen>::const_iterator; \
    using __Chain<T, Seen>::size, __Chain<T, Seen>::begin, __Chain<T, Seen>::end, __Chain<T, Seen>::__at; \
    static const K& __key(const T& item) { if constexpr (is_same_v<K, T>) return item; else return item.first; } \
    iterator find(const K& key) { return __at(__find(key)); } \
    const_iterator find(const K& key) const { return __at(__find(key)); } \
    template <class... A> auto __add_if_new(const K& key, A&&... arguments) { \
        if constexpr (repeats) return __add(new __Node<T>((A&&)arguments...)); \
        else if (__Node<T>* old = __find(key)) return pair<iterator, bool>(__at(old), false); \
        else return pair<iterator, bool>(__add(new __Node<T>((A&&)arguments...)), true); \
    } \
    template <class... A> auto emplace(A&&... arguments) { \
        __Node<T>* node = new __Node<T>((A&&)arguments...); \
        if constexpr (repeats) return __add(node); \
        else if (__Node<T>* old = __find(__key(node->item))) return delete node, pair<iterator, bool>(__at(old), false); \
        else return pair<iterator, bool>(__add(node), true); \
    } \
    auto insert(const T& item) { return __add_if_new(__key(item), item); } \
    auto insert(T&& item) { return __add_if_new(__key(item), (T&&)item); } \
    template <class P, class = enable_if_t<!is_same_v<K, T> && !is_same_v<decay_t<P>, T> && __is_constructible(T, P)>> \
    auto insert(P&& item) { return emplace((P&&)item); } \
    template <class It, class = __category<It>> void insert(It first, It last) { __EACH insert(*first); } \
    void insert(initializer_list<T> all) { insert(all.begin(), all.end()); } \
    iterator erase(const_iterator first, const_iterator last) { \
        while (first != last) first = erase(first); \
        return __at(last.__node); \
    }

template <class K, class T, class Seen, class Before, bool repeats> struct __Sorted : __Chain<T, Seen> {
    __KEYED
    __REVERSIBLE(, __Sorted)
    __BY_ITEMS(, __Sorted)
    typedef Before key_compare;
    __Node<T>* __root = nullptr;
    size_t __last_rank = 0;
    Before __before;

    __Sorted() : __before() {}
    explicit __Sorted(const Before& before) : __before(before) {}
    __Sorted(initializer_list<T> all, const Before& before = Before()) : __before(before) { insert(all); }
    template <class It, class = __category<It>> __Sorted(It first, It last, const Before& before = Before()) : __before(before) {
        insert(first, last);
    }
    __Sorted(const __Sorted& other) : __before(other.__before) { insert(other.begin(), other.end()); }
    __Sorted(__Sorted&& other) noexcept : __before(other.__before) { __take(other); }
    __Sorted& operator=(const __Sorted& other) {
        if (this != &other) clear(), __before = other.__before, insert(other.begin(), other.end());
        return *this;
    }
    __Sorted& operator=(__Sorted&& other) noexcept { return clear(), __before = other.__before, __take(other), *this; }
    ~__Sorted() { clear(); }
    void __take(__Sorted& other) { this->__swap(other), std::swap(__root, other.__root), std::swap(__last_rank, other.__last_rank); }
    void swap(__Sorted& other) { __take(other), std::swap(__before, other.__before); }
    // From the last, as libstdc++'s tree is taken down.
    void clear() {
        while (this->__tail) this->__drop(this->__tail);
        __root = nullptr;
    }
    void __refill(initializer_list<T> all) { clear(), insert(all); }
    Before key_comp() const { return __before; }

    // The first node whose key is not before `key`, or the first whose key is after it.
    template <bool after> __Node<T>* __bound(const K& key) const {
        __Node<T>* found = nullptr;
        for (__Node<T>* node = __root; node;) {
            const K& other = __key(node->item);
            if (after ? !((Before&)__before)(key, other) : ((Before&)__before)(other, key)) node = node->children[1];
            else found = node, node = node->children[0];
        }
        return found;
    }
    __Node<T>* __find(const K& key) const {
        __Node<T>* node = __bound<false>(key);
        return node && !((Before&)__before)(key, __key(node->item)) ? node : nullptr;
    }
    size_t count(const K& key) const {
        if constexpr (repeats) return std::distance(lower_bound(key), upper_bound(key));
        else return __find(key) != nullptr;
    }
#define __BOUNDS(Iterator, qualifier) \
    Iterator lower_bound(const K& key) qualifier { return __at(__bound<false>(key)); } \
    Iterator upper_bound(const K& key) qualifier { return __at(__bound<true>(key)); } \
    pair<Iterator, Iterator> equal_range(const K& key) qualifier { return {lower_bound(key), upper_bound(key)}; }
    __BOUNDS(iterator, )
    __BOUNDS(const_iterator, const)

    // The pointer of the tree that leads to `node`.
    __Node<T>*& __way_to(__Node<T>* node) {
        return node->parent ? node->parent->children[node->parent->children[1] == node] : __root;
    }
    // Rotates `node` into its parent's place.
    void __raise(__Node<T>* node) {
        __Node<T>* parent = node->parent;
        bool side = parent->children[1] == node;
        __way_to(parent) = node;
        node->parent = std::exchange(parent->parent, node);
        parent->children[side] = std::exchange(node->children[!side], parent);
        if (parent->children[side]) parent->children[side]->parent = parent;
    }
    iterator __add(__Node<T>* node) {
        __Node<T>* next = __bound<true>(__key(node->item));
        iterator place = this->__link(node, next);
        // Of two neighbours in the chain, one has no child on the other's side.
        bool is_left = next && !next->children[0];
        node->parent = is_left ? next : node->previous;
        node->children[0] = node->children[1] = nullptr;
        (node->parent ? node->parent->children[!is_left] : __root) = node;
        // Knuth's generator for MMIX.
        node->code = __last_rank = __last_rank * 6364136223846793005UL + 1442695040888963407UL;
        while (node->parent && node->parent->code < node->code) __raise(node);
        return place;
    }
    // Among equal keys the hint would choose the place.
    iterator insert(const_iterator hint, const T& item) {
        if constexpr (repeats) return __refuse("multimap::insert(hint, item)"), end();
        else return insert(item).first;
    }
    iterator erase(const_iterator place) {
        __Node<T>* node = place.__node;
        for (__Node<T>** below = node->children; below[0] || below[1];)
            __raise(below[!below[0] || (below[1] && below[0]->code < below[1]->code)]);
        __way_to(node) = nullptr;
        return this->__drop(node);
    }
    size_t erase(const K& key) {
        size_t old = size();
        return erase(lower_bound(key), upper_bound(key)), old - size();
    }
};

// What a map has beyond a set of pairs.
template <class K, class V, class Base> struct __Mapping : Base {
    typedef V mapped_type;
    using Base::Base;
    template <class Key = K, class... A> auto try_emplace(Key&& key, A&&... arguments) {
        return this->__add_if_new(key, piecewise_construct, forward_as_tuple((Key&&)key), forward_as_tuple((A&&)arguments...));
    }
    template <class U> auto insert_or_assign(const K& key, U&& value) {
        auto placed = try_emplace(key, (U&&)value);
        if (!placed.second) placed.first->second = (U&&)value;
        return placed;
    }
    V& operator[](const K& key) { return try_emplace(key).first->second; }
    V& operator[](K&& key) { return try_emplace((K&&)key).first->second; }
    V& at(const K& key) {
        auto* node = this->__find(key);
        if (!node) __throw_as("std::out_of_range", "map::at");
        return node->item.second;
    }
    const V& at(const K& key) const { return ((__Mapping*)this)->at(key); }
};

#define __DERIVED(Self, Name, ...) \
    struct Self : __VA_ARGS__ { \
        using __VA_ARGS__::Name; \
        Self() = default; \
        Self& operator=(initializer_list<typename __VA_ARGS__::value_type> all) { return this->__refill(all), *this; } \
        friend void swap(Self& a, Self& b) { a.swap(b); } \
    };
template <class K, class Before = less<K>> __DERIVED(set, __Sorted, __Sorted<K, K, const K, Before, false>)
template <class K, class Before = less<K>> __DERIVED(multiset, __Sorted, __Sorted<K, K, const K, Before, true>)
template <class K, class V, class Before = less<K>>
__DERIVED(map, __Mapping, __Mapping<K, V, __Sorted<K, pair<const K, V>, pair<const K, V>, Before, false>>)
template <class K, class V, class Before = less<K>>
__DERIVED(multimap, __Sorted, __Sorted<K, pair<const K, V>, pair<const K, V>, Before, true>)
template <class K> set(initializer_list<K>) -> set<K>;
}
