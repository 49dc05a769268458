// Sorting and heaps. The standard leaves the order of equal items open; these take libstdc++'s steps, and give its order.

namespace std {
// Moves the hole at `hole` up, at most to `top`, until `value` fits it.
template <class It, class T, class F> void __sift_up(It first, ptrdiff_t hole, ptrdiff_t top, T value, F& before) {
    for (; hole > top && before(first[(hole - 1) / 2], value); hole = (hole - 1) / 2) first[hole] = std::move(first[(hole - 1) / 2]);
    first[hole] = std::move(value);
}
// Floyd's way: the hole goes down to a leaf, and the value up from there.
template <class It, class T, class F> void __sift_down(It first, ptrdiff_t top, ptrdiff_t count, T value, F& before) {
    ptrdiff_t hole = top;
    for (ptrdiff_t child; (child = 2 * hole + 1) < count; hole = child) {
        if (child + 1 < count && !before(first[child + 1], first[child])) child++;
        first[hole] = std::move(first[child]);
    }
    __sift_up(first, hole, top, std::move(value), before);
}
// Puts the heap's top at `place`, and what was there into the heap.
template <class It, class F> void __replace_top(It first, It last, It place, F& before) {
    __value<It> value = std::move(*place);
    *place = std::move(*first);
    __sift_down(first, 0, last - first, std::move(value), before);
}
template <class It, class F = less<>> void push_heap(It first, It last, F before = F()) {
    __value<It> value = std::move(*(last - 1));
    __sift_up(first, last - first - 1, 0, std::move(value), before);
}
template <class It, class F = less<>> void pop_heap(It first, It last, F before = F()) {
    if (last - first > 1) __replace_top(first, last - 1, last - 1, before);
}
template <class It, class F = less<>> void make_heap(It first, It last, F before = F()) {
    for (ptrdiff_t parent = (last - first) / 2; parent-- > 0;) {
        __value<It> value = std::move(first[parent]);
        __sift_down(first, parent, last - first, std::move(value), before);
    }
}
template <class It, class F = less<>> void sort_heap(It first, It last, F before = F()) {
    while (last - first > 1) --last, __replace_top(first, last, last, before);
}
template <class It, class F> void __heap_of_least(It first, It middle, It last, F& before) {
    std::make_heap<It, F&>(first, middle, before);
    for (It it = middle; it < last; ++it) if (before(*it, *first)) __replace_top(first, middle, it, before);
}
template <class It, class F = less<>> void partial_sort(It first, It middle, It last, F before = F()) {
    __heap_of_least(first, middle, last, before);
    std::sort_heap<It, F&>(first, middle, before);
}

// Something before `place` must not be greater than its item.
template <class It, class F> void __sink(It place, F& before) {
    __value<It> value = std::move(*place);
    for (; before(value, *(place - 1)); --place) *place = std::move(*(place - 1));
    *place = std::move(value);
}
template <class It, class F> void __insertion_sort(It first, It last, F& before) {
    if (first == last) return;
    for (It it = first + 1; it != last; ++it) {
        if (before(*it, *first)) {
            __value<It> value = std::move(*it);
            std::move_backward(first, it, it + 1);
            *first = std::move(value);
        } else {
            __sink(it, before);
        }
    }
}
// Hoare's partition, around the median of the second, the middle and the last item.
template <class It, class F> It __split(It first, It last, F& before) {
    It a = first + 1, b = first + (last - first) / 2, c = last - 1;
    It median = before(*a, *b) ? (before(*b, *c) ? b : before(*a, *c) ? c : a) : before(*a, *c) ? a : before(*b, *c) ? c : b;
    swap(*first, *median);
    for (;; ++a) {
        while (before(*a, *first)) ++a;
        do --last; while (before(*first, *last));
        if (!(a < last)) return a;
        swap(*a, *last);
    }
}
inline int __depth_for(ptrdiff_t count) { return 2 * (63 - __builtin_clzll(count)); }
constexpr ptrdiff_t __SHORT_RUN = 16;
template <class It, class F> void __sort_roughly(It first, It last, int depth, F& before) {
    while (last - first > __SHORT_RUN) {
        if (depth-- == 0) return std::partial_sort<It, F&>(first, last, last, before);
        It cut = __split(first, last, before);
        __sort_roughly(cut, last, depth, before);
        last = cut;
    }
}
// Musser's introsort.
template <class It, class F> void __introsort(It first, It last, F& before) {
    __sort_roughly(first, last, __depth_for(last - first), before);
    It rest = first + std::min<ptrdiff_t>(last - first, __SHORT_RUN);
    __insertion_sort(first, rest, before);
    for (; rest != last; ++rest) __sink(rest, before);
}
template <class It, class F = less<>> void sort(It first, It last, F before = F()) { __introsort(__raw(first), __raw(last), before); }
template <class It, class F = less<>> void nth_element(It first, It nth, It last, F before = F()) {
    if (nth == last) return;
    for (int depth = __depth_for(last - first); last - first > 3; depth--) {
        if (depth == 0) return __heap_of_least(first, nth + 1, last, before), swap(*first, *nth);
        It cut = __split(first, last, before);
        (cut <= nth ? first : last) = cut;
    }
    __insertion_sort(first, last, before);
}
template <class It, class F> void __merge_sort(It first, It last, F& before) {
    if (last - first <= __SHORT_RUN) return __insertion_sort(first, last, before);
    It right = first + (last - first) / 2;
    __merge_sort(first, right, before);
    __merge_sort(right, last, before);
    vector<__value<It>> left;
    left.reserve(right - first);
    for (It it = first; it != right; ++it) left.push_back(std::move(*it));
    for (auto& item : left) {
        for (; right != last && before(*right, item); ++right, ++first) *first = std::move(*right);
        *first = std::move(item), ++first;
    }
}
template <class It, class F = less<>> void stable_sort(It first, It last, F before = F()) { __merge_sort(__raw(first), __raw(last), before); }
template <class It, class F = less<>> It is_sorted_until(It first, It last, F before = F()) {
    if (first != last) for (It earlier = first; ++first != last && !before(*first, *earlier);) earlier = first;
    return first;
}
template <class It, class F = less<>> bool is_sorted(It first, It last, F before = F()) {
    return std::is_sorted_until(first, last, before) == last;
}
}
