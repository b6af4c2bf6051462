/* All that a stage leaves behind, apart from its values. */
#pragma once

#include "base/context.h"
#include "io/serial.h"

typedef struct {
    MessageKind kind;
    char *text;
} Message;

typedef struct {
    GError *error;       /* NULL if it succeeded */
    bool write_failed;   /* whether that error is the disk's and not the stage's */
    Findings *findings;  /* its metrics and tables */
    GPtrArray *messages; /* of Message */
    GPtrArray *files;    /* of char *: the names of those that it created */
    double seconds;
    GArray *timings;    /* of double: the seconds of each repeat, under --repeat */
    int64_t peak_bytes; /* its inputs plus its own allocations */
    bool cached;        /* whether all this was read from the cache */
} StageRecord;

StageRecord *stage_record_new(void);

/* Passes over one that the record has, as a reader repeats its notes at each reading. */
void stage_record_add_message(StageRecord *record, MessageKind kind, const char *text);

/* A record as bytes, for the cache and for other processes. NULL if the context fails. */
void stage_record_store(SerialWriter *writer, const StageRecord *record, bool with_cells);
StageRecord *stage_record_restore(KedgeContext *context, SerialReader *reader);

/* The same for an error, which may be NULL. */
void error_store(SerialWriter *writer, const GError *error);
GError *error_restore(SerialReader *reader);
