/* Hoare's selection: partition around a random value, and go on in the part that holds index n. */
#include <kedge/random.h>
#include <kedge/selection.h>
#include <math.h>
#include <string.h>

static double select_in_place(double *values, int64_t count, int64_t n)
{
    KedgeRandom random = kedge_random(0, 0);
    for (int64_t first = 0, last = count - 1; first < last;) {
        const double pivot = values[first + kedge_random_below(&random, last - first + 1)];
        int64_t i = first, j = last;
        while (i <= j) {
            while (values[i] > pivot)
                i++;
            while (values[j] < pivot)
                j--;
            if (i <= j) {
                const double swapped = values[i];
                values[i++] = values[j];
                values[j--] = swapped;
            }
        }
        /* Whatever lies between j and i equals the pivot. */
        if (j < n)
            first = i;
        if (n < i)
            last = j;
    }
    return values[n];
}

double kedge_nth_largest(KedgeContext *context, const double *values, int64_t count, int64_t n)
{
    if (n < 0 || n >= count)
        return -INFINITY;
    kedge_auto double *copy = kedge_array(context, double, count);
    if (!copy)
        return -INFINITY;
    memcpy(copy, values, (size_t)count * sizeof *copy);
    return select_in_place(copy, count, n);
}
