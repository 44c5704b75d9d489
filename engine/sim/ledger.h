// A ledger: a tally as plain Lua data, with nothing rounded. Shard files hold ledgers, and every
// run's figures are made from one, so a merged run can't differ from a whole one. For the fields,
// see talus.Account in lua/meta/runner.lua.
#ifndef TALUS_SIM_LEDGER_H
#define TALUS_SIM_LEDGER_H

#include "binding/runtime/runtime.h"
#include "sim/tally.h"

// Both finish the tally's histograms, so it can then only be freed. It has no fault.
void talus_ledger_push(lua_State *L, talus_tally *tally);
void talus_ledger_push_figures(lua_State *L, talus_tally *tally);

// Adds the ledger at `index` to the tally, whose count of trials it leaves alone. It may come from
// a file: whatever no run could have made raises a string.
void talus_ledger_add(lua_State *L, int index, talus_tally *tally);

#endif
