#include "solver/expansion.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/hash.h"
#include "core/tree.h"
#include "odds/states.h"

// What a position takes beyond its own struct: its keys in two tables, and its links while solving.
enum { POSITION_WEIGHT = sizeof(talus_position) + 96 };

// An arc that a run has taken. A round's runs come in no order, so its arcs are sorted afterwards.
typedef struct {
  uint32_t row, serial;
  uint64_t key; // Of where it leads, since the number of that depends on the root.
  talus_arc arc;
} taken_arc;

typedef struct {
  talus_state *state;
  uint32_t position;
  bool is_explored;
} open_state;

typedef struct {
  talus_visitor visitor;
  talus_chooser chooser;
  talus_solution *solution;
  talus_graph *graph;
  const talus_goal *goal;
  talus_store *store;
  talus_explorer explorer;
  talus_states states;
  TALUS_VECTOR(uint32_t) positions; // By the number of a state, less one.
  TALUS_VECTOR(open_state) open;
  uint64_t weight; // Of the open states, and of the questions that are kept.

  // The round that is being explored.
  uint32_t start;
  uint64_t round_key;
  TALUS_VECTOR(taken_arc) taken;

  // Its run in progress.
  talus_round round;
  uint32_t row; // That it has last taken; or TALUS_NEVER while it is at the start.
} expansion;

static talus_position *position_at(const expansion *x, uint32_t number) {
  return &x->graph->positions.items[number];
}

static bool refuse_size(const expansion *x, const char *reason, uint64_t limit) {
  return talus_fail(&x->store->heap->error, TALUS_LIMIT_EXCEEDED,
                    "the game is too large to solve: %s (%" PRIu64 ")%s; raise that, or use "
                    "talus.policies.search in its place",
                    reason, limit,
                    x->solution->counts_turn && x->goal->game->repeats
                        ? ", and no two turns are alike since a rule looks at the clock"
                        : "");
}

static bool check_size(const expansion *x) {
  const talus_graph *graph = x->graph;
  const uint64_t memory = x->store->budget.limits.memory;
  const uint64_t arcs = graph->arcs.count + x->taken.count;
  const uint64_t weight = x->weight + graph->positions.count * POSITION_WEIGHT +
                          graph->rows.count * sizeof(talus_row) + arcs * sizeof(talus_arc);
  if (graph->positions.count > x->solution->most_positions)
    return refuse_size(x, "it has more states than maxStates", x->solution->most_positions);
  return (weight <= memory && arcs + graph->rows.count < INT32_MAX) ||
         refuse_size(x, "it needs more than limits.memory", memory);
}

// Two questions may have one key, if only a policy's own dice have set them apart. They are alike,
// so either will do.
static bool add_position(expansion *x, uint64_t key, uint32_t *number) {
  talus_heap *heap = x->store->heap;
  *number = (uint32_t)x->graph->positions.count;
  if (!talus_vector_reserve(heap, &x->graph->positions, 1)) return false;
  x->graph->positions.items[x->graph->positions.count++] = (talus_position){.key = key};
  return talus_table_get(x->solution->by_key, key | 1).kind ||
         talus_table_put(heap, x->solution->by_key, key | 1, talus_number(*number));
}

static bool add_rows(expansion *x, uint32_t position, uint32_t count) {
  if (!talus_vector_reserve(x->store->heap, &x->graph->rows, count)) return false;
  position_at(x, position)->first_row = (uint32_t)x->graph->rows.count;
  position_at(x, position)->row_count = count;
  for (uint32_t i = 0; i < count; i++)
    x->graph->rows.items[x->graph->rows.count++] = (talus_row){0};
  return true;
}

// A round that does not begin with a side's question has one row.
static bool leave_start(expansion *x) {
  if (x->row != TALUS_NEVER) return true;
  if (!position_at(x, x->start)->row_count && !add_rows(x, x->start, 1)) return false;
  x->row = position_at(x, x->start)->first_row;
  return true;
}

static bool take_arc(expansion *x, uint32_t to, double p) {
  if (!leave_start(x) || !talus_vector_reserve(x->store->heap, &x->taken, 1)) return false;
  x->taken.items[x->taken.count] =
      (taken_arc){x->row, (uint32_t)x->taken.count, position_at(x, to)->key, {p, to}};
  x->taken.count++;
  return true;
}

