// The instructions that read a path.
//
// Reading is most of what a program does. refs.c can follow any path, a step at a time and through
// the environment. These follow the usual kinds by plain lookups, and hand over to refs.c whenever
// they are unsure, as they always are in a selector, whose reads must be noted.
//
// B is what the path's root is bound to, and `c` is the number of steps. What is found goes in A,
// and the run goes on at `yes`. If there is nothing it goes on at `no`, unless that is 0.
#ifndef TALUS_DSL_VM_PATHS_H
#define TALUS_DSL_VM_PATHS_H

#include "dsl/vm_frame.h"

#define TALUS_UNSURE TALUS_FAILED

// For any path.
TALUS_NOINLINE static TALUS_INSTRUCTION(follow) {
  const talus_site *site = site_of(frame, ip);
  talus_vm_outer outer;
  talus_cursor cursor;
  talus_kind verdict = expose_variables(ev, frame, site, &outer)
                           ? talus_dsl_follow(ev, site->form, &cursor)
                           : TALUS_FAILED;
  hide_variables(ev, &outer);
  if (verdict != TALUS_TRUE || site->form->code == TALUS_FORM_EXISTS)
    return branch_on(ev, frame, ip, verdict);
  if (site->keeps_role) {
    *value_at(frame, ip->a) = talus_pack_cursor(&cursor);
  } else if (!talus_dsl_value_at(ev, cursor, value_at(frame, ip->a))) {
    verdict = TALUS_FAILED;
  }
  return branch_on(ev, frame, ip, verdict);
}

TALUS_INLINE talus_instruction *end_read(talus_evaluation *ev, talus_vm_frame *frame,
                                         talus_instruction *ip, talus_value found) {
  if (TALUS_LIKELY(found.kind > TALUS_NULL && found.kind < TALUS_UNSURE)) {
    talus_assign(value_at(frame, ip->a), &found);
    return go(ip, ip->yes);
  }
  return found.kind != TALUS_UNSURE && ip->no ? go(ip, ip->no) : follow(ev, frame, ip);
}

TALUS_NOINLINE static talus_value search_for_step(const talus_table *table,
                                                  talus_inline_step *step) {
  const talus_entry *entry = talus_table_search(table, talus_string_key(step->text));
  if (entry) step->hint = (uint32_t)(entry - table->entries);
  if (entry && entry->value.kind) return entry->value;
  return step->position ? talus_table_get(table, step->position) : talus_nil();
}

// A step mostly meets tables of one shape, so it looks first where it last found its name.
TALUS_INLINE talus_value take_step(const talus_table *table, talus_inline_step *step) {
  if (TALUS_LIKELY(step->hint < table->used)) {
    const talus_entry *entry = &table->entries[step->hint];
    if (TALUS_LIKELY(entry->key == talus_string_key(step->text) && entry->value.kind))
      return entry->value;
  }
  return search_for_step(table, step);
}

// From the table, by the instruction's steps from that one on. There is at least one.
TALUS_INLINE talus_instruction *walk(talus_evaluation *ev, talus_vm_frame *frame,
                                     talus_instruction *ip, const talus_table *table,
                                     uint32_t first) {
  if (ev->reads) return follow(ev, frame, ip);
  for (talus_instruction *at = ip + 1 + first, *last = ip + ip->c;; at++) {
    const talus_value found = take_step(table, &at->step);
    if (at == last) return end_read(ev, frame, ip, found);
    // A string may be the id of an entity.
    if (!TALUS_LIKELY(found.kind == TALUS_TABLE))
      return end_read(ev, frame, ip, found.kind >= TALUS_STRING ? talus_failure() : talus_nil());
    table = found.table;
  }
}

// Nothing is bound to the root, which is a slice if it is anything.
TALUS_INLINE TALUS_INSTRUCTION(read_slice) {
  return walk(ev, frame, ip, ev->slices, 0);
}

// Nothing is bound to the root, which is `world`, and one step follows it.
TALUS_INLINE TALUS_INSTRUCTION(read_time) {
  const talus_path_step *step = site_of(frame, ip)->form->path->steps + 1;
  talus_cursor cursor = {TALUS_ROLE_WORLD, talus_null()};
  return ev->environment->enter(ev, &cursor, step, step + 1) ? end_read(ev, frame, ip, cursor.value)
                                                             : fail(ev, frame, ip);
}

