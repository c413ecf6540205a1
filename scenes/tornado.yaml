description: A twisting funnel under a wheeling cloud, with dust and debris at its foot
params:
  color: "#a9adb4"
  color2: "#a38b6c"   # of the dust
  amount: 1           # of dust and debris
  width: 1            # of the funnel
  pace: 1             # of the whirl
  sway: 1
locals:
  # These place a particle: the axis bends with height, and comes round with the loop.
  bend: sway * (0.5 * sin(t * tau / 8 + position.y * 0.55) + 0.13 * sin(t * tau / 4 - position.y * 1.2)) * (1 - position.y / 10)
  girth: width * (0.22 + 0.06 * position.y + 1.3 * (position.y / 7) ^ 4)
  turn: tau * rand("turn") + pace * age * (6 - 0.55 * origin.y)
  slow_turn: tau * rand("turn") + pace * age * 1.4 / (0.6 + 2.5 * rand("out"))
duration: 8
loop: true
camera: {position: [0, 2.5, 20], look_at: [0, 4.15, 0], frame: [9.4, 10]}

emitters:
  cloud:
    position: [0, 6.9 + 0.5 * rand("out") + (-0.2..0.3), 0]
    rate: 22
    life: 4
    speed: 0
    offset: [(0.9 + 2.8 * rand("out")) * sin(slow_turn), 0, (0.9 + 2.8 * rand("out")) * cos(slow_turn)]
    size: [2.2..3.2, 0.9..1.3]
    color: color * (0.55 - 0.14 * sin(slow_turn) + 0.12 * rand("out")) * (0.85..1.15)
    alpha: 0.85 * sin(pi * age / life)
    draw: {as: {puff: {detail: 0.75, softness: 1, erosion: 0.2}}, lit: false}
  funnel:
    position: [0, 6.9 * rand() ^ 1.2 - 0.1, 0]
    rate: 180
    life: 1.4
    velocity: [0, 0.45 * pace, 0]
    offset: [bend + girth * 0.65 * sin(turn), 0, girth * 0.65 * cos(turn)]
    size: [girth * (1.1..1.9) + 0.2, 0.55 + girth * (0.25..0.5)]
    angle: 4..16
    # Lit from the left, and darker where the cloud shades it.
    color: color * (0.72 - 0.3 * sin(turn)) * (0.8..1.15) * (1 - 0.25 * smoothstep(4, 7, position.y))
    alpha: 0.9 * sin(pi * age / life) * smoothstep(7.5, 6.2, position.y)
    draw: {as: {puff: {detail: 0.45, softness: 1, erosion: 0.2, churn: 1.2}}, lit: false}
  dust:
    position: [0, 0.1, 0]
    rate: 36 * amount
    life: 1.4..2.4
    velocity: [0, 0.1 + 1.1 * rand("lift") ^ 2, 0]
    offset:
      - bend + (0.35 + age * (1.25 - 0.8 * rand("lift"))) * sin(turn - pace * age * 2.5)
      - 0
      - (0.35 + age * (1.25 - 0.8 * rand("lift"))) * cos(turn - pace * age * 2.5)
    size: (0.8 + 0.7 * age) * (0.7..1.2)
    angle: -20..20
    color: color2 * (0.8 - 0.22 * sin(turn - pace * age * 2.5)) * (0.85..1.15)
    alpha: {over_life: [0, 0.55, 0.4, 0.2, 0]}
    draw: {as: {puff: {detail: 0.65, softness: 1, churn: 1}}, lit: false, aspect: 0.7}
  debris:
    rate: 170 * amount
    life: 1.5..3
    velocity: [0, 0.2 + 1.7 * rand() ^ 2, 0]
    offset:
      - bend + (girth + 0.2 + age * 0.8 * rand("out")) * sin(turn - pace * age * 2)
      - 0
      - (girth + 0.2 + age * 0.8 * rand("out")) * cos(turn - pace * age * 2)
    size: 0.02 + 0.09 * rand() ^ 6
    color: color2 * (0.3..1)
    # The funnel hides what passes behind it.
    alpha: smoothstep(0, 0.4, min(age, life - age)) * smoothstep(-0.97, -0.7, cos(turn - pace * age * 2))
    draw: {as: {card: {gloss: 0}}, aspect: 0.5}
