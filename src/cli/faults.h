#pragma once

/* From now on, warns once of each key that comes to NaN or infinity. */
void sr_faults_warn(void);
