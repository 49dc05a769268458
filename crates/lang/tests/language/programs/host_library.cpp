#include <algorithm>
#include <atomic>
#include <bitset>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <sstream>
#include <string_view>
#include <unordered_map>
#include <vector>
using namespace std;

struct Key {
    int rows, columns;
    bool operator==(const Key& other) const { return rows == other.rows && columns == other.columns; }
};
namespace std {
template <> struct hash<Key> {
    size_t operator()(const Key& key) const { return hash<int>()(key.rows) * 31 + key.columns; }
};
}
ostream& operator<<(ostream& stream, const Key& key) { return stream << key.rows << 'x' << key.columns; }
istream& operator>>(istream& stream, Key& key) { return stream >> key.rows >> key.columns; }
enum Mode { FAST = 3 };
enum class Kind { A, B };
struct Tiler {
    int cores = 4;
    int Split(int count, int spare) const { return count / cores + spare; }
};
// The library's own names must not get in the way.
int op = 1, list_count = 2;
struct Empty {};

void c_files() {
    FILE* file = fopen("c_file.txt", "w");
    fprintf(file, "%d %s\n", 12, "first");
    fputs("second", file), fputc('!', file), fclose(file);
    file = fopen("c_file.txt", "rb");
    fseek(file, 0, SEEK_END);
    printf("%ld ", ftell(file));
    rewind(file);
    char line[32];
    while (fgets(line, sizeof(line), file)) printf("[%s]", line);
    printf(" %d %d\n", !!feof(file), fgetc(file));
    fclose(file);
}

void streams() {
    ifstream in("c_file.txt", ios::binary);
    filebuf* buffer = in.rdbuf();
    size_t size = buffer->pubseekoff(0, ios::end, ios::in);
    char bytes[32] = {};
    buffer->pubseekpos(3, ios::in), buffer->sgetn(bytes, 5), in.seekg(0);
    int number;
    string word, rest;
    in >> number >> word >> ws, getline(in, rest);
    cout << size << bytes << number << word << rest << in.eof() << endl;
    stringstream whole;
    whole << ifstream("c_file.txt").rdbuf() << FAST;
    Key key;
    istringstream two("3 4");
    two >> key;
    cout << whole.str() << key << (ostringstream() << key).str() << endl;
}

void texts() {
    char text[32] = "a,b;;c";
    for (char* part = strtok(text, ",;"); part; part = strtok(nullptr, ",;")) printf("%s ", part);
    strncpy(text, "abc", 8), strcat(text, "abc");
    printf("%s %s %s %d %lld %d\n", strchr(text, 'c'), strrchr(text, 'b'), strstr(text, "ca"), !isdigit('x'), atoll("-77x"), SHRT_MAX);
    constexpr string_view name = "add_custom";
    static_assert(name.substr(name.find('_') + 1) == "custom");
    string owned(name);
    cout << name << (owned == name) << owned.capacity() << (owned += owned).capacity() << sizeof(owned) << endl;
    int exponent;
    double whole, fraction = frexp(40.0, &exponent), part = modf(-2.25, &whole);
    printf("%g %d %g %g %g %.9g %d %g\n", fraction, exponent, part, whole, ldexp(3, 4), nextafter(1.0f, 2.0f), signbit(-0.0), hypot(3, 4));
}

void containers() {
    unordered_map<Key, int> cache(16);
    for (int i = 0; i < 20; i++) cache[{i % 7, i}] = i;
    for (auto& [key, value] : cache) cout << key << ' ';
    unordered_map<Kind, string> names = {{Kind::A, "a"}, {Kind::B, "b"}};
    const map<string, vector<int>> shapes = {{"x", {1, 2}}, {"y", {}}};
    cout << names.begin()->second << shapes.at("x")[1] << shapes.rbegin()->first << endl;
    vector<string> words = {"b", "a"};
    vector<vector<int64_t>> table(2, vector<int64_t>(3, 1));
    vector copy(words.begin(), words.end());
    sort(begin(copy), end(copy), greater<string>());
    tuple<Empty, int> padded;
    get<1>(padded) = -1, get<0>(padded) = Empty();
    constexpr optional<int> maybe = 4;
    static_assert(*maybe == 4);
    constexpr array<int, 3> fixed = {1, 2, 3};
    static_assert(fixed.at(1) + fixed.back() == 5);
    cout << copy[0] << table[1][2] << get<1>(padded) << array<int, 0>().size() << endl;
    bitset<70> bits(0x2d);
    bits.set(69).flip(0), bits[1] = bits[2];
    cout << bits.count() << bits.test(69) << (bits << 1 >> 2).to_string() << bitset<4>("0110").to_ulong() << (~bitset<4>(5) & bitset<4>(3)) << endl;
}

void one_thread() {
    static mutex guard;
    static shared_mutex readers;
    static once_flag once;
    static atomic<int> count{1};
    for (int i = 0; i < 2; i++) {
        lock_guard<mutex> held(guard);
        shared_lock<shared_mutex> reading(readers);
        call_once(once, [] { count += 10; });
        count++;
    }
    Tiler tiler;
    function<int(int)> split = bind(&Tiler::Split, &tiler, placeholders::_1, 1);
    auto start = chrono::steady_clock::now();
    chrono::duration<double, milli> taken = chrono::steady_clock::now() - start;
    auto span = chrono::seconds(2) + chrono::milliseconds(500);
    unique_ptr<int[]> spare(new (nothrow) int[2]());
    printf("%d %d %d %ld %ld %d\n", count.load(), split(9), taken.count() >= 0, span.count(), chrono::duration_cast<chrono::seconds>(span).count(), spare[1]);
    printf("%d %d %zu\n", is_floating_point_v<long double>, is_signed_v<long double>, extent_v<int[3][4], 1>);
}

int main() { c_files(), streams(), texts(), containers(), one_thread(); }
