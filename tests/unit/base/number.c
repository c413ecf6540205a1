#include "base/number.h"

#include <criterion/criterion.h>

Test(number, a_scan_stops_where_the_number_does)
{
    static const struct {
        const char *text;
        int length;
        double value;
    } cases[] = {{"1..2", 1, 1}, {"1.5..2", 3, 1.5}, {"7.", 2, 7},  {"-.25x", 4, -0.25}, {"+2e3", 4, 2000},
                 {"2e", 1, 2},   {"0x10", 1, 0},     {"nan", 0, 0}, {"-inf", 0, 0},      {" 1", 0, 0},
                 {"-", 0, 0},    {".", 0, 0},        {"1,5", 1, 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double number = 9;
        cr_expect_eq(sr_scan_number(cases[i].text, &number) - cases[i].text, cases[i].length, "%s", cases[i].text);
        cr_expect_eq(number, cases[i].value, "%s", cases[i].text);
    }
}

Test(number, a_whole_number_has_no_sign_and_does_not_wrap)
{
    int64_t number = 9;
    cr_expect_str_eq(sr_scan_whole("-1", &number), "-1");
    cr_expect_str_eq(sr_scan_whole("010e1", &number), "e1");
    cr_expect_eq(number, 10);
    cr_expect_str_eq(sr_scan_whole("18446744073709551617", &number), "");
    cr_expect_eq(number, INT64_MAX);
}

Test(number, other_programs_may_write_blanks_and_hexadecimal)
{
    double number = 0;
    cr_expect(sr_foreign_number(" 0x302 ", &number) && number == 770);
    cr_expect_not(sr_plain_number("0x302", &number) || sr_plain_number("", &number));
    cr_expect_not(sr_foreign_number("NaN", &number) || sr_foreign_number(" ", &number));
}
