return {
  TARGET = 8, -- The total that every check must reach.
}
