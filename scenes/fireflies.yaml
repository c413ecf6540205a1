description: Fireflies that wander and blink, some close enough to blur
params:
  color: "#b6f030"
  color2: "#ffd23c"
  amount: 1
  scale: 1      # of their glow
  pace: 1
  wind: 0       # m/s, to the right
duration: 10
loop: true
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}, aperture: 0.25}
post: {bloom: 0.7}

emitters:
  far: &fly
    position: [-wind * 3, 12 * rand() ^ 1.8 - 7, -5]
    shape: {box: [24 + abs(wind) * 5, 0, 5]}
    rate: 40 * amount
    life: 5..8
    velocity: [wind + pace * (-0.2..0.2), pace * (0..0.12), 0]
    offset:
      - 0.9 * noise(age * pace * 0.4, rand("path") * 200)
      - 0.6 * noise(age * pace * 0.5, rand("path") * 200, 7.5)
      - 0
    size: scale * (0.05..0.09)
    color: mix(color, color2, rand())
    # Each has its own slow pulse, and never goes quite dark between flashes.
    alpha: >-
      smoothstep(0, 1, min(age, life - age))
      * (0.03 + 0.97 * smoothstep(-0.1, 0.9, sin(age * pace * (1.8..3.2) + (0..tau))) ^ 2)
    draw: {intensity: 3}
  sharp:
    <<: *fly
    position: [-wind * 3, 8.5 * rand() ^ 1.5 - 4.6, 0]
    shape: {box: [17 + abs(wind) * 5, 0, 3]}
    rate: 16 * amount
    size: scale * (0.08..0.14)
    draw: {intensity: 12}
  blurred:
    <<: *fly
    position: [-wind * 3, 4.5 * rand() ^ 1.4 - 2.5, 6.5]
    shape: {box: [9 + abs(wind) * 5, 0, 3]}
    rate: 3 * amount
    size: scale * (0.05..0.07)
    draw: {intensity: 10}
