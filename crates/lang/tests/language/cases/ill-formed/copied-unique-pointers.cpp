// why: [container.requirements]: copying a vector copies its elements.
#include <memory>
#include <vector>
void f(std::vector<std::unique_ptr<int>>& a) { auto b = a; }  // <-- here
int main() {}
