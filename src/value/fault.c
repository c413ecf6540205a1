#include "value/fault.h"

static sr_fault_listener *listening;

void sr_fault_listen(sr_fault_listener *listener)
{
    listening = listener;
}

void sr_fault_report(sr_where where, const char *key, float number)
{
    if (listening)
        listening(where, key, number);
}
