description: Autumn leaves that tumble and swing down on a gusting breeze
params:
  colors: ["#e8a51e", "#e0731a", "#c4401a", "#9c2a18", "#b8862a", "#f0c23a"]
  amount: 1
  scale: 1      # of the leaves
  pace: 1       # of their fall
  wind: 0.9     # m/s, to the right
duration: 10
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}, aperture: 0.09, focus: 11}
lights:
  sun: {sun: [-0.5, 0.8, 0.7], color: "#fff0d8", intensity: 0.8}
  sky: {ambient: "#a09c9c"}

# Each layer is born above the view, as wide as the view and the wind need, and lives until it is below.
emitters:
  far: &leaf
    position: [-wind * 5.5 / pace, 9, -6]
    shape: {box: [28 + abs(wind) * 11 / pace, 0.5, 8]}
    rate: 0.42 * amount * (28 * pace + abs(wind) * 11)
    life: 13 / pace
    velocity: [wind, -1.6 * pace, 0]
    forces:
      - wind: {velocity: [wind * (1 + 0.7 * sin(t * tau / 5 - position.x * 0.2)), -pace * (1.4..2), 0], drag: 2}
      - turbulence: {strength: 0.8, scale: 3, octaves: 1, evolve: 0, flat: true}
      - flutter: {distance: 0.2..0.5, frequency: 0.3..0.6}
    size: scale * (0.3..0.5)
    angle: 0..360
    spin: -50..50
    color: {pick: $colors}
    alpha: smoothstep(0, 0.5, life - age)
    draw: {as: {card: {outline: leaf, tumble: 80..240, gloss: 0.15}}}
  near:
    <<: *leaf
    position: [-wind * 3.5 / pace, 5.6, 2.5]
    shape: {box: [16 + abs(wind) * 7 / pace, 0.5, 7]}
    rate: 0.3 * amount * (16 * pace + abs(wind) * 7)
    life: 8.5 / pace
    size: scale * (0.4..0.6)
