// Revisions: how the files of a pack and its mods come to one entry for each id.
//
// A revision is an entry as one file has it. A plain one replaces any before it. One with "patch"
// is merged into the revision before it. One with "extends" is merged into the *latest* revision of
// the entry that it names, so a mod that changes the goblin changes the goblin chief too.
//
//   revisions.c  indexes them by id, and finds what each is merged into
//   merge.c      merges two entries into a derived tree, and finds what a replacement drops
//
// None of it returns a failure: see json/faults.h.
#ifndef TALUS_DSL_REVISIONS_H
#define TALUS_DSL_REVISIONS_H

#include "dsl/checker.h"

// It belongs to the pack's arena.
typedef struct talus_revision {
  const talus_section *section;
  const talus_json *written;
  const talus_json *merged; // `written` itself if it is plain. NULL if it could not be merged.
  const talus_string *id;   // NULL if it lacks one.
  struct talus_revision *earlier;   // Of the same id; or NULL.
  struct talus_revision *next;      // In the list of them all.
  struct talus_revision *dependent; // The one that is waiting for this to be merged.
  bool is_started, is_resolved;
} talus_revision;

// Fills the pack's sections from the checker's unchecked ones. Returns the list of all revisions.
talus_revision *talus_index_entries(talus_checker *checker);

// Merges each, and makes the latest of each id its section's entry.
void talus_resolve_revisions(talus_checker *checker, talus_revision *revisions);

// Which of an entry's two directives the key is: TALUS_WORD_EXTENDS, TALUS_WORD_PATCH, or else
// TALUS_WORD_COUNT. A game's own field of that name keeps it; "talus:" before the name always
// works.
talus_word talus_entry_directive(const talus_dialect *dialect, const talus_type *record,
                                 const talus_string *key);

// If the guess has found nothing, but the name is close to a directive's, makes that the nearest.
void talus_guess_directive(const talus_dialect *dialect, talus_guess *guess);

// The entry `over`, without its directives, laid over `base`, which may be NULL. The result lasts
// as long as the pack; NULL once the faults are halted.
const talus_json *talus_merge_entry(talus_pack *pack, const talus_type *record,
                                    const talus_json *base, const talus_json *over);

// Warns, at `id`, if `after` is silent about fields that `before` has.
void talus_warn_of_dropped_fields(talus_pack *pack, const talus_section *section,
                                  const talus_json *before, const talus_json *after,
                                  const talus_json *id);

#endif
