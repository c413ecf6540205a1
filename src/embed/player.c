#include "sparkreel.h"

const char *sr_version(void)
{
    return SR_VERSION;
}