static bool keep_question(expansion *x, talus_question question, uint32_t *number) {
  talus_heap *heap = x->store->heap;
  talus_solution *s = x->solution;
  question.data = talus_nil();
  const talus_key key = talus_question_checksum(&question) | 1;
  *number = (uint32_t)talus_number_or(talus_table_get(s->question_numbers, key), 0);
  if (*number) return true;
  talus_table *kept = talus_question_to_table(heap, &question);
  if (!kept) return false;
  x->weight += talus_tree_weight(talus_table_value(kept));
  *number = s->questions->count + 1;
  return talus_table_append(heap, s->questions, talus_table_value(kept)) &&
         talus_table_put(heap, s->question_numbers, key, talus_number(*number));
}

static bool add_question(expansion *x, const talus_question *question, talus_branch_point *point) {
  const talus_store *store = x->store;
  const uint64_t checksum = talus_question_checksum(question);
  const uint64_t key = talus_position_key(x->round_key, store->transcript.path, checksum);
  uint32_t number = x->start;
  if ((point->parent || key != position_at(x, number)->key) &&
      !(add_position(x, key, &number) && take_arc(x, number, point->p)))
    return false;
  point->label = number + 1;
  const bool is_as_at_start =
      x->states.current != &x->states.root &&
      store->totals.state_writes == store->transcript.start->totals.state_writes;
  talus_position *position = position_at(x, number);
  position->side = (int8_t)talus_side_of(x->goal, question);
  position->question_key = talus_seed_derive(
      is_as_at_start ? x->round_key : talus_hash_state(store, x->solution->counts_turn), checksum);
  return add_rows(x, number, question->options->count) &&
         (!x->solution->keeps_questions || keep_question(x, *question, &position->question));
}

static bool choose(talus_chooser *chooser, const talus_question *question, size_t *index) {
  expansion *x = (expansion *)((char *)chooser - offsetof(expansion, chooser));
  if (!talus_side_of(x->goal, question)) return true;
  talus_branch_point *point;
  if (!talus_explorer_decide(&x->explorer, question, index, &point)) return false;
  if (!point) return true;
  if (!point->label && !(add_question(x, question, point) && check_size(x))) return false;
  x->row = position_at(x, point->label - 1)->first_row + (uint32_t)*index;
  return true;
}

static uint64_t weight_of(const talus_state *state) {
  return sizeof *state + state->edit.weight;
}

// The state is new to this expansion, but an earlier one may have solved it.
static bool add_state(expansion *x, talus_state *state) {
  talus_states_go_to(&x->states, state);
  const uint64_t key = talus_hash_state(x->store, x->solution->counts_turn);
  talus_states_go_to(&x->states, state->parent);
  const talus_value known = talus_table_get(x->solution->by_key, key | 1);
  uint32_t *position = &x->positions.items[x->positions.count++];
  if (known.kind) {
    *position = (uint32_t)known.number;
    talus_state_free(x->store->heap, state);
    return true;
  }
  open_state *open = &x->open.items[x->open.count++];
  *open = (open_state){.state = state};
  x->weight += weight_of(state);
  const bool ok = add_position(x, key, position);
  open->position = *position;
  return ok;
}

static bool count_run(expansion *x, double p) {
  talus_heap *heap = x->store->heap;
  if (x->round.is_over) {
    if (!leave_start(x)) return false;
    x->graph->rows.items[x->row].ending += p;
    x->graph->rows.items[x->row].score += p * x->round.outcome;
    return true;
  }
  // A round that can come again would roll the same dice each time.
  if (x->explorer.has_reseeded) return talus_explorer_refuse_reseed(&x->explorer);
  if (!talus_vector_reserve(heap, &x->positions, 1) || !talus_vector_reserve(heap, &x->open, 1))
    return false;
  talus_state *added;
  const size_t number =
      talus_states_find(&x->states, x->round.start, x->positions.count + 1, &added);
  return number && (!added || add_state(x, added)) &&
         take_arc(x, x->positions.items[number - 1], p);
}

static bool run_round(talus_visitor *visitor, bool *rolls_on) {
  expansion *x = (expansion *)visitor;
  x->row = TALUS_NEVER;
  x->solution->runs++;
  const bool ok = x->goal->game->play(x->goal->game, &x->explorer, &x->round);
  *rolls_on = !x->round.is_over;
  return ok;
}

static bool count_round(talus_visitor *visitor, double p, bool *wants_more) {
  expansion *x = (expansion *)visitor;
  if (p > 0 && !count_run(x, p)) return false;
  x->goal->game->take_back(x->goal->game);
  *wants_more = !talus_states_need_turn(&x->states);
  return check_size(x);
}

static int compare_arcs(const void *first, const void *second) {
  const taken_arc *a = first, *b = second;
  if (a->row != b->row) return a->row < b->row ? -1 : 1;
  if (a->key != b->key) return a->key < b->key ? -1 : 1;
  return (a->serial > b->serial) - (a->serial < b->serial);
}

