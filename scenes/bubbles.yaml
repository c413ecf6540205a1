description: Soap bubbles that wobble upward through the frame
params:
  color: "#bfe6ff"
  amount: 1
  size: 1
  rainbow: 0.5  # 0 suits bubbles under water
  wind: 0       # m/s, to the right
locals:
  # Every layer works a bubble out from its number alone, so that the layers stay together.
  across: size * (0.14 + 0.8 * fract(id * 0.41421) ^ 4)
  sway: ["0.6 * noise(age * 0.4, id * 1.37)", "0.25 * noise(age * 0.5, id * 2.71)", 0]
  shown: smoothstep(0, 0.4, age) * smoothstep(life, life - 0.4, age)
duration: 10
loop: true
prewarm: 12
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: {size: 8, fill: true}}

emitters:
  film: &bubble
    position: [(fract(id * 0.61803) - 0.5) * (9 + 9 * abs(wind)) - 4.5 * wind, -4.8, 0]
    rate: 11 * amount
    life: 12
    velocity: [wind, 0.8 + 0.55 * fract(id * 0.7321), 0]
    offset: sway
    size: across * [1 + 0.03 * sin(age * 5 + id), 1 - 0.03 * sin(age * 5 + id)]
    color: mix(color, hsv(id * 47 + age * 40, 0.7, 1), rainbow)
    alpha: 0.17 * shown
    draw: {as: {ring: {thickness: 0.4, softness: [1, 0]}}}
  rim:
    <<: *bubble
    color: mix(color, hsv(id * 47 + age * 40 + 110, 0.6, 0.95), rainbow)
    alpha: 0.7 * shown
    draw: {as: {ring: {thickness: 0.05, softness: [0.8, 0.2]}}}
  highlight:
    <<: *bubble
    offset: sway + across * [-0.22, 0.26, 0]
    size: across * [0.36, 0.17]
    angle: 40
    color: white
    alpha: shown
    draw: {intensity: 2}
  reflection:
    <<: *bubble
    offset: sway + across * [0.23, -0.27, 0]
    size: across * [0.5, 0.17]
    angle: 40
    alpha: 0.6 * shown
    draw: glow
