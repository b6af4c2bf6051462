/* What the runtime needs of a value of any port type. */
#pragma once

#include <kedge/plugin.h>
#include <stdio.h>

/* The types of which each process holds only a share, under --distribute documents. */
enum { TYPES_IN_SHARES = KEDGE_TEXT | KEDGE_CORPUS | KEDGE_PROPORTIONS };

/* The first member of every port value. */
typedef struct {
    KedgeType type;
    int64_t bytes; /* of its bulk data */
    bool on_disk;  /* whether that has spilled, and so takes none of --memory */
} Value;

/* How far from 1 a distribution may sum: wide enough for one normalised in float32. */
#define SUM_TOLERANCE 1e-4

/* "text", "corpus" and so on; "matrix" for KEDGE_FULL | KEDGE_LOWRANK; NULL for any other mix. */
const char *type_name(unsigned types);