// So far a row's chances are those of whole runs. One with none is too unlikely to have been run.
static void normalise(talus_graph *graph, talus_row *row) {
  talus_arc *arcs = graph->arcs.items + row->first_arc;
  double total = row->ending;
  for (uint32_t i = 0; i < row->arc_count; i++) total += arcs[i].p;
  for (uint32_t i = 0; i < row->arc_count; i++) arcs[i].p /= total;
  row->score = total > 0 ? row->score / total : 0;
  row->ending = total > 0 ? row->ending / total : 1;
}

static bool add_arcs(expansion *x, size_t first_row) {
  talus_graph *graph = x->graph;
  if (!talus_vector_reserve(x->store->heap, &graph->arcs, x->taken.count + 1)) return false;
  if (x->taken.count) qsort(x->taken.items, x->taken.count, sizeof(taken_arc), compare_arcs);
  size_t next = 0;
  for (size_t number = first_row; number < graph->rows.count; number++) {
    talus_row *row = &graph->rows.items[number];
    row->first_arc = (uint32_t)graph->arcs.count;
    for (; next < x->taken.count && x->taken.items[next].row == number; next++) {
      const talus_arc arc = x->taken.items[next].arc;
      if (row->arc_count && graph->arcs.items[graph->arcs.count - 1].to == arc.to) {
        graph->arcs.items[graph->arcs.count - 1].p += arc.p;
      } else {
        graph->arcs.items[graph->arcs.count++] = arc;
        row->arc_count++;
      }
    }
    normalise(graph, row);
  }
  x->taken.count = 0;
  return true;
}

// The store is at the start of it. What is left out is lost in every round, and a game has many.
static bool explore_round(expansion *x, uint32_t start, uint64_t key) {
  const size_t first_row = x->graph->rows.count;
  x->start = start;
  x->round_key = key;
  if (!talus_explore(&x->explorer, &x->visitor, 0)) return false;
  if (talus_states_need_turn(&x->states)) return true;
  if (!talus_explorer_is_done(&x->explorer) ||
      talus_explorer_residual(&x->explorer) > x->solution->tolerance / 1000) {
    return talus_fail(&x->store->heap->error, TALUS_LIMIT_EXCEEDED,
                      "the game is too large to solve: one action can go in too many ways; make "
                      "each pass of its loops a round of its own with repeatUntil, so that equal "
                      "states are merged, or use talus.policies.search in its place");
  }
  x->row = TALUS_NEVER;
  return leave_start(x) && add_arcs(x, first_row);
}

static void close_state(expansion *x) {
  talus_state *state = x->open.items[--x->open.count].state;
  if (x->states.current == state) talus_states_go_to(&x->states, state->parent);
  x->weight -= weight_of(state);
  talus_state_free(x->store->heap, state);
}

static bool explore_all(expansion *x, talus_root root) {
  uint32_t first;
  if (!talus_vector_reserve(x->store->heap, &x->positions, 1) || !add_position(x, root.key, &first))
    return false;
  x->positions.items[x->positions.count++] = first;
  if (!explore_round(x, first, root.round_key)) return false;
  while (x->open.count && !talus_states_need_turn(&x->states)) {
    open_state *top = &x->open.items[x->open.count - 1];
    if (top->is_explored) {
      close_state(x);
      continue;
    }
    top->is_explored = true;
    talus_states_go_to(&x->states, top->state);
    if (!explore_round(x, top->position, position_at(x, top->position)->key)) return false;
  }
  return true;
}

bool talus_expand(talus_solution *solution, talus_store *store, const talus_goal *goal,
                  talus_root root, bool *needs_turn) {
  talus_heap *heap = store->heap;
  expansion x = {.visitor = {run_round, count_round},
                 .chooser = {choose},
                 .solution = solution,
                 .graph = &solution->graph,
                 .goal = goal,
                 .store = store};
  bool ok = talus_explorer_init(&x.explorer, store, solution->tolerance * 1e-9);
  ok &= talus_states_init(&x.states, store, solution->counts_turn);
  store->transcript.chooser = &x.chooser;
  ok = ok && explore_all(&x, root);
  store->transcript.chooser = NULL;
  *needs_turn = ok && talus_states_need_turn(&x.states);

  goal->game->take_back(goal->game);
  talus_states_free(&x.states);
  while (x.open.count) close_state(&x);
  talus_explorer_free(&x.explorer);
  talus_vector_free(heap, &x.positions);
  talus_vector_free(heap, &x.open);
  talus_vector_free(heap, &x.taken);
  return ok;
}
