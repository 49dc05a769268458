// prints: 5 24 4
// why: [vector], [alg.sorting]: vectors of vectors, emplace_back with several arguments, reverse iterators and a fold with a functor.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <numeric>
#include <vector>
struct Cut { int64_t rows, cost; Cut(int64_t r, int64_t c) : rows(r), cost(c) {} };
int main() {
    std::vector<std::vector<int64_t>> shapes{{2, 3, 4}, {5, 1}};
    std::vector<Cut> cuts;
    for (const auto& s : shapes) cuts.emplace_back(s.front(), std::accumulate(s.begin(), s.end(), int64_t{1}, std::multiplies<int64_t>()));
    std::sort(cuts.begin(), cuts.end(), [](const Cut& a, const Cut& b) { return a.cost < b.cost; });
    std::vector<int64_t> reversed(shapes[0].rbegin(), shapes[0].rend());
    printf("%ld %ld %ld\n", cuts[0].rows, cuts[1].cost, reversed[0]);
    return 0;
}