// For a root that is not what its instruction is made for.
TALUS_NOINLINE static TALUS_INSTRUCTION(read_otherwise) {
  const talus_value root = *value_at(frame, ip->b);
  talus_inline_step *step = &ip[1].step;
  const bool is_root_alone = ip->opcode == TALUS_VM_READ_ROOT;
  if (root.kind == TALUS_TABLE && !is_root_alone) return walk(ev, frame, ip, root.table, 1);
  if (root.kind > TALUS_NULL)
    return end_read(ev, frame, ip, root.kind < TALUS_STRING ? talus_nil() : talus_failure());
  if (!root.kind && step->name == TALUS_NAME_WORLD && ip->c == 2 && !is_root_alone &&
      ev->slices->count)
    return read_time(ev, frame, ip);
  if (ev->reads || !talus_name_may_be_slice(step->name)) return follow(ev, frame, ip);
  const talus_value slice = take_step(ev->slices, step);
  if (slice.kind && (root.kind || !step->sees_every_slice)) return follow(ev, frame, ip);
  return slice.kind && !is_root_alone ? read_slice(ev, frame, ip) : end_read(ev, frame, ip, slice);
}

// The path is only a root. Here `c` is the greatest packed kind that can be copied as it is.
TALUS_INLINE TALUS_INSTRUCTION(read_root) {
  const talus_value root =
      talus_as_creature(*value_at(frame, ip->b), talus_name_is_creature(ip[1].step.name));
  if (root.kind <= TALUS_NULL || root.kind > (uint64_t)ip->c) return read_otherwise(ev, frame, ip);
  talus_assign(value_at(frame, ip->a), &root);
  return go(ip, ip->yes);
}

TALUS_INLINE TALUS_INSTRUCTION(read_id) {
  const talus_value root =
      talus_as_creature(*value_at(frame, ip->b), talus_name_is_creature(ip[1].step.name));
  if (root.kind != TALUS_PACKED_ENTITY) return read_otherwise(ev, frame, ip);
  *value_at(frame, ip->a) = talus_string_value(root.string);
  return go(ip, ip->yes);
}

// The path is a field of a variable that is a record. Here B is that field.
TALUS_INLINE TALUS_INSTRUCTION(read_field) {
  return end_read(ev, frame, ip, *value_at(frame, ip->b));
}

TALUS_INLINE TALUS_INSTRUCTION(read_data) {
  const talus_value *root = value_at(frame, ip->b);
  return root->kind == TALUS_TABLE ? walk(ev, frame, ip, root->table, 1)
                                   : read_otherwise(ev, frame, ip);
}

// NULL unless it is the id of an entity that there is.
TALUS_INLINE talus_table *entity_in(const talus_evaluation *ev, const talus_value *root) {
  return talus_is_bound_to_id(*root)
             ? talus_table_in(talus_table_at_usual(ev->entities, root->string))
             : NULL;
}

// The second step is a member that an entity's table holds.
TALUS_INLINE TALUS_INSTRUCTION(read_member) {
  const talus_table *entity = entity_in(ev, value_at(frame, ip->b));
  return entity ? walk(ev, frame, ip, entity, 1) : read_otherwise(ev, frame, ip);
}

// The second step is a slice that is kept by entity.
TALUS_INLINE TALUS_INSTRUCTION(read_part) {
  const talus_value *root = value_at(frame, ip->b);
  if (!talus_is_bound_to_id(*root) || ev->reads) return read_otherwise(ev, frame, ip);
  talus_inline_step *step = &ip[2].step;
  const bool is_seen =
      step->sees_every_slice || talus_table_at(ev->members, step->text).kind == TALUS_TRUE;
  const talus_value slice = is_seen ? take_step(ev->slices, step) : talus_nil();
  if (!slice.kind) return end_read(ev, frame, ip, slice);
  if (slice.kind != TALUS_TABLE || !entity_in(ev, root)) return follow(ev, frame, ip);
  const talus_value part = talus_table_at(slice.table, root->string);
  if (!part.kind || ip->c == 2) return end_read(ev, frame, ip, part);
  return part.kind == TALUS_TABLE ? walk(ev, frame, ip, part.table, 2) : follow(ev, frame, ip);
}

// The second step is `mod`, `max` or `derived`, and the third is the last.
TALUS_INLINE TALUS_INSTRUCTION(read_stat) {
  const talus_value *root = value_at(frame, ip->b);
  talus_table *entity = entity_in(ev, root);
  if (!entity || ev->reads) return read_otherwise(ev, frame, ip);
  const talus_role role = TALUS_ROLE_MOD + (ip[2].step.name - TALUS_NAME_MOD);
  talus_value stat;
  return ev->environment->stat(ev, role, root->string, entity, ip[3].step.text, &stat)
             ? end_read(ev, frame, ip, stat)
             : fail(ev, frame, ip);
}

#endif
