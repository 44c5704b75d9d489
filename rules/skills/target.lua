-- What a check must reach. It never moves.
return 8
