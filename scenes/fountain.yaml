description: A water fountain, with a tall jet in a ring of arcs
params:
  color: "#dff1fd"
  color2: "#3f7399"   # of the drops in shade, which show over bright footage
  amount: 1
  height: 3.3   # of the middle jet, in metres
  jets: 10      # in the ring
  wind: 0       # m/s^2, to the right
locals:
  launch: sqrt(2 * 9.81 * height)
  bearing: tau * (id % jets + 0.3) / jets
duration: 5
loop: true
prewarm: 3
camera: {position: [0, 3.2, 10], look_at: [0, 1.4, 0], frame: [4.9, 4.8]}

emitters:
  mist:
    shape: {disc: 1.3}
    position: [0, 0.2, 0]
    rate: 14 * amount
    life: 1.5..2.5
    speed: 0.1..0.5
    forces: [gravity: [wind * 0.4, 0, 0], drag: 0.5]
    size: (0.9..1.4) + 0.3 * age
    angle: 0..360
    color: color
    alpha: {over_life: [0, 0.04, 0.025, 0]}
    draw: {as: {puff: {softness: 1, detail: 0.6}}, lit: false}
  ripples:
    life: 0.7..1.2
    speed: 0
    size: 0.08 + 0.7 * age ^ 0.7
    color: mix(color, color2, 0.4)
    alpha: 0.4 * (1 - age / life) ^ 2
    draw: {as: {ring: {thickness: 0.14, softness: 0.5}}, facing: [0, 1, 0]}
  jet: &water
    shape: {disc: 0.04}
    rate: 4200 * amount
    life: 2.2 * launch / 9.81
    # The pressure surges, so the water climbs and falls back in clumps.
    velocity: [0.2 * noise(t * 5), 0, 0]
    spread: 1.5 + 6 * rand() ^ 3
    speed: launch * (0.96 - 0.16 * rand() + 0.03 * gauss("surge") + 0.08 * noise(t * 7))
    forces: [gravity: [wind, -9.81, 0], drag: 0.05]
    events:
      - {when: {test: position.y < -0.01}, spawn: splashes, chance: 0.3}
      - {when: {test: position.y < -0.01}, spawn: ripples, chance: 0.006}
      - {when: {test: position.y < -0.01}, kill: true}
    size: 0.007 + 0.016 * rand() ^ 6
    color: {pick: [color, color2], weights: [3, 2]}
    alpha: 0.9
    draw: {as: {streak: 0.016}, blend: alpha}
  arcs:
    <<: *water
    position: [0.35 * cos(bearing), 0, 0.35 * sin(bearing)]
    shape: {sphere: 0.008}
    velocity: [0, 0, 0]
    rate: 420 * jets * amount
    direction: [0.27 * cos(bearing), 1, 0.27 * sin(bearing)]
    spread: 0.3 + 1.6 * rand() ^ 4
    speed: launch * (0.66 + 0.012 * noise(t * 9, bearing * 5) + (-0.005..0.005))
  splashes:
    life: 0.2..0.45
    spread: 50
    speed: 0.6 + 1.9 * rand() ^ 2
    forces: [gravity]
    size: 0.005..0.012
    color: color
    alpha: 0.9 * (1 - age / life)
    draw: {as: {streak: 0.018}, blend: alpha}
