// Finding rules that set themselves off without end.
//
// Only a rule that fires for its owner's own doings can, since any other never fires on what it has
// caused. A `when` or an `if` is taken to stop the loop at some time.
#include "world/parts.h"

// A pack with thousands of such rules gets fewer warnings, and still loads quickly.
enum { MOST_WORK = 2000000 };

typedef struct {
  const talus_program *program;
  const talus_pack_entry *entry;
  talus_world_section section;
  size_t reached_from; // The number, from 1, of the last rule whose search has reached it.
} loose_rule;

typedef struct {
  talus_pack *pack;
  TALUS_VECTOR(loose_rule) rules;
  TALUS_VECTOR(size_t) waiting; // Positions among the rules. It has room for them all.
  size_t start;                 // The number of the rule that is being followed.
  size_t work;
  bool has_come_back;
} search;

// No creature has two ancestries, or is two monsters.
static bool may_share_owner(const loose_rule *a, const loose_rule *b) {
  return a->section != b->section || a->section > TALUS_MONSTERS || a->entry == b->entry;
}

static void follow_event(search *s, talus_value event) {
  const loose_rule *start = &s->rules.items[s->start - 1];
  for (size_t i = 0; event.kind == TALUS_STRING && i < s->rules.count && s->work++ < MOST_WORK;
       i++) {
    loose_rule *rule = &s->rules.items[i];
    if (rule->program->rule->on != event.string || !may_share_owner(start, rule)) continue;
    s->has_come_back |= rule == start;
    if (rule->reached_from != s->start) s->waiting.items[s->waiting.count++] = i;
    rule->reached_from = s->start;
  }
}

static void follow_effect(search *s, const talus_form *form) {
  const talus_heap *heap = s->pack->arena.heap;
  const talus_table *declared = talus_world_declared_reports(s->pack->dialect);
  const talus_applier *applier = (const talus_applier *)form->effect->signature;
  for (const talus_report *const *report = applier->reports; *report; report++) {
    const talus_table *words =
        talus_table_in(talus_table_get_named(heap, declared, (*report)->signature.name));
    if (!talus_table_get_named(heap, words, "runsOut").kind)
      follow_event(s, talus_table_get_named(heap, words, "event"));
  }
  for (uint32_t i = 0; i < form->count; i++) {
    if (form->effect->record.fields[i].kind == TALUS_TYPE_EVENT &&
        form->operands[i].code == TALUS_FORM_CONSTANT)
      follow_event(s, form->operands[i].constant);
  }
}

static void follow(search *s, const talus_form *form, int depth) {
  const bool is_effect = form->code == TALUS_FORM_EFFECT;
  if (s->work++ >= MOST_WORK || depth > TALUS_MAX_DEPTH) return;
  if (form->code == TALUS_FORM_CALL) {
    follow(s, &form->call->callee->body, depth + 1);
  } else if (is_effect && form->effect->kind == TALUS_EFFECT_BUILT_IN) {
    follow_effect(s, form);
  } else if (is_effect ? form->effect->kind != TALUS_EFFECT_IF : form->code == TALUS_FORM_BLOCK) {
    for (uint32_t i = 0; i < form->count; i++) follow(s, &form->operands[i], depth + 1);
  }
}

static void check_rule(search *s, size_t position) {
  const talus_program *program = s->rules.items[position].program;
  s->rules.items[position].reached_from = s->start = position + 1;
  s->has_come_back = false;
  s->waiting.count = 0;
  follow(s, &program->body, 0);
  while (s->waiting.count && !s->has_come_back && s->work < MOST_WORK)
    follow(s, &s->rules.items[s->waiting.items[--s->waiting.count]].program->body, 0);
  if (!s->has_come_back) return;
  talus_faults_add(
      &s->pack->faults, talus_as_warning(talus_at_value(program->source)),
      "for what is done to its owner, add \"as\": \"target\"; or stop it with a \"when\"",
      "this rule fires when its owner causes %s, and so can set itself off without end",
      talus_quote(program->rule->on).text);
}

static bool gather(search *s, const talus_rulebook *book, talus_world_section section) {
  const talus_pack_section *contents = book->sections[section];
  for (size_t i = 0; i < contents->entries.count; i++) {
    const talus_pack_entry *entry = &contents->entries.items[i];
    TALUS_JSON_EACH (node, talus_cached_fields_of(entry)->rules) {
      const talus_program *program = node->note;
      if (!program->rule->on || talus_rule_is_guarded(program->rule) ||
          program->when.code > TALUS_FORM_CONSTANT || program->when.constant.kind == TALUS_FALSE)
        continue;
      if (!talus_vector_reserve(s->pack->arena.heap, &s->rules, 1)) return false;
      s->rules.items[s->rules.count++] = (loose_rule){program, entry, section, 0};
    }
  }
  return true;
}

void talus_warn_of_loops(talus_pack *pack, const talus_rulebook *book) {
  search s = {.pack = pack};
  bool ok = true;
  for (int section = 0; ok && section < TALUS_ORIGIN_COUNT; section++)
    ok = gather(&s, book, (talus_world_section)section);
  ok = talus_faults_require(
      &pack->faults, ok && talus_vector_reserve(pack->arena.heap, &s.waiting, s.rules.count));
  for (size_t i = 0; ok && i < s.rules.count && s.work < MOST_WORK; i++) check_rule(&s, i);
  talus_vector_free(pack->arena.heap, &s.rules);
  talus_vector_free(pack->arena.heap, &s.waiting);
}
