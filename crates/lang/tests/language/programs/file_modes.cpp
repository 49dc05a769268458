// Every way to open a file stream, on a file that is there.
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <string>

using std::ios;

void reset() {
    std::ofstream("modes.bin", ios::binary).write("0123456789", 10);
}

void show() {
    char text[41] = {};
    std::ifstream in("modes.bin");
    in.read(text, 40);
    for (long at = 0; at < in.gcount(); at++) printf("%c", text[at] ? text[at] : '_');
    printf(" %d%d %ld\n", in.eof(), in.fail(), (long)in.tellg());
}

template <class Stream> void write_in(ios::openmode mode) {
    reset();
    Stream file("modes.bin", mode);
    printf("%d%d %ld ", file.is_open(), !file, (long)file.tellp());
    file.write("ab", 2);
    file.seekp(5);
    file.write("c", 1);
    printf("%d ", file.good());
    file.close();
    show();
}

int main() {
    const ios::openmode flags[] = {ios::in, ios::out, ios::trunc, ios::app, ios::ate};
    for (int chosen = 0; chosen < 32; chosen++) {
        ios::openmode mode = ios::binary;
        for (int bit = 0; bit < 5; bit++) {
            if (chosen >> bit & 1) mode |= flags[bit];
        }
        write_in<std::ofstream>(mode);
        write_in<std::fstream>(mode);
        reset();
        char text[4] = {};
        {
            std::fstream file("modes.bin", mode);
            bool isRead = (bool)file.read(text, 3);
            printf("%d %s ", isRead, text);
        }
        show();
    }

    std::ofstream absent("absent.bin", ios::in | ios::out);
    printf("%d %d\n", absent.is_open(), std::fstream("absent.bin").is_open());

    reset();
    std::fstream file("modes.bin");
    file.seekp(3, ios::end);
    file.put('!').flush();
    show();
    file.seekg(-20, ios::cur);
    printf("%d ", file.fail());
    file.clear();
    file.seekp(1);
    file << "x=" << std::setw(3) << 42 << ' ' << 1.5 << std::string("s");
    file.close();
    show();
    file.open("modes.bin", ios::out);
    file.close();
    show();
}
