/* What `kedge new` writes. */
#pragma once

typedef struct {
    const char *kind;   /* "rectifier" */
    const char *prefix; /* of the plugin's name, "rectify"; the command takes either */
    const char *source;
    const char *variants; /* the end of pipeline.yaml */
    const char *sample;   /* sample.txt, or NULL */
} Template;

/* Ended by a zeroed entry. */
extern const Template templates[];

/* The same for all kinds: the Makefile, and the start of pipeline.yaml. */
extern const char template_makefile[], template_pipeline[];
