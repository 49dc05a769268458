// prints: 5:5 10:10 20:20 30:1030 40:40 50:50
// why: [associative.reqmts]/9: inserting into a map leaves references to its other items valid.
#include <cstdio>
#include <map>
int main() {
    std::map<int, int> bytes;
    for (int key = 10; key <= 50; key += 10) bytes[key] = key;
    int& kept = bytes[30];
    bytes[5] = 5;
    kept += 1000;
    for (const auto& [key, value] : bytes) printf("%d:%d ", key, value);
    return 0;
}
