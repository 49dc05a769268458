// hash, <unordered_map> and <unordered_set>. The standard leaves their order open; this is that of g++ 12's library, in
// which an item goes to the front of its bucket, and a new bucket to the front of all.

namespace std {
// Appleby's MurmurHash64A, with libstdc++'s seed.
size_t __hash_bytes(const void* bytes, size_t count) {
    constexpr size_t factor = 0xc6a4a7935bd1e995;
    size_t code = 0xc70f6907 ^ count * factor;
    for (size_t at = 0; at < count; at += 8) {
        size_t word = 0;
        memcpy(&word, (const char*)bytes + at, std::min<size_t>(8, count - at));
        if (count - at >= 8) word *= factor, word = (word ^ word >> 47) * factor;
        code = (code ^ word) * factor;
    }
    code = (code ^ code >> 47) * factor;
    return code ^ code >> 47;
}
template <class T> struct hash {
    size_t operator()(const T& value) const {
        if constexpr (is_floating_point_v<T>) return value == 0 ? 0 : __hash_bytes(&value, sizeof(T));
        else if constexpr (is_convertible_v<T, __Text> && is_class_v<T>) return __hash_bytes(value.data(), value.size());
        else if constexpr (is_class_v<T>) return (size_t)value.get();
        else return (size_t)value;
    }
};

// The numbers of buckets that g++ 12's containers report.
constexpr uint32_t __BUCKET_COUNTS[] = {
    2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 103, 109, 113, 127, 137,
    139, 149, 157, 167, 179, 193, 199, 211, 227, 241, 257, 277, 293, 313, 337, 359, 383, 409, 439, 467, 503, 541, 577, 619,
    661, 709, 761, 823, 887, 953, 1031, 1109, 1193, 1289, 1381, 1493, 1613, 1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971,
    3209, 3469, 3739, 4027, 4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497, 10273, 11113, 12011, 12983,
    14033, 15173, 16411, 17749, 19183, 20753, 22447, 24281, 26267, 28411, 30727, 33223, 35933, 38873, 42043, 45481, 49201,
    53201, 57557, 62233, 67307, 72817, 78779, 85229, 92203, 99733, 107897, 116731, 126271, 136607, 147793, 159871, 172933,
    187091, 202409, 218971, 236897, 256279, 277261, 299951, 324503, 351061, 379787, 410857, 444487, 480881, 520241, 562841,
    608903, 658753, 712697, 771049, 834181, 902483, 976369, 1056323, 1142821, 1236397, 1337629, 1447153};
size_t __buckets_for(size_t least) {
    const uint32_t* found = std::lower_bound(std::begin(__BUCKET_COUNTS), std::end(__BUCKET_COUNTS), least);
    if (found == std::end(__BUCKET_COUNTS)) __refuse("unordered_map::bucket_count() > 1447153");
    return *found;
}

template <class K, class T, class Seen, class Hash, class Equal> struct __Hashed : __Chain<T, Seen> {
    static constexpr bool repeats = false;
    __KEYED
    __CONTAINER(, __Hashed)
    typedef Hash hasher;
    // The first node of each. There are none before the first item.
    vector<__Node<T>*> __buckets;
    Hash __hash;
    Equal __equal;

    __Hashed() : __hash(), __equal() {}
    explicit __Hashed(size_t buckets, const Hash& hash = Hash(), const Equal& equal = Equal()) : __hash(hash), __equal(equal) {
        if (buckets > 0) rehash(buckets);
    }
    __Hashed(initializer_list<T> all, size_t buckets = 0) : __Hashed(buckets) { insert(all); }
    template <class It, class = __category<It>> __Hashed(It first, It last, size_t buckets = 0) : __Hashed(buckets) { insert(first, last); }
    __Hashed(const __Hashed& other) : __hash(other.__hash), __equal(other.__equal) { __copy(other); }
    __Hashed(__Hashed&& other) noexcept : __hash(other.__hash), __equal(other.__equal) { __take(other); }
    __Hashed& operator=(const __Hashed& other) {
        if (this != &other) clear(), __hash = other.__hash, __equal = other.__equal, __copy(other);
        return *this;
    }
    __Hashed& operator=(__Hashed&& other) noexcept {
        if (this != &other) clear(), __buckets.clear(), swap(other);
        return *this;
    }
    ~__Hashed() { clear(); }
    void __take(__Hashed& other) { this->__swap(other), __buckets.swap(other.__buckets); }
    void swap(__Hashed& other) { __take(other), std::swap(__hash, other.__hash), std::swap(__equal, other.__equal); }
    void __copy(const __Hashed& other) {
        __buckets.assign(other.__buckets.size(), nullptr);
        for (__Node<T>* old = other.__head; old; old = old->next) {
            __Node<T>* node = this->__link(new __Node<T>(as_const(old->item)), nullptr).__node;
            if (!__bucket(node->code = old->code)) __bucket(node->code) = node;
        }
    }
    void clear() {
        while (this->__head) this->__drop(this->__head);
        __buckets.assign(__buckets.size(), nullptr);
    }
    void __refill(initializer_list<T> all) {
        clear();
        if (all.size() > bucket_count()) rehash(all.size());
        insert(all);
    }
    friend bool operator==(const __Hashed& a, const __Hashed& b) {
        auto is_shared = [&](const T& item) { return b.count(__key(item)) > 0 && *b.find(__key(item)) == item; };
        return a.size() == b.size() && std::all_of(a.begin(), a.end(), is_shared);
    }

    size_t bucket_count() const { return std::max<size_t>(1, __buckets.size()); }
    float load_factor() const { return (float)size() / bucket_count(); }
    __Node<T>*& __bucket(size_t code) const { return __buckets.__first[code % __buckets.__size]; }
    iterator __place(__Node<T>* node) {
        __Node<T>* next = std::exchange(__bucket(node->code), node);
        return this->__link(node, next ? next : this->__head);
    }
    void rehash(size_t least) {
        size_t count = __buckets_for(std::max(least, size() + 1));
        if (count == __buckets.size()) return;
        __buckets.assign(count, nullptr);
        __Node<T>* node = this->__head;
        this->__head = this->__tail = nullptr, this->__size = 0;
        while (node) __place(std::exchange(node, node->next));
    }
    void reserve(size_t count) { rehash(count); }
    __Node<T>* __find(const K& key) const {
        if (size() == 0) return nullptr;
        size_t code = __hash(key);
        for (__Node<T>* node = __bucket(code); node && &__bucket(node->code) == &__bucket(code); node = node->next)
            if (node->code == code && __equal(key, __key(node->item))) return node;
        return nullptr;
    }
    size_t count(const K& key) const { return __find(key) != nullptr; }
    iterator __add(__Node<T>* node) {
        if (size() >= __buckets.size()) rehash(__buckets.empty() ? 12 : 2 * size());
        node->code = __hash(__key(node->item));
        return __place(node);
    }
    iterator insert(const_iterator hint, const T& item) { return insert(item).first; }
    iterator erase(const_iterator place) {
        __Node<T>*node = place.__node, *&first = __bucket(node->code);
        if (first == node) first = node->next && &__bucket(node->next->code) == &first ? node->next : nullptr;
        return this->__drop(node);
    }
    size_t erase(const K& key) { return count(key) > 0 ? (erase(find(key)), 1) : 0; }
};

template <class K, class Hash = hash<K>, class Equal = equal_to<K>>
__DERIVED(unordered_set, __Hashed, __Hashed<K, K, const K, Hash, Equal>)
template <class K, class V, class Hash = hash<K>, class Equal = equal_to<K>>
__DERIVED(unordered_map, __Mapping, __Mapping<K, V, __Hashed<K, pair<const K, V>, pair<const K, V>, Hash, Equal>>)
}
