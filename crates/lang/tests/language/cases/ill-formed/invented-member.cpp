// why: [vector.overview] has no push.
#include <vector>
void unused(std::vector<int>& v) { v.push(1); }  // <-- here
int main() {}
