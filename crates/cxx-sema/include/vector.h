// <vector>. Its iterators are pointers, and each access is checked.

namespace std {
template <class T> struct vector {
    T* __first = nullptr;
    size_t __size = 0, __capacity = 0;
    __SEQUENCE(, vector, T, __first, __size)
    friend bool operator<(const vector& a, const vector& b) { return __is_before(a, b); }

    vector() = default;
    explicit vector(size_t count) { resize(count); }
    vector(size_t count, const T& value) { resize(count, value); }
    vector(initializer_list<T> all) { __append(all.begin(), all.end()); }
    template <class It, class = decltype(*declval<It>())> vector(It first, It last) { __append(first, last); }
    vector(const vector& other) { __append(other.begin(), other.end()); }
    vector(vector&& other) { swap(other); }
    vector& operator=(const vector& other) { if (this != &other) assign(other.begin(), other.end()); return *this; }
    vector& operator=(vector&& other) { if (this != &other) clear(), swap(other); return *this; }
    vector& operator=(initializer_list<T> all) { return assign(all.begin(), all.end()), *this; }
    ~vector() { clear(), free(__first); }
    void swap(vector& other) { std::swap(__first, other.__first), std::swap(__size, other.__size), std::swap(__capacity, other.__capacity); }

    size_t capacity() const { return __capacity; }
    void shrink_to_fit() {}
    static T* __allocate(size_t count) { return (T*)malloc(count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T)); }
    void __move_to(T* moved, size_t capacity) {
        if constexpr (__is_trivially_copyable(T)) {
            memmove(moved, __first, __size * sizeof(T));
        } else {
            for (size_t i = 0; i < __size; i++) new (moved + i) T((T&&)__first[i]), __first[i].~T();
        }
        free(std::exchange(__first, moved));
        __capacity = capacity;
    }
    void reserve(size_t count) { if (count > __capacity) __move_to(__allocate(count), count); }
    void __make_room(size_t more) { if (__size + more > __capacity) reserve(__size + std::max(__size, more)); }
    template <class It> void __append(It first, It last) {
        size_t count = std::distance(first, last);
        __make_room(count);
        if constexpr (__is_trivially_copyable(T) && (is_same_v<It, T*> || is_same_v<It, const T*>)) {
            memmove(end(), first, count * sizeof(T));
            __size += count;
        } else {
            for (; first != last; ++first) new (__first + __size++) T(*first);
        }
    }
    void __shorten(size_t count) {
        if constexpr (!__is_trivially_copyable(T)) for (size_t i = count; i < __size; i++) __first[i].~T();
        if (count < __size) __size = count;
    }
    void resize(size_t count, const T& value) {
        __shorten(count);
        if (count > __capacity && __size > 0) return insert(end(), count - __size, value), void();
        reserve(count);
        while (__size < count) new (__first + __size++) T(value);
    }
    void resize(size_t count) {
        __shorten(count);
        __make_room(count - __size);
        if constexpr (__is_plain(T)) memset(end(), 0, (count - __size) * sizeof(T)), __size = count;
        else while (__size < count) new (__first + __size++) T();
    }
    void clear() { __shorten(0); }
    void assign(size_t count, T value) { clear(), resize(count, value); }
    template <class It, class = decltype(*declval<It>())> void assign(It first, It last) { clear(), __append(first, last); }
    void assign(initializer_list<T> all) { *this = all; }

    // The new item is made before the old ones move, since it may be made from one of them.
    template <class... A> T& emplace_back(A&&... arguments) {
        size_t capacity = __size < __capacity ? __capacity : __size == 0 ? 1 : 2 * __size;
        T* first = __size < __capacity ? __first : __allocate(capacity);
        new (first + __size) T((A&&)arguments...);
        if (first != __first) __move_to(first, capacity);
        return __first[__size++];
    }
    void push_back(const T& value) { emplace_back(value); }
    void push_back(T&& value) { emplace_back((T&&)value); }
    void pop_back() { back().~T(), __size--; }

    // Brings the items from `added` on to `index`.
    T* __rotate(size_t index, size_t added) {
        if (index < added) std::reverse(__first + index, __first + added), std::reverse(__first + added, end()), std::reverse(__first + index, end());
        return __first + index;
    }
    template <class It, class = decltype(*declval<It>())> T* insert(const T* where, It first, It last) {
        size_t index = where - __first, added = __size;
        __append(first, last);
        return __rotate(index, added);
    }
    template <class... A> T* emplace(const T* where, A&&... arguments) {
        size_t index = where - __first;
        emplace_back((A&&)arguments...);
        return __rotate(index, __size - 1);
    }
    T* insert(const T* where, const T& value) { return emplace(where, value); }
    T* insert(const T* where, T&& value) { return emplace(where, (T&&)value); }
    T* insert(const T* where, initializer_list<T> all) { return insert(where, all.begin(), all.end()); }
    T* insert(const T* where, size_t count, const T& value) {
        vector all(count, value);
        return insert(where, all.begin(), all.end());
    }
    T* erase(const T* first, const T* last) {
        if (first != last) __shorten(std::move((T*)last, end(), (T*)first) - __first);
        return (T*)first;
    }
    T* erase(const T* where) { return erase(where, where + 1); }
};
}
