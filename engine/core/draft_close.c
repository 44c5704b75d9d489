// Closing a draft: each node that was moved, shared or removed ends up in one slot, or in none.
//
// The journal lists every slot that the draft wrote. Such a slot is an alias if it now holds a node
// whose parent slot is another. The work follows the aliases, not the size of the state.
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
  TALUS_VECTOR(alias) reparented; // Those that got a new parent, and may now be too deep.
} closing;

static bool is_alias(alias slot) {
  talus_value value = talus_table_get(slot.table, slot.key);
  return talus_same(value, talus_node_value(slot.node)) &&
         !talus_is_parent_slot(value, slot.table, slot.key);
}

static bool find_aliases(closing *c) {
  talus_store *store = c->store;
  for (size_t i = store->draft.first_change; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind != TALUS_CHANGE_FIELD) continue;
    talus_table *table = change->container.table;
    talus_value value = talus_table_get(table, change->key);
    if (!talus_is_node(value) || talus_is_parent_slot(value, table, change->key)) continue;
    if (!talus_vector_reserve(store->heap, &c->aliases, 1)) return false;
    c->aliases.items[c->aliases.count++] = (alias){table, change->key, value.node};
  }
  return true;
}

// Whether the node can be reached from the draft's root, through parent slots and the aliases that
// have been marked so far.
static bool is_in_state(const closing *c, talus_node *node) {
  while (node != c->store->draft.root && !node->is_reached) {
    if (!talus_is_attached(node)) return false;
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
      alias slot = c->aliases.items[i];
      if (slot.node->is_reached || !is_in_state(c, &slot.table->node)) continue;
      slot.node->is_reached = true;
      found_more = true;
    }
  }
  return true;
}

static bool fail_at(closing *c, alias slot) {
  talus_error_prepend_key(&c->store->heap->error, slot.key);
  // While closing is unfinished the links to parents may form a cycle, but not those of attached
  // nodes.
  for (talus_node *node = &slot.table->node; talus_is_attached(node); node = &node->parent->node) {
    talus_error_prepend_key(&c->store->heap->error, node->key);
  }
  return false;
}

static bool replace_with_copy(closing *c, alias slot, int levels) {
  talus_store *store = c->store;
  talus_value copy;
  if (!talus_tree_copy(&store->budget, talus_node_value(slot.node), levels, &copy))
    return fail_at(c, slot);
  bool ok = talus_draft_set(store, slot.table, slot.key, copy);
  talus_release(store->heap, copy);
  return ok;
}

// An alias in the state becomes the parent slot of a node whose own is no longer in the state.
static bool reparent(closing *c, alias slot) {
  talus_node *node = slot.node;
  if (!is_alias(slot) || !is_in_state(c, &slot.table->node)) return true;
  if (talus_is_attached(node)) {
    if (is_in_state(c, &node->parent->node)) return true;
    // Its old parent was removed, and views of that keep their last value.
    if (!replace_with_copy(c, (alias){node->parent, node->key, node}, TALUS_MAX_DEPTH))
      return false;
  }
  if (node->parent != slot.table) {
    if (!talus_vector_reserve(c->store->heap, &c->reparented, 1)) return false;
    c->reparented.items[c->reparented.count++] = slot;
  }
  talus_set_parent_slot(node, slot.table, slot.key);
  return true;
}

static int levels_below(const talus_table *table) {
  return TALUS_MAX_DEPTH - talus_tree_depth(&table->node);
}

static bool resolve_aliases(closing *c) {
  if (!mark_reached_aliases(c)) return false;
  for (size_t i = 0; i < c->aliases.count; i++) {
    if (!reparent(c, c->aliases.items[i])) return false;
  }
  for (size_t i = 0; i < c->reparented.count; i++) {
    alias slot = c->reparented.items[i];
    if (!talus_tree_check_fit(&c->store->budget, talus_node_value(slot.node),
                              levels_below(slot.table), NULL)) {
      return fail_at(c, slot);
    }
  }
  for (size_t i = 0; i < c->aliases.count; i++) {
    alias slot = c->aliases.items[i];
    if (!is_alias(slot)) continue;
    int levels = is_in_state(c, &slot.table->node) ? levels_below(slot.table) : TALUS_MAX_DEPTH;
    if (!replace_with_copy(c, slot, levels)) return false;
  }
  return true;
}

static void detach_removed(talus_store *store) {
  for (size_t i = store->draft.first_change; i < store->journal.count; i++) {
    const talus_change *change = &store->journal.items[i];
    if (change->kind != TALUS_CHANGE_FIELD || !talus_is_node(change->value)) continue;
    talus_node *node = change->value.node;
    if (!node->parent || talus_is_attached(node)) continue;
    talus_set_parent_slot(node, NULL, TALUS_NO_KEY);
    store->totals.state_weight -= talus_tree_weight(change->value);
  }
}

bool talus_draft_resolve_moves(talus_store *store) {
  closing c = {.store = store};
  bool ok = find_aliases(&c) && resolve_aliases(&c);
  for (size_t i = 0; i < c.aliases.count; i++) c.aliases.items[i].node->is_reached = false;
  talus_vector_free(store->heap, &c.aliases);
  talus_vector_free(store->heap, &c.reparented);
  if (ok) detach_removed(store);
  return ok;
}
