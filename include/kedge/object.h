/* Ownership. Everything that kedge makes, from an array to a model, is a reference-counted object
 * that kedge_unref() releases. A function that keeps an argument takes its own reference. */
#pragma once

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

/* libkedge exports what is declared between these two, and nothing else. */
#define KEDGE_BEGIN_API G_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define KEDGE_END_API _Pragma("GCC visibility pop") G_END_DECLS

KEDGE_BEGIN_API

/* A zeroed struct of `size` bytes. `clear`, if given, releases its members when the last reference
 * goes. Never fails, so use kedge_array() for whatever grows with the data. */
void *kedge_object_new(size_t size, GDestroyNotify clear);

/* Add and drop a reference, from any thread. Both accept NULL. */
void *kedge_ref(const void *object);
void kedge_unref(const void *object);

/* Drops the reference that the pointer variable at `variable` holds, and sets it to NULL. */
void kedge_clear(void *variable);

/* Releases a variable when it leaves scope: `kedge_auto KedgeMatrix *y = kedge_matrix_new(...)`. */
#define kedge_auto __attribute__((cleanup(kedge_clear), unused))

KEDGE_END_API
