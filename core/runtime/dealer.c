#include "runtime/dealer.h"

#include "pipeline/dependencies.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    int run;
    int hand; /* known by its first run */
    bool mine;
} Card;

struct Dealer {
    const Team *team;
    const Staging *staging;
    GArray *cards; /* of Card, hand by hand */
    int hands_seen;
};

static Card *card_at(const Dealer *dealer, int turn)
{
    return &g_array_index(dealer->cards, Card, turn);
}

/* For each node, the runs that need it. */
static GPtrArray *users_of_nodes(const Plan *plan)
{
    GPtrArray *users = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < plan->nodes->len; i++)
        g_ptr_array_add(users, g_array_new(false, false, sizeof(int)));
    for (int run = 0; run < (int)plan->runs->len; run++) {
        g_autoptr(GPtrArray) nodes = run_dependencies(plan->runs->pdata[run]);
        for (guint i = 0; i < nodes->len; i++)
            g_array_append_val(users->pdata[((const Node *)nodes->pdata[i])->index], run);
    }
    return users;
}

/* Joins the hands of `runs`, unless they would come to more than `most` runs. */
static void join_hands(const Dealer *dealer, const GArray *runs, int most)
{
    g_autoptr(GHashTable) hands = g_hash_table_new(NULL, NULL);
    int first = G_MAXINT, joined = 0;
    for (guint i = 0; i < runs->len; i++) {
        const int hand = card_at(dealer, g_array_index(runs, int, i))->hand;
        g_hash_table_add(hands, GINT_TO_POINTER(hand));
        first = MIN(first, hand);
    }
    for (guint i = 0; i < dealer->cards->len; i++)
        joined += g_hash_table_contains(hands, GINT_TO_POINTER(card_at(dealer, i)->hand));
    for (guint i = 0; joined <= most && i < dealer->cards->len; i++)
        if (g_hash_table_contains(hands, GINT_TO_POINTER(card_at(dealer, i)->hand)))
            card_at(dealer, i)->hand = first;
}

static int by_hand(const void *a, const void *b)
{
    return ((const Card *)a)->hand - ((const Card *)b)->hand;
}

static void dealer_clear(void *data)
{
    g_array_unref(((const Dealer *)data)->cards);
}

Dealer *dealer_new(const Plan *plan, const Team *team, const Staging *staging)
{
    Dealer *dealer = kedge_object_new(sizeof *dealer, dealer_clear);
    *dealer = (Dealer){team, staging, g_array_new(false, false, sizeof(Card))};
    for (int run = 0; run < (int)plan->runs->len; run++)
        g_array_append_vals(dealer->cards, &(Card){run, run}, 1);

    /* The later a shared stage comes, the more work its runs share. */
    g_autoptr(GPtrArray) users = users_of_nodes(plan);
    for (guint node = users->len; node-- > 0;)
        if (((const GArray *)users->pdata[node])->len > 1)
            join_hands(dealer, users->pdata[node], (int)plan->runs->len / team->size);
    g_array_sort(dealer->cards, by_hand); /* a stable sort */
    return dealer;
}

int dealer_run(const Dealer *dealer, int turn)
{
    return card_at(dealer, turn)->run;
}

/* If the folder cannot be made at all, the hand is taken, and writing its results says why. */
static bool claim(Dealer *dealer)
{
    const int hand = dealer->hands_seen++;
    if (!dealer->staging)
        return hand % dealer->team->size == dealer->team->rank;
    g_autofree char *path = g_strdup_printf("%s/hand-%d", dealer->staging->root, hand);
    return mkdir(path, S_IRWXU) == 0 || errno != EEXIST;
}

bool dealer_takes(Dealer *dealer, int turn)
{
    Card *card = card_at(dealer, turn);
    card->mine = turn > 0 && card[-1].hand == card->hand ? card[-1].mine : claim(dealer);
    return card->mine;
}

static GPtrArray *gather_runs(KedgeContext *context, const Dealer *dealer, const Outcome *outcome)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    kedge_auto SerialWriter *writer = serial_writer_new(context, stream);
    for (int turn = 0; turn < outcome->run_count; turn++) {
        const Card *card = card_at(dealer, turn);
        serial_put_int(writer, card->mine);
        if (card->mine)
            run_outcome_store(writer, &outcome->runs[card->run]);
    }
    serial_finish(writer);
    if (!stream || fclose(stream) != 0)
        g_error("out of memory for the records of the runs");
    GPtrArray *all = dealer->team->gather(bytes, size);
    free(bytes);
    return all;
}

bool dealer_collect(KedgeContext *context, const Dealer *dealer, Outcome *outcome)
{
    g_autoptr(GPtrArray) all = gather_runs(context, dealer, outcome);
    for (guint rank = 0; rank < all->len; rank++) {
        size_t size = 0;
        const void *bytes = g_bytes_get_data(all->pdata[rank], &size);
        FILE *stream = fmemopen((void *)bytes, size, "r");
        kedge_auto SerialReader *reader = stream ? serial_reader_new(context, stream) : NULL;
        if (!reader)
            return kedge_fail(context, "cannot read the records of process %u", rank);
        for (int turn = 0; turn < outcome->run_count; turn++)
            if (serial_get_int(reader))
                run_outcome_restore(context, reader, &outcome->runs[dealer_run(dealer, turn)]);
    }
    return kedge_ok(context);
}
