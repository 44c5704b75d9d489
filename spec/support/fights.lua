-- The files of some fights that are small enough to work out by hand. A creature has as many hit points as levels.
return {
  ["pack/fights.json"] = [[{
    "rules": {
      "vitalResource": "hp",
      "resources": [{ "id": "hp", "max": { "ref": "actor.level" } }],
      "conditions": [{ "id": "wary" }]
    },
    "content": {
      "abilities": [
        { "id": "hit", "name": "Hit", "onUse": [{ "damage": { "target": { "ref": "target.id" }, "amount": 1 } }] },
        { "id": "await", "name": "Wait", "targeting": "self",
          "onUse": [{ "applyCondition": { "target": { "ref": "actor.id" }, "condition": "wary" } }] },
        { "id": "lunge", "name": "Lunge", "onUse": [{ "if": { "when": { "chance": 0.5 },
          "then": [{ "damage": { "target": { "ref": "target.id" }, "amount": 1 } }] } }] },
        { "id": "bet", "onUse": [{ "damage": { "target": { "ref": "target.id" },
          "amount": { "choose": [0, 1], "who": { "ref": "actor.id" }, "name": "stake" } } }] }
      ],
      "monsters": [
        { "id": "guard", "name": "Guard", "level": 4, "behaviour": [{ "use": "hit" }] },
        { "id": "rat", "name": "Rat", "behaviour": [{ "use": "hit" }] },
        { "id": "gambler", "name": "Gambler", "behaviour": [{ "use": "bet" }] },
        { "id": "fencer", "abilities": ["await", "lunge"] }
      ],
      "encounters": [
        { "id": "cellar", "sides": [
          { "id": "town", "members": [{ "monster": "guard" }] },
          { "id": "vermin", "members": [{ "monster": "rat", "count": 3 }] }] },
        { "id": "duel", "maxRounds": 1, "sides": [
          { "id": "red", "members": [{ "monster": "fencer", "name": "Ada" }] },
          { "id": "blue", "members": [{ "monster": "fencer", "name": "Bo" }] }] },
        { "id": "nest", "sides": [
          { "id": "east", "members": [{ "monster": "rat" }], "winsWhen": { "gt": [2, 1] } },
          { "id": "west", "members": [{ "monster": "rat" }, { "monster": "rat", "level": 2 }] }] },
        { "id": "wager", "sides": [
          { "id": "town", "members": [{ "monster": "gambler" }] },
          { "id": "vermin", "members": [{ "monster": "rat" }] }] }
      ]
    }
  }]],
  ["mod.json"] = [[{ "content": {
    "monsters": [{ "id": "rat", "level": 2, "behaviour": [{ "use": "hit" }] }],
    "cheeses": [{ "id": "brie" }]
  } }]],
  ["dialect.lua"] = [[return require("talus").dsl.extend { sections = { ["content.cheeses"] = { noun = "cheese" } } }]],
  ["empty.json"] = "{}",
}
