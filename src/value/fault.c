#include "value/fault.h"

static sr_fault_listener *current_listener;

void sr_fault_listen(sr_fault_listener *listener)
{
    current_listener = listener;
}

void sr_fault_report(sr_where where, const char *key, float number)
{
    if (current_listener)
        current_listener(where, key, number);
}
