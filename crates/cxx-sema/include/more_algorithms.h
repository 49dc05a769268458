// The rest of <algorithm>, <numeric> and <iterator>.

namespace std {
__FUNCTOR(not_equal_to, bool, !=)
__FUNCTOR(less_equal, bool, <=)
__FUNCTOR(greater_equal, bool, >=)
__FUNCTOR(logical_and, bool, &&)
__FUNCTOR(logical_or, bool, ||)
__FUNCTOR(divides, T, /)
__FUNCTOR(modulus, T, %)
__FUNCTOR(bit_and, T, &)
__FUNCTOR(bit_or, T, |)
__FUNCTOR(bit_xor, T, ^)
template <class T> struct negate { constexpr T operator()(const T& a) const { return -a; } };

template <class C> constexpr auto cbegin(const C& all) { return std::begin(all); }
template <class C> constexpr auto cend(const C& all) { return std::end(all); }
template <class C> struct insert_iterator : __Output {
    C* __container;
    typename C::iterator __place;
    insert_iterator(C& container, typename C::iterator place) : __container(&container), __place(place) {}
    __OUTPUT_ITERATOR(insert_iterator)
    insert_iterator& operator=(const typename C::value_type& value) { return __place = __container->insert(__place, value), ++__place, *this; }
};
template <class C> insert_iterator<C> inserter(C& container, typename C::iterator place) { return {container, place}; }
template <class It> struct move_iterator : iterator_traits<It> {
    typedef __value<It>&& reference;
    It __at;
    explicit move_iterator(It at = It()) : __at(at) {}
    It base() const { return __at; }
    reference operator*() const { return std::move(*__at); }
    __JUMPS(move_iterator, move_iterator)
};
template <class It> move_iterator<It> make_move_iterator(It it) { return move_iterator<It>(it); }
template <class It> reverse_iterator<It> make_reverse_iterator(It it) { return reverse_iterator<It>(it); }

template <class In, class Out> Out copy_backward(In first, In last, Out end) { while (first != last) *--end = *--last; return end; }
template <class In, class Out> Out reverse_copy(In first, In last, Out to) { while (first != last) *to = *--last, ++to; return to; }
template <class A, class B> B swap_ranges(A first, A last, B b) { __EACH swap(*first, *b), ++b; return b; }
template <class It, class F> It generate_n(It to, ptrdiff_t count, F make) { for (; count > 0; count--) *to = make(), ++to; return to; }
template <class It, class F, class T> void replace_if(It first, It last, F holds, const T& value) { __EACH if (holds(*first)) *first = value; }
template <class It, class T> It uninitialized_fill_n(It to, ptrdiff_t count, const T& value) {
    for (; count > 0; count--, ++to) new ((void*)std::addressof(*to)) __value<It>(value);
    return to;
}
template <class It, class F> It remove_if(It first, It last, F holds) {
    It end = first = std::find_if<It, F&>(first, last, holds);
    if (first != last) while (++first != last) if (!holds(*first)) *end = std::move(*first), ++end;
    return end;
}
template <class It, class T> It remove(It first, It last, const T& value) {
    return std::remove_if(first, last, [&](auto&& it) { return it == value; });
}
template <class It, class F = equal_to<>> It adjacent_find(It first, It last, F same = F()) {
    if (first != last) for (It after = first; ++after != last; first = after) if (same(*first, *after)) return first;
    return last;
}
template <class It, class F = equal_to<>> It unique(It first, It last, F same = F()) {
    It kept = first = std::adjacent_find<It, F&>(first, last, same);
    if (first == last) return last;
    for (++first; ++first != last;) if (!same(*kept, *first)) *++kept = std::move(*first);
    return ++kept;
}
template <class It> It rotate(It first, It middle, It last) {
    std::reverse(first, middle), std::reverse(middle, last), std::reverse(first, last);
    return std::next(first, std::distance(middle, last));
}
// From both ends, as libstdc++'s.
template <class It, class F> It partition(It first, It last, F holds) {
    for (;; ++first) {
        while (first != last && holds(*first)) ++first;
        if (first == last) return first;
        do if (first == --last) return first; while (!holds(*last));
        swap(*first, *last);
    }
}
template <class It, class F> It stable_partition(It first, It last, F holds) {
    vector<__value<It>> others;
    It end = first = std::find_if_not<It, F&>(first, last, holds);
    __EACH {
        if (!others.empty() && holds(*first)) *end = std::move(*first), ++end;
        else others.push_back(std::move(*first));
    }
    return std::move(others.begin(), others.end(), end), end;
}

template <class T> constexpr pair<const T&, const T&> minmax(const T& a, const T& b) {
    return {b < a ? b : a, b < a ? a : b};
}
template <class It, class F = less<>> pair<It, It> minmax_element(It first, It last, F before = F()) {
    It least = first, most = first;
    __EACH {
        if (before(*first, *least)) least = first;
        if (!before(*first, *most)) most = first;
    }
    return {least, most};
}
template <class T> pair<T, T> minmax(initializer_list<T> all) {
    auto places = std::minmax_element(all.begin(), all.end());
    return {*places.first, *places.second};
}
template <class A, class B> pair<A, B> mismatch(A first, A last, B b) {
    while (first != last && *first == *b) ++first, ++b;
    return {first, b};
}
template <class A, class B> A search(A first, A last, B b, B end) {
    for (ptrdiff_t spare = std::distance(first, last) - std::distance(b, end); spare >= 0; spare--, ++first)
        if (std::equal(b, end, first)) return first;
    return last;
}
template <class A, class B> A find_first_of(A first, A last, B b, B end) { __EACH if (std::find(b, end, *first) != end) break; return first; }
template <class A, class B, class F = less<>> bool lexicographical_compare(A first, A last, B b, B end, F before = F()) {
    for (; first != last && b != end; ++first, ++b) {
        if (before(*first, *b)) return true;
        if (before(*b, *first)) return false;
    }
    return b != end;
}
template <class It, class T, class F = less<>> bool binary_search(It first, It last, const T& value, F before = F()) {
    first = std::lower_bound(first, last, value, before);
    return first != last && !before(value, *first);
}
template <class It, class T, class F = less<>> pair<It, It> equal_range(It first, It last, const T& value, F before = F()) {
    return {std::lower_bound(first, last, value, before), std::upper_bound(first, last, value, before)};
}
template <class It, class F = less<>> bool next_permutation(It first, It last, F before = F()) {
    if (first == last) return false;
    for (It tail = std::prev(last); tail != first; --tail) {
        It pivot = std::prev(tail), greater = std::prev(last);
        if (!before(*pivot, *tail)) continue;
        while (!before(*pivot, *greater)) --greater;
        return swap(*pivot, *greater), std::reverse(tail, last), true;
    }
    return std::reverse(first, last), false;
}

// Walks two sorted ranges, and keeps what only the first has, what both have, or what only the second has.
enum __Kept { __OF_FIRST = 1, __OF_BOTH = 2, __OF_SECOND = 4 };
template <int kept, class A, class B, class Out, class F> Out __combine(A first, A last, B b, B end, Out to, F& before) {
    while (first != last || b != end) {
        int side = b == end ? __OF_FIRST : first == last ? __OF_SECOND
                 : before(*first, *b) ? __OF_FIRST : before(*b, *first) ? __OF_SECOND : __OF_BOTH;
        if (side & kept & __OF_SECOND) *to = *b, ++to;
        else if (side & kept) *to = *first, ++to;
        if (side != __OF_SECOND) ++first;
        if (side != __OF_FIRST) ++b;
    }
    return to;
}
#define __SET_OPERATION(name, kept) \
    template <class A, class B, class Out, class F = less<>> Out name(A first, A last, B b, B end, Out to, F before = F()) { \
        return __combine<kept>(first, last, b, end, to, before); \
    }
__SET_OPERATION(set_union, __OF_FIRST | __OF_BOTH | __OF_SECOND)
__SET_OPERATION(set_intersection, __OF_BOTH)
__SET_OPERATION(set_difference, __OF_FIRST)
__SET_OPERATION(set_symmetric_difference, __OF_FIRST | __OF_SECOND)
template <class A, class B, class F = less<>> bool includes(A first, A last, B b, B end, F before = F()) {
    for (; b != end; ++first) {
        if (first == last || before(*b, *first)) return false;
        if (!before(*first, *b)) ++b;
    }
    return true;
}
template <class A, class B, class Out, class F = less<>> Out merge(A first, A last, B b, B end, Out to, F before = F()) {
    for (; first != last && b != end; ++to) {
        if (before(*b, *first)) *to = *b, ++b;
        else *to = *first, ++first;
    }
    return std::copy(b, end, std::copy(first, last, to));
}

template <class A, class B, class T, class Add = plus<>, class Multiply = multiplies<>>
T inner_product(A first, A last, B b, T sum, Add add = Add(), Multiply multiply = Multiply()) {
    __EACH sum = add(sum, multiply(*first, *b)), ++b;
    return sum;
}
// In fours, as libstdc++'s, which shows in a sum of floats.
template <class It, class T, class Add, class F> T transform_reduce(It first, It last, T sum, Add add, F f) {
    if constexpr (__can_jump<It>) {
        for (; last - first >= 4; first += 4) {
            T low = add(f(first[0]), f(first[1])), high = add(f(first[2]), f(first[3])), both = add(low, high);
            sum = add(sum, both);
        }
    }
    __EACH sum = add(sum, f(*first));
    return sum;
}
template <class It, class T = __value<It>, class F = plus<>> T reduce(It first, It last, T sum = T(), F add = F()) {
    return std::transform_reduce(first, last, sum, add, [](auto&& item) -> auto&& { return item; });
}
template <class In, class Out, class F = plus<>> Out partial_sum(In first, In last, Out to, F add = F()) {
    if (first == last) return to;
    __value<In> sum = *first;
    for (*to = sum; ++to, ++first != last; *to = sum) sum = add(sum, *first);
    return to;
}
template <class In, class Out, class F = plus<>> Out inclusive_scan(In first, In last, Out to, F add = F()) {
    return std::partial_sum(first, last, to, add);
}
template <class In, class Out, class T, class F = plus<>> Out exclusive_scan(In first, In last, Out to, T sum, F add = F()) {
    __EACH *to = std::exchange(sum, add(sum, *first)), ++to;
    return to;
}
template <class In, class Out, class F = minus<>> Out adjacent_difference(In first, In last, Out to, F subtract = F()) {
    if (first == last) return to;
    __value<In> earlier = *first;
    for (*to = earlier; ++to, ++first != last;) {
        __value<In> value = *first;
        *to = subtract(value, earlier);
        earlier = std::move(value);
    }
    return to;
}
}
