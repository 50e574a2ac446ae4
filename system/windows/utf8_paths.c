// MinGW's libstdc++ 12 writes a path as UTF-8, but reads one through mbrtowc, for which msvcrt.dll has no UTF-8
// locale. The linker sends those calls here.

#include <wchar.h>
#include <windows.h>

size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, size_t size, mbstate_t* state) {
    static mbstate_t own_state;
    wchar_t ignored = 0;
    if (state == NULL) state = &own_state;
    if (unit == NULL) unit = &ignored;
    if (bytes == NULL) return *state = 0;
    if (size == 0) return (size_t)-2;

    // A letter of four bytes is two units. The first takes three bytes, and the second waits in the state.
    if (*state != 0) {
        *unit = (wchar_t)*state;
        *state = 0;
        return 1;
    }
    const unsigned char first = (unsigned char)bytes[0];
    const int length = first < 0xc0 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    wchar_t units[2] = {0};
    if ((size_t)length > size || !MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units, 2)) {
        *unit = 0xfffd;  // No file here has such a name, so it is missing, as any other would be.
        return 1;
    }
    *unit = units[0];
    *state = units[1];
    return first == 0 ? 0 : length == 4 ? 3 : length;
}
