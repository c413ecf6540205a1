/* libFuzzer's entry. SPARKREEL_TARGET names the target. */
#include "targets.h"

#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static bool in_number(uint8_t letter)
{
    return isdigit(letter) || letter == '.';
}

/* Changing bytes seldom spells an extreme number, so one mutation in three puts one in the place of another. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static const char *const extremes[] = {
        "0",     "-1",   "1e-45", "1e-30", "1e-9",  "65536", "1e9", "2147483648",          "1e19",
        "-1e19", "3e38", "-3e38", "1e308", "1e999", "nan",   "inf", "99999999999999999999"};
    size_t start = size ? sr_hash(seed, 1) % size : 0;
    while (start < size && !isdigit(data[start]))
        start++;
    const char *extreme = extremes[sr_hash(seed, 2) % SR_COUNT(extremes)];
    const size_t length = strlen(extreme);
    if (seed % 3 || start == size || size + length > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    size_t end = start;
    while (start && in_number(data[start - 1]))
        start--;
    while (end < size && in_number(data[end]))
        end++;
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, extreme, length); /* NOLINT(bugprone-not-null-terminated-result): it lies amid other text */
    return size - (end - start) + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("SPARKREEL_TARGET");
    for (const fuzz_target *target = fuzz_targets; name && target->name; target++) {
        if (strcmp(target->name, name) == 0) {
            fuzz_run(target, (sr_bytes){data, size});
            return 0;
        }
    }
    fputs("SPARKREEL_TARGET names no target\n", stderr);
    _Exit(2);
}
