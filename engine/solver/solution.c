#include "solver/solution.h"

#include "core/continuation.h"
#include "core/hash.h"
#include "core/rounding.h"
#include "solver/components.h"
#include "solver/expansion.h"

static void release_table(talus_heap *heap, talus_table **table) {
  if (*table) talus_node_release(heap, &(*table)->node);
  *table = NULL;
}

void talus_solution_clear(talus_heap *heap, talus_solution *s) {
  talus_vector_free(heap, &s->graph.positions);
  talus_vector_free(heap, &s->graph.rows);
  talus_vector_free(heap, &s->graph.arcs);
  talus_vector_free(heap, &s->graph.order);
  release_table(heap, &s->by_key);
  release_table(heap, &s->by_question_key);
  release_table(heap, &s->questions);
  release_table(heap, &s->question_numbers);
  s->listed_by_question = 0;
}

static bool make_tables(talus_heap *heap, talus_solution *s) {
  talus_table **tables[] = {&s->by_key, &s->by_question_key, &s->questions, &s->question_numbers};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
    if (!*tables[i]) *tables[i] = talus_table_new(heap, 0);
    if (!*tables[i]) return false;
  }
  return true;
}

static bool hash_start_of_round(const talus_solution *s, talus_store *store, uint64_t *hash) {
  const talus_savepoint savepoint = talus_store_savepoint(store);
  const bool ok = !store->pause || talus_continuation_rewind(store);
  *hash = talus_hash_state(store, s->counts_turn);
  talus_store_rollback(store, &savepoint);
  return ok;
}

static bool agree(const talus_solution *s, uint32_t one, uint32_t other) {
  const talus_position *positions = s->graph.positions.items;
  bool is_same = positions[one].choice == positions[other].choice;
  for (uint32_t i = 0; is_same && i < positions[one].row_count; i++) {
    is_same = !talus_compare_numbers(talus_solution_option_value(s, one, i),
                                     talus_solution_option_value(s, other, i));
  }
  return is_same;
}

// A key whose positions disagree has false.
static bool list_by_question(talus_heap *heap, talus_solution *s) {
  for (; s->listed_by_question < s->graph.positions.count; s->listed_by_question++) {
    const uint32_t number = (uint32_t)s->listed_by_question;
    const talus_position *position = &s->graph.positions.items[number];
    const talus_value known = talus_table_get(s->by_question_key, position->question_key | 1);
    if (!position->side || (known.kind == TALUS_NUMBER && agree(s, (uint32_t)known.number, number)))
      continue;
    if (!talus_table_put(heap, s->by_question_key, position->question_key | 1,
                         known.kind ? talus_boolean(false) : talus_number(number)))
      return false;
  }
  return true;
}

// `*found` is a number if it is.
static bool look_up(talus_solution *s, talus_store *store, talus_paused_action action,
                    talus_root *root, talus_value *found) {
  const talus_continuation *pause = store->pause;
  if (!make_tables(store->heap, s) || !hash_start_of_round(s, store, &root->round_key))
    return false;
  root->round_key += action.hash;
  root->key = talus_position_key(root->round_key, pause ? pause->path : 0,
                                 pause ? pause->question_checksum : 0);
  *found = talus_table_get(s->by_key, root->key | 1);
  if (found->kind || !pause || !action.may_hold_own) return true;
  const uint64_t key =
      talus_seed_derive(talus_hash_state(store, s->counts_turn), pause->question_checksum);
  if (!list_by_question(store->heap, s)) return false;
  *found = talus_table_get(s->by_question_key, key | 1);
  return true;
}

bool talus_solution_find(talus_solution *s, talus_store *store, const talus_goal *goal,
                         talus_paused_action action, uint32_t *position) {
  // Odds that are being worked out around this must know if the answer may depend on the turn.
  if (s->counts_turn && store->heap->watched_clock == store->clock) store->heap->clock_looks++;
  talus_root root;
  talus_value found;
  if (!look_up(s, store, action, &root, &found)) return false;
  *position = (uint32_t)talus_number_or(found, (double)s->graph.positions.count);
  if (found.kind == TALUS_NUMBER) return true;

  bool needs_turn = false;
  if (talus_expand(s, store, goal, root, &needs_turn) && !needs_turn &&
      talus_solve_graph(&s->graph, &store->budget, *position))
    return true;
  // What it knew can be found again, and a game that was too large should not keep the memory.
  talus_solution_clear(store->heap, s);
  s->counts_turn |= needs_turn;
  return needs_turn && talus_solution_find(s, store, goal, action, position);
}

double talus_solution_option_value(const talus_solution *s, uint32_t position, uint32_t option) {
  const talus_graph *graph = &s->graph;
  const talus_row *row = talus_row_of(graph, &graph->positions.items[position], option);
  double value = row->score;
  for (uint32_t i = 0; i < row->arc_count; i++) {
    const talus_arc *arc = talus_arc_of(graph, row, i);
    value += arc->p * graph->positions.items[arc->to].value;
  }
  return value;
}
