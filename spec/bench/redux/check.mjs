// Prints the seconds that Redux Toolkit takes for one step of the `check` workload, as check.lua does
// for Talus. Run it with NODE_ENV=production, which turns off the toolkit's own checks.
import { configureStore, createSlice } from "@reduxjs/toolkit";
import assert from "node:assert";

const IDLE_SLICES = 10, CHECKS = 200000;

const slice = (name, initialState, reducers = {}) => createSlice({ name, initialState, reducers });
const log = slice("log", { count: 0 }, { add(state, action) { state.count++; state.last = action.payload; } });
const tally = slice("tally", { hits: 0, misses: 0 }, { hit(state) { state.hits++; }, miss(state) { state.misses++; } });
const cast = slice("cast", { hero: { attr: { might: 1 }, skills: { melee: 1 }, bonus: -1 } });
const idle = Array.from({ length: IDLE_SLICES }, (_, i) => slice(`idle${i}`, {}));
const store = configureStore({
  reducer: Object.fromEntries([log, tally, cast, ...idle].map(({ name, reducer }) => [name, reducer])),
});

const HIT = tally.actions.hit(), MISS = tally.actions.miss();
const d6 = () => 1 + Math.floor(Math.random() * 6);
const modifiers = ({ cast: { hero } }) => [hero.attr.might, hero.skills.melee, hero.bonus];
const taskCheck = (list, success, failure) => (dispatch) => {
  const roll = d6() + d6(), sum = list.reduce((a, b) => a + b, 0);
  dispatch(log.actions.add({ template: "{{roll}}+{{modifiers}}", data: { roll, modifiers: sum } }));
  dispatch(roll + sum >= 8 ? success : failure);
};

function seconds() {
  const start = performance.now();
  for (let i = 0; i < CHECKS; i++) store.dispatch(taskCheck(modifiers(store.getState()), HIT, MISS));
  return (performance.now() - start) / 1000;
}

seconds(); // For the JIT.
console.log((seconds() / CHECKS).toFixed(12));
assert(Math.abs(store.getState().tally.hits / (2 * CHECKS) - 21 / 36) < 0.01, "the checks' answer is wrong");
