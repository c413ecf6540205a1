description: A drifting network of points, lines and glassy facets, with waves of light running through it
params:
  color: "#2f9dff"
  color2: "#ff4fa8"
  amount: 1
  pace: 1
  distance: 1.45  # m, within which points are joined
  faces: 0.22     # the alpha of the facets
locals:
  along: rand("along") * 2 - 1
  # A band that winds from near left to far right, and swells and narrows on the way.
  spine: "[0.8 + 9.5 * along, 1.3 * sin(2.8 * along + 0.3) + 0.3 * along, -4.5 * along]"
  girth: (1.9 + 0.5 * sin(5 * along + 1) + 0.4 * along) * sqrt(rand("out"))
  wander: age * pace * 0.16
  presence: smoothstep(0, 1.2, min(age, life - age))
  hue: mix(color, color2, smoothstep(-0.05, 0.85, along + 0.2 * rand("hue")))
  wave: (0.5 + 0.5 * sin(6 * along - tau * t * round(3 * pace) / 12)) ^ 6
duration: 12
loop: true
tick_rate: 4  # points are placed by formula
camera:
  position: [1.4 * sin(tau * t / 12), 0.5 * cos(tau * t / 12), 11]
  look_at: [0, 0, 0]
  frame: {size: [14, 7.9], fill: true}
  aperture: 0.14
post: {bloom: 0.5}

emitters:
  far:
    position: [0, 0, -12]
    shape: {box: [36, 19, 2]}
    rate: 26 * amount
    life: 8..12
    speed: pace * (0.05..0.2)
    spread: 180
    size: 0.08..0.14
    color: color
    alpha: 0.5 * presence
    links: {distance: 2.6 * distance, most: 6, ease: 2, width: 0.12, intensity: 0.06}
  dust:
    shape: {box: [22, 11, 10]}
    rate: 90 * amount
    life: 5..9
    speed: pace * (0.03..0.15)
    spread: 180
    size: 0.015 + 0.03 * rand() ^ 4
    color: mix(mix(color, color2, smoothstep(0, 9, position.x)), white, 0.4 * rand())
    alpha: presence * (0.2..1)
    draw: {intensity: 2}
  network:
    rate: 68 * amount
    life: 8..12
    speed: 0
    offset: >-
      spine + girth * [0, cos(tau * rand("round")), sin(tau * rand("round"))]
      + 0.8 * [noise(wander, rand("path") * 200), noise(wander, rand("path") * 200, 7.5),
               noise(wander, rand("path") * 200, 19.5)]
    size: 0.05 + 0.1 * rand() ^ 6
    color: mix(hue, white, 0.3)
    alpha: presence
    draw: {intensity: 3.5 + 12 * wave}
    links:
      distance: distance
      most: 8
      ease: 2
      width: 0.012
      color: mix(hue, white, 0.2 * wave)
      intensity: 1.6 + 3 * wave
      faces: faces * (rand("facet") < 0.58) * (0.4..1)
  near:
    position: [0, 0, 8.2]
    shape: {box: [6, 3, 1.6]}
    rate: 2.5 * amount
    life: 6..10
    speed: pace * (0.02..0.06)
    spread: 180
    size: 0.02..0.035
    color: mix(color, color2, smoothstep(0, 1.5, position.x))
    alpha: presence
    draw: {intensity: 4}
