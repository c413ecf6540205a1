/* libsparkreel: particle effects inside another program. */
#ifndef SPARKREEL_H
#define SPARKREEL_H

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
const char *sr_version(void);

#ifdef __cplusplus
}
#endif

#endif
