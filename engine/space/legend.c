#include "space/legend.h"

uint32_t talus_legend_meaning(const talus_legend *legend, talus_value cell) {
  if (cell.kind == TALUS_TRUE) return legend->of_true;
  if (cell.kind == TALUS_FALSE) return legend->of_false;
  const talus_key key = talus_key_of(cell);
  return key ? (uint32_t)talus_number_or(talus_table_get(legend->meanings, key), 0) : 0;
}
