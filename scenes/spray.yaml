description: A cone of fine droplets and mist from a nozzle
params:
  color: "#d5eaf7"
  color2: "#3f7399"   # of the drops in shade, which show over bright footage
  amount: 1
  heading: 18   # degrees above the horizontal, from the left
  cone: 15      # degrees to each side
  wind: 0       # m/s, to the right
locals:
  aim: [cos(radians(heading)), sin(radians(heading)), 0]
duration: 4
loop: true
prewarm: 2
camera: {position: [0, 0, 8], look_at: [0, 0, 0], frame: [4.6, 3]}

emitters:
  mist: &nozzle
    position: aim * -2
    rate: 70 * amount
    life: 0.8..1.7
    direction: aim
    spread: cone * 0.8
    speed: 5..11
    forces:
      - gravity: [0, -0.4, 0]
      - drag: 2.8
      - wind: [wind, 0, 0]
      - turbulence: {strength: "3 * min(age * 2, 1)", scale: 0.8, drift: [0.6, 0, 0]}
    size: 0.05 + (0.25..0.4) * distance(position, origin)
    angle: 0..360
    spin: -50..50
    color: color
    alpha: 0.16 * exp(-1.6 * age) * smoothstep(1, 0.3, age / life)
    draw: {as: {puff: {softness: 1, detail: 0.7, churn: 1.2}}, lit: false}
  haze:
    <<: *nozzle
    rate: 14000 * amount * (1 + 0.3 * noise(t * 8))
    life: 0.2 + 1.2 * rand() ^ 2
    spread: cone * (0.4..1.2)
    size: 0.002..0.005
    angle: 0
    spin: 0
    color: {pick: [color, color2], weights: [3, 2]}
    alpha: 0.8 * (1 - age / life)
    draw: {as: {streak: 0.014}, blend: alpha}
  drops:
    position: aim * -2
    rate: 900 * amount
    life: 0.4..1.1
    direction: aim
    spread: cone * 1.15
    speed: 4..8
    forces: [gravity: [0, -3.5, 0], drag: 1.4, wind: [wind, 0, 0]]
    size: 0.005 + 0.009 * rand() ^ 4
    color: color..color2
    alpha: smoothstep(1, 0.5, age / life)
    draw: {as: {streak: 0.014}, blend: alpha}
