// Closing a draft: each node that was moved, shared or removed gets one home, or none.
//
// The journal lists every slot that the draft wrote. A slot that now holds a node whose home is
// elsewhere is a "alias". The work follows those slots, not the size of the state.
#include "core/draft.h"
#include "core/journal.h"

typedef struct {
  talus_table *table;
  talus_key key;
  talus_node *node;
} alias;

typedef struct {
  talus_store *store;
  TALUS_VECTOR(alias) aliases;
  TALUS_VECTOR(alias) movers; // Those that got a new parent, and may now be too deep.
} closing;

static bool is_alias(alias g) {
  talus_value value = talus_table_get(g.table, g.key);
  return talus_same(value, talus_node_value(g.node)) && !talus_is_home(value, g.table, g.key);
}

static bool find_aliases(closing *c) {
  talus_store *store = c->store;
  for (size_t i = store->draft.first_change; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind != TALUS_CHANGE_FIELD) continue;
    talus_table *table = change->container.table;
    talus_value value = talus_table_get(table, change->key);
    if (!talus_is_node(value) || talus_is_home(value, table, change->key)) continue;
    if (!talus_vector_reserve(store->heap, &c->aliases, 1)) return false;
    c->aliases.items[c->aliases.count++] = (alias){table, change->key, value.node};
  }
  return true;
}

// Whether some way leads to it from the draft's root, as far as the marks show.
static bool is_in_state(const closing *c, talus_node *node) {
  while (node != c->store->draft.root && !node->is_reached) {
    if (!talus_is_at_home(node)) return false;
    node = &node->parent->node;
  }
  return true;
}

// One alias can be the way to another, so this goes on until nothing more is found.
static bool mark_reached_aliases(closing *c) {
  for (bool found_more = true; found_more;) {
    found_more = false;
    if (!talus_budget_step(&c->store->budget, c->aliases.count)) return false;
    for (size_t i = 0; i < c->aliases.count; i++) {
      alias g = c->aliases.items[i];
      if (g.node->is_reached || !is_in_state(c, &g.table->node)) continue;
      g.node->is_reached = true;
      found_more = true;
    }
  }
  return true;
}

static bool fail_at(closing *c, alias g) {
  talus_error_prepend_key(&c->store->heap->error, g.key);
  // Homes that are half settled may go round in a circle, but those that hold their node can't.
  for (talus_node *node = &g.table->node; talus_is_at_home(node); node = &node->parent->node) {
    talus_error_prepend_key(&c->store->heap->error, node->key);
  }
  return false;
}

static bool replace_with_copy(closing *c, alias g, int levels) {
  talus_store *store = c->store;
  talus_value copy;
  if (!talus_tree_copy(&store->budget, talus_node_value(g.node), levels, &copy))
    return fail_at(c, g);
  bool ok = talus_draft_set(store, g.table, g.key, copy);
  talus_release(store->heap, copy);
  return ok;
}

// A alias in the state takes over a node whose home is no longer there.
static bool move_in(closing *c, alias g) {
  talus_node *node = g.node;
  if (!is_alias(g) || !is_in_state(c, &g.table->node)) return true;
  if (talus_is_at_home(node)) {
    if (is_in_state(c, &node->parent->node)) return true;
    // Its old parent was removed, and views of that keep their last value.
    if (!replace_with_copy(c, (alias){node->parent, node->key, node}, TALUS_MAX_DEPTH))
      return false;
  }
  if (node->parent != g.table) {
    if (!talus_vector_reserve(c->store->heap, &c->movers, 1)) return false;
    c->movers.items[c->movers.count++] = g;
  }
  talus_set_home(node, g.table, g.key);
  return true;
}

static int levels_below(const talus_table *table) {
  return TALUS_MAX_DEPTH - talus_tree_depth(&table->node);
}

static bool settle_aliases(closing *c) {
  if (!mark_reached_aliases(c)) return false;
  for (size_t i = 0; i < c->aliases.count; i++) {
    if (!move_in(c, c->aliases.items[i])) return false;
  }
  for (size_t i = 0; i < c->movers.count; i++) {
    alias g = c->movers.items[i];
    if (!talus_tree_check_fit(&c->store->budget, talus_node_value(g.node), levels_below(g.table),
                              NULL)) {
      return fail_at(c, g);
    }
  }
  for (size_t i = 0; i < c->aliases.count; i++) {
    alias g = c->aliases.items[i];
    if (!is_alias(g)) continue;
    int levels = is_in_state(c, &g.table->node) ? levels_below(g.table) : TALUS_MAX_DEPTH;
    if (!replace_with_copy(c, g, levels)) return false;
  }
  return true;
}

static void detach_removed(talus_store *store) {
  for (size_t i = store->draft.first_change; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind != TALUS_CHANGE_FIELD || !talus_is_node(change->value)) continue;
    talus_node *node = change->value.node;
    if (!node->parent || talus_is_at_home(node)) continue;
    talus_set_home(node, NULL, TALUS_NO_KEY);
    store->totals.state_weight -= talus_tree_weight(change->value);
  }
}

static bool settle_homes(talus_store *store) {
  closing c = {.store = store};
  bool ok = find_aliases(&c) && settle_aliases(&c);
  for (size_t i = 0; i < c.aliases.count; i++) c.aliases.items[i].node->is_reached = false;
  talus_vector_free(store->heap, &c.aliases);
  talus_vector_free(store->heap, &c.movers);
  if (ok) detach_removed(store);
  return ok;
}

bool talus_draft_close(talus_store *store) {
  bool ok = !store->draft.touched_nodes || settle_homes(store);
  store->draft.root = NULL;
  return ok;
}
