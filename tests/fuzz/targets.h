/* The parsers under test. KEDGE_FUZZ_TARGET names the one that a process feeds. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Prints a line for each target: its name, and the file or folder that its input goes into. */
void list_targets(void);

/* libFuzzer's entry points. They work in a folder that tests/fuzz/fuzz has prepared. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
