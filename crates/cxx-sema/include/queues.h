// <list>, <deque>, <queue> and <stack>.

namespace std {
// The members that follow from emplace, erase and swap.
#define __BY_EMPLACING(Self) \
    __REVERSIBLE(, Self) \
    __BY_ITEMS(, Self) \
    Self() = default; \
    explicit Self(size_t count) { resize(count); } \
    Self(size_t count, const T& value) { resize(count, value); } \
    template <class It, class = __category<It>> Self(It first, It last) { __EACH emplace_back(*first); } \
    Self(initializer_list<T> all) : Self(all.begin(), all.end()) {} \
    Self(const Self& other) : Self(other.begin(), other.end()) {} \
    Self& operator=(const Self& other) { if (this != &other) assign(other.begin(), other.end()); return *this; } \
    Self& operator=(Self&& other) noexcept { return clear(), swap(other), *this; } \
    ~Self() { clear(); } \
    friend void swap(Self& a, Self& b) { a.swap(b); } \
    template <class It, class = __category<It>> void assign(It first, It last) { \
        iterator it = begin(); \
        for (; it != end() && first != last; ++it, ++first) *it = *first; \
        erase(it, end()); \
        __EACH emplace_back(*first); \
    } \
    void assign(size_t count, const T& value) { *this = Self(count, value); } \
    void clear() { while (!empty()) pop_front(); } \
    template <class... Value> void resize(size_t count, const Value&... value) { \
        if (count < size()) erase(std::next(begin(), count), end()); \
        while (size() < count) emplace_back(value...); \
    } \
    T& front() { return *begin(); } \
    const T& front() const { return *begin(); } \
    T& back() { return *--end(); } \
    const T& back() const { return *--end(); } \
    template <class... A> T& emplace_back(A&&... arguments) { return *emplace(end(), (A&&)arguments...); } \
    template <class... A> T& emplace_front(A&&... arguments) { return *emplace(begin(), (A&&)arguments...); } \
    void push_back(const T& value) { emplace_back(value); } \
    void push_back(T&& value) { emplace_back((T&&)value); } \
    void push_front(const T& value) { emplace_front(value); } \
    void push_front(T&& value) { emplace_front((T&&)value); } \
    void pop_back() { erase(--end()); } \
    void pop_front() { erase(begin()); } \
    iterator insert(const_iterator place, const T& value) { return emplace(place, value); } \
    iterator insert(const_iterator place, T&& value) { return emplace(place, (T&&)value); } \
    template <class It, class = __category<It>> iterator insert(const_iterator place, It first, It last) { \
        size_t index = std::distance(cbegin(), place); \
        __EACH place = ++emplace(place, *first); \
        return std::next(begin(), index); \
    } \
    iterator erase(const_iterator first, const_iterator last) { \
        iterator it = std::next(begin(), std::distance(cbegin(), first)); \
        for (ptrdiff_t count = std::distance(first, last); count > 0; count--) it = erase(it); \
        return it; \
    }

template <class T> struct list : __Chain<T, T> {
    using typename __Chain<T, T>::iterator;
    using typename __Chain<T, T>::const_iterator;
    using __Chain<T, T>::size, __Chain<T, T>::begin, __Chain<T, T>::end;
    __BY_EMPLACING(list)
    list(list&& other) noexcept { swap(other); }
    void swap(list& other) { this->__swap(other); }
    template <class... A> iterator emplace(const_iterator place, A&&... arguments) {
        return this->__link(new __Node<T>((A&&)arguments...), place.__node);
    }
    iterator erase(const_iterator place) { return this->__drop(place.__node); }
    void splice(const_iterator place, list& other, const_iterator moved) {
        if (place != moved) this->__link(other.__unlink(moved.__node), place.__node);
    }
    void splice(const_iterator place, list& other) { while (!other.empty()) splice(place, other, other.begin()); }
    template <class F> void remove_if(F holds) { for (iterator it = begin(); it != end();) it = holds(*it) ? erase(it) : ++it; }
    void remove(T value) { remove_if([&](const T& item) { return item == value; }); }
    void unique() { for (iterator it = begin(); it != end();) it = it != begin() && *std::prev(it) == *it ? erase(it) : ++it; }
    void reverse() { for (iterator it = begin(); it != end();) splice(begin(), *this, it++); }
    template <class F = less<>> void sort(F before = F()) {
        vector<iterator> places;
        for (iterator it = begin(); it != end(); ++it) places.push_back(it);
        std::stable_sort(places.begin(), places.end(), [&](iterator a, iterator b) { return before(*a, *b); });
        for (iterator place : places) splice(end(), *this, place);
    }
};

template <class Stored, class T> struct __Indirect : iterator_traits<T*> {
    typedef T& reference;
    Stored* const* __at;
    explicit __Indirect(Stored* const* at = nullptr) : __at(at) {}
    __Indirect(const __Indirect<Stored, Stored>& other) : __at(other.__at) {}
    T& operator*() const { return **__at; }
    T* operator->() const { return *__at; }
    typedef __Indirect<Stored, const Stored> __Constant;
    __JUMPS(__Indirect, __Constant)
};
// Each item is allocated by itself, so that none moves when the ends change.
template <class T> struct deque {
    typedef T value_type, &reference;
    typedef const T& const_reference;
    typedef __Indirect<T, T> iterator;
    typedef __Indirect<T, const T> const_iterator;
    // The first `__spare` are unused.
    vector<T*> __items;
    size_t __spare = 0;
    __BY_EMPLACING(deque)
    deque(deque&& other) { swap(other); }
    void swap(deque& other) { __items.swap(other.__items), std::swap(__spare, other.__spare); }
    size_t size() const { return __items.size() - __spare; }
    iterator begin() { return iterator(__items.data() + __spare); }
    iterator end() { return begin() + size(); }
    const_iterator begin() const { return const_iterator(__items.data() + __spare); }
    const_iterator end() const { return begin() + size(); }
    T& operator[](size_t index) { return begin()[__check_index(index, size())]; }
    const T& operator[](size_t index) const { return begin()[__check_index(index, size())]; }
    T& at(size_t index) { return begin()[__index_at(index, size())]; }
    const T& at(size_t index) const { return begin()[__index_at(index, size())]; }
    void shrink_to_fit() {}
    template <class... A> iterator emplace(const_iterator place, A&&... arguments) {
        size_t index = place - begin();
        T* item = new T((A&&)arguments...);
        if (index == 0 && __spare == 0) __spare = size() + 1, __items.insert(__items.begin(), __spare, nullptr);
        if (index == 0) __items[--__spare] = item;
        else __items.insert(__items.begin() + __spare + index, item);
        return begin() + index;
    }
    iterator erase(const_iterator place) {
        size_t index = __check_index(place - begin(), size());
        delete *place.__at;
        if (index == 0) __spare++;
        else __items.erase(__items.begin() + __spare + index);
        return begin() + index;
    }
};

#define __ADAPTOR \
    typedef T value_type; \
    typedef C container_type; \
    typedef size_t size_type; \
    size_t size() const { return c.size(); } \
    bool empty() const { return c.empty(); } \
    void push(const T& value) { emplace(value); } \
    void push(T&& value) { emplace((T&&)value); }
template <class T, class C = deque<T>> struct stack {
    __ADAPTOR
    stack() : c() {}
    explicit stack(C all) : c(std::move(all)) {}
    template <class... A> T& emplace(A&&... arguments) { return c.emplace_back((A&&)arguments...); }
    void pop() { c.pop_back(); }
    T& top() { return c.back(); }
    const T& top() const { return c.back(); }
protected:
    C c;
};
template <class T, class C = deque<T>> struct queue {
    __ADAPTOR
    queue() : c() {}
    explicit queue(C all) : c(std::move(all)) {}
    template <class... A> T& emplace(A&&... arguments) { return c.emplace_back((A&&)arguments...); }
    void pop() { c.pop_front(); }
    T& front() { return c.front(); }
    const T& front() const { return c.front(); }
    T& back() { return c.back(); }
    const T& back() const { return c.back(); }
protected:
    C c;
};
template <class T, class C = vector<T>, class Before = less<T>> struct priority_queue {
    __ADAPTOR
    priority_queue() : c(), comp() {}
    explicit priority_queue(const Before& before, C all = C()) : c(std::move(all)), comp(before) { std::make_heap(c.begin(), c.end(), comp); }
    template <class It, class = __category<It>>
    priority_queue(It first, It last, const Before& before = Before()) : priority_queue(before, C(first, last)) {}
    template <class... A> void emplace(A&&... arguments) { c.emplace_back((A&&)arguments...), std::push_heap(c.begin(), c.end(), comp); }
    void pop() { std::pop_heap(c.begin(), c.end(), comp), c.pop_back(); }
    const T& top() const { return c.front(); }
protected:
    C c;
    Before comp;
};
}
