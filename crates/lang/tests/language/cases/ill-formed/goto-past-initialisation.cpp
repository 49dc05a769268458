// why: [stmt.dcl]/3.
int main() {
    goto fine;
    int bare;
    { int inner = 1; }
fine:
    goto end;  // <-- here
    int n = 1;
end:
    return 0;
}
