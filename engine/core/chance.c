#include "core/chance.h"

#include <inttypes.h>

#include "core/digest.h"
#include "core/notes.h"
#include "core/number.h"

static uint64_t split_mix(uint64_t *state) {
  uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
  z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
  return z ^ z >> 31;
}

static uint64_t rotate_left(uint64_t word, int bits) {
  return word << bits | word >> (64 - bits);
}

static uint64_t next_word(talus_generator *generator) {
  uint64_t *words = generator->words;
  uint64_t result = rotate_left(words[1] * 5, 7) * 9, shifted = words[1] << 17;
  words[2] ^= words[0];
  words[3] ^= words[1];
  words[1] ^= words[2];
  words[0] ^= words[3];
  words[2] ^= shifted;
  words[3] = rotate_left(words[3], 45);
  return result;
}

// Words from the last, incomplete run of `bound` would favour low results, so they are skipped.
static inline uint64_t below(talus_generator *generator, uint64_t bound) {
  for (;;) {
    uint64_t word = next_word(generator), result = word % bound;
    if (word - result <= UINT64_MAX - (bound - 1)) return result;
  }
}

uint64_t talus_generator_below(talus_generator *generator, uint64_t bound) {
  return below(generator, bound);
}

double talus_generator_fraction(talus_generator *generator) {
  return (double)(next_word(generator) >> 11) * 0x1p-53;
}

talus_generator talus_generator_seeded(uint64_t seed) {
  talus_generator generator = {.draws = 0};
  for (int i = 0; i < 4; i++) generator.words[i] = split_mix(&seed);
  return generator;
}

uint64_t talus_seed_of_text(const char *bytes, size_t length) {
  return XXH3_64bits(bytes, length);
}

uint64_t talus_seed_derive(uint64_t seed, uint64_t part) {
  uint64_t state = split_mix(&seed) ^ part;
  return split_mix(&state);
}

// Counts a draw. `forced` is nil unless a test has fixed its result.
static bool begin_draw(const talus_source *source, talus_value *forced) {
  if (!talus_budget_step(source->budget, 1)) return false;
  source->generator->draws++;
  bool is_forced = source->next_forced && *source->next_forced < source->forced_end;
  *forced = is_forced ? source->forced[(*source->next_forced)++] : talus_nil();
  return true;
}

static talus_error *error_of(const talus_source *source) {
  return &source->budget->heap->error;
}

static bool take_forced_face(const talus_source *source, talus_value forced, int64_t low,
                             int64_t high, int64_t *face) {
  bool is_number = forced.kind == TALUS_NUMBER;
  *face = is_number ? (int64_t)forced.number : 0;
  if (is_number && *face >= low && *face <= high) return true;
  return talus_fail(error_of(source), TALUS_INVALID_FACE,
                    "the next forced face is %s, but this die shows %" PRId64 " to %" PRId64,
                    is_number ? talus_numeral_of(forced.number).text : "a boolean", low, high);
}

TALUS_COLD static bool note(const talus_source *source, const char *kind, double first,
                            talus_value second, talus_value third) {
  return talus_notes_add(source->noting, kind,
                         (const talus_value[]){talus_number(first), second, third}, 3);
}

// Always true.
static bool add_to_path(const talus_source *source, int64_t result) {
  if (source->path) *source->path = talus_path_extend(*source->path, (uint64_t)result);
  return true;
}

TALUS_NOINLINE static bool draw_any_face(const talus_source *source, int64_t low, int64_t high,
                                         int64_t *face) {
  if (source->oracle)
    return source->oracle->face(source->oracle, low, high, face) && add_to_path(source, *face);
  talus_value forced;
  if (!begin_draw(source, &forced)) return false;
  if (forced.kind == TALUS_NIL) {
    *face = low + (int64_t)talus_generator_below(source->generator, (uint64_t)(high - low) + 1);
  } else if (!take_forced_face(source, forced, low, high, face)) {
    return false;
  }
  add_to_path(source, *face);
  return !source->noting ||
         note(source, "face", (double)low, talus_number((double)high), talus_number((double)*face));
}

// Whether the generator alone decides the next draws, and nobody takes note of them.
static inline bool is_free(const talus_source *source) {
  return !source->oracle && !source->noting &&
         !(source->next_forced && *source->next_forced < source->forced_end);
}

TALUS_INLINE bool draw_free_face(const talus_source *source, int64_t low, int64_t high,
                                 int64_t *face) {
  if (!talus_budget_step(source->budget, 1)) return false;
  source->generator->draws++;
  *face = low + (int64_t)below(source->generator, (uint64_t)(high - low) + 1);
  return add_to_path(source, *face);
}

bool talus_draw_sum(const talus_source *source, int64_t count, int64_t low, int64_t high,
                    int64_t *sum) {
  const bool are_free = is_free(source);
  *sum = 0;
  for (int64_t i = 0, face; i < count; i++) {
    if (!(TALUS_LIKELY(are_free) ? draw_free_face(source, low, high, &face)
                                 : draw_any_face(source, low, high, &face)))
      return false;
    *sum += face;
  }
  return true;
}

bool talus_draw_chance(const talus_source *source, double probability, bool *happened) {
  *happened = probability >= 1;
  if (probability <= 0 || probability >= 1) return true;
  if (source->oracle)
    return source->oracle->chance(source->oracle, probability, happened) &&
           add_to_path(source, *happened);
  talus_value forced;
  if (!begin_draw(source, &forced)) return false;
  if (forced.kind == TALUS_NUMBER) {
    return talus_fail(error_of(source), TALUS_INVALID_FACE,
                      "the next forced face is %s, but a chance takes true or false",
                      talus_numeral_of(forced.number).text);
  }
  *happened = forced.kind == TALUS_NIL ? talus_generator_fraction(source->generator) < probability
                                       : forced.kind == TALUS_TRUE;
  add_to_path(source, *happened);
  return !source->noting ||
         note(source, "chance", probability, talus_boolean(*happened), talus_nil());
}

static size_t index_at(double fraction, const double *weights, size_t count) {
  double total = 0, passed = 0;
  for (size_t i = 0; i < count; i++) total += weights[i];
  size_t index = 0;
  for (size_t i = 0; i < count && passed <= fraction * total; i++) {
    if (weights[i] > 0) index = i;
    passed += weights[i];
  }
  return index;
}

bool talus_draw_weighted(const talus_source *source, const double *weights, size_t count,
                         size_t *index) {
  int64_t face = 0;
  if (source->oracle) {
    bool ok = source->oracle->weighted(source->oracle, weights, count, &face);
    *index = (size_t)face;
    return ok && add_to_path(source, face);
  }
  talus_value forced;
  if (!begin_draw(source, &forced)) return false;
  if (forced.kind != TALUS_NIL && !take_forced_face(source, forced, 1, (int64_t)count, &face))
    return false;
  *index = face ? (size_t)face - 1
                : index_at(talus_generator_fraction(source->generator), weights, count);
  if (weights[*index] <= 0)
    return talus_fail(error_of(source), TALUS_INVALID_FACE,
                      "the next forced face is %" PRId64 ", but that entry has no weight", face);
  add_to_path(source, (int64_t)*index);
  return !source->noting ||
         note(source, "weighted", (double)count, talus_number((double)*index), talus_nil());
}
