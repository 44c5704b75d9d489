#include <string.h>

#include "dsl/checker.h"
#include "space/area.h"

static bool is_true(const talus_form *form) {
  return form->code == TALUS_FORM_CONSTANT && form->constant.kind == TALUS_TRUE;
}

// Enemies and allies are those of the actor.
static void need_actor(talus_compiler *c, const talus_form *group) {
  if (group->code != TALUS_FORM_CONSTANT || !strcmp(group->constant.string->bytes, "all")) return;
  c->program->needs |= UINT32_C(1) << TALUS_NAME_ACTOR;
  if (!c->checker->sections ||
      talus_compile_is_bound(c, c->checker->dialect->words[TALUS_WORD_ACTOR]))
    return;
  talus_faults_add(c->checker->faults, talus_at_value(group->source),
                   "select \"all\", with a \"side\" beside it",
                   "there is no \"actor\" here to have %s", group->constant.string->bytes);
}

static void check_area(talus_compiler *c, const talus_json *const *found) {
  const talus_json *shape = found[TALUS_SELECT_SHAPE];
  if (shape && !found[TALUS_SELECT_WITHIN])
    talus_faults_add(c->checker->faults, talus_at_key(shape), "",
                     "\"shape\" needs its radius beside it, as \"within\"");
  const bool faces = shape && shape->kind == TALUS_JSON_STRING &&
                     talus_shape_named(shape->string->bytes) >= TALUS_CONE &&
                     talus_shape_named(shape->string->bytes) < TALUS_SHAPE_COUNT;
  const talus_json *facing = found[TALUS_SELECT_FACING], *of = found[TALUS_SELECT_OF];
  if (faces != (facing != NULL))
    talus_faults_add(c->checker->faults, talus_at_key(faces ? shape : facing), "",
                     "\"facing\" goes with a \"shape\" of \"cone\" or \"line\", and those need it");
  if (of && !found[TALUS_SELECT_WITHIN] && !found[TALUS_SELECT_IN_SIGHT])
    talus_faults_add(c->checker->faults, talus_at_key(of), "",
                     "\"of\" needs \"within\" or \"inSight\" beside it");
}

void talus_compile_select(talus_compiler *c, const talus_json *object, talus_form *form) {
  const talus_effect *select = c->checker->dialect->controls[TALUS_EFFECT_SELECT];
  const talus_json *found[TALUS_MOST_FIELDS];
  if (!talus_compile_start(c, select, object, found, form)) return;
  talus_form *operands = form->operands;
  talus_local candidate = {.outer = c->locals,
                           .name = c->checker->dialect->words[TALUS_WORD_IT],
                           .sort = TALUS_SORT_ENTITY};
  talus_compiler inner = *c;
  for (uint32_t i = 0; i < form->count; i++) {
    if (i == TALUS_SELECT_WHERE) inner.locals = &candidate;
    talus_compile_field(&inner, &select->record.fields[i], found[i], &operands[i]);
    if (i == TALUS_SELECT_AS && found[i]) candidate.name = talus_compile_name(c, &operands[i]);
  }
  need_actor(c, &operands[TALUS_SELECT_GROUP]);
  check_area(c, found);
  if (found[TALUS_SELECT_LEAST] && found[TALUS_SELECT_GREATEST]) {
    talus_faults_add(c->checker->faults, talus_at_key(found[TALUS_SELECT_GREATEST]), "",
                     "\"greatest\" can't stand beside \"least\"");
  }
  const bool is_random = is_true(&operands[TALUS_SELECT_RANDOM]);
  if (is_random) talus_compile_note_chance(c, found[TALUS_SELECT_RANDOM], "random");
  form->code = TALUS_FORM_SELECT;
  form->sort = is_random || found[TALUS_SELECT_LEAST] || found[TALUS_SELECT_GREATEST]
                   ? TALUS_SORT_ID
                   : TALUS_SORT_IDS;
  c->program->reads_world = true;
}

void talus_compile_declared_operator(talus_compiler *c, const talus_effect *declared,
                                     const talus_json *member, talus_form *form) {
  TALUS_JSON_EACH (other, member - member->parent) {
    if (other == member) continue;
    talus_faults_add(c->checker->faults, talus_at_key(other),
                     "an object holds one operator, with all its fields inside it",
                     "%s can't stand beside %s", talus_quote(other->key).text,
                     talus_quote(member->key).text);
  }
  talus_compile_fields(c, declared, member, form);
  form->code = declared->kind == TALUS_EFFECT_SUM_OVER   ? TALUS_FORM_SUM_OVER
               : declared->kind == TALUS_EFFECT_LOOKUP   ? TALUS_FORM_LOOKUP
               : declared->kind == TALUS_EFFECT_WEIGHTED ? TALUS_FORM_WEIGHTED
                                                         : TALUS_FORM_CUSTOM;
  if (form->code == TALUS_FORM_WEIGHTED) talus_compile_note_chance(c, member, "weighted");
  const talus_type *gives = declared->record.of;
  if (gives && (gives->kind == TALUS_TYPE_NUMBER || gives->kind == TALUS_TYPE_WHOLE))
    form->sort = TALUS_SORT_NUMBER;
  c->program->reads_world = true;
}
