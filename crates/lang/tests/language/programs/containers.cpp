// Containers, strings, smart pointers and functions, with items that own something.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>
using namespace std;

struct Base { virtual ~Base() = default; virtual int Run(int x) const { return x; } };
struct Scaled : Base { int by; explicit Scaled(int by) : by(by) {} ~Scaled() { printf("~%d ", by); } int Run(int x) const override { return by * x; } };
struct Point { int x, y; bool operator<(const Point& other) const { return x < other.x; } };
ostream& operator<<(ostream& out, const Point& point) { return out << '(' << point.x << ',' << point.y << ')'; }
optional<string> Find(int n) { if (n > 0) return to_string(n); return nullopt; }
int Plus(int a, int b) { return a + b; }
static const map<string, vector<int>> kTable = {{"b", {1, 2}}, {"a", {3}}};

int main() {
    vector<string> words{"pear", "fig"};
    words.emplace_back(3, 'z');
    words.push_back(words[0]);
    words.insert(words.begin() + 1, "kiwi");
    words.erase(words.begin());
    sort(words.begin(), words.end(), [](const string& a, const string& b) { return a.size() < b.size(); });
    for (const auto& word : words) cout << word << ' ';
    string text = "a" + words[0] + '-' + to_string(12) + "b";
    text.replace(1, 3, "XY").insert(0, "<");
    cout << text << ' ' << text.find('-') << ' ' << text.substr(2, 3) << ' ' << (text == "x") << (string() < text) << stoi("42") << endl;

    vector<vector<int>> grid(2, vector<int>(3, 7));
    grid.resize(3);
    grid[2] = {1, 2, 2, 5};
    auto copy = grid;
    copy[2].erase(unique(copy[2].begin(), copy[2].end()), copy[2].end());
    vector<int> odd;
    copy_if(grid[2].begin(), grid[2].end(), back_inserter(odd), [](int n) { return n % 2; });
    cout << copy[2].size() << (copy == grid) << odd.size() << accumulate(grid[0].begin(), grid[0].end(), 1, multiplies<int>()) << *lower_bound(odd.begin(), odd.end(), 2) << *max_element(odd.rbegin(), odd.rend()) << '\n';

    map<int, unique_ptr<Base>, greater<int>> steps;
    steps[1] = make_unique<Scaled>(3);
    steps.emplace(5, new Base);
    steps.insert({2, nullptr});
    for (auto& [key, step] : steps) cout << key << ':' << (step ? step->Run(2) : -1) << ' ';
    steps.erase(1);
    for (auto it = kTable.begin(); it != kTable.end(); ++it) cout << it->first << it->second.size();
    set<Point> points{{2, 1}, {1, 5}, {2, 9}};
    cout << *points.begin() << *points.rbegin() << points.count({1, 0}) << kTable.at("b")[1] << (kTable.find("c") == kTable.end()) << '\n';
    unordered_map<string, int> counts;
    for (const char* word : {"x", "y", "x"}) counts[word]++;
    cout << counts["x"] << counts.size() << '\n';

    shared_ptr<Base> shared = make_shared<Scaled>(4);
    { auto again = shared; cout << again.use_count() << dynamic_pointer_cast<Scaled>(again)->by << ' ' << flush; }
    shared.reset();
    vector<unique_ptr<Base>> owners;
    for (int i = 6; i < 9; i++) owners.push_back(unique_ptr<Base>(new (std::nothrow) Scaled(i)));
    owners.erase(owners.begin());
    auto numbers = make_unique<int[]>(4);
    numbers[2] = 5;
    function<int(int, int)> add = Plus, none;
    function<int(int)> fib = [&](int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); };
    auto kept = add;
    add = [words](int a, int) { return a + (int)words.size(); };
    printf("%d %d %d %d %d\n", kept(1, 2), add(1, 2), fib(10), !none, numbers[2] + numbers[3]);
    ostringstream out;
    out << Point{1, 2} << *Find(3) << Find(0).value_or("none") << Find(0).has_value();
    puts(out.str().c_str());
    vector<bool> flags(3, true);
    flags[1] = false;
    printf("%d\n", (int)count(flags.begin(), flags.end(), true));
}
