description: Gold coins pour down and heap up
params:
  metal: "#ffcb5c"
  amount: 1
  pour: 5.5     # seconds
  friction: 0.6 # less makes a flatter heap
locals:
  # Each coin spins as it falls, and stops at a tilt of its own.
  unrest: max(1 - age / 1.5, 0) ^ 1.5
duration: 9
camera: {position: [0, 1.5, 6], look_at: [0, 0.85, 0], frame: [3.2, 2.6], shutter: 60}
post: {bloom: 0.35}
sky: {top: "#020308", horizon: "#151a33", height: 6}
fog: {density: 0.05}

lights:
  top: {sun: [-0.45, 1, -0.1], color: "#fff1dc", intensity: 0.6, shadow: true}
  key: {sun: [-0.6, 0.45, 1], color: "#fff1dc", intensity: 0.3}
  low: {sun: [0.7, 0, 1], color: "#ffd0a0", intensity: 0.12}
  fill: {ambient: "#38302c"}

objects:
  floor: {plane: {}, scenery: true, catch_shadow: true, material: {color: "#3a4c8c"}}

emitters:
  coins:
    position: [0.12 * sin(t * 1.9), 2.6, 0.12 * cos(t * 1.3)]
    shape: {disc: 0.24}
    rate: 500 * amount * smoothstep(-0.2, 1, t) * smoothstep(pour, pour - 1.5, t)
    stop: pour
    life: forever
    velocity: [-0.06..0.06, -0.5, -0.06..0.06]
    forces:
      - gravity: [0, -7, 0]
      - drag: 1
      - separate: {radius: 0.04..0.05, friction: friction}
    collide: {with: floor, bounce: 0.25, friction: 0.6, radius: 0.02}
    size: 0.15
    color: metal * (0.75..1)
    alpha: smoothstep(0, 0.1, age)
    draw:
      as:
        model:
          of:
            polygon:
              points: [[100, 0], [87, 50], [50, 87], [0, 100], [-50, 87], [-87, 50], [-100, 0], [-87, -50], [-50, -87],
                       [0, -100], [50, -87], [87, -50]]
              depth: 20
            material: {metal: 1, specular: 16, shininess: 45}
          rotation:
            - 90 + (-55..55) * smoothstep(0.02, 0.1, position.y) + unrest * (500..900)
            - 0..360
            - unrest * (-400..400)
