#include <inttypes.h>
#include <string.h>

#include "json/reader.h"

enum { MOST_KEYS_SEARCHED = 16, LEVELS_AROUND_A_STATE = 12 };

// A list or an object that is being read.
typedef struct {
  uint32_t node;
  char closing;
  talus_table *keys; // Once there are too many to search.
} container;

static talus_json *node_at(const talus_reader *r, uint32_t number) {
  return &r->document->nodes.items[number];
}

// U+00A0, U+200B or U+FEFF, which come with text that is pasted from a page.
static size_t odd_space_width(const char *at) {
  if (!strncmp(at, "\xC2\xA0", 2)) return 2;
  return !strncmp(at, "\xE2\x80\x8B", 3) || !strncmp(at, "\xEF\xBB\xBF", 3) ? 3 : 0;
}

static void skip_block_comment(talus_reader *r) {
  const char *closing = strstr(r->at + 2, "*/");
  if (!closing) talus_reader_fault(r, r->at, "close it with */", "this comment never ends");
  r->at = closing ? closing + 2 : r->end;
}

// Returns whether there was one.
static bool skip_comment_or_odd_space(talus_reader *r) {
  const char *at = r->at;
  if (odd_space_width(at)) {
    talus_reader_fault(r, at, "replace it with a plain space",
                       "this is a non-breaking or invisible space");
    while (odd_space_width(r->at)) r->at += odd_space_width(r->at);
  } else if (at[0] == '/' && at[1] == '*') {
    skip_block_comment(r);
  } else if (at[0] == '#' || (at[0] == at[1] && (at[0] == '/' || at[0] == '-'))) {
    if (at[0] != '/') talus_reader_fault(r, at, "", "a comment must start with //");
    r->at += strcspn(at, "\r\n");
  }
  return r->at > at;
}

static inline void skip_space(talus_reader *r) {
  for (;;) {
    char c = *r->at;
    if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
      r->at++;
    } else if ((c != '/' && c != '#' && c != '-' && (signed char)c >= 0) ||
               !skip_comment_or_odd_space(r)) {
      return;
    }
  }
}

static bool fail_expecting(talus_reader *r, const char *wanted, const char *hint) {
  char found[5] = "";
  if (r->at < r->end) talus_printable_character(r->at, (size_t)(r->end - r->at), found);
  talus_reader_fault(r, r->at, hint, "expected %s, but %s%s", wanted,
                     found[0] ? "found " : "the text ends", found);
  return false;
}

static bool fail_unclosed(talus_reader *r, const container *c) {
  const talus_json *node = node_at(r, c->node);
  talus_place place = talus_document_place(r->document, node->offset);
  talus_hint hint = talus_hint_of("the %c at line %" PRIu32 ", column %" PRIu32 " is still open",
                                  r->document->text.items[node->offset], place.line, place.column);
  if (*r->at == ':' && c->closing == ']')
    hint = talus_hint_of("keys belong in { }, and %s", hint.text);
  return fail_expecting(r, c->closing == ']' ? "a comma or ]" : "a comma or }", hint.text);
}

static bool sees_value(const talus_reader *r) {
  return *r->at == '"' || *r->at == '{' || *r->at == '[' || talus_reader_sees_scalar(r);
}

static bool add_node(talus_reader *r, uint32_t parent, talus_string *key) {
  uint32_t number = talus_document_add(r->document, parent, key);
  if (number) r->node = number;
  return talus_faults_require(r->faults, number) && talus_faults_step(r->faults, 1);
}

static void remember_key(talus_reader *r, container *c, const talus_json *member) {
  talus_heap *heap = r->document->heap;
  if (!c->keys) c->keys = talus_table_new(heap, 0);
  talus_faults_require(
      r->faults,
      c->keys && talus_table_put(heap, c->keys, talus_string_key(member->key), talus_null()));
}

// Of the member that has just been added.
static bool is_repeated(talus_reader *r, container *c) {
  const talus_json *object = node_at(r, c->node), *member = node_at(r, r->node);
  bool is_large = object->count > MOST_KEYS_SEARCHED, found = false;
  if (c->keys) {
    found = talus_table_field(c->keys, member->key).kind != TALUS_NIL;
  } else {
    for (const talus_json *other = object + 1; other < member; other += other->size) {
      found |= other->key == member->key;
      if (is_large) remember_key(r, c, other);
    }
  }
  if (is_large) remember_key(r, c, member);
  return found;
}

static bool read_colon(talus_reader *r) {
  const char *after_key = r->at;
  skip_space(r);
  if (*r->at == '=') talus_reader_fault(r, r->at, "", "a key is followed by a colon, not by =");
  if (*r->at == ':' || *r->at == '=') {
    r->at++;
    return true;
  }
  if (!sees_value(r)) return fail_expecting(r, "a colon after the key", "");
  talus_reader_fault(r, after_key, "", "a colon is missing after the key");
  return true;
}

