#pragma once

typedef enum { SR_DRAFT, SR_NORMAL, SR_REFERENCE } sr_quality;

enum { SR_MAX_SUPERSAMPLE = 8 };
