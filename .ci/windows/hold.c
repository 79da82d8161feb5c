/* hold FILE COMMAND: runs a command line while a file is open and may only be read, as it is in a media player. */
#include <stdlib.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count != 3) return 99;
    HANDLE file = CreateFileA(arguments[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? 99 : system(arguments[2]);
}
