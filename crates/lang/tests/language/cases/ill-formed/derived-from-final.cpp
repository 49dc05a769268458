// why: [class]/3.
struct Base final {};
struct Derived : Base {};  // <-- here
int main() {}
