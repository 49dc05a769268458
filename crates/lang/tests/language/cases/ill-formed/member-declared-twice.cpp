// why: [class.mem]/5.
struct A {
    void f();
    void f() const;
    void f();  // <-- here
};
int main() {}
