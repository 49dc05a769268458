// why: [class.static.data]/3.
struct A {
    static const int n = 1;
    static const float x = 1.0f;  // <-- here
};
int main() {}
