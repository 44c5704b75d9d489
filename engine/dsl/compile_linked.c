#include "dsl/checker.h"

static void compile_proposal(talus_compiler *c, const talus_json **found, talus_form *form) {
  const talus_type *fields = form->effect->record.fields;
  const talus_json *name = found[TALUS_PROPOSE_NAME];
  if (!name || !found[TALUS_PROPOSE_FIELDS]) return;
  talus_check(c->checker, &fields[TALUS_PROPOSE_NAME], name);
  const talus_effect *intent = talus_compile_intent_name(c, name);
  if (!intent) return;
  talus_compile_fields(c, intent, found[TALUS_PROPOSE_FIELDS],
                       &form->operands[TALUS_PROPOSE_FIELDS]);
  for (int i = TALUS_PROPOSE_THEN; i <= TALUS_PROPOSE_ELSE; i++)
    talus_compile_field(c, &fields[i], found[i], &form->operands[i]);
}

// The pack owns it. NULL once the faults are halted.
static talus_wording *make_wording(talus_compiler *c, talus_value template,
                                   const talus_form *data) {
  talus_pack *pack = c->checker->pack;
  talus_heap *heap = pack->arena.heap;
  talus_table *names = talus_arena_table(&pack->arena);
  bool ok = names && talus_vector_reserve(heap, &pack->holdings, 1);
  for (uint32_t i = 0; ok && i < data->count; i++)
    ok = talus_table_append(heap, names, talus_retain(talus_string_value(data->keys[i]->key)));
  talus_wording *wording =
      ok ? talus_wording_new(heap, template, talus_nil(), talus_nil(), names) : NULL;
  if (wording)
    pack->holdings.items[pack->holdings.count++] = (talus_pack_holding){.wording = wording};
  talus_faults_require(c->checker->faults, wording);
  return wording;
}

static void compile_message(talus_compiler *c, const talus_json **found, talus_form *form) {
  const talus_type *fields = form->effect->record.fields;
  talus_form *template = &form->operands[TALUS_LOG_TEMPLATE], *data = template + 1;
  talus_compile_field(c, &fields[TALUS_LOG_TEMPLATE], found[TALUS_LOG_TEMPLATE], template);
  talus_compile_field(c, &fields[TALUS_LOG_DATA], found[TALUS_LOG_DATA], data);
  if (data->count > TALUS_MOST_ARGUMENTS) {
    talus_faults_add(c->checker->faults, talus_at_value(data->source), "",
                     "a message can have only %d values", TALUS_MOST_ARGUMENTS);
  } else if (template->code == TALUS_FORM_CONSTANT) {
    data->wording = make_wording(c, template->constant, data);
    data->code = TALUS_FORM_MESSAGE;
  }
}

static void compile_choices(talus_compiler *c, const talus_json **found, talus_form *form) {
  talus_compile_block(c, found[0], form->operands);
  for (uint32_t i = 0; i < form->operands->count; i++) {
    const talus_form *choice = &form->operands->operands[i];
    const talus_effect *effect = choice->code == TALUS_FORM_EFFECT ? choice->effect : NULL;
    const bool is_choice =
        effect && choice->count &&
        (effect->kind == TALUS_EFFECT_LET ||
         (effect->kind == TALUS_EFFECT_IF && !choice->operands[TALUS_IF_ELSE].count));
    if (choice->code && !is_choice)
      talus_faults_add(
          c->checker->faults, talus_at_value(choice->source), "",
          "each choice of \"firstOf\" must be a \"let\", or an \"if\" with no \"else\"");
  }
}

void talus_compile_linked_effect(talus_compiler *c, const talus_effect *effect,
                                 const talus_json *node, talus_form *form) {
  const talus_json *found[TALUS_MOST_FIELDS];
  if (talus_compile_start(c, effect, node, found, form))
    (effect->kind == TALUS_EFFECT_PROPOSE ? compile_proposal
     : effect->kind == TALUS_EFFECT_LOG   ? compile_message
                                          : compile_choices)(c, found, form);
}
