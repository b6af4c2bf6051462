/* Preloaded into kedge, takes away the deadline by which an interrupted run must unwind, so that it
 * does so on a machine of any speed. */
#include <semaphore.h>

#define INTERPOSED __attribute__((visibility("default")))

INTERPOSED int sem_timedwait(sem_t *sem, const struct timespec *abstime __attribute__((unused)))
{
    return sem_wait(sem);
}
