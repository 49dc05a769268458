// C's files, over filebuf.

#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
struct FILE {
    std::filebuf __buffer;
    bool __has_ended = false, __has_failed = false;
};
std::streambuf& __buffer_of(FILE* file) { return file == stdout || file == stderr ? std::__console : file->__buffer; }
size_t fwrite(const void* from, size_t size, size_t count, FILE* file) {
    if (size * count == 0) return 0;
    if (__buffer_of(file).sputn((const char*)from, size * count) > 0) return count;
    return file->__has_failed = true, 0;
}
size_t fread(void* to, size_t size, size_t count, FILE* file) {
    if (size * count == 0) return 0;
    size_t bytes = file->__buffer.sgetn((char*)to, size * count);
    if (bytes < size * count) (file->__buffer.__mode & std::ios::in ? file->__has_ended : file->__has_failed) = true;
    return bytes / size;
}
FILE* fopen(const char* path, const char* how) {
    using std::ios;
    __write_to_file = [](FILE* file, const char* text, size_t count) { fwrite(text, 1, count, file); };
    int mode = *how == 'r' ? ios::in : *how == 'w' ? ios::out | ios::trunc : *how == 'a' ? ios::app : 0;
    FILE* file = new FILE;
    if (mode != 0 && file->__buffer.open(path, strchr(how, '+') ? mode | ios::in | ios::out : mode)) return file;
    return delete file, nullptr;
}
int fclose(FILE* file) { return delete file, 0; }
int fseek(FILE* file, long offset, int from) { return file->__has_ended = false, file->__buffer.pubseekoff(offset, from) < 0 ? -1 : 0; }
long ftell(FILE* file) { return file->__buffer.pubseekoff(0, SEEK_CUR); }
void clearerr(FILE* file) { file->__has_ended = file->__has_failed = false; }
void rewind(FILE* file) { fseek(file, 0, SEEK_SET), clearerr(file); }
int feof(FILE* file) { return file->__has_ended; }
int ferror(FILE* file) { return file->__has_failed; }
int fputc(int character, FILE* file) { return fwrite(&character, 1, 1, file) == 1 ? (uint8_t)character : EOF; }
int fputs(const char* text, FILE* file) { return fwrite(text, 1, strlen(text), file) == strlen(text) ? 1 : EOF; }
int fgetc(FILE* file) {
    uint8_t byte;
    return fread(&byte, 1, 1, file) == 1 ? byte : EOF;
}
char* fgets(char* line, int room, FILE* file) {
    int length = 0;
    while (length + 1 < room && fread(line + length, 1, 1, file) == 1 && line[length++] != '\n') {}
    if (length == 0 && room != 1) return nullptr;
    return line[length] = 0, line;
}

namespace std {
using ::fopen, ::fclose, ::fread, ::fwrite, ::fseek, ::ftell, ::clearerr, ::rewind, ::feof, ::ferror, ::fputc, ::fputs, ::fgetc, ::fgets;
}
