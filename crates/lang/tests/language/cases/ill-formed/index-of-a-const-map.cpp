// why: [map.access]: operator[] may insert, so it is not const.
#include <map>
int unused(const std::map<int, int>& m) { return m[1]; }  // <-- here
int main() {}
