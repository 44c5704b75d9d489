// Compiled programs: trees of forms, with their paths and dice already parsed.
// All of it belongs to a pack (pack.h). A form never changes, but to gain its bytecode.
#ifndef TALUS_DSL_FORM_H
#define TALUS_DSL_FORM_H

#include "core/log.h"
#include "core/notation.h"
#include "dsl/dialect.h"
#include "json/document.h"

// The order matters, since code tests for ranges of these. Put a new operator within the range that
// describes it, or else after AWAY or, for a predicate, after EXISTS. No code is ever saved.
//
//   ABSENT to CONSTANT   need no evaluating
//   ADD to ROLL          always give a number
//   ADD to CLAMP         are arithmetic, in numbers.c
//   ADD to MOD           fold a list of numbers
//   NEG to ABS           take one number
//   FLOOR to ROUND       round it, so that the linter expects no fraction
//   ALL to TEST          are predicates
//   ALL to LTE           are made of jumps, as are EXISTS and TEST
//   EQ to LTE            compare two values, and GT to LTE order them
//
// docs/architecture.md has the other steps of adding an operator.
typedef enum {
  TALUS_FORM_ABSENT, // An optional part that was left out. It gives nil.
  TALUS_FORM_CONSTANT,
  TALUS_FORM_OBJECT, // Each operand's key is in `keys`.
  TALUS_FORM_BLOCK,  // A list of effects.
  TALUS_FORM_EFFECT, // An operand for each of its fields.
  TALUS_FORM_HELD,   // The effects within a custom effect, as a program of their own.
  TALUS_FORM_CUSTOM, // A game's own operator, with an operand for each of its fields.
  TALUS_FORM_SUM_OVER,
  TALUS_FORM_LOOKUP,
  TALUS_FORM_WEIGHTED,
  TALUS_FORM_MESSAGE, // An operand for each name of its wording.

  TALUS_FORM_REF,
  TALUS_FORM_ADD,
  TALUS_FORM_MUL,
  TALUS_FORM_MIN,
  TALUS_FORM_MAX,
  TALUS_FORM_SUB,
  TALUS_FORM_DIV,
  TALUS_FORM_MOD,
  TALUS_FORM_NEG,
  TALUS_FORM_FLOOR,
  TALUS_FORM_CEIL,
  TALUS_FORM_ROUND,
  TALUS_FORM_ABS,
  TALUS_FORM_CLAMP,
  TALUS_FORM_ROLL,
  TALUS_FORM_COND,
  TALUS_FORM_CHOOSE,
  TALUS_FORM_CONCAT,
  TALUS_FORM_LENGTH,
  TALUS_FORM_LIST,
  TALUS_FORM_RECORD, // As OBJECT, but it leaves out what is null.
  TALUS_FORM_CALL,   // An operand for each argument. It may be a predicate or an effect too.
  TALUS_FORM_SELECT,
  TALUS_FORM_DISTANCE,
  TALUS_FORM_TERRAIN,
  TALUS_FORM_TOWARD,
  TALUS_FORM_AWAY,

  TALUS_FORM_ALL,
  TALUS_FORM_ANY,
  TALUS_FORM_NOT,
  TALUS_FORM_EQ,
  TALUS_FORM_NE,
  TALUS_FORM_GT,
  TALUS_FORM_GTE,
  TALUS_FORM_LT,
  TALUS_FORM_LTE,
  TALUS_FORM_IN,
  TALUS_FORM_CHANCE,
  TALUS_FORM_EXISTS,
  TALUS_FORM_SEES,
  TALUS_FORM_TEST,

  TALUS_FIRST_OPERATOR = TALUS_FORM_REF,
  TALUS_FIRST_PREDICATE = TALUS_FORM_ALL,
  TALUS_LAST_OPERATOR = TALUS_FORM_TEST,
} talus_form_code;

typedef enum {
  TALUS_TAKES_VALUES,
  TALUS_TAKES_NUMBERS,
  TALUS_TAKES_PREDICATES,
  TALUS_TAKES_PATH,
  TALUS_TAKES_PLACES, // Or entities.
} talus_operand_kind;

// An operator's `most` for one operand with no list around it, and for any number of them.
enum { TALUS_BARE_OPERAND = 0, TALUS_MANY_OPERANDS = INT32_MAX };

typedef struct {
  const char *name;
  talus_operand_kind takes;
  uint32_t least, most;
  const char *operands; // As a message shows them.
} talus_operator;

extern const talus_operator talus_operators[TALUS_LAST_OPERATOR + 1];

