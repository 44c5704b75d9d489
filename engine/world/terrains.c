#include "world/rulebook.h"

static bool is_true(const talus_rulebook *book, const talus_json *entry, talus_term term) {
  return talus_json_scalar(talus_json_field(entry, book->terms[term])).kind == TALUS_TRUE;
}

static void refuse_glyph(talus_pack *pack, const talus_json *glyph, const talus_pack_entry *other) {
  talus_faults_add(&pack->faults, talus_at_value(glyph), "a map could not tell them apart",
                   "%s already stands for the terrain %s", talus_json_quote(glyph).text,
                   talus_quote(other->id).text);
}

// Has a cell with that value stand for the terrain.
static bool add_value(talus_heap *heap, talus_rulebook *book, const talus_string *value,
                      size_t position) {
  const talus_json *entry = book->sections[TALUS_TERRAINS]->entries.items[position].node;
  const talus_key key = talus_string_key(value);
  const double listed =
      talus_number_or(talus_json_scalar(talus_json_field(entry, book->terms[TALUS_TERM_COST])), 1);
  const uint32_t cost = is_true(book, entry, TALUS_TERM_BLOCKS_MOVEMENT) ? 0 : (uint32_t)listed;
  if (cost && book->costs.least && cost != book->costs.least) book->has_mixed_costs = true;
  if (cost && (!book->costs.least || cost < book->costs.least)) book->costs.least = cost;
  return talus_table_put(heap, book->terrain_positions, key, talus_number((double)position)) &&
         talus_table_put(heap, (talus_table *)book->costs.meanings, key, talus_number(cost)) &&
         talus_table_put(heap, (talus_table *)book->opaque.meanings, key,
                         talus_number(is_true(book, entry, TALUS_TERM_BLOCKS_SIGHT)));
}

const talus_pack_entry *talus_terrain_of(const talus_rulebook *book, talus_value cell) {
  const talus_value position = cell.kind == TALUS_STRING
                                   ? talus_table_field(book->terrain_positions, cell.string)
                                   : talus_nil();
  return position.kind ? &book->sections[TALUS_TERRAINS]->entries.items[(size_t)position.number]
                       : NULL;
}

bool talus_rulebook_read_terrains(talus_pack *pack, talus_rulebook *book) {
  const talus_pack_section *terrains = book->sections[TALUS_TERRAINS];
  book->terrain_positions = talus_arena_table(&pack->arena);
  book->costs = (talus_legend){.meanings = talus_arena_table(&pack->arena)};
  book->opaque = (talus_legend){.meanings = talus_arena_table(&pack->arena)};
  bool ok = book->terrain_positions && book->costs.meanings && book->opaque.meanings;
  for (size_t i = 0; ok && i < terrains->entries.count; i++)
    ok = add_value(pack->arena.heap, book, terrains->entries.items[i].id, i);
  for (size_t i = 0; ok && i < terrains->entries.count; i++) {
    const talus_pack_entry *terrain = &terrains->entries.items[i];
    const talus_json *glyph = talus_json_field(terrain->node, book->terms[TALUS_TERM_GLYPH]);
    const talus_pack_entry *other = talus_terrain_of(book, talus_json_scalar(glyph));
    if (other && other != terrain) refuse_glyph(pack, glyph, other);
    if (glyph && !other) ok = add_value(pack->arena.heap, book, glyph->string, i);
  }
  return ok;
}
