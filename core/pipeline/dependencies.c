#include "pipeline/dependencies.h"

static void add_with_inputs(GPtrArray *nodes, const Node *node)
{
    if (!node || g_ptr_array_find(nodes, node, NULL))
        return;
    for (int i = 0; i < node->plugin->input_count; i++)
        add_with_inputs(nodes, node->inputs[i].node);
    g_ptr_array_add(nodes, (void *)node);
}

GPtrArray *node_dependencies(const Node *node)
{
    GPtrArray *nodes = g_ptr_array_new();
    add_with_inputs(nodes, node);
    return nodes;
}

GPtrArray *run_dependencies(const Run *run)
{
    GPtrArray *nodes = g_ptr_array_new();
    for (guint i = 0; i < run->stages->len; i++)
        add_with_inputs(nodes, ((const Stage *)run->stages->pdata[i])->node);
    return nodes;
}

Place *plan_first_places(const Plan *plan)
{
    Place *places = g_new0(Place, plan->nodes->len);
    for (guint i = 0; i < plan->runs->len; i++) {
        const Run *run = plan->runs->pdata[i];
        for (guint j = 0; j < run->stages->len; j++) {
            const Stage *stage = run->stages->pdata[j];
            if (!places[stage->node->index].run)
                places[stage->node->index] = (Place){run, stage};
        }
    }
    return places;
}
