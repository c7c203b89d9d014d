/* A duration is refused with a reason, or is in range and survives being written and read again. */
#include "fuzz.h"

#include "model/parse.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = text_of(data, size);
    int64_t time = -1;
    time_style style = IN_TICKS;
    sentence error = {""};
    if (parse_ticks("time", text, &time, &style, &error)) {
        REQUIRE(time >= 0 && time <= LONGEST_DURATION);
        int64_t again = -1;
        REQUIRE(parse_ticks("time", format_exact_time(time, style).text, &again, &style, &error));
        REQUIRE(again == time);
    } else {
        REQUIRE(time == -1 && style == IN_TICKS);
        REQUIRE(*error.text && !strchr(error.text, '\n'));
    }
    free(text);
    return 0;
}