static bool start_member(talus_reader *r, container *c) {
  const char *start = r->at;
  if (talus_is_digit(*start) && start[-1] == ',' && talus_is_digit(start[-2])) {
    talus_reader_fault(r, start - 1, "write 1.5 for one and a half, and 1500 with no separator",
                       "a number can't hold a comma");
    return false;
  }
  if (*start != '"' && !talus_reader_sees_scalar(r)) {
    return fail_expecting(r, "a key in double quotes",
                          *start == '{' ? "a } may be missing before this" : "");
  }
  talus_string *key = talus_reader_read_key(r);
  if (!key || !add_node(r, c->node, key)) return false;
  node_at(r, r->node)->key_offset = talus_reader_offset(r, start);
  if (is_repeated(r, c)) {
    talus_reader_fault(r, start, "remove one of them, or join them", "the key %s is repeated",
                       talus_quote(key).text);
  }
  return read_colon(r);
}

static bool read_comma(talus_reader *r, const container *c) {
  const char *after_value = r->at;
  skip_space(r);
  if (*r->at == c->closing) return true;
  if (*r->at == ',' || *r->at == ';') {
    if (*r->at == ';') talus_reader_fault(r, r->at, "", "write a comma here, not a semicolon");
    r->at++;
    for (skip_space(r); *r->at == ','; skip_space(r))
      talus_reader_fault(r, r->at++, "", "there is one comma too many");
    return true;
  }
  if (!sees_value(r)) return fail_unclosed(r, c);
  if (r->at == after_value && r->at[-1] == '"' && talus_is_letter(*r->at)) {
    talus_reader_fault(r, r->at - 1, "within a string write \\\"; or a closing quote is missing",
                       "this quote ends the string, but the text goes on");
    return false;
  }
  talus_reader_fault(r, after_value, "", "a comma is missing here");
  return true;
}

static bool read_value(talus_reader *r);

static bool read_children(talus_reader *r, container *c) {
  for (skip_space(r); *r->at != c->closing;) {
    if (r->at == r->end || *r->at == ']' || *r->at == '}') return fail_unclosed(r, c);
    if (!(c->closing == '}' ? start_member(r, c) : add_node(r, c->node, NULL)) || !read_value(r))
      return false;
    r->node = c->node;
    if (!read_comma(r, c)) return false;
  }
  r->at++;
  return true;
}

static bool read_container(talus_reader *r) {
  const int deepest = TALUS_MAX_DEPTH + (r->document->is_save ? LEVELS_AROUND_A_STATE : 0);
  if (r->depth == deepest) {
    talus_reader_fault(r, r->at, "", "lists and objects can't be more than %d deep", deepest);
    return false;
  }
  container c = {.node = r->node, .closing = *r->at++ == '{' ? '}' : ']'};
  node_at(r, c.node)->kind = c.closing == '}' ? TALUS_JSON_OBJECT : TALUS_JSON_LIST;
  r->depth++;
  bool ok = read_children(r, &c);
  r->depth--;
  node_at(r, c.node)->size = (uint32_t)r->document->nodes.count - c.node;
  if (c.keys) talus_node_release(r->document->heap, &c.keys->node);
  return ok;
}

// Into the reader's node.
static bool read_value(talus_reader *r) {
  skip_space(r);
  node_at(r, r->node)->offset = talus_reader_offset(r, r->at);
  if (*r->at == '{' || *r->at == '[') return read_container(r);
  return sees_value(r) ? talus_reader_read_scalar(r) : fail_expecting(r, "a value", "");
}

static bool read_root(talus_reader *r) {
  if (!add_node(r, 0, NULL)) return false;
  skip_space(r);
  if (r->at == r->end) {
    talus_reader_fault(r, r->at, "", "there is no JSON here: the text is empty");
    return false;
  }
  if (!read_value(r)) return false;
  skip_space(r);
  return r->at == r->end ||
         fail_expecting(r, "the end of the text", "there may be a } or ] too many before this");
}

void talus_json_read(talus_document *document, const char *bytes, size_t length,
                     talus_faults *faults) {
  talus_reader r = {.document = document, .faults = faults};
  if (length > (document->is_save ? INT32_MAX : TALUS_LONGEST_JSON)) {
    talus_faults_add(
        faults, talus_with_code(TALUS_FAULT_INVALID_JSON, talus_at_value(document->nodes.items)),
        "", "a JSON text can't be longer than %s", document->is_save ? "2 GiB" : "256 MiB");
    return;
  }
  if (!talus_faults_require(faults, talus_json_decode_text(document, bytes, length))) return;
  r.at = document->text.items;
  r.end = r.at + document->text.count;
  document->is_whole = read_root(&r) && !faults->is_halted;
  talus_vector_free(document->heap, &r.scratch);
}
