description: A firework show over water, with sound
extends: night
duration: 34
params:
  width: 540
  height: 250
  distance: 420
locals:
  low: {rise: 0.55}       # short lifts fill the sky from the water up
  middle: {rise: 0.75}

cues:
  # The opening: a wall of mines, a fan of comets, and one great flower.
  - {at: 0.2, shell: 5" Red Mine, repeat: 5, position: [100 * (index - 2), 0, 0]}
  - {at: 0.9, shell: 5" Gold Comet, repeat: 9, every: 0.06, rotation: [0, 0, 40 - 10 * index]}
  - {burst_at: 3.6, shell: 7" Chrysanthemum to Red w/ White Strobe Pistil, set: {rise: 0.64, delay: 3.3, tail: 1}}
  - {burst_at: 4.7, shell: 5" Blue Peony to Silver, set: $middle, repeat: 2, position: [360 * (index - 0.5), 0, -10]}

  # The build: call and answer, each time a little fuller.
  - {burst_at: 6.6, shell: 5" Green Peony, set: {rise: 0.6}, repeat: 5, every: 0.22, position: [95 * (index - 2), 0, 0]}
  - {burst_at: 8.3, shell: 7" Purple Dahlia w/ Gold Pistil, set: $middle, repeat: 2, every: 0.35, position: [-210 * (index - 0.5), 0, -20]}
  - {at: 8.2, shell: 3" Silver Comet, repeat: 12, every: 0.1, rotation: [0, 0, 28 * sin(index * 0.9)], position: [-190, 0, 10]}
  - {at: 8.2, shell: 3" Silver Comet, repeat: 12, every: 0.1, rotation: [0, 0, -28 * sin(index * 0.9)], position: [190, 0, 10]}
  - {burst_at: 10.6, shell: 6" Gold Palm w/ Tail, set: $middle, repeat: 3, every: 0.3, position: [160 * (index - 1), 0, 0]}
  - {at: 11.6, shell: 4" Green Mine, repeat: 4, position: [110 * (index - 1.5), 0, 10]}
  - {burst_at: 13, shell: 7" Red Heart, set: {rise: 0.65}}
  - {burst_at: 13.3, shell: 5" Blue Ring, set: $middle, repeat: 2, position: [340 * (index - 0.5), 0, 0]}
  - {burst_at: 14.6, shell: 6" Red Crossette, set: {rise: 0.65}, repeat: 3, every: 0.2, position: [-140 * (index - 1), 0, 0]}
  - {at: 15.6, shell: 4" Blue Mine w/ Crackle, repeat: 6, every: 0.08, position: [80 * (index - 2.5), 0, 10]}

  # A hush.
  - {burst_at: 16.8, shell: 8" Gold Willow, set: {rise: 0.65}}
  - {burst_at: 17.8, shell: 5" White Strobe, set: $middle, repeat: 2, position: [350 * (index - 0.5), 0, 0]}

  # The finale: colour, then gold from the water to the top of the sky, then thunder.
  - burst_at: 21 + 0.15 * rand()
    shell: 4" Red Peony to Crackle
    set: $low
    repeat: 9
    every: 0.4
    position: [440 * (fract(index * 0.618 + 0.1) - 0.5), 0, 0]
  - burst_at: 21.3 + 0.15 * rand()
    shell: 5" Green Chrysanthemum
    set: $middle
    repeat: 4
    every: 0.75
    position: [420 * (fract(index * 0.618 + 0.75) - 0.5), 0, -30]
  - {burst_at: 22.3, shell: 7" Blue Peony w/ Red Pistil, set: $middle, repeat: 3, every: 0.6, position: [165 * (1 - index), 0, -50]}
  - {at: 23.2, shell: 5" Gold Comet w/ Whistle, repeat: 2, rotation: [0, 0, 50 * (index - 0.5)]}
  - {at: 24.6, shell: 4" Gold Glitter Mine, repeat: 7, position: [70 * (index - 3), 0, 10]}
  - {burst_at: 25, shell: 5" Brocade Crown, set: $low, repeat: 4, every: 0.1, position: [125 * (index - 1.5), 0, 0]}
  - {burst_at: 25.7, shell: 8" Brocade Crown, set: {rise: 0.68}, repeat: 3, every: 0.18, position: [155 * (index - 1), 0, -40]}
  - {at: 26.6, shell: 5" Red Mine, repeat: 5, position: [100 * (index - 2), 0, 20]}
  - {burst_at: 27.8, shell: 4" Salute, set: $middle, repeat: 6, every: 0.11, position: [420 * (fract(index * 0.618) - 0.5), 0, 20]}
