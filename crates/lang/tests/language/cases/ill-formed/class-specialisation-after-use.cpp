// why: [temp.expl.spec]/6.
template <class T> struct Box {};
void g() { Box<int> box; }
template <> struct Box<int> {};  // <-- here
int main() {}
