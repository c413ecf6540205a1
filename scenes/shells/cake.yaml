description: A firework cake, which fires many shots of one shell straight up, in fans or in a zigzag
duration: auto
post: {bloom: 0.5}

params:
  shell: 30mm Multicolor Peony w/ Tail
  each: {}                 # params for every shot, such as {caliber: 2}
  shots: 25
  pattern: straight        # or fan, z, v, x
  angle: 60                # between the outermost tubes
  rows: max(round(sqrt(shots) * (shots > 9)), 1)
  interval: {case: $pattern, of: {straight: 0.5, fan: "if(rows > 1, 1.5, 0)", z: 0.15, v: 0.6, x: 0.3}}
  duration: interval * (volleys - 1)     # from the first lift to the last

  across: ceil(shots / rows)
  # A lone fan has nothing to follow it, so a duration sweeps across it.
  together: {case: $pattern, of: {straight: 1, fan: "if(rows > 1, across, 1)", z: 1, v: 2, x: 2}}
  volleys: ceil(shots / together)
  # Where a shot leans, from -1 to 1.
  tube: if(across > 1, 2 * mod(index, across) / max(across - 1, 1) - 1, 0)
  side: 2 * mod(index, 2) - 1
  lean:
    case: $pattern
    of:
      straight: 0
      fan: tube
      z: tube * (1 - 2 * mod(floor((index + 0.5) / across), 2))
      v: side
      x: side * (2 * mod(floor(index / 2), ceil(across / 2)) / max(ceil(across / 2) - 1, 1) - 1)

cues:
  - shell: $shell
    set: $each
    repeat: shots
    at: floor((index + 0.5) / together) * duration / max(volleys - 1, 1)
    rotation: [0, 0, -lean * angle / 2]
