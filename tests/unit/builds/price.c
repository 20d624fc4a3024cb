#include "suite.h"

#include "ojbisect/base/process.h"
#include "ojbisect/builds/price.h"

#define FILES(...) ((GStrv)OJB_ARGV(__VA_ARGS__))

START_TEST(a_build_costs_as_much_as_its_dearest_file)
{
    g_autoptr(json_t) prices = json_object();

    ojb_prices_learn(prices, FILES("vm/a.hpp", "vm/a.cpp"), 900);
    ojb_prices_learn(prices, FILES("vm/a.cpp", "vm/b.cpp"), 60);
    ojb_prices_learn(prices, FILES("vm/c.cpp"), 120);
    ck_assert_double_eq(ojb_prices_predict(prices, FILES("vm/a.cpp")), 60);
    ck_assert_double_eq(ojb_prices_predict(prices, FILES("vm/a.cpp", "vm/a.hpp")), 900);
    ck_assert_double_eq(ojb_prices_predict(prices, FILES("vm/new.cpp", "vm/b.cpp")), 80);
    ck_assert_double_nan(ojb_prices_predict(prices, FILES("vm/a.cpp", "vm/Makefile")));
}

void ojb_test_add(TCase *tests)
{
    tcase_add_test(tests, a_build_costs_as_much_as_its_dearest_file);
}
