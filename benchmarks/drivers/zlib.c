/* Compresses and restores standard input at every level and strategy, and prints sizes and checksums. */
#include <stdio.h>
#include <string.h>

#include "zlib.h"

static unsigned char plain[1 << 19], packed[1 << 20], restored[1 << 19];

static int unpack(unsigned long size) {
    z_stream stream = {.next_in = packed, .avail_in = size, .next_out = restored, .avail_out = sizeof restored};
    inflateInit(&stream);
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    return status;
}

int main(void) {
    size_t size = fread(plain, 1, sizeof plain, stdin);
    for (int level = 0; level <= 9; level++) {
        for (int strategy = Z_DEFAULT_STRATEGY; strategy <= Z_FIXED; strategy++) {
            z_stream stream = {.next_in = plain, .avail_in = size, .next_out = packed, .avail_out = sizeof packed};
            deflateInit2(&stream, level, Z_DEFLATED, 15, 8, strategy);
            if (deflate(&stream, Z_FINISH) != Z_STREAM_END || deflateEnd(&stream)) return 1;
            memset(restored, 0, size);
            if (unpack(stream.total_out) != Z_STREAM_END || memcmp(plain, restored, size)) return 2;
            printf("%d %d: %lu bytes, %08lx", level, strategy, stream.total_out, crc32(0, packed, stream.total_out));
            packed[stream.total_out / 2] ^= 0x55;
            printf(", damaged %d\n", unpack(stream.total_out));
        }
    }
    return 0;
}
