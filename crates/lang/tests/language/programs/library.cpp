// Containers, streams, algorithms and lambdas.
#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

enum class Opaque : int;
struct Case { std::string name; std::vector<int> dims; };
std::vector<float> Halves(const std::vector<int>& all) {
    std::vector<float> halves;
    for (auto value : all) halves.push_back(value / 2.0f);
    return halves;
}

int main() {
    std::vector<int> numbers = {5, 3, 9, 1, 7, 2, 8}, copy = numbers, sevens(3, 7);
    int calls = 0, offset = 100;
    std::sort(numbers.begin(), numbers.end(), [&calls](int a, int b) { calls++; return a > b; });
    auto shifted = [=](int value) { return value + offset; };
    offset = 0;
    std::transform(copy.begin(), copy.end(), copy.begin(), shifted);
    std::copy(numbers.begin(), numbers.end(), std::ostream_iterator<int>(std::cout, " "));
    std::cout << copy[0] << ' ' << (calls > 0) << ' ' << std::accumulate(sevens.begin(), sevens.end(), 0) << std::endl;
    std::cout << Halves(numbers).back() << " " << std::fixed << std::setprecision(2) << std::sqrt(2.0) << std::setw(6) << 42 << "\n";

    std::vector<Case> cases = {{"first", {1, 2}}, {"second", {3}}};
    cases.push_back(cases[0]);
    cases[2].name += "!" + std::to_string(cases.size());
    cases[2].dims.resize(4);
    for (const auto& each : cases) std::cout << each.name << ":" << each.dims.size() << " ";
    std::vector<std::vector<int>> grid(2, std::vector<int>(3, 1));
    grid[1][2] = 5;
    std::array<int, 3> fixed = {4, 5, 6};
    std::ostringstream text;
    text << grid[0][2] << grid[1][2] << std::max({1, fixed[2], 3}) << std::abs(-4) << std::min<size_t>(9, fixed.size());
    int Later(int), unused();
    std::vector deduced = sevens;
    decltype(deduced)::value_type twice(Later(1[deduced.data()]));
    std::cout << twice << " ";
    std::vector<std::vector<float>> rows;
    rows.emplace_back(3);
    text << rows[0].size();
    int* heap = new int[4]();
    heap[3] = [&] { return [&] { return offset + 2; }(); }();
    std::cout << text.str() << " " << heap[3] << (text.str().substr(1, 2) == "56") << std::endl;
    delete[] heap;
}

int Later(int value) { return 2 * value; }
