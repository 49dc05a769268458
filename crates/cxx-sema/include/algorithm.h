// The parts of <algorithm> and <numeric> that most programs use.

namespace std {
#define __EACH for (; first != last; ++first)
// Whether a range of `In` can be copied to `Out` as bytes.
template <class In, class Out> constexpr bool __are_bytes = false;
template <class T, class U> constexpr bool __are_bytes<T*, U*> = is_same_v<remove_const_t<T>, U> && __is_trivially_copyable(U);
template <class In, class Out> Out copy(In first, In last, Out to) {
    if constexpr (__are_bytes<decltype(__raw(first)), decltype(__raw(to))>) {
        memmove(__raw(to), __raw(first), (last - first) * sizeof(*to));
        return to + (last - first);
    } else {
        __EACH *to = *first, ++to;
        return to;
    }
}
template <class In, class Out> Out move(In first, In last, Out to) {
    if constexpr (__are_bytes<decltype(__raw(first)), decltype(__raw(to))>) return std::copy(first, last, to);
    else __EACH *to = std::move(*first), ++to;
    return to;
}
template <class In, class Out> Out move_backward(In first, In last, Out end) {
    if constexpr (__are_bytes<decltype(__raw(first)), decltype(__raw(end))>) std::copy(first, last, end -= last - first);
    else while (first != last) *--end = std::move(*--last);
    return end;
}
template <class In, class Out, class F> Out copy_if(In first, In last, Out to, F holds) {
    __EACH if (holds(*first)) *to = *first, ++to;
    return to;
}
template <class In, class Out> Out copy_n(In first, ptrdiff_t count, Out to) {
    if constexpr (__can_jump<In>) return count > 0 ? std::copy(first, first + count, to) : to;
    else while (count > 0 && (*to = *first, ++to, --count > 0)) ++first;
    return to;
}
// Repeats the item at `first`, in ever longer stretches.
template <class T> void __repeat(T* first, size_t count) {
    for (size_t done = 1; done < count; done *= 2) memmove(first + done, first, std::min(done, count - done) * sizeof(T));
}
template <class It, class T> void fill(It first, It last, const T& value) {
    if constexpr (is_pointer_v<decltype(__raw(first))> && __scalar_number(__value<It>) >= 0 && __scalar_number(T) >= 0) {
        if (first != last) *first = value, __repeat(__raw(first), last - first);
    } else {
        __EACH *first = value;
    }
}
template <class It, class T> It fill_n(It first, ptrdiff_t count, const T& value) {
    for (; count > 0; count--, ++first) *first = value;
    return first;
}
template <class It, class T> void iota(It first, It last, T value) { __EACH *first = value, ++value; }
template <class It, class F> void generate(It first, It last, F make) { __EACH *first = make(); }
template <class It, class F> F for_each(It first, It last, F visit) { __EACH visit(*first); return visit; }
template <class It, class T> void replace(It first, It last, const T& old, const T& value) { __EACH if (*first == old) *first = value; }
template <class In, class Out, class F> Out transform(In first, In last, Out to, F f) { __EACH *to = f(*first), ++to; return to; }
template <class A, class B, class Out, class F> Out transform(A first, A last, B b, Out to, F f) {
    __EACH *to = f(*first, *b), ++to, ++b;
    return to;
}
template <class A, class B, class F> bool __all_match(A first, A last, B b, F& same) {
    for (; first != last; ++first, ++b) if (!same(*first, *b)) return false;
    return true;
}
template <class A, class B, class F = equal_to<>> bool equal(A first, A last, B b, F same = F()) {
    return __all_match(__raw(first), __raw(last), __raw(b), same);
}
template <class A, class B, class F> bool equal(A first, A last, B b, B end, F same) {
    return std::distance(first, last) == std::distance(b, end) && std::equal(first, last, b, same);
}
template <class A, class B> bool equal(A first, A last, B b, B end) { return std::equal(first, last, b, end, equal_to<>()); }
template <class It, class F> It find_if(It first, It last, F holds) { __EACH if (holds(*first)) break; return first; }
template <class It, class F> It find_if_not(It first, It last, F holds) { __EACH if (!holds(*first)) break; return first; }
template <class It, class T> It find(It first, It last, const T& value) { __EACH if (*first == value) break; return first; }
template <class It, class F> bool any_of(It first, It last, F holds) { return std::find_if(first, last, holds) != last; }
template <class It, class F> bool none_of(It first, It last, F holds) { return std::find_if(first, last, holds) == last; }
template <class It, class F> bool all_of(It first, It last, F holds) { return std::find_if_not(first, last, holds) == last; }
template <class It, class F> ptrdiff_t count_if(It first, It last, F holds) {
    ptrdiff_t n = 0;
    __EACH if (holds(*first)) n++;
    return n;
}
template <class It, class T> ptrdiff_t count(It first, It last, const T& value) {
    ptrdiff_t n = 0;
    __EACH if (*first == value) n++;
    return n;
}
template <class It, class T> T accumulate(It first, It last, T sum) { __EACH sum = sum + *first; return sum; }
template <class It, class T, class F> T accumulate(It first, It last, T sum, F add) { __EACH sum = add(sum, *first); return sum; }
template <class It, class F = less<>> It max_element(It first, It last, F before = F()) {
    It most = first;
    if (first != last) while (++first != last) if (before(*most, *first)) most = first;
    return most;
}
template <class It, class F = less<>> It min_element(It first, It last, F before = F()) {
    It least = first;
    if (first != last) while (++first != last) if (before(*first, *least)) least = first;
    return least;
}
template <class A, class B> void iter_swap(A a, B b) { swap(*a, *b); }
template <class It> void reverse(It first, It last) { for (; first != last && first != --last; ++first) swap(*first, *last); }
template <class It, class F> It partition_point(It first, It last, F holds) {
    for (ptrdiff_t count = std::distance(first, last); count > 0;) {
        It middle = std::next(first, count / 2);
        if (holds(*middle)) first = ++middle, count -= count / 2 + 1;
        else count /= 2;
    }
    return first;
}
template <class It, class T, class F = less<>> It lower_bound(It first, It last, const T& value, F before = F()) {
    return std::partition_point(first, last, [&](auto&& it) { return before(it, value); });
}
template <class It, class T, class F = less<>> It upper_bound(It first, It last, const T& value, F before = F()) {
    return std::partition_point(first, last, [&](auto&& it) { return !before(value, it); });
}
}