// The roots and the members of an entity that the language itself knows.
typedef enum {
  TALUS_NAME_OTHER,
  TALUS_NAME_ACTOR,
  TALUS_NAME_TARGET,
  TALUS_NAME_SOURCE,
  TALUS_NAME_PARTY,
  TALUS_NAME_PURSE,
  TALUS_NAME_WORLD,
  TALUS_NAME_FLAGS,
  TALUS_NAME_MEMORY,
  TALUS_NAME_REPUTATION,
  TALUS_NAME_LORE,
  TALUS_NAME_ID, // From here on, members.
  TALUS_NAME_NAME,
  TALUS_NAME_LEVEL,
  TALUS_NAME_ALIVE,
  TALUS_NAME_SIDE,
  TALUS_NAME_POSITION,
  TALUS_NAME_ATTR,
  TALUS_NAME_RES,
  TALUS_NAME_CONDITIONS,
  TALUS_NAME_MOD,
  TALUS_NAME_MAX,
  TALUS_NAME_DERIVED,
  TALUS_NAME_INVENTORY,
  TALUS_NAME_COUNT,
} talus_name;

extern const char *const talus_names[TALUS_NAME_COUNT];

talus_name talus_name_of(const talus_string *text);

static inline bool talus_name_is_creature(talus_name name) {
  return name == TALUS_NAME_ACTOR || name == TALUS_NAME_TARGET;
}

// Whether a root of that name, if nothing is bound to it, can only be a slice.
static inline bool talus_name_may_be_slice(talus_name name) {
  return name <= TALUS_NAME_SOURCE;
}

typedef struct {
  talus_string *text;
  talus_key position; // The key in a list that it stands for, if it is a number.
  talus_name name;
  bool sees_every_slice; // Whatever its scope.
} talus_path_step;

// What a path's second step is, if its root turns out to be an entity. See vm_paths.h.
typedef enum {
  TALUS_NO_SHORTCUT,
  TALUS_TO_ROOT, // It has no second step.
  TALUS_TO_ID,
  TALUS_TO_MEMBER, // One that the entity's table holds.
  TALUS_TO_STAT,   // A modifier, a maximum or a derived stat, which the third step names.
  TALUS_TO_SLICE,
  TALUS_TO_OTHER,
} talus_shortcut;

typedef struct {
  talus_string *text;
  talus_string *dotted_key; // For an open root and several steps: those steps as one key.
  bool is_open;             // See talus_shape.
  talus_shortcut shortcut : 8;
  uint32_t count;
  talus_path_step steps[]; // The first is the root.
} talus_path;

// The control forms, by talus_effect_kind, and a rule; and their fields, in those signatures'
// order.
extern const talus_signature talus_control_signatures[TALUS_EFFECT_BUILT_IN], talus_rule_signature;
enum {
  TALUS_RULE_ON,
  TALUS_RULE_WHEN,
  TALUS_RULE_THEN,
  TALUS_RULE_BEFORE,
  TALUS_RULE_AS,
  TALUS_RULE_PRIORITY,
  TALUS_RULE_SET,
  TALUS_RULE_CANCEL,
};
enum { TALUS_IF_WHEN, TALUS_IF_THEN, TALUS_IF_ELSE };
enum { TALUS_REPEAT_TIMES, TALUS_REPEAT_DO };
enum { TALUS_EACH_IN, TALUS_EACH_AS, TALUS_EACH_DO };
enum { TALUS_LET_NAME, TALUS_LET_VALUE, TALUS_LET_IN };
enum { TALUS_PROPOSE_NAME, TALUS_PROPOSE_FIELDS, TALUS_PROPOSE_THEN, TALUS_PROPOSE_ELSE };
enum { TALUS_TURNS_WHILE, TALUS_TURNS_DO, TALUS_TURNS_UNTIL, TALUS_TURNS_LAST_ROUND };
enum { TALUS_CAUSED_BY_SOURCE, TALUS_CAUSED_BY_DO };
enum { TALUS_PUT_IN, TALUS_PUT_KEY, TALUS_PUT_VALUE };
enum { TALUS_LOOKUP_IN, TALUS_LOOKUP_KEY, TALUS_LOOKUP_ELSE };
enum { TALUS_LOG_TEMPLATE, TALUS_LOG_DATA };
enum { TALUS_ANNOUNCE_EVENT, TALUS_ANNOUNCE_DATA };
enum { TALUS_CALL_NAME, TALUS_CALL_WITH };
enum {
  TALUS_SELECT_GROUP,
  TALUS_SELECT_SIDE,
  TALUS_SELECT_AS,
  TALUS_SELECT_RANDOM,
  TALUS_SELECT_WITHIN,
  TALUS_SELECT_OF,
  TALUS_SELECT_SHAPE,
  TALUS_SELECT_FACING,
  TALUS_SELECT_IN_SIGHT,
  TALUS_SELECT_WHERE, // From here on, the candidate is bound.
  TALUS_SELECT_LEAST,
  TALUS_SELECT_GREATEST,
};
// After the entity come maps by id: of ancestries, monsters, items and conditions.
enum { TALUS_SUM_ENTITY, TALUS_SUM_FIRST_MAP };

