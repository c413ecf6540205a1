description: Cherry petals that float and twirl on a light wind
params:
  colors: ["#ffd3e0", "#ffb7cd", "#ffe9ef", "#fba0bd"]
  amount: 1
  scale: 1      # of the petals
  pace: 1       # of their fall
  wind: 1.3     # m/s, to the right
duration: 10
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}, aperture: 0.14, focus: 11}
# Petals let light through, so their shaded side stays bright.
lights:
  sun: {sun: [-0.4, 0.8, 0.7], color: "#fff8f0", intensity: 0.45}
  sky: {ambient: "#dcd0d6"}

# Each layer is born above the view, as wide as the view and the wind need, and lives until it is below.
emitters:
  far: &petal
    position: [-wind * 7 / pace, 8.2, -4.5]
    shape: {box: [26 + abs(wind) * 14 / pace, 0.5, 8]}
    rate: 0.75 * amount * (26 * pace + abs(wind) * 14)
    life: 17 / pace
    velocity: [wind, -1.1 * pace, 0]
    forces:
      - wind: {velocity: [wind * (1 + 0.5 * sin(t * tau / 5 - position.x * 0.25)), -pace * (0.95..1.4), 0], drag: 2}
      - turbulence: {strength: 1, scale: 3, octaves: 1, evolve: 0, flat: true}
      - flutter: {distance: 0.06..0.2, frequency: 0.4..0.8}
    size: scale * (0.15..0.25)
    angle: 0..360
    spin: -70..70
    color: {pick: $colors}
    alpha: smoothstep(0, 0.5, life - age)
    draw: {as: {card: {outline: petal, tumble: 100..320, gloss: 0.1, back: {pick: $colors}}}}
  near:
    <<: *petal
    position: [-wind * 4.5 / pace, 5, 3.8]
    shape: {box: [15 + abs(wind) * 9 / pace, 0.5, 8]}
    rate: 0.45 * amount * (15 * pace + abs(wind) * 9)
    life: 10.5 / pace
    size: scale * (0.2..0.3)
