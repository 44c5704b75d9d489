// Any value of the state's as JSON, and back. What JSON has no form for is tagged with a `$`:
//
//   "$12": ...                         a whole-number key, outside a list
//   "$xff00": ...                      a key that is not UTF-8, in hexadecimal
//   "$$name": ...                      the key `$name`
//   { "$bytes": "ff00" }               a string that is not UTF-8
//   { "$grid": [2, 1], "cells": [] }   a grid's width and height, and its cells row by row
//
// On failure these set `heap->error`.
#ifndef TALUS_JSON_TAGGED_H
#define TALUS_JSON_TAGGED_H

#include "json/document.h"

// Equal values give equal text. Tables of tables have a line for each, down to so many levels.
bool talus_json_write_tagged(talus_heap *heap, talus_buffer *out, talus_value value, int levels);

// The caller owns the value. A fault is TALUS_INVALID_SAVE, with the node's place.
bool talus_json_read_tagged(talus_heap *heap, const talus_json *node, talus_value *value);

#endif
