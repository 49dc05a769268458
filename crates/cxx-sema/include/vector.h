// <vector>, with each access checked. It grows, copies, moves and destroys when libstdc++'s does, which a program can see.

namespace std {
// Only named: all memory comes from malloc.
template <class T> struct allocator { typedef T value_type; };
template <class T> constexpr bool __moves_safely = __is_nothrow_constructible(T, T&&);
template <class T> using __move_or_copy = conditional_t<!__moves_safely<T> && __is_constructible(T, const T&), const T&, T&&>;
template <class T> constexpr __move_or_copy<T> move_if_noexcept(T& value) { return (T&&)value; }
template <class T> void __destroy(T* first, T* last) { if constexpr (!__is_trivially_copyable(T)) __EACH first->~T(); }
template <class In, class T> T* __copy_into(In first, In last, T* to) {
    if constexpr (__are_bytes<In, T*>) return memmove(to, first, (last - first) * sizeof(T)), to + (last - first);
    else __EACH new (to++) T(*first);
    return to;
}
template <class As, class T> T* __move_into(T* first, T* last, T* to) {
    if constexpr (__is_trivially_copyable(T)) return __copy_into(first, last, to);
    else __EACH new (to++) T((As)*first);
    return to;
}
template <class T> T* __fill_into(T* to, size_t count, const T& value) {
    if constexpr (!__is_trivially_copyable(T)) for (size_t i = 0; i < count; i++) new (to + i) T(value);
    else if (count > 0) new (to) T(value), __repeat(to, count);
    return to + count;
}

template <class T, class Allocator = allocator<T>> struct vector {
    T* __first = nullptr;
    size_t __size = 0, __capacity = 0;
    typedef __Pointer<T> iterator;
    typedef __Pointer<const T> const_iterator;
    __SEQUENCE(, vector, T, __first, __size, __size)
    __BY_ITEMS(, vector)

    vector() = default;
    explicit vector(size_t count) { resize(count); }
    vector(size_t count, const T& value) { __start(count), __fill_into(__first, __size = count, value); }
    vector(initializer_list<T> all) { __make(all.begin(), all.end()); }
    template <class It, class = __category<It>> vector(It first, It last) { __make(__raw(first), __raw(last)); }
    vector(const vector& other) { __make(other.data(), other.data() + other.__size); }
    vector(vector&& other) noexcept { swap(other); }
    vector& operator=(const vector& other) { if (this != &other) assign(other.begin(), other.end()); return *this; }
    vector& operator=(vector&& other) noexcept {
        vector old((vector&&)*this);
        return swap(other), *this;
    }
    vector& operator=(initializer_list<T> all) { return assign(all), *this; }
    ~vector() { clear(), free(__first); }
    void swap(vector& other) {
        std::swap(__first, other.__first), std::swap(__size, other.__size), std::swap(__capacity, other.__capacity);
    }

    size_t capacity() const { return __capacity; }
    static size_t max_size() { return INT64_MAX / sizeof(T); }
    T* __end() { return __first + __size; }
    static T* __allocate(size_t count) { return count == 0 ? nullptr : (T*)malloc(count > max_size() ? SIZE_MAX : count * sizeof(T)); }
    size_t __grown(size_t more) const { return more > max_size() ? more : __size + std::max(__size, more); }
    void __start(size_t capacity) { __first = __allocate(__capacity = capacity); }
    void __adopt(T* first, size_t capacity) { free(__first), __first = first, __capacity = capacity; }
    template <class It> void __make(It first, It last) {
        if constexpr (__can_repeat<It>) __start(std::distance(first, last)), __copy_into(first, last, __first), __size = __capacity;
        else __EACH emplace_back(*first);
    }
    // Takes the items to new memory, where `gap` places at `index` are left out.
    void __relocate(T* moved, size_t capacity, size_t index, size_t gap) {
        if constexpr (__moves_safely<T> && !__is_trivially_copyable(T)) {
            for (size_t i = 0; i < __size; i++) new (moved + i + (i < index ? 0 : gap)) T((T&&)__first[i]), __first[i].~T();
            __adopt(moved, capacity);
        } else {
            __move_into<__move_or_copy<T>>(__first, __first + index, moved);
            __finish_move(moved, capacity, index, gap);
        }
    }
    void __finish_move(T* moved, size_t capacity, size_t index, size_t gap) {
        __move_into<__move_or_copy<T>>(__first + index, __end(), moved + index + gap);
        __destroy(__first, __end());
        __adopt(moved, capacity);
    }
    void reserve(size_t count) { if (count > __capacity) __relocate(__allocate(count), count, __size, 0); }
    void shrink_to_fit() { if (__size < __capacity) __finish_move(__allocate(__size), __size, 0, 0); }
    void __shorten(size_t count) { __destroy(__first + count, __end()), __size = count; }
    void clear() { __shorten(0); }
    void resize(size_t count, const T& value) { count <= __size ? __shorten(count) : (void)insert(end(), count - __size, value); }
    void resize(size_t count) {
        if (count <= __size) return __shorten(count);
        size_t capacity = count <= __capacity ? __capacity : __grown(count - __size);
        T* first = count <= __capacity ? __first : __allocate(capacity);
        if constexpr (__is_plain(T)) memset(first + __size, 0, (count - __size) * sizeof(T));
        else for (size_t i = __size; i < count; i++) new (first + i) T();
        if (first != __first) __relocate(first, capacity, __size, 0);
        __size = count;
    }
    void assign(size_t count, const T& value) {
        if (count > __capacity) return vector(count, value).swap(*this);
        std::fill(__first, __first + std::min(count, __size), value);
        if (count > __size) __fill_into(__end(), count - __size, value), __size = count;
        else __shorten(count);
    }
    template <class It, class = __category<It>> void assign(It first, It last) {
        if constexpr (__can_repeat<It>) {
            size_t count = std::distance(first, last);
            if (count > __capacity) return vector(first, last).swap(*this);
            It middle = std::next(first, std::min(count, __size));
            std::copy(first, middle, __first);
            if (count > __size) __copy_into(__raw(middle), __raw(last), __end()), __size = count;
            else __shorten(count);
        } else {
            clear(), __make(first, last);
        }
    }
    void assign(initializer_list<T> all) { assign(all.begin(), all.end()); }

    // The new item is made before the old ones move, since it may be made from one of them.
    template <class... A> void __grow_with(size_t index, A&&... arguments) {
        T* moved = __allocate(__grown(1));
        new (moved + index) T((A&&)arguments...);
        __relocate(moved, __grown(1), index, 1);
    }
    template <class... A> T& emplace_back(A&&... arguments) {
        if (__size < __capacity) new (__first + __size) T((A&&)arguments...);
        else __grow_with(__size, (A&&)arguments...);
        return __first[__size++];
    }
    void push_back(const T& value) { emplace_back(value); }
    void push_back(T&& value) { emplace_back((T&&)value); }
    void pop_back() { back().~T(), __size--; }

    size_t __index(const_iterator place) const { return __check_index(place.__at - __first, __size + 1); }
    // Moves the items from `index` on up by `gap`, within the capacity. At least `gap` of them must be there.
    void __shift(size_t index, size_t gap) {
        __move_into<T&&>(__end() - gap, __end(), __end());
        std::move_backward(__first + index, __end() - gap, __end());
    }
    void __put(size_t index, T&& value) { __shift(index, 1), __first[index] = (T&&)value; }
    template <class... A> iterator emplace(const_iterator place, A&&... arguments) {
        size_t index = __index(place);
        if (__size == __capacity) {
            __grow_with(index, (A&&)arguments...);
        } else if (index == __size) {
            new (__end()) T((A&&)arguments...);
        } else if constexpr (sizeof...(A) == 1 && (is_same_v<A, T> && ...)) {
            __put(index, (A&&)arguments...);
        } else {
            __put(index, T((A&&)arguments...));
        }
        return __size++, begin() + index;
    }
    iterator insert(const_iterator place, const T& value) { return emplace(place, value); }
    iterator insert(const_iterator place, T&& value) { return emplace(place, (T&&)value); }
    iterator insert(const_iterator place, initializer_list<T> all) { return insert(place, all.begin(), all.end()); }
    iterator insert(const_iterator place, size_t count, const T& value) {
        size_t index = __index(place), after = __size - index;
        if (count > __capacity - __size) {
            T* moved = __allocate(__grown(count));
            __fill_into(moved + index, count, value);
            __move_into<__move_or_copy<T>>(__first, __first + index, moved);
            __finish_move(moved, __grown(count), index, count);
        } else if (count > 0) {
            T kept(value);
            if (after > count) __shift(index, count);
            else __move_into<T&&>(__first + index, __end(), __fill_into(__end(), count - after, kept));
            std::fill(__first + index, __first + index + std::min(after, count), kept);
        }
        return __size += count, begin() + index;
    }
    template <class It, class = __category<It>> iterator insert(const_iterator place, It first, It last) {
        if constexpr (!__can_repeat<It>) {
            vector all(first, last);
            return insert(place, all.begin(), all.end());
        }
        size_t index = __index(place), after = __size - index, count = std::distance(first, last);
        if (count > __capacity - __size) {
            T* moved = __allocate(__grown(count));
            __copy_into(__raw(first), __raw(last), __move_into<__move_or_copy<T>>(__first, __first + index, moved));
            __finish_move(moved, __grown(count), index, count);
        } else if (count > 0) {
            It middle = std::next(first, std::min(after, count));
            if (after > count) __shift(index, count);
            else __move_into<T&&>(__first + index, __end(), __copy_into(__raw(middle), __raw(last), __end()));
            std::copy(first, middle, __first + index);
        }
        return __size += count, begin() + index;
    }
    iterator erase(const_iterator first, const_iterator last) {
        size_t index = __index(first);
        if (first != last) __shorten(std::move(__first + __index(last), __end(), __first + index) - __first);
        return begin() + index;
    }
    iterator erase(const_iterator place) { return erase(place, place + 1); }
};
template <class It, class = __category<It>> vector(It, It) -> vector<__value<It>>;
template <class T> void swap(vector<T>& a, vector<T>& b) { a.swap(b); }

// What vector<bool> gives in place of a reference.
struct __Bit {
    char* __place;
    explicit __Bit(char* place) : __place(place) {}
    __Bit(const __Bit&) = default;
    operator bool() const { return *__place; }
    __Bit& operator=(bool value) { return *__place = value, *this; }
    __Bit& operator=(const __Bit& other) { return *this = (bool)other; }
    bool operator==(const __Bit& other) const { return *__place == *other.__place; }
    bool operator<(const __Bit& other) const { return *__place < *other.__place; }
    void flip() { *__place ^= 1; }
    friend void swap(__Bit a, __Bit b) { std::swap(*a.__place, *b.__place); }
};
template <class Reference> struct __Bits : iterator<random_access_iterator_tag, bool, ptrdiff_t, void, Reference> {
    typedef Reference reference;
    char* __at;
    explicit __Bits(const char* at = nullptr) : __at((char*)at) {}
    __Bits(const __Bits<__Bit>& other) : __at(other.__at) {}
    Reference operator*() const { return __Bit(__at); }
    __JUMPS(__Bits, __Bits<bool>)
};
// It keeps a byte for each item, and counts its capacity in words of 64 as if it kept a bit.
template <class Allocator> struct vector<bool, Allocator> {
    vector<char> __bytes;
    size_t __capacity = 0, __unused = 0;
    typedef bool value_type, const_reference;
    typedef __Bit reference;
    typedef __Bits<__Bit> iterator;
    typedef __Bits<bool> const_iterator;
    __REVERSIBLE(, vector)
    __BY_ITEMS(, vector)

    vector() = default;
    explicit vector(size_t count, bool value = false) { assign(count, value); }
    vector(initializer_list<bool> all) { assign(all); }
    template <class It, class = __category<It>> vector(It first, It last) { assign(first, last); }
    vector(const vector& other) { *this = other; }
    vector(vector&& other) noexcept { swap(other); }
    vector& operator=(const vector& other) { return reserve(other.size()), __bytes = other.__bytes, *this; }
    vector& operator=(vector&& other) noexcept { return vector((vector&&)other).swap(*this), *this; }
    void swap(vector& other) { __bytes.swap(other.__bytes), std::swap(__capacity, other.__capacity); }
    size_t size() const { return __bytes.size(); }
    size_t capacity() const { return __capacity; }
    void reserve(size_t count) { __capacity = std::max(__capacity, (count + 63) / 64 * 64); }
    void shrink_to_fit() { __capacity = 0, reserve(size()); }
    iterator begin() { return iterator(__bytes.data()); }
    iterator end() { return begin() + size(); }
    const_iterator begin() const { return const_iterator(__bytes.data()); }
    const_iterator end() const { return begin() + size(); }
    __Bit operator[](size_t index) { return __Bit(&__bytes[index]); }
    bool operator[](size_t index) const { return __bytes[index]; }
    __Bit at(size_t index) { return __Bit(&__bytes.at(index)); }
    bool at(size_t index) const { return __bytes.at(index); }
    __Bit front() { return (*this)[0]; }
    bool front() const { return (*this)[0]; }
    __Bit back() { return (*this)[size() - 1]; }
    bool back() const { return (*this)[size() - 1]; }
    void flip() { for (char& byte : __bytes) byte ^= 1; }
    void clear() { __bytes.clear(); }
    void resize(size_t count, bool value = false) { count <= size() ? __bytes.resize(count) : (void)insert(end(), count - size(), value); }
    void assign(size_t count, bool value) { __bytes.resize(std::min(count, size())), resize(count), __bytes.assign(count, value); }
    template <class It, class = __category<It>> void assign(It first, It last) { clear(), insert(end(), first, last); }
    void assign(initializer_list<bool> all) { assign(all.begin(), all.end()); }
    void push_back(bool value) { insert(end(), 1, value); }
    __Bit emplace_back(bool value = false) { return push_back(value), back(); }
    void pop_back() { __bytes.pop_back(); }
    iterator insert(const_iterator place, size_t count, bool value) {
        if (size() + count > __capacity) reserve(size() + std::max(size(), count));
        return iterator(__bytes.insert(__Pointer<char>(place.__at), count, value).__at);
    }
    iterator insert(const_iterator place, bool value) { return insert(place, 1, value); }
    iterator emplace(const_iterator place, bool value = false) { return insert(place, 1, value); }
    iterator insert(const_iterator place, initializer_list<bool> all) { return insert(place, all.begin(), all.end()); }
    template <class It, class = __category<It>> iterator insert(const_iterator place, It first, It last) {
        vector<char> all;
        __EACH all.push_back((bool)*first);
        iterator added = insert(place, all.size(), false);
        return std::copy(all.begin(), all.end(), added.__at), added;
    }
    iterator erase(const_iterator first, const_iterator last) {
        return iterator(__bytes.erase(__Pointer<char>(first.__at), __Pointer<char>(last.__at)).__at);
    }
    iterator erase(const_iterator place) { return erase(place, place + 1); }
};
}
