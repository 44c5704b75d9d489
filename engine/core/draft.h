// A draft is one part of the state, open for a reducer to write in place.
//
// At rest the state is a tree: each table or grid is in one slot, and knows which (value.h).
// Hashes, saves and the paths in errors depend on that. But a reducer is ordinary Lua, and may take
// a table out, change it, and put it back anywhere, or in two places. So while a draft is open its
// nodes behave as Lua tables do, and the links to their parents are left as they were.
//
// When the reducer returns, closing the draft makes the state a tree again. A node that was moved
// gets its new parent, one that is in several places is copied, and one that was removed is
// detached. The journal already lists every slot that was written, so closing costs what the
// reducer did, and nothing at all if it wrote only scalars.
//
// Calls that return false have set `heap->error`, with a path that leads from the slot being
// written, or for talus_draft_close from the state.
#ifndef TALUS_CORE_DRAFT_H
#define TALUS_CORE_DRAFT_H

#include "core/journal.h"

static inline void talus_draft_open(talus_store *store, talus_node *root) {
  store->draft = (talus_draft){.root = root, .first_change = store->journal.count};
}

// Whether the node may be written and moved: it is in the draft, or has been since it opened.
bool talus_draft_owns(const talus_store *store, const talus_node *node);

// For talus_draft_set.
bool talus_draft_replace(talus_store *store, talus_table *table, talus_key key, talus_value value);

// The entry that the value can be written to with talus_journal_set_scalar; or NULL.
static inline talus_entry *talus_scalar_entry(talus_table *table, talus_key key,
                                              talus_value value) {
  talus_entry *entry = talus_table_find(table, key);
  return entry && !talus_is_node(entry->value) && !talus_is_node(value) ? entry : NULL;
}

// `table` is owned by the draft. `value` is nil, a scalar, a node that the draft owns, or a new
// tree that has no parent and fits at this depth; that tree may hold nodes of the draft's without
// being their parent. A failure changes nothing.
static inline bool talus_draft_set(talus_store *store, talus_table *table, talus_key key,
                                   talus_value value) {
  talus_entry *entry = talus_scalar_entry(table, key, value);
  return entry ? talus_journal_set_scalar(store, table, entry, value)
               : talus_draft_replace(store, table, key, value);
}

// For talus_state_put.
bool talus_state_replace(talus_store *store, talus_table *table, talus_key key, talus_value value);

// Writes to a table of the state while no draft is open, and needs none. `value` is nil, a scalar,
// or a new tree that has no parent, holds nothing of the state's and fits at this depth.
static inline bool talus_state_put(talus_store *store, talus_table *table, talus_key key,
                                   talus_value value) {
  talus_entry *entry = talus_scalar_entry(table, key, value);
  return entry ? talus_journal_set_scalar(store, table, entry, value)
               : talus_state_replace(store, table, key, value);
}

bool talus_draft_set_cell(talus_store *store, talus_grid *grid, uint32_t cell, talus_value value);

// This needs no draft. See talus_journal_remove_item.
bool talus_draft_remove_item(talus_store *store, talus_table *list, uint32_t position);

// Makes the slot equal to a new tree with as few writes as possible, so that views and selectors
// survive. The tree is fit only to be released afterwards. On failure, roll back.
bool talus_draft_merge(talus_store *store, talus_table *table, talus_key key, talus_value value);

bool talus_draft_merge_table(talus_store *store, talus_table *table, const talus_table *wanted);

// For talus_draft_close.
bool talus_draft_resolve_moves(talus_store *store);

// A node in several places stays in its original one if that is still in the state, or else in the
// first that is; the others get copies. On failure, roll back.
static inline bool talus_draft_close(talus_store *store) {
  const bool ok = !store->draft.touched_nodes || talus_draft_resolve_moves(store);
  store->draft.root = NULL;
  return ok;
}

// For a draft that is about to be rolled back.
static inline void talus_draft_abandon(talus_store *store) {
  store->draft.root = NULL;
}

#endif