// The operands of `choose`.
enum { TALUS_CHOOSE_OPTIONS, TALUS_CHOOSE_WHO, TALUS_CHOOSE_NAME, TALUS_CHOOSE_DATA };

// A count past this is surely a slip, and is better cut short than left to fail a turn.
enum { TALUS_MOST_REPEATS = 10000 };

// What the compiler can tell of a form's value.
typedef enum {
  TALUS_SORT_ANY,
  TALUS_SORT_NUMBER,
  TALUS_SORT_ENTITY,
  TALUS_SORT_PARTY,
  TALUS_SORT_ID,   // Of an entity; or null.
  TALUS_SORT_IDS,  // A list of them.
  TALUS_SORT_STEP, // A place; or null.
} talus_sort;

static inline bool talus_can_stand_for(talus_type_kind program, talus_type_kind wanted) {
  return wanted == TALUS_TYPE_EXPRESSION  ? program <= TALUS_TYPE_PREDICATE
         : wanted == TALUS_TYPE_PREDICATE ? program == TALUS_TYPE_PREDICATE
                                          : program >= TALUS_TYPE_EFFECTS;
}

// A call's arguments are bound on the stack, and calls within calls are checked in rounds.
enum { TALUS_MOST_ARGUMENTS = 16, TALUS_DEEPEST_CALLS = 32 };

typedef struct {
  const talus_string *name;
  const struct talus_program *callee; // NULL outside a pack, where it is found when it runs.
  talus_type_kind wanted;             // What that must then be.
  const talus_string *parameters[TALUS_MOST_ARGUMENTS];
} talus_call;

typedef struct talus_form talus_form;

struct talus_form {
  union { // The first until it is evaluated, and then the second.
    struct talus_pack *pack;
    struct talus_bytecode *bytecode;
  };
  talus_form_code code : 8;
  talus_sort sort : 8;
  bool has_bytecode;
  uint32_t count;
  const talus_json *source;
  union {
    talus_value constant; // That of its source. Nil for ABSENT.
    struct {
      struct talus_form *operands;
      union {
        const talus_path *path;         // REF, whose operand is its `else`; EXISTS.
        const talus_notation *notation; // ROLL, unless it is computed.
        const talus_effect *effect;     // EFFECT, and the operators that have fields.
        const talus_json **keys;
        const struct talus_program *program; // HELD.
        const talus_call *call;
        talus_wording *wording;
      };
    };
  };
};

static inline bool talus_is_constant(const talus_form *form) {
  return form->code <= TALUS_FORM_CONSTANT;
}

// The part that a rule's owner has in an event or an intent. They are bits.
typedef enum { TALUS_AS_SOURCE = 1, TALUS_AS_TARGET = 2, TALUS_AS_ANY = 4 } talus_part;

// What only a rule has.
typedef struct {
  talus_string *on;     // The event that it waits for; or NULL.
  talus_string *before; // Or else, the intent; or NULL.
  talus_part as;
  double priority;
  talus_form set; // ABSENT, or an EFFECT with an operand for each field that it replaces.
  talus_form cancel;
} talus_rule;

// Such a rule never fires on what it has caused itself.
static inline bool talus_rule_is_guarded(const talus_rule *rule) {
  return rule->before || rule->as != TALUS_AS_SOURCE;
}

typedef struct talus_program {
  const talus_type *type;
  const talus_json *source;
  struct talus_pack *pack;
  talus_form when; // A rule's.
  talus_form body;
  talus_rule *rule;    // NULL unless it is one.
  talus_string *cause; // What its events name as theirs; or NULL.
  uint32_t depth;      // Of its deepest form.
  uint32_t size;       // Its number of forms, and of steps in their paths.
  uint32_t call_depth; // Of its longest chain of calls.
  uint32_t needs;      // A bit for each talus_name that is the root of a `ref` with no `else`.
  uint32_t tests;      // The same for an `exists`.
  bool is_linked;
  bool rolls;       // Or asks.
  bool reads_world; // If not, and its bindings are numbers, its value follows from them alone.
} talus_program;

// A quick yes to whether an expression may give that value.
static inline bool talus_is_plain_result(const talus_program *program, talus_value value) {
  const talus_type *type = program->type;
  return !type->of || talus_type_plainly_admits(type->of, value) ||
         (type->may_be_null && value.kind == TALUS_NULL);
}

// Whether it may read the binding or, by a linked program's path, the slice of that name. It counts
// the forms that it looks at off `*left`, and says yes once none are left.
enum { TALUS_MOST_FORMS_SEARCHED = 200 };
bool talus_form_may_read(const talus_form *form, const talus_string *name, int *left);

#endif
